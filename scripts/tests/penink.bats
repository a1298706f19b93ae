#!/usr/bin/env bats
load helpers

# evidence WRONG FILE...
evidence() {
    awk -v wrong="$1" -f "$ROOT/scripts/tests/evidence.awk" "${@:2}"
}

error_rate() {
    awk '!/^#/ { rows++; wrong += $4 != $6 } END { print wrong / rows }'
}

# runs RATE COUNT:INK...: a record with COUNT rows of each evidence.
runs() {
    echo "${@:2}" | awk -v rate="$1" '{ print "#columns t x y ink"
        for (i = 1; i <= NF; i++) { split($i, run, ":")
            for (k = 0; k < run[1]; k++) { print row / rate, row + 0, 0, run[2]; row++ } } }'
}

states() {
    column pen | uniq -c | awk '{ printf "%s:%s ", $1, $2 }'
}

@test "penink beats a threshold on noisy evidence" {
    evidence 0.1 "$TESTDATA"/ada-*.pen >noisy.pen
    threshold=$(awk '!/^#/ { $4 = $5 > 0.5 } 1' noisy.pen | error_rate)
    holds "$(penink noisy.pen | error_rate) < $threshold / 2"
}

@test "penink finds a short lift at any rate" {
    [ "$(runs 15 5:0 6:1 2:0 6:1 5:0 | penink | states)" = "5:0 6:1 2:0 6:1 5:0 " ]
    [ "$(runs 240 80:0 96:1 16:0 96:1 80:0 | penink | states)" = "80:0 96:1 16:0 96:1 80:0 " ]
}

@test "penink bridges missing evidence within a stroke, and invents no ink" {
    [ "$(runs 30 40:nan 9:1 4:nan 9:1 40:nan | penink | states)" = "40:0 22:1 40:0 " ]
    [ "$(runs 30 9000:nan | penink | states)" = "9000:0 " ]
}

@test "a lost track stays in the air, also after the vote and a second pass" {
    runs 60 41:1 | awk 'NR == 1 { print $0, "pen"; next } NR == 22 { $4 = "nan 0"; print; next }
        { print $0, "nan" }' >lost.pen
    [ "$(penink lost.pen | penink | pensegment --sure 1 | states)" = "20:1 1:0 20:1 " ]
}

@test "penink passes a known pen unchanged" {
    diff <(penink --no-stage "$TESTDATA/note.pen") <(penconv --no-stage "$TESTDATA/note.pen")
}

@test "penink takes a sensor pen's state from its force" {
    awk '!/^#/ { if (!n++) print "#columns t force"; print $1, 20 + 300 * $4 }' "$TESTDATA/note.pen" |
        penink | column pen >got
    holds "$(column pen "$TESTDATA/note.pen" | paste - got | awk '{ n += $1 != $2 } END { print n / NR }') < 0.05"
}

@test "training adapts to evidence that the built-in model misreads" {
    evidence 0.05 "$TESTDATA"/{ada,ben}-*.pen | awk '!/^#/ { $5 = 0.55 + 0.45 * $5 } 1' >dark.pen
    penink --train -o dark.model dark.pen
    holds "$(penink dark.pen | error_rate) > 0.1"
    holds "$(penink --model dark.model dark.pen | error_rate) < 0.02"
}

@test "rows leave penink and pensegment while the input is still open" {
    mkfifo in out
    penink <in 3>&- | pensegment >out 3>&- &
    exec 7>in 8<out
    runs 30 10:0 10:1 40:0 >&7
    timeout 10 grep -q -m 1 '^0.5 ' <&8
    exec 7>&- 8<&-
    wait
}

@test "an unusable capture passes through with status 3" {
    printf '#penpipe 1\n#columns t x y pen ink\n0 1 1 nan 0\n#unusable too short\n#end\n' >short.pen
    run -3 penink short.pen
    run -3 pensegment <<<"$output"
    [[ $output == *"#unusable too short"*"#end" ]]
}

@test "penink refuses what it cannot use" {
    refused "ink is 200" penink <(runs 30 3:200)
    refused "no ink column" penink <<<"0 1 1 nan"
    refused "train on at least" penink --train -o few.model <(runs 30 3:1)
    [ ! -e few.model ]
    refused "note.pen" penink --model "$TESTDATA/note.pen" "$TESTDATA/note.pen"
    refused "cut short" penink <(head -n 50 "$TESTDATA/note.pen")
    refused "penink first" pensegment <(evidence 0 "$TESTDATA/note.pen")
}
