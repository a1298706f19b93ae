#!/bin/bash
# Fits penink's built-in model, without labels, on what pentrack finds in pensynth's footage of testdata and
# of UNIPEN words ($DATA/unipen: Schomaker and Abbink, NICI; International Unipen Foundation).
# Run it with the tools on PATH, then make again. It is due whenever pentrack's evidence changes.
set -euo pipefail
root=$(dirname "$0")/../..
invented=("$root"/testdata/{note,ada-1,ben-1,cleo-1,forged-ada-1}.pen)
words=("${DATA:?}"/unipen/data/6/nic/*/*.dat)
rates=(30 30 60 30 30 15 30)

writing() {
    if (($1 % 4 == 0)); then
        cat "${invented[$1 % ${#invented[@]}]}"
    else
        penconv "${words[$1 % ${#words[@]}]}" | awk '$1 == "#penpipe" { records++ } records == 9'
    fi
}

for seed in {101..148}; do
    difficulty=()
    ((seed % 3)) || difficulty=(--hard)
    writing "$seed" | pensynth --seed "$seed" --grey --fps "${rates[seed % ${#rates[@]}]}" "${difficulty[@]}" |
        { pentrack || [[ $? == 3 ]]; }
done | penink --train -o "$root/common/ink/default.model"
