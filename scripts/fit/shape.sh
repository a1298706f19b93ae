#!/bin/bash
# Prints the fitted numbers of common/verify/shape.c, from the scans of SigComp2011 (Liwicki et al., ICDAR
# 2011). The thresholds depend on the usual spread, so run it again after changing that.
set -euo pipefail
# shellcheck source=scripts/eval/scans.bash
source "$(dirname "$0")/../eval/scans.bash"
manifest=$(scan_set scans)

for count in 1 2 3 4 5; do
    scored=$(for skip in 0 2 5 7; do trials "$manifest" "$count" "$skip"; done)
    for rate in 0.1 0.03 0.005; do
        awk '$2 == "forgery" { print $4 }' <<<"$scored" | quantile "$rate"
        echo
    done | xargs printf '{%s, %s, %s},\n'
done
echo "usual spread: $(grep -o 'spread=[0-9.]*' <<<"$scored" | cut -d = -f 2 | quantile 0.5)"
