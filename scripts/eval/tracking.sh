#!/bin/bash
# The plain pipeline on the composite clips, the real ones, and pensynth footage of real signatures, as
# inkscore judges it; and the resolution experiments of Munich 2.4.1.
set -euo pipefail
scripts=$(cd "$(dirname "$0")/.." && pwd)
inkscore=${INKSCORE:-${DATA:-}/../tools/inkscore}
video=${DATA:-}/video
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

recover() {
    pentrack "$@" | penink | pensegment
}

# Passes inkscore's lines on, and ends with the mean of each figure, or the median for "error".
summarise() {
    awk -v label="$1" -v quiet="${2:-}" '
        !quiet { print }
        { for (i = 2; i <= NF; i++) {
              split($i, pair, "="); name[i] = pair[1]
              if (pair[2] == "nan") continue
              value = pair[2] == "inf" ? 999 : pair[2] + 0; sum[i] += value; count[i]++
              if (pair[1] == "found") poor += value < 0.9
              if (pair[1] == "error") { for (k = NR; k > 1 && errors[k - 1] > value; k--) errors[k] = errors[k - 1]; errors[k] = value } } }
        END { printf "%s, %d clips, %d with found under 0.9:", label, NR, poor
              for (i = 2; i in name; i++)
                  printf " %s=%.3g", name[i], name[i] == "error" ? (errors[int((NR + 1) / 2)] + errors[int(NR / 2) + 1]) / 2 : sum[i] / count[i]
              print "" }'
}

for trial in still ruler; do
    for seed in {101..110}; do
        awk -f "$scripts/tests/resolution.awk" -v make=$trial -v angle="$seed" |
            pensynth --seed "$seed" --exact --sway 0 --paper blank --start writing | pentrack |
            awk -f "$scripts/tests/resolution.awk" -v measure=$trial -v from=1.8 -v to=3.3
    done | awk -v trial=$trial '{ sum += $1; if ($1 > worst) worst = $1 }
        END { printf "resolution, %s: mean %.4f px, worst %.4f px\n", trial, sum / NR, worst }'
done

if [[ ! -d $video || ! -x $inkscore ]]; then
    echo "skipping tracking: $video or $inkscore is absent; set DATA and INKSCORE" >&2
    exit 0
fi

for evidence in change ring; do
    for clip in "$video"/composite/*.mp4; do
        echo "$(basename "$clip" .mp4) $(penscan "$clip" | recover --evidence $evidence | "$inkscore" "${clip%.mp4}.truth")"
    done | summarise "composite, --evidence $evidence" "${evidence#change}"
done

for name in li two-hands; do
    echo "$name $(penscan "$video/real/$name.mp4" | recover | "$inkscore" "$video/real/$name.ink")"
done

# variant LABEL FILTER X Y: li.mp4 through an ffmpeg filter, with its ink at the awk expressions X and Y.
variant() {
    awk "{ x = \$1; y = \$2; print $3, $4 }" "$video/real/li.ink" >"$work/variant.ink"
    echo "li, $1 $(ffmpeg -v error -i "$video/real/li.mp4" -vf "$2" -f yuv4mpegpipe - | recover | "$inkscore" "$work/variant.ink")"
}
variant mirrored hflip '1079 - x' y
variant turned transpose=clock '1919 - y' x
variant 'at half size' scale=540:960 'x / 2 - 0.25' 'y / 2 - 0.25'
variant 'at 4K' scale=2160:3840 '2 * x + 0.5' '2 * y + 0.5'

for clip in "$video/real/no-ink.avi" "$video"/unusable/*; do
    penscan "$clip" | recover >"$work/ink.pen" || true
    echo "$(basename "$clip"): $(awk '!/^#/ { down += $4 } END { print down + 0 }' "$work/ink.pen") pen-down rows"
done

# These seeds took no part in the tuning, and these signatures only in that of telling a new sheet.
signatures=("$DATA"/svc2004/U*S7.* "$DATA"/svc2004/U*S15.*)
for level in ordinary hard; do
    for i in "${!signatures[@]}"; do
        options=(--seed $((5000 + i)) --truth "$work/clip.truth")
        [[ $level == ordinary ]] || options+=(--hard --repeat 0) # the truth of a repeated frame is stale
        penconv --from svc "${signatures[i]}" | pensynth "${options[@]}" | recover >"$work/ink.pen" 2>/dev/null || true
        echo "$i $("$inkscore" "$work/clip.truth" <"$work/ink.pen")"
    done | summarise "pensynth, $level" quiet
done

# A pen that leaves no line, over print, and pairs of signatures on two sheets. Every other scene is hard.
# Neither the seeds nor the signatures served to tune this. A run that fails counts against it.
signatures=("$DATA"/svc2004/U*S9.* "$DATA"/svc2004/U*S18.*)
for i in "${!signatures[@]}"; do
    options=(--seed $((7000 + i)))
    ((i % 2 == 0)) || options+=(--hard)
    penconv --from svc "${signatures[i]}" | pensynth "${options[@]}" --paper printed --ink-width 0.0001 |
        recover 2>/dev/null | awk '/^#unusable/ { refused = 1 } END { printf "%d ", !refused }' || true
    penconv --from svc "${signatures[i]}" "${signatures[i - 1]}" | pensynth "${options[@]}" |
        pentrack 2>/dev/null | grep -c '^#end' || true
done | awk '{ invented += $1; split_right += $2 == 2 }
    END { printf "a dry pen over print: ink in %d of %d clips\ntwo sheets: two records in %d of %d clips\n", invented, NR, split_right, NR }'

# Six signatures in one take, with a change of sheet after each.
for ((i = 0; i + 6 <= ${#signatures[@]}; i += 3)); do
    penconv --from svc "${signatures[@]:i:6}" | pensynth --seed $((8000 + i)) --truth "$work/clip.truth" | recover >"$work/ink.pen"
    echo "$i $("$inkscore" "$work/clip.truth" <"$work/ink.pen") records=$(grep -c '^#end' "$work/ink.pen")"
done | summarise "pensynth, six sheets" quiet
