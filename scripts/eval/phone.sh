#!/usr/bin/env bash
# A turned, variable-rate, 10-bit HEVC copy of a real clip must give the clip's times and ink.
set -euo pipefail
clip=$DATA/video/real/li.mp4 inkscore=$DATA/../tools/inkscore
if [[ ! -f $clip || ! -x $inkscore ]]; then
    echo "phone: skipped, as $clip or inkscore is absent"
    exit
fi
"$(dirname "$0")/../need" ffmpeg
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

frame_times() {
    penscan --size 2,2 "$1" | grep -ao 'XT=[0-9.]*' | cut -d = -f 2
}

# Two frames in every 13 are left out, and the others keep their times.
ffmpeg -v error -i "$clip" -an -vf "select='mod(n,13)-5',select='mod(n,12)-9',transpose=clock" -vsync passthrough \
    -c:v libx265 -preset ultrafast -crf 18 -x265-params log-level=none -pix_fmt yuv420p10le sideways.mp4
# The option depends on FFmpeg's version.
ffmpeg -v quiet -display_rotation 90 -i sideways.mp4 -c copy copy.mp4 ||
    ffmpeg -v error -i sideways.mp4 -c copy -metadata:s:v rotate=90 copy.mp4

echo "== A turned, variable-rate, 10-bit HEVC copy of li.mp4"
paste <(frame_times copy.mp4) <(frame_times "$clip" | awk '(NR - 1) % 13 != 5 && (NR - 1) % 13 != 10') |
    awk '{ error = $1 > $2 ? $1 - $2 : $2 - $1; if (error > worst) worst = error }
        END { printf "%d frames, worst time error %.6f s\n", NR, worst; exit worst > 0.0001 }'
penscan "$clip" | pentrack | penink | pensegment >original.pen
penscan copy.mp4 | pentrack | penink | pensegment >copy.pen
for name in original copy; do
    echo "$name against li.ink: $("$inkscore" "${clip%.mp4}.ink" <$name.pen)"
done
# The original's pen-down line, a point for each pixel of its length.
awk '$1 == "#columns" { for (i = 2; i <= NF; i++) at[$i] = i - 1 }
    !/^#/ {
        steps = down && $at["pen"] == 1 ? int(sqrt(($2 - x)^2 + ($3 - y)^2)) + 1 : 0
        for (i = 1; i <= steps; i++) print x + ($2 - x) * i / steps, y + ($3 - y) * i / steps
        x = $2; y = $3; down = $at["pen"] == 1
    }' original.pen >original.ink
echo "copy against the original's line: $("$inkscore" original.ink <copy.pen)"
