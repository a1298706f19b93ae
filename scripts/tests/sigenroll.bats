#!/usr/bin/env bats
load helpers

references() {
    sigenroll --list "$1" | awk -F '\t' '$1 == "reference" { printf "%s ", $2 }'
}

@test "a template is private, and is replaced only with --force" {
    umask 022
    sigenroll -o ada.sig "$TESTDATA"/ada-[1-5].pen
    [ "$(stat -c %a ada.sig)" = 600 ]
    cp ada.sig before
    refused "--force" sigenroll -o ada.sig "$TESTDATA"/ben-[1-5].pen
    cmp ada.sig before
    chmod 644 ada.sig
    cat "$TESTDATA"/ben-[1-3].pen | sigenroll --force -o ada.sig
    [ "$(stat -c %a ada.sig)" = 600 ]
    [ "$(references ada.sig)" = "ben-1 ben-2 ben-3 " ]
}

@test "one reference is enough" {
    sigenroll -o ada.sig "$TESTDATA"/ada-1.pen
    sigverify ada.sig "$TESTDATA"/ada-6.pen
    run -1 sigverify ada.sig "$TESTDATA"/forged-ada-1.pen
}

@test "adding later gives the template of one enrolment" {
    sigenroll -o whole.sig "$TESTDATA"/ada-[1-5].pen
    sigenroll -o parts.sig "$TESTDATA"/ada-[1-3].pen
    sigenroll --add -o parts.sig "$TESTDATA"/ada-[45].pen
    cmp whole.sig parts.sig
    run -2 sigenroll --add -o parts.sig "$TESTDATA"/ben-1.pen
    [[ $output == *"ben-1: an outlier"* ]]
    cmp whole.sig parts.sig
    refused "absent.sig" sigenroll --add -o absent.sig "$TESTDATA"/ada-1.pen
}

@test "additions at the same time all arrive" {
    sigenroll -o ada.sig "$TESTDATA"/ada-[12].pen
    for take in 3 4 5 6 7 8; do
        sigenroll --add -o ada.sig "$TESTDATA/ada-$take.pen" &
    done
    wait
    [ "$(references ada.sig | wc -w)" -eq 8 ]
}

@test "a failed write leaves the old template, and nothing else" {
    mkdir folder
    sigenroll -o folder/ada.sig "$TESTDATA"/ada-[1-3].pen
    cp folder/ada.sig before
    # shellcheck disable=SC2016
    run -2 bash -c 'ulimit -f 8; sigenroll --add -o folder/ada.sig "$0"' "$TESTDATA"/ada-4.pen
    cmp folder/ada.sig before
    [ "$(ls -A folder)" = ada.sig ]
}

@test "an outlier and a duplicate are named and left out" {
    awk '/^#id/ { $2 = "twin" } !/^#/ { $2 = 2 * $2 + 7; $3 *= 2 } 1' "$TESTDATA"/ada-2.pen >twin.pen
    run -0 sigenroll -o ada.sig "$TESTDATA"/{ada-1,ben-1,ada-2,ada-3}.pen twin.pen
    [ "${lines[0]}" = "sigenroll: twin: a duplicate of ada-2; left out" ]
    [[ ${lines[1]} == "sigenroll: ben-1: an outlier"* ]]
    [ "$(references ada.sig)" = "ada-1 ada-2 ada-3 " ]
    run -1 sigverify ada.sig "$TESTDATA"/ben-2.pen
    sigenroll --keep-all -o all.sig "$TESTDATA"/{ada-1,ben-1,ada-2,ada-3}.pen twin.pen
    [ "$(references all.sig | wc -w)" -eq 5 ]
}

@test "signatures that do not agree make no template" {
    run -3 sigenroll -o mixed.sig "$TESTDATA"/{ada,ben,cleo}-1.pen
    [[ $output == *"too few agree"* && ! -e mixed.sig ]]
}

@test "a line, a dot and an unusable capture make no template" {
    awk 'BEGIN { for (i = 0; i < 90; i++) print i / 100, i + rand() / 4, 5 * sin(i / 30) + rand() / 4 }' >line.pen
    run -3 sigenroll -o x.sig line.pen
    [[ $output == *"line.pen:1: too simple"* ]]
    run -3 sigenroll -o x.sig "$TESTDATA"/ada-1.pen - <<<"0 1 1"
    [[ $output == *"too short"* ]]
    printf '#penpipe 1\n#columns t x y pen\n#unusable no pen found\n#end\n' >none.pen
    run -3 sigenroll -o x.sig "$TESTDATA"/ada-1.pen none.pen
    [[ $output == *"no pen found"* && ! -e x.sig ]]
}

@test "a doubted reference counts for less, and one rated 0 not at all" {
    sigenroll --ratings 5,5,5 -o trusted.sig "$TESTDATA"/ada-[1-3].pen
    sigenroll --ratings 5,5,1,0 -o doubted.sig "$TESTDATA"/ada-[1-4].pen
    [ "$(references doubted.sig)" = "ada-1 ada-2 ada-3 " ]
    for template in trusted doubted; do
        sigverify --allow-copies $template.sig "$TESTDATA"/ada-3.pen | cut -f 3 >$template
    done
    holds "$(<doubted) > $(<trusted)"
    refused "ada-3" sigenroll --ratings 5,5 -o x.sig "$TESTDATA"/ada-[1-3].pen
    refused "more ratings" sigenroll --ratings 5,5 -o x.sig "$TESTDATA"/ada-1.pen
    refused "from 0 to 5" sigenroll --ratings 9 -o x.sig "$TESTDATA"/ada-1.pen
}

@test "views are exported as records" {
    sigenroll -o ada.sig "$TESTDATA"/ada-[1-3].pen
    [ "$(sigenroll --export references ada.sig | grep -c '^#end')" -eq 3 ]
    [ "$(sigenroll --export prototype ada.sig | grep -c '^#end')" -eq 1 ]
    refused "prototype|references" sigenroll --export proto ada.sig
}

@test "bad input gets one line" {
    refused "-o FILE" sigenroll "$TESTDATA"/ada-1.pen
    refused "stdin" sigenroll -o x.sig </dev/null
    head -n 50 "$TESTDATA"/ada-1.pen >cut.pen
    refused "cut.pen" sigenroll -o x.sig cut.pen
    refused "3 writers" sigenroll -o x.sig --manifest "$TESTDATA"/signatures.tsv
    [ ! -e x.sig ]
}
