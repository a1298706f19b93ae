#!/bin/bash
# The same as verify.sh for signatures that were filmed by pensynth and recovered by the capture chain, and
# for tablet data at a camera's rate. The first run films 1233 signatures, which takes some ten minutes.
set -euo pipefail
cd "$(dirname "$0")/../.."
# shellcheck source=scripts/eval/sets.bash
. scripts/eval/sets.bash

svc=$(derived_set svc decimate) && sigcomp=$(derived_set sigcomp decimate) || exit 0
left_out "$svc" "$sigcomp"
svc=$(derived_set svc film)
sigcomp=$(derived_set sigcomp film)
left_out "$svc" "$sigcomp"
