#!/bin/bash
# Pen-up detection on the composite clips, as Munich 2.4.2 counts it: the shares of pen-up points or strokes
# that are called down (FAR) and of pen-down ones called up (FRR), from the first to the last true pen-down.
# A stroke is a segment of pensegment, and its true state is that of most of its frames.
# The two votes rule whole segments, with the thesis's thresholds. Tracks are kept in $WORK if that is set.
set -euo pipefail
clips=("${DATA:-}"/video/composite/*.mp4)
if [[ ! -f ${clips[0]} ]]; then
    echo "skipping strokes: ${DATA:-}/video/composite is absent; set DATA" >&2
    exit 0
fi
if [[ -z ${WORK:-} ]]; then
    WORK=$(mktemp -d)
    trap 'rm -rf "$WORK"' EXIT
fi
mkdir -p "$WORK"

# Prints "point|stroke TRUE CALLED" for the frames of the truth that have a row in the input.
compare() {
    awk 'NR == FNR { if (!/^#/) { if ($4) { last = n; if (first == "") first = n + 0 }
                                  time[n + 0] = $1; truth[n++] = $4 }
                     next }
        $1 == "#columns" { for (i = 2; i <= NF; i++) at[$i] = i - 1; k = first }
        /^#/ { next }
        { while (k < last && time[k] < $1 - 0.001) k++
          if ((time[k] - $1) ^ 2 > 0.001 ^ 2) next
          pen = $at["pen"]; s = $at["segment"]
          print "point", truth[k], pen
          true_lead[s] += truth[k] - 0.5; called_lead[s] += pen - 0.5 }
        END { for (s in true_lead) print "stroke", (true_lead[s] >= 0), (called_lead[s] >= 0) }' "$1" -
}

threshold() {
    awk '$1 == "#columns" { for (i = 2; i <= NF; i++) at[$i] = i - 1 }
        !/^#/ { $at["pen"] = $at["ink"] != "nan" && $at["ink"] > 0.5 } 1'
}

decide() {
    case $1 in
    threshold) threshold | pensegment ;;
    hmm) penink | pensegment --vote none ;;
    confidence-vote) penink | pensegment --vote confidence --sure 1 --majority 0.75 ;;
    hmm-vote) penink | pensegment --vote states --sure 1 --majority 0.8 ;;
    default) penink | pensegment ;;
    esac
}

for clip in "${clips[@]}"; do
    track=$WORK/$(basename "$clip" .mp4).pen
    [[ -s $track ]] || penscan "$clip" | pentrack >"$track"
done
echo "method unit up down FAR% FRR%"
for method in threshold hmm confidence-vote hmm-vote default; do
    for clip in "${clips[@]}"; do
        decide $method <"$WORK/$(basename "$clip" .mp4).pen" | compare "${clip%.mp4}.truth"
    done | awk -v method=$method '{ count[$1, $2]++; wrong[$1, $2] += $2 != $3 }
        END { for (i = split("stroke point", units); i > 0; i--) { u = units[i]
                  printf "%s %s %d %d %.1f %.1f\n", method, u, count[u, 0], count[u, 1],
                      100 * wrong[u, 0] / count[u, 0], 100 * wrong[u, 1] / count[u, 1] } }'
done
