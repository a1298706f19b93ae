#!/bin/bash
# The same as verify.sh for signatures that were filmed by pensynth and recovered by the capture chain, and
# for tablet data at a camera's rate. The first run films 800 signatures, which takes a few minutes.
set -euo pipefail
cd "$(dirname "$0")/../.."
# shellcheck source=scripts/eval/sets.bash
. scripts/eval/sets.bash

svc=$(signature_set svc) && sigcomp_slow=$(derived_set sigcomp decimate) || exit 0
svc_slow=$(derived_set svc decimate)
svc_filmed=$(derived_set svc film)
left_out "$svc_filmed" "$svc,$svc_slow" "$sigcomp_slow"
