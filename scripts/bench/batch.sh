#!/usr/bin/env bash
# penbatch on 100 clips: killed on the way, resumed, and how busy it keeps the processors.
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
"$root/scripts/need" ffmpeg parallel
# shellcheck source=scripts/bench/timing.bash
. "$(dirname "$0")/timing.bash"
cd "$work"

mkdir in
for take in 1 2 3 4; do
    pensynth --seed $take --size 320x240 --scale 3.5 "$root/testdata/ada-$take.pen" |
        ffmpeg -v error -i - -preset veryfast $take.mp4
    for copy in {1..25}; do
        ln $take.mp4 "in/$take-$copy.mp4"
    done
done

setsid penbatch in out &
until [[ -e out/1-15.pen ]]; do
    kill -0 $!
    sleep 0.1
done
kill -KILL -- -$!
wait $! 2>/dev/null || true
before=$(find out -name '*.pen' | wc -l)

TIMEFORMAT='%R %U %S'
{ time penbatch in out 2>messages; } 2>seconds
whole=$(tail -qn 1 out/*.pen | grep -c '^#end')
echo "== penbatch on 100 clips of 320x240"
awk -v before="$before" -v whole="$whole" -v processors="$(nproc)" '{
    printf "killed after %d, resumed to %d whole records; %.1f clips a second, %.2f of %d processors busy\n",
        before, whole, (100 - before) / $1, ($2 + $3) / $1, processors }' seconds
[[ $whole -eq 100 ]]
