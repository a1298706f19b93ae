#!/bin/bash
# Fits penink's built-in model, without labels, on what pentrack finds in pensynth's footage of testdata.
# Run it with the tools on PATH, then make again. It is due whenever pentrack's evidence changes.
set -euo pipefail
root=$(dirname "$0")/../..
writings=("$root"/testdata/{note,ada-1,note,ben-1,note,cleo-1,forged-ada-1}.pen)
rates=(30 30 60 30 15)

track_scene() {
    local seed=$1 difficulty=()
    ((seed % 3)) || difficulty=(--hard)
    pensynth --seed "$seed" --grey --fps "${rates[seed % ${#rates[@]}]}" "${difficulty[@]}" \
        "${writings[seed % ${#writings[@]}]}" | { pentrack || [[ $? == 3 ]]; }
}

for seed in {101..128}; do
    track_scene "$seed"
done | tee "${KEEP:-/dev/null}" | penink --train -o "$root/common/ink/default.model"
