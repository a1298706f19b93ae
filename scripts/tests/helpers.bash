# shellcheck shell=bash
# Loaded by every test file. `make check` puts the tools on PATH.
bats_require_minimum_version 1.5.0

export ROOT=$BATS_TEST_DIRNAME/../..
export TESTDATA=$ROOT/testdata

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# holds EXPRESSION: fails, and shows it, unless awk finds it true. For comparing real numbers.
holds() {
    case $1 in *nan*) ;; *) awk "BEGIN { exit !($1) }" && return ;; esac
    echo "does not hold: $1" >&2
    return 1
}

# column NAME [FILE]: the values of a named column of a text trajectory.
column() {
    awk -v name="$1" '$1 == "#columns" { for (i = 2; i <= NF; i++) if ($i == name) at = i - 1 }
        !/^#/ { if (!at) exit 1; print $at }' "${2:--}"
}

# refused TEXT COMMAND...: the command exits with 2 and one line on standard error, which holds TEXT.
refused() {
    local text=$1 status=0 message
    shift
    message=$("$@" 2>&1 >/dev/null) || status=$?
    [[ $status -eq 2 && $message == *"$text"* && $message != *$'\n'* ]] && return
    echo "status $status: $message" >&2
    return 1
}
