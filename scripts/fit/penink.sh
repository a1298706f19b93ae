#!/bin/bash
# Fits penink's built-in model on what pentrack finds in pensynth's footage of testdata and of UNIPEN words
# ($DATA/unipen: Schomaker and Abbink, NICI; International Unipen Foundation), whose lifts are real ones.
# Run it with the tools on PATH, then make again. It is due whenever pentrack's evidence changes.
set -euo pipefail
root=$(dirname "$0")/../..
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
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

# Gives the rows at a frame's time their true state, if they are near the true tip. Baum-Welch infers the rest.
label() {
    awk 'NR == FNR { if (!/^#/) { at = sprintf("%.3f", $1); x[at] = $2; y[at] = $3; pen[at] = $4 }; next }
        !/^#/ && $4 == "nan" && (at = sprintf("%.3f", $1)) in pen && ($2 - x[at]) ^ 2 + ($3 - y[at]) ^ 2 < 25 { $4 = pen[at] }
        1' "$@"
}

for seed in {101..148}; do
    difficulty=()
    ((seed % 3)) || difficulty=(--hard)
    writing "$seed" |
        pensynth --seed "$seed" --grey --fps "${rates[seed % ${#rates[@]}]}" "${difficulty[@]}" --truth "$work/truth" |
        { pentrack || [[ $? == 3 ]]; } >"$work/track"
    label "$work/truth" "$work/track"
done >"$work/labelled"
penink --train -o "$root/common/ink/default.model" "$work/labelled"
