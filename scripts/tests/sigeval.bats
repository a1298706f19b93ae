#!/usr/bin/env bats
load helpers

# figure NAME OPTION...: that line of the report, without its name.
figure() {
    sigeval "${@:2}" | awk -v name="$1" '$1 == name { $1 = ""; print substr($0, 2) }'
}

# scores WRITER LABEL SCORE...
scores() {
    printf "%s\t$1\t$2\n" "${@:3}"
}

@test "the rates of a worked example, in both directions" {
    { scores a genuine 1 2 3 6 && scores a forgery 4 5 7 8; } >list
    [[ $(figure eer -s list) == 25.000 && $(figure threshold -s list) == 4.5 ]]
    [[ $(figure frr_at_far_50 -s --far 0,50 list) == 0.000 && $(figure frr_at_far_0 -s --far 0,50 list) == 25.000 ]]
    sed 's/^/-/' list >negated
    [[ $(figure eer -s --higher negated) == 25.000 && $(figure threshold -s --higher negated) == -4.5 ]]
    [[ $(sigeval -s --det - list | column frr | xargs) == "1 0.75 0.5 0.25 0.25 0.25 0 0 0" ]]
}

@test "tied scores change sides together, in any order" {
    { scores a genuine 5 5 5 && scores a forgery 5; } >same
    [[ $(figure eer -s same) == 50.000 && $(tac same | figure eer -s) == 50.000 ]]
    { scores a genuine 1 2 && scores a forgery 2 3 3 3; } >some
    [[ $(figure eer -s some) == 16.667 ]]
}

@test "a threshold for each writer hides what one for all shows" {
    { scores a genuine 1 2 && scores a forgery 3 4 && scores b genuine 11 12 && scores b forgery 13 14; } >list
    [[ $(figure eer -s list) == "50.000 0.000 50.000" && $(figure writer_eer -s list) == "0.000 0.000 0.000" ]]
}

@test "an unusable capture is never accepted" {
    { scores a genuine 1 unusable unusable unusable && scores a forgery 2 unusable; } >list
    [[ $(figure eer -s list) == 75.000 && $(figure unusable -s list) == 4 ]]
}

@test "a manifest follows the protocol, and its scores are sigverify's" {
    sigeval --write-scores scores "$TESTDATA/signatures.tsv" >report
    [[ $(head -n 5 report | xargs) == "writers 3 genuine 9 forgery 12 random 48 unusable 0" ]]
    grep -qx $'identified\t100.000' report
    sigeval -s scores | cmp - <(head -n "$(sigeval -s scores | wc -l)" report)
    sigenroll -o ada.sig "$TESTDATA"/ada-[1-5].pen
    holds "($(sigverify ada.sig "$TESTDATA/ada-6.pen" | cut -f 3) - $(grep -m 1 $'ada\tgenuine' scores | cut -f 1)) ^ 2 < 1e-5"
    [[ $(figure random -n 3 --random 1 "$TESTDATA/signatures.tsv") == 6 ]]
}

@test "a false start is no reference, and a writer with too few is left out" {
    printf '0 0 0\n0.01 1 1\n' >slip.pen
    cat slip.pen <(echo '#end') "$TESTDATA"/ada-?.pen >ada.pen
    printf '%s\t%s\t%s\n' ada.pen ada genuine "$TESTDATA/forged-ada-1.pen" ada forgery "$TESTDATA/ben-1.pen" ben genuine >list
    run -0 --separate-stderr sigeval list
    [[ $(head -n 5 <<<"$output" | xargs) == "writers 1 genuine 4 forgery 1 random 1 unusable 1" ]]
    refused "no writer has 20" sigeval -n 20 list
}

@test "a list as a spreadsheet saves it gives the same" {
    { scores 'a b' genuine 1 3 && scores 'a b' forgery 2 4; } >clean
    { printf '\xef\xbb\xbfScore\tWriter\tLabel\r\n\t\t\r\n' && sed 's/a b/"a b"/; s/genuine/Genuine /; s/$/\r/' clean; } >saved
    [[ $(sigeval -s saved) == $(sigeval -s clean) ]]
}

@test "bad lists are refused with their line" {
    refused "stdin:2: 'nan' is not a score" sigeval -s <<<$'1 genuine\nnan forgery'
    refused "'fake' is not a label" sigeval -s <<<'1 a fake'
    refused "there is no forgery" sigeval -s <<<'1 genuine'
    refused "give --scores" sigeval <<<'1 a genuine'
    refused "with tabs" sigeval <<<'a.pen,a,genuine'
    refused "'#N/A' is not a score" sigeval -s <<<$'#a remark\n#N/A\ta\tgenuine'
    refused "differ only in case" sigeval -s <<<$'1 ada genuine\n2 Ada forgery'
    refused "empty" sigeval </dev/null
}

@test "the method munich separates the forgeries in each of its forms" {
    for options in "" "--matcher cdpm" "--by time --duplicates 2" "--by arc --distance residual --oversample 2"; do
        # shellcheck disable=SC2086
        [[ $(figure writer_eer --method munich $options --random 0 "$TESTDATA/signatures.tsv") == 0.000* ]]
    done
}

@test "a munich template screens by duration, ignores the pose, and shows its prototype" {
    sigenroll --method munich --by time -o ada.sig "$TESTDATA"/ada-[1-5].pen
    awk '!/^#/ { x = $2; $2 = 9 * $3; $3 = -9 * x } 1' "$TESTDATA/ada-6.pen" >turned.pen
    awk '!/^#/ { $1 *= 2 } 1' "$TESTDATA/ada-6.pen" >slow.pen
    sigverify ada.sig "$TESTDATA/ada-6.pen" turned.pen slow.pen | cut -f 3 >scores
    holds "($(sed -n 1p scores) - $(sed -n 2p scores)) ^ 2 < 1e-4 && $(sed -n 1p scores) < 2 && $(sed -n 3p scores) > 1000"
    holds "($(sigenroll --export prototype ada.sig | column stability | awk '{ sum += $1 } END { print sum / NR }') - 1) ^ 2 < 1e-6"
}
