#!/bin/bash
# The experiments of Munich's thesis (sections 3.5.6 to 3.5.9 and 4.3.4) on the real signature sets, brought to the
# thesis's 60 Hz. Rates are in percent. Each writer supplies two random forgeries.
set -euo pipefail
# shellcheck source=scripts/eval/sets.bash
. "$(dirname "$0")/sets.bash"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# derive NAME SOURCE OPTION...: the set NAME, which sigparam makes from the set SOURCE. There is a file for each
# writer's genuine signatures, and one for the forgeries.
derive() {
    local file writer kind
    while IFS=$'\t' read -r file writer kind; do
        sigparam "${@:3}" --seed "$((++seed))" "$work/$file" >"$work/$1-$writer-$kind.pen"
        printf '%s\t%s\t%s\n' "$1-$writer-$kind.pen" "$writer" "$kind"
    done <"$work/$2.tsv" >"$work/$1.tsv"
}

gather() {
    local file writer kind
    rm -f "$work"/*.pen
    while IFS=$'\t' read -r file writer kind; do
        cat "$file" >>"$work/raw-$writer-$kind.pen"
        printf '%s\t%s\t%s\n' "raw-$writer-$kind.pen" "$writer" "$kind"
    done <"$1" | uniq >"$work/raw.tsv"
}

# The references stay as they are, and each tested signature gains duplicates that vary as the references do.
duplicate_tests() {
    local file writer kind stem
    while IFS=$'\t' read -r file writer kind; do
        stem=$work/duplicated-$writer
        if [[ $kind == genuine ]]; then
            awk -v first="$stem.like" -v rest="$stem.rest" '{ print > (ends < 5 ? first : rest) } $0 == "#end" { ends++ }' "$work/$file"
            printf '%s\t%s\tgenuine\n' "$stem.like" "$writer"
        else
            cp "$work/$file" "$stem.rest"
        fi
        sigparam --duplicates 4 --like "$stem.like" "$stem.rest" >"$stem-$kind.pen"
        printf '%s\t%s\t%s\n' "$stem-$kind.pen" "$writer" "$kind"
    done <"$work/60Hz.tsv" >"$work/duplicated.tsv"
}

# row LABEL SET OPTION...
row() {
    sigeval --method munich --random 2 "${@:3}" "$work/$2.tsv" | awk -v label="$1" '
        { value[$1] = $2; low[$1] = $3; high[$1] = $4 }
        END { printf "%-44s %6.1f (%4.1f-%4.1f) %10.1f %7.1f\n", label, value["eer"], low["eer"], high["eer"],
                  value["writer_eer"], value["random_eer"] }'
}

chapter_3() {
    for by in time arc affine; do
        row "$by, residual, rotation off" 60Hz --by "$by" --distance residual --no-rotate
        row "$by, residual" 60Hz --by "$by" --distance residual
        row "$by, residual, duplicates" duplicated --by "$by" --distance residual --duplicates 4
        row "$by, harmonic mean" 60Hz --by "$by"
    done
    row "affine, weighted correlation" 60Hz --distance weighted
    row "affine, Procrustes correlation" 60Hz --distance procrustes
    row "affine, harmonic mean, no duration screen" 60Hz --no-screen
}

chapter_4() {
    for sampling in 60Hz 30Hz 15Hz noisy; do
        for distance in residual harmonic; do
            row "time, $sampling, $distance, DPM" "$sampling" --by time --distance "$distance"
            row "time, $sampling, $distance, DPM oversampled by 5" "$sampling" --by time --distance "$distance" --oversample 5
            row "time, $sampling, $distance, CDPM" "$sampling" --by time --distance "$distance" --matcher cdpm
        done
    done
}

# How far the corridor of CDPM leaves the distance above that of the search of every cell.
check_corridor() {
    local every
    for every in 53 59; do
        awk -F '\t' -v every="$every" 'NR % every == 0 { print $1 }' "$1" | xargs -d '\n' sigparam --trim --rate 100 >"$work/$every.pen"
    done
    paste <(sigmatch -m cdpm "$work"/{53,59}.pen) <(sigmatch -m cdpm --exhaustive "$work"/{53,59}.pen) |
        awk -F '\t' '$6 > 0 { excess = $3 / $6 - 1; off += excess > 1e-4; pairs++; if (excess > worst) worst = excess }
            END { printf "CDPM against --exhaustive: %d of %d pairs differ by more than 1e-4; at most by %.2f%%\n", off, pairs, 100 * worst }'
}

seed=0
for set in svc sigcomp; do
    manifest=$(signature_set "$set") || continue
    gather "$manifest"
    derive 60Hz raw --trim --rate 60
    derive 30Hz 60Hz --rate 30
    derive 15Hz 60Hz --rate 15
    derive noisy 60Hz --noise 0.005
    duplicate_tests
    printf '\n%-44s %18s %10s %7s\n' "$set" "global EER (95%)" per-writer random
    chapter_3
    chapter_4
    check_corridor "$manifest"
    sigeval --method munich --random 0 --write-scores - "$manifest" >>"$work/scores"
done
if [[ -f $work/scores ]]; then
    echo "The thresholds of the three levels, over the sets together:"
    sigeval --scores --far 10,3,0.5 "$work/scores" | grep at_far
fi
