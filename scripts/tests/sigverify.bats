#!/usr/bin/env bats
load helpers

setup_file() {
    export WRITERS=$BATS_FILE_TMPDIR/writers ADA=$BATS_FILE_TMPDIR/writers/ada.sig
    mkdir "$WRITERS"
    for writer in ada ben; do
        sigenroll -o "$WRITERS/$writer.sig" "$TESTDATA/$writer"-[1-5].pen
    done
}

# field N ARGUMENT...: that field of sigverify's output.
field() {
    sigverify "${@:2}" | cut -f "$1" | paste -s -d ' '
}

@test "genuine signatures are accepted, and one forgery among them sets the status" {
    sigverify "$ADA" "$TESTDATA"/ada-[6-8].pen
    run -1 sigverify "$ADA" "$TESTDATA"/{ada-6,forged-ada-1,ben-1}.pen
    [ "$(cut -f 1,2 <<<"$output" | xargs)" = "ada-6 accept forged-ada-1 reject ben-1 reject" ]
    awk -F '\t' 'NF != 4 || ($2 == "accept") != ($3 <= $4) { exit 1 }' <<<"$output"
}

@test "other rates are accepted, and the pen's approach is ignored" {
    for rate in 30 60 200; do
        sigparam --rate $rate "$TESTDATA"/ada-6.pen | sigverify "$ADA"
        [ "$(sigparam --rate $rate "$TESTDATA"/forged-ada-1.pen | field 2 "$ADA")" = reject ]
    done
    awk '{ print } /^#columns/ { for (i = 90; i > 0; i--) print -i / 100, 3 * i, i * sin(i), 0 }' \
        "$TESTDATA"/ada-6.pen >approach.pen
    holds "($(field 3 "$ADA" approach.pen) - $(field 3 "$ADA" "$TESTDATA"/ada-6.pen)) ^ 2 < 0.01"
}

@test "pressure counts only where both sides have it" {
    press() {
        awk -v pace="$2" '/^#columns/ { $0 = $0 " pressure" } !/^#/ { $5 = 2 + sin(pace * $1) } 1' "$TESTDATA/$1.pen"
    }
    for take in 1 2 3 4 5; do press "ada-$take" 3; done | sigenroll -o pressed.sig
    plain=$(field 3 "$ADA" "$TESTDATA"/ada-6.pen)
    [ "$(press ada-6 3 | field 3 "$ADA")" = "$plain" ]
    [ "$(field 3 pressed.sig "$TESTDATA"/ada-6.pen)" = "$plain" ]
    [ "$(press ada-6 0 | field 3 pressed.sig)" = "$plain" ]
    holds "$(press ada-6 7 | field 3 pressed.sig) > $(press ada-6 3 | field 3 pressed.sig) + 1"
}

@test "levels, rates and stakes move the threshold" {
    threshold() { field 4 "$@" "$ADA" "$TESTDATA"/ada-6.pen; }
    holds "$(threshold --level low) > $(threshold) && $(threshold) > $(threshold --level high)"
    [ "$(threshold --far 0.5)" = "$(threshold --level high)" ]
    [ "$(threshold --stake 5)" = "$(threshold)" ]
    [ "$(threshold --stake 600)" = "$(threshold --level high)" ]
    holds "$(threshold --stake 1e6) < $(threshold --stake 1e6 --usual-stake 1000)"
    refused "one of them" sigverify --far 1 --level low "$ADA"
}

@test "other evidence adds to the score, but never lets a copy in" {
    holds "($(field 3 --evidence 2 "$ADA" "$TESTDATA"/ada-6.pen) - $(field 3 "$ADA" "$TESTDATA"/ada-6.pen) - 2) ^ 2 < 1e-6"
    run -1 sigverify --evidence 100 "$ADA" "$TESTDATA"/ada-6.pen
    run -1 sigverify --evidence -100 "$ADA" "$TESTDATA"/ada-1.pen
}

@test "a copy of a reference is rejected, however it is disguised" {
    for disguise in "--trim" "--rotate --scale" "--rate 40" "--by arc" "--rate 200 --noise 0.01"; do
        # shellcheck disable=SC2086
        sigparam $disguise "$TESTDATA"/ada-2.pen >copy.pen
        run -1 sigverify "$ADA" copy.pen
        [[ $output == *$'\treject\t'*"reason=replay: a copy of reference ada-2" ]]
    done
    sigverify --allow-copies "$ADA" "$TESTDATA"/ada-2.pen
}

@test "with a history, a signature is accepted once, even by processes that race" {
    cp "$ADA" ada.sig
    sigenroll --add --history -o ada.sig
    for racer in 1 2 3 4 5 6; do
        sigverify ada.sig "$TESTDATA"/ada-{6,7}.pen >"racer-$racer" &
    done
    wait
    [ "$(cat racer-* | grep -c $'\taccept\t')" -eq 2 ]
    sigenroll --add -o ada.sig "$TESTDATA"/ada-8.pen
    [[ $(sigparam --rate 60 --scale "$TESTDATA"/ada-7.pen | field 5 ada.sig) == "reason=replay"* ]]
    [ "$(stat -c %a ada.sig)" = 600 ]
}

