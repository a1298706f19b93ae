#!/bin/bash
# Error rates of the default verifier on tablet data, each writer being left out of the fit that scores it.
set -euo pipefail
cd "$(dirname "$0")/../.."
# shellcheck source=scripts/eval/sets.bash
. scripts/eval/sets.bash

svc=$(signature_set svc-pressure) && sigcomp=$(signature_set sigcomp-pressure) || exit 0
left_out --strangers --pressure "$svc" "$sigcomp"
for references in 1 3; do
    left_out --references $references "$svc" "$sigcomp"
done
