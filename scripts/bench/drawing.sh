#!/bin/bash
# CPU time of pensynth for each frame, and of penplot for each picture, start-up included.
set -euo pipefail
testdata=$(cd "$(dirname "$0")/../../testdata" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
TIMEFORMAT='%3U %3S'

# report LABEL COUNT UNIT COMMAND...: the best of three runs, divided by the count.
report() {
    local label=$1 count=$2 unit=$3
    shift 3
    for _ in 1 2 3; do { time "$@" >/dev/null; } 2>&1; done |
        awk -v label="$label" -v count="$count" -v unit="$unit" '
            NR == 1 || $1 + $2 < best { best = $1 + $2 }
            END { printf "%-58s %8.2f ms a %s\n", label, 1000 * best / count, unit }'
}

film() {
    local frames
    frames=$(pensynth "$@" --size 32x32 "$testdata/note.pen" | grep -ac 'FRAME XT=')
    report "pensynth $*" "$frames" frame pensynth "$@" "$testdata/note.pen"
}

film --size 640x480
film --size 640x480 --grey
film --size 640x480 --desk yes --camera-drift 3
film --size 1920x1080

awk -f "$testdata/handwrite.awk" -v id=page -v writer=5 -v take=1 \
    -v text="$(printf 'hello old pen and a lone hen and a loop and a lap/%.0s' {1..25})" >"$work/page.pen"
for format in png svg pdf; do
    report "penplot, a signature as $format" 1 page penplot --format $format "$testdata/ada-1.pen"
    report "penplot, $(wc -l <"$work/page.pen") rows as $format" 1 page penplot --format $format "$work/page.pen"
done
