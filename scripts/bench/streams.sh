#!/bin/bash
# Throughput of trajectories and of the foreign formats through penconv, and every tool's start-up.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
"$root/scripts/need" hyperfine miller python3-pandas
# shellcheck source=scripts/bench/timing.bash
. "$(dirname "$0")/timing.bash"
cd "$work"

# cpu_seconds RUNS COMMAND: the mean of user and system time, with no shell around the command.
cpu_seconds() {
    hyperfine -N --warmup 1 --runs "$1" --export-csv times.csv "$2" >/dev/null 2>&1
    awk -F, 'NR == 2 { print $(NF - 3) + $(NF - 2) }' times.csv
}

# speed FILE COMMAND: the file's megabytes for each second that the command takes.
speed() {
    awk -v size="$(wc -c <"$1")" -v seconds="$(cpu_seconds 3 "$2")" 'BEGIN { printf "%.0f", size / seconds / 1e6 }'
}

# Rows as pentrack writes them, with values that no branch predictor can learn.
rows() {
    awk -v records="$1" -v rows="$2" 'BEGIN {
        for (record = 0; record < records; record++) {
            print "#penpipe 1\n#id r" record "\n#unit px\n#columns t x y pen confidence ink"
            for (i = 0; i < rows; i++)
                printf "%.5f %.2f %.2f %d %.3f %.3f\n", i / 30, 1000 * rand(), 1900 * rand(), i % 50 < 40, rand(), rand()
            print "#end"
        }
    }'
}

rows 700 1500 >text.pen
penconv --binary text.pen >binary.pen
echo 'MB/s of CPU time; each includes the other side of the conversion'
printf '%-34s %6d\n' \
    'text read (to binary)' "$(speed text.pen 'penconv --binary text.pen')" \
    'text written (from binary)' "$(speed text.pen 'penconv binary.pen')" \
    'binary read and written' "$(speed binary.pen 'penconv --binary binary.pen')"

rows 1 200000 | penconv --binary >long.pen
printf '\n%-34s %6s %8s\n' 'MB/s, one record of 200,000 rows' read written
for format in csv inkml iso signature-pad svc unipen; do
    penconv --to $format -o foreign long.pen 2>/dev/null
    printf '%-34s %6d %8d\n' $format "$(speed foreign "penconv --binary --from $format foreign")" \
        "$(speed foreign "penconv --to $format long.pen")"
done

penconv -o long.csv long.pen
printf '\nMB/s, that CSV to rows of text\n'
printf '%-34s %6d\n' penconv "$(speed long.csv 'penconv long.csv')" \
    Miller "$(speed long.csv 'mlr --icsv --onidx cat long.csv')" \
    'pandas, in memory' "$(/usr/bin/python3 "$root/scripts/bench/streams_peer.py" long.csv)"

printf '\nStart-up (--version), ms of CPU time\n'
for tool in $(basename -s .c "$root"/tools/*.c); do
    cpu_seconds 30 "$tool --version" | awk -v tool="$tool" '{ printf "%-34s %6.1f\n", tool, 1000 * $1 }'
done