@test "a template changes only with --learn, and only for a genuine signature" {
    cp "$ADA" ada.sig
    sigverify ada.sig "$TESTDATA"/ada-6.pen
    run -1 sigverify --learn ada.sig "$TESTDATA"/forged-ada-1.pen
    run -0 sigverify --learn --evidence -100 ada.sig "$TESTDATA"/forged-ada-1.pen
    cmp ada.sig "$ADA"
    [ "$(field 5 --learn ada.sig "$TESTDATA"/ada-6.pen)" = learned=1 ]
    sigenroll --list ada.sig | grep -q $'^learned\tada-6'
}

@test "a folder tells who signed, or that nobody did" {
    [ "$(field 5 "$WRITERS" "$TESTDATA"/{ben-6,ada-7,cleo-1,forged-ada-1}.pen)" = "ben ada nobody nobody" ]
    [ "$(field 5,6,8 --top 5 "$WRITERS" "$TESTDATA"/ben-6.pen)" = $'ben\tben\tada' ]
    run -1 sigverify --claim ada "$WRITERS" "$TESTDATA"/ben-6.pen
    refused "--claim" sigverify --claim zoe "$WRITERS" "$TESTDATA"/ben-6.pen
    mkdir empty
    refused "no template" sigverify empty "$TESTDATA"/ben-6.pen
}

@test "a writer is found among more templates than are scored" {
    mkdir many
    tee many/{a,z}{1..40}.sig <"$WRITERS"/ben.sig >/dev/null
    cp "$ADA" many/m.sig
    echo "not a template" >many/README
    [ "$(sigparam --rotate "$TESTDATA"/ada-6.pen | field 5 many)" = m ]
    echo "not a template" >many/broken.sig
    refused "broken.sig" sigverify many "$TESTDATA"/ada-6.pen
}

@test "a damaged template is refused" {
    size=$(stat -c %s "$ADA")
    for at in 3 50 3000 $((size / 2)) $((size - 1)); do
        head -c "$at" "$ADA" >cut.sig
        refused "cut.sig" sigverify cut.sig "$TESTDATA"/ada-6.pen
        { cat cut.sig && tail -c +$((at + 1)) "$ADA" | head -c 1 | tr '\0-\377' '\1-\377\0' &&
            tail -c +$((at + 2)) "$ADA"; } >changed.sig
        refused "changed.sig" sigverify changed.sig "$TESTDATA"/ada-6.pen
    done
    refused "not a penpipe signature template" sigverify "$TESTDATA"/ada-6.pen "$ADA"
    refused "not a penpipe" sigverify /dev/zero "$TESTDATA"/ada-6.pen
}

@test "empty input, a NaN and a cut record are errors" {
    refused "stdin" sigverify "$ADA" </dev/null
    awk 'NR == 80 { $2 = "nan" } 1' "$TESTDATA"/ada-6.pen >nan.pen
    refused "NaN" sigverify "$ADA" nan.pen
    grep -v '^#end' "$TESTDATA"/ada-6.pen >cut.pen
    run -2 sigverify "$ADA" cut.pen
    [[ $output != *accept* ]]
    run -2 bash -c 'sigverify "$@" >/dev/full' - "$ADA" "$TESTDATA"/ada-6.pen
}

@test "what cannot be judged is unusable, which outranks a rejection" {
    printf '#penpipe 1\n#columns t x y pen\n#unusable no pen found\n#end\n' >none.pen
    printf '#penpipe 1\n#columns t x y pen\n#end\n' >blank.pen
    awk '!/^#/ { $2 = $3 = 5 } 1' "$TESTDATA"/ada-6.pen >still.pen
    awk '!/^#/ { $4 = 0 } 1' "$TESTDATA"/ada-6.pen >air.pen
    awk '!/^#/ { $1 *= 1000 } 1' "$TESTDATA"/ada-6.pen >milliseconds.pen
    awk '!/^#/ { $2 *= 1e300 } 1' "$TESTDATA"/ada-6.pen >huge.pen
    run -3 sigverify "$ADA" {none,blank,still,air,milliseconds,huge}.pen "$TESTDATA"/ben-1.pen
    [ "$(cut -f 2 <<<"$output" | uniq -c | xargs)" = "6 unusable 1 reject" ]
    [[ ${lines[0]} == *"reason=no pen found" && ${lines[4]} == *"is t in seconds?" ]]
}

@test "an explanation shows where a signature differs" {
    run -1 sigverify --explain why.pen "$ADA" "$TESTDATA"/forged-ada-1.pen
    sigverify --explain fine.pen "$ADA" "$TESTDATA"/ada-6.pen
    mean() { column misfit "$1" | awk '{ sum += $1 } END { print sum / NR }'; }
    holds "$(mean why.pen) > 2 * $(mean fine.pen)"
}

@test "a stray stroke on a camera's approach is ignored, and a missing penink is named" {
    # footage STRAY_PEN: the signature after a straight approach, with that pen state in one spot of it.
    footage() {
        awk -v stray="$1" '/^#columns/ { $0 = $0 " ink" } /^#/ { print; next }
            !begun && $4 { for (i = 50; i > 0; i--) print $1 - i / 100, $2 + 2 * i, $3 + i, (i ~ /4[01]/ ? stray : 0), 0 }
            begun += $4 { print $0, $4 }' "$TESTDATA"/ada-6.pen
    }
    [ "$(footage 1 | field 2,3 "$ADA")" = "$(footage 0 | field 2,3 "$ADA")" ]
    footage 1 | sigverify "$ADA"
    footage 0 | awk '!/^#/ { $4 = "nan" } 1' >tracked.pen
    refused "penink" sigverify "$ADA" tracked.pen
}
