#!/bin/bash
# sigmatch as a whole process on real signatures: against aeon, on two threads, in a band, and CDPM against DPM.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=scripts/eval/sets.bash
. "$here/../eval/sets.bash"
manifest=$(signature_set svc) || exit 0
# shellcheck source=scripts/bench/aeon.bash
. "$here/aeon.bash"
# shellcheck source=scripts/bench/timing.bash
. "$(dirname "$0")/timing.bash"
cd "$work"

# every N OFFSET: a sample of the signatures.
every() {
    awk -F '\t' -v n="$1" -v offset="$2" 'NR % n == offset { print $1 }' "$manifest" | xargs -d '\n' cat
}

# long POINTS OFFSET: signatures joined into one curve.
long() {
    every 1 0 | awk -v points="$1" -v skip="$2" 'BEGIN { print "#penpipe 1\n#columns t x y" }
        !/^#/ && ++row > skip && row <= skip + points { print row, $2, $3 } END { print "#end" }'
}

# seconds RUNS OPTION...: the least time of sigmatch, which leaves its output in out.tsv.
seconds() {
    OUTPUT=out.tsv best_seconds "$1" sigmatch "${@:2}"
}

# show LABEL FORMAT EXPRESSIONS
show() {
    awk -v label="$1" "BEGIN { printf \"%-44s $2\\n\", label, $3 }"
}

against_aeon() {
    local ours theirs difference cells
    cells="$(grep -vc '^#' "$2") * $(grep -vc '^#' "$3") / 1e6"
    show "$1, without AVX2" '%6.0f Mcell/s' "$cells / $(PENPIPE_CPU=plain seconds 3 -j 1 -m dtw "$2" "$3")"
    ours=$(seconds 5 -j 1 -m dtw "$2" "$3")
    show "$1" '%6.0f Mcell/s' "$cells / $ours"
    has_aeon || return 0
    read -r theirs difference < <(NUMBA_NUM_THREADS=1 "$python" "$here/match_peer.py" "$2" "$3" out.tsv)
    show "$1, aeon's matching alone" '%6.0f Mcell/s: %.1f times as long; differs by %.1e' \
        "$cells / $theirs, $theirs / $ours, $difference"
}

every 8 0 >a.pen
every 8 5 >b.pen
long 8000 0 >long-a.pen
long 9000 50000 >long-b.pen
against_aeon "dtw, 100 by 100" a.pen b.pen
against_aeon "dtw, 8,000 by 9,000 points" long-a.pen long-b.pen

every 2 0 >half.pen
long 100000 0 >huge-a.pen
long 100000 80000 >huge-b.pen
for pair in "half.pen half.pen 400 by 400" "huge-a.pen huge-b.pen 100,000 points each"; do
    read -r a b label <<<"$pair"
    one=$(CLOCK=%3R seconds 1 -j 1 -m dtw "$a" "$b")
    show "dtw, $label" '%6.2f s; %.2f times as fast with -j 2' "$one, $one / $(CLOCK=%3R seconds 1 -j 2 -m dtw "$a" "$b")"
done
for band in 10000 1000 100; do
    show "the same with --band $band" '%6.3f s' "$(seconds 2 -j 1 -m dtw --band "$band" huge-a.pen huge-b.pen)"
done

every 32 3 >few.pen
every 32 9 >others.pen
for _ in {1..10}; do cat few.pen; done >few-tenfold.pen # so that starting up does not count for much
for band in "" 40 30 20 10; do
    options=(-j 1 ${band:+--band "$band"})
    scalar="$(seconds 3 "${options[@]}" --scalar few-tenfold.pen others.pen) / 10"
    cdpm=$(seconds 2 "${options[@]}" -m cdpm few.pen others.pen)
    show "cdpm, 25 by 25, band ${band:-none}" '%6.3f s: %.0f times plain-C dpm' "$cdpm, $cdpm / ($scalar)"
done
