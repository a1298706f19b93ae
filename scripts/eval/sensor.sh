#!/bin/bash
# Error rates, in percent, of the methods of penpipe-sensors(7). The feature weights and the levels come from
# every other writer; "held-out" is the rest.
set -euo pipefail
# shellcheck source=scripts/eval/sensor.bash
source "$(dirname "$0")/sensor.bash"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# report LABEL FIGURES MANIFEST OPTION...: those of sigeval's figures, with their 95% intervals.
report() {
    sigeval "${@:4}" "$3" | awk -v label="$1" -v figures=" $2 " '
        index(figures, " " $1 " ") { line = line sprintf("  %s %.1f", $1, $2) (NF > 2 ? sprintf(" (%.1f-%.1f)", $3, $4) : "") }
        END { printf "%-46s%s\n", label, line }'
}

# compare NAME FIGURES MANIFEST RANDOM METHOD...: on all writers and on those held out.
compare() {
    local method options
    half held-out "$3" >"$work/held-out.tsv"
    for method in "${@:5}"; do
        read -ra options <<<"--random $4 --method $method"
        report "$1, all, $method" "$2" "$3" "${options[@]}"
        report "$1, held-out, $method" "$2" "$work/held-out.tsv" "${options[@]}"
    done
}

# Trains on the first 20 samples of the fitted half, to whom the held-out half are strangers.
strangers() {
    local paths
    half fitted "$1" | awk '++seen[$2] <= 20' >"$work/known.tsv"
    sigenroll --method mlp --manifest "$work/known.tsv" -o "$work/known.sig"
    mapfile -t paths < <(half held-out "$1" | cut -f1)
    { sigverify "$work/known.sig" "${paths[@]}" || [[ $? == 1 ]]; } |
        awk '{ accepted += $2 == "accept" } END { printf "sensor-pen, mlp: %.1f of %d strangers accepted\n", 100 * accepted / NR, NR }'
}

if manifest=$(sensor_set); then
    echo "sensor-pen: $(wc -l <"$manifest") recordings, without $(wc -l <"${manifest%/*}/false-starts.txt") false starts"
    compare sensor-pen "random_eer normal_frr normal_random_far" "$manifest" 1000 \
        inertial cluster "cluster --weights global" art2
    compare sensor-pen "identified normal_frr" "$manifest" 1000 "mlp --references 20"
    strangers "$manifest"
fi
for set in svc sigcomp; do
    if manifest=$(signature_set "$set"); then
        compare "$set" "eer writer_eer normal_frr normal_far" "$manifest" 0 cluster "cluster --weights global" art2
        report "$set, all, mlp --references 10" "identified normal_frr normal_far" "$manifest" --method mlp --references 10
    fi
done
