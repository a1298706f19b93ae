#!/usr/bin/env bash
# penscan beside ffmpeg, each decoding into a pipe.
set -euo pipefail
clips=$DATA/video/real
if [[ ! -f $clips/li.mp4 ]]; then
    echo "scan: skipped, as $clips is absent"
    exit
fi
"$(dirname "$0")/../need" ffmpeg hyperfine
# shellcheck source=scripts/bench/timing.bash
. "$(dirname "$0")/timing.bash"
cd "$work"

# compare SOURCE [FFMPEG'S INPUT]
compare() {
    hyperfine --style none --runs 3 --export-csv times.csv "penscan $1 | cat" \
        "ffmpeg -v error -i ${2:-$1} -an -pix_fmt yuv420p -f yuv4mpegpipe - | cat" 2>/dev/null
    awk -F , -v name="$1" 'NR > 1 { wall[NR] = $4; cpu[NR] = $5 + $6 } END {
        printf "%-14s %7.3f %7.3f %7.3f %7.3f %6.2f\n", name, wall[2], cpu[2], wall[3], cpu[3], wall[3] / wall[2] }' times.csv
}

ln -s "$clips"/{li.mp4,two-hands.mp4} "$clips/../unusable/side-view.mp4" .
ffmpeg -v quiet -display_rotation 90 -i li.mp4 -an -c copy turned.mp4 ||
    ffmpeg -v error -i li.mp4 -an -c copy -metadata:s:v rotate=90 turned.mp4
mkdir pictures
ffmpeg -v error -i two-hands.mp4 -frames 100 -compression_level 1 pictures/%d.png

echo "== Decoding into a pipe: seconds on the clock and of processor time"
printf '%-14s %7s %7s %7s %7s %6s\n' source penscan cpu ffmpeg cpu gain
for clip in li turned two-hands side-view; do
    compare $clip.mp4
done
compare pictures pictures/%d.png
