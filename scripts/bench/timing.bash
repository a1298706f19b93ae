# shellcheck shell=bash
# What the benchmarks share. Loading it makes the folder $work, which is removed at the end.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# best_seconds RUNS COMMAND...: the least time of several runs, which is CPU time unless CLOCK is %3R.
# The command's output goes to the file OUTPUT, if that is set.
best_seconds() {
    local TIMEFORMAT=${CLOCK:-%3U %3S} run
    for ((run = 0; run < $1; run++)); do time "${@:2}" >"${OUTPUT:-/dev/null}" 2>&3 || exit; done 3>&2 2>&1 |
        awk 'NR == 1 || $1 + $2 < least { least = $1 + $2 } END { print least }'
}

# mean_seconds RUNS COMMAND...: the mean time, for commands too short to time singly. A rejection is no failure.
mean_seconds() {
    local TIMEFORMAT=${CLOCK:-%3U %3S} run
    { time for ((run = 0; run < $1; run++)); do "${@:2}" >/dev/null 2>&3 || [[ $? -eq 1 ]] || exit; done; } 3>&2 2>&1 |
        awk -v runs="$1" '{ print ($1 + $2) / runs }'
}

# milliseconds LABEL [COUNT]: shows the seconds on standard input as the time for each of COUNT items.
milliseconds() {
    awk -v label="$1" -v count="${2:-1}" '{ printf "%-62s %9.2f ms\n", label, 1000 * $1 / count }'
}

# report LABEL RUNS COMMAND...: shows the mean time.
report() {
    mean_seconds "${@:2}" | milliseconds "$1"
}
