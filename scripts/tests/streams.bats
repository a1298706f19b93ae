#!/usr/bin/env bats
# Failures and limits of the streams that all tools share, seen through penconv.
load helpers

# limited COMMAND: runs it with 200 MB and 20 s of CPU. The sanitizers need more address space than that.
limited() {
    if ! ldd "$(command -v penconv)" | grep -q libasan; then
        ulimit -v 200000
    fi
    ulimit -t 20
    bash -c "$1"
}

# Starts penconv on a pipe that stays open, and gives it one record.
start_live() {
    mkfifo in
    penconv "$@" <in >out 3>&- &
    live=$!
    exec 4>in
    cat "$TESTDATA/ada-1.pen" >&4
}

wait_until() {
    for _ in $(seq 600); do
        eval "$1" && return
        sleep 0.05
    done
    return 1
}

@test "a full disk is an error in every format" {
    for format in pen csv inkml iso signature-pad svc unipen xopp; do
        refused 'No space' sh -c "penconv --to $format '$TESTDATA/ada-1.pen' >/dev/full"
    done
}

@test "a failure to read or write leaves an existing file as it was" {
    mkdir folder
    head -n 20 "$TESTDATA/ada-1.pen" >cut.pen
    for name in a.pen a.csv a.pen.gz; do
        echo old >folder/$name
        refused 'too large' sh -c "ulimit -f 1; penconv -o folder/$name '$TESTDATA/note.pen'"
        refused 'cut short' penconv -o folder/$name "$TESTDATA/ada-1.pen" cut.pen
        [ "$(cat folder/$name)" = old ]
        rm folder/$name
    done
    rmdir folder
}

@test "a file may be converted in place" {
    cp "$TESTDATA/ada-1.pen" a.pen
    penconv --no-stage --binary -o a.pen a.pen
    diff <(penconv a.pen) <(penconv "$TESTDATA/ada-1.pen")
}

@test "a failure after a whole record fails the next tool too" {
    penconv "$TESTDATA/ada-1.pen" absent.pen >out || true
    refused 'cut short' penconv out
}

@test "a record is passed on at once, and any kill after it fails the next tool" {
    mkfifo in piped
    for signal in TERM KILL; do
        for form in --no-stage --binary; do
            tee out <piped 3>&- | penconv >/dev/null 2>message 3>&- &
            next=$!
            penconv $form <in >piped 3>&- &
            upstream=$!
            exec 4>in
            cat "$TESTDATA/ada-1.pen" >&4
            wait_until 'grep -qa "#end" out'
            kill -$signal $upstream
            status=0
            wait $next || status=$?
            exec 4>&-
            [ $status -eq 2 ]
            grep -q 'cut short' message
            rm out
        done
    done
}

@test "a kill by name between two files leaves a file that is refused" {
    ln -s "$(command -v penconv)" "conv$$"
    mkfifo in
    "./conv$$" "$TESTDATA/ada-1.pen" in >out 3>&- &
    exec 4>in
    wait_until 'grep -q "^#end" out'
    pkill -KILL -x "conv$$"
    wait_until '! penconv out >/dev/null 2>&1'
    refused 'cut short' penconv out
}

@test "a kill leaves no temporary file" {
    mkdir folder
    start_live -o folder/a.pen
    wait_until 'ls -A folder | grep -q tmp'
    kill "$live"
    wait "$live" || true
    rmdir folder
}

@test "binary data is not written to a terminal" {
    for options in --binary '--to iso' '--to xopp'; do
        run -2 script -qec "penconv $options '$TESTDATA/ada-1.pen'" /dev/null
        [[ $output == *terminal* ]]
    done
}

@test "endless input is refused at a limit, in little memory" {
    refused 'limit of 65536 bytes' limited 'yes 1 | tr -d "\n" | penconv'
    refused 'at most 4096' limited 'yes "#a b" | penconv'
    refused 'at most 256 columns' limited 'echo "#columns" c{1..300} | penconv'
    refused 'inflates over' limited "yes '$(printf %9999s '')' | gzip | penconv"
    truncate -s 1G huge.csv
    refused 'larger than the limit' limited 'penconv huge.csv'
    refused 'deeper than the limit' limited 'yes "<ink>" | head -n 100000 | penconv --from inkml'
    refused 'depth' limited 'yes "[" | head -n 100000 | penconv --from signature-pad'
    refused 'past the limit' limited '{ echo "t,x,y"; echo "\""; yes | head -n 200000; } | penconv --from csv'
    refused 'ends after 1' limited 'printf "60000000\n1 2\n" | penconv --from xy'
    refused 'cut short' limited 'printf "SDI\0 10\0\300\0\0\0\0\0\377\377\377" | penconv --from iso --rate 9'
    refused 'limit of 16 times' limited '{ yes ".SEGMENT WORD 0" | head -n 999; echo .PEN_DOWN; yes 1 2 | head -n 999; } |
        penconv --from unipen --rate 9'
}

@test "running out of memory is an error like any other" {
    if ldd "$(command -v penconv)" | grep -q libasan; then
        skip 'the sanitizers cannot run under ulimit -v'
    fi
    refused 'out of memory' limited 'yes 0 1 2 | penconv'
}
