#!/bin/bash
# Prints the weights of the dynamics method.
set -euo pipefail
cd "$(dirname "$0")/../.."
# shellcheck source=scripts/eval/sets.bash
. scripts/eval/sets.bash
scripts/need python3-numpy >&2

svc=$(signature_set svc-pressure)
sigcomp=$(signature_set sigcomp-pressure)
svc_filmed=$(derived_set svc film)
svc_slow=$(derived_set svc decimate)
sigcomp_slow=$(derived_set sigcomp decimate)
OPENBLAS_NUM_THREADS=1 /usr/bin/python3 scripts/fit/verify.py \
    --fine "$svc" "$sigcomp" --coarse "$svc_filmed" "$svc,$svc_slow" "$sigcomp_slow"
