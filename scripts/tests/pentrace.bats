#!/usr/bin/env bats
load helpers

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    cat "$TESTDATA"/ada-[1-7].pen "$TESTDATA"/ben-1.pen | penplot --size 500 -o %d.png
    pentrace [1-5].png | sigenroll -o ada.sig
}

setup() {
    cp "$BATS_FILE_TMPDIR"/* "$BATS_TEST_TMPDIR"
    cd "$BATS_TEST_TMPDIR" || return
}

@test "a record names its picture and says that its order is guessed" {
    pentrace 1.png >out.pen
    grep -qx '#id 1.png' out.pen
    grep -qx '#order guessed' out.pen
    holds "$(column x out.pen | sort -g | tail -n 1) > 450"
    column t out.pen | sort -guc
}

@test "files, threads and joined pictures give the same rows" {
    pentrace -j 1 [1-4].png | grep -v '^#' >expected
    pentrace -j 3 [1-4].png | grep -v '^#' | cmp - expected
    cat [1-4].png | pentrace | tee out.pen | grep -v '^#' | cmp - expected
    grep -qx '#id stdin:4' out.pen
}

@test "a blank sheet is unusable, here and downstream" {
    ffmpeg -v error -f lavfi -i color=white:200x100 -frames:v 1 blank.png
    run -3 --separate-stderr pentrace blank.png 6.png
    [[ $output == *'#unusable no writing found'* ]]
    run -3 sigverify ada.sig <<<"$output"
    [[ ${lines[0]} == blank.png$'\t'unusable* && ${lines[1]} == 6.png$'\t'accept* ]]
}

@test "a bad picture is named, and its stream is not taken for a whole one" {
    head -c 2000 1.png >cut.png
    refused cut.png pentrace cut.png
    refused ada-1.pen pentrace "$TESTDATA/ada-1.pen"
    refused absent.png pentrace absent.png
    pentrace 6.png cut.png >out.pen || true
    run -2 sigverify ada.sig out.pen
}

@test "scans are verified by shape, whatever the light, size and rotation" {
    ffmpeg -v error -i 6.png -vf "format=gray,scale=iw*1.6:-1,transpose=1,geq='lum(X,Y)*(0.9-0.5*X/W)'" photo.png
    pentrace 6.png photo.png 7.png | sigverify ada.sig >verdicts
    holds "($(sed -n 1p verdicts | cut -f 3) - $(sed -n 2p verdicts | cut -f 3)) ^ 2 < 0.06 ^ 2"
    run -1 sigverify ada.sig <(pentrace 8.png)
}

@test "plain C scores as the vector code does" {
    pentrace 6.png >6.pen
    holds "($(sigverify ada.sig 6.pen | cut -f 3) - $(PENPIPE_CPU=plain sigverify ada.sig 6.pen | cut -f 3)) ^ 2 < 1e-8"
}

@test "another picture of a reference is a replay" {
    ffmpeg -v error -i 2.png -vf scale=iw*1.3:-1,transpose=1 copy.png
    run -1 sigverify ada.sig <(pentrace copy.png)
    [[ $output == *replay* ]]
}

@test "enrolment leaves out another writer's scan" {
    run -0 sigenroll -o mixed.sig <(pentrace [1-4].png 8.png)
    [[ $output == *'8.png: an outlier'* && ${#lines[@]} -eq 1 ]]
}

@test "the comparison can be drawn" {
    pentrace 6.png | sigverify --explain overlay.pen ada.sig
    [ "$(grep -c '^#figure 6.png' overlay.pen)" -eq 2 ]
    penplot -o overlay.svg overlay.pen
}
