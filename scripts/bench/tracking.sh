#!/bin/bash
# pentrack against OpenCV's matchTemplate, the pipeline against ffmpeg alone, and memory on a long take.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
video=${DATA:-}/video
"$here/../need" python3-opencv time ffmpeg
# shellcheck source=scripts/bench/timing.bash
. "$here/timing.bash"

pipeline() {
    penscan "$1" | pentrack | penink | pensegment
}

decode() {
    ffmpeg -nostdin -v error -i "$1" -an -f yuv4mpegpipe - | cat
}

# peak MINUTES SIZE: the megabytes that pentrack needs for so much writing.
peak() {
    for _ in $(seq $((8 * $1))); do cat "$here/../../testdata/note.pen"; done |
        pensynth --grey --size "$2" | /usr/bin/time -f %M -o "$work/peak" pentrack --summary 2>"$work/summary" >/dev/null
    echo "pentrack at $2, $(sed 's/.* frames in \([0-9]*\).*/\1/' "$work/summary") s of video: $(($(cat "$work/peak") / 1024)) MB"
}
peak 1 1920x1080
peak 1 640x360
peak 10 640x360

if [[ ! -d $video ]]; then
    echo "skipping tracking: $video is absent; set DATA" >&2
    exit 0
fi

for clip in "$video"/composite/*.mp4; do
    penscan "$clip" >"$work/colour.y4m"
    penscan --grey "$clip" >"$work/grey.y4m"
    frames=$(grep -ac 'FRAME XT=' "$work/grey.y4m")
    frame_bytes=$(($(stat -c %s "$work/colour.y4m") / frames))
    echo "$(basename "$clip" .mp4) $frames $(mean_seconds 10 pentrack "$work/colour.y4m")" \
        "$(mean_seconds 10 dd if="$work/colour.y4m" bs=$frame_bytes status=none)" \
        "$(/usr/bin/python3 "$here/tracking_peer.py" "$work/grey.y4m" "${clip%.mp4}.truth")"
done | awk 'function show(name, ours, peer) {
        printf "%-16s pentrack %.3f ms a frame beyond reading, matchTemplate %.3f ms: %.2f times as fast\n", name, 1000 * ours, 1000 * peer, peer / ours }
    { show($1, ($3 - $4) / $2, $5 / $6); frames += $2; ours += $3 - $4; peer += $5; searched += $6 }
    END { show("all", ours / frames, peer / searched) }'

clip=$video/real/li.mp4
awk -v ours="$(CLOCK=%3R mean_seconds 8 pipeline "$clip")" -v peer="$(CLOCK=%3R mean_seconds 8 decode "$clip")" \
    'BEGIN { printf "li.mp4: the pipeline takes %.3f s, ffmpeg alone %.3f s: %.2f times as long\n", ours, peer, ours / peer }'
