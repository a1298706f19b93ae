#!/bin/bash
# CPU time of pensynth for each frame, and of penplot for each picture, start-up included.
set -euo pipefail
testdata=$(cd "$(dirname "$0")/../../testdata" && pwd)
# shellcheck source=scripts/bench/timing.bash
. "$(dirname "$0")/timing.bash"

film() {
    local frames
    frames=$(pensynth "$@" --size 32x32 "$testdata/note.pen" | grep -ac 'FRAME XT=')
    best_seconds 3 pensynth "$@" "$testdata/note.pen" | milliseconds "pensynth $*, a frame" "$frames"
}

film --size 640x480
film --size 640x480 --grey
film --size 640x480 --desk yes --camera-drift 3
film --size 1920x1080

awk -f "$testdata/handwrite.awk" -v id=page -v writer=5 -v take=1 \
    -v text="$(printf 'hello old pen and a lone hen and a loop and a lap/%.0s' {1..25})" >"$work/page.pen"
for format in png svg pdf; do
    best_seconds 3 penplot --format $format "$testdata/ada-1.pen" | milliseconds "penplot, a signature as $format"
    best_seconds 3 penplot --format $format "$work/page.pen" |
        milliseconds "penplot, $(wc -l <"$work/page.pen") rows as $format"
done
