#!/usr/bin/env bats
load helpers

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    for name in ada-1 ada-2 ada-3 ada-4 ben-1; do
        pensynth -j 1 --seed 2 --size 320x240 --scale 3.5 --grey "$TESTDATA/$name.pen" >"$name.y4m"
    done
}

# use_viewer COMMAND: stands in for ffplay.
use_viewer() {
    mkdir bin
    printf '#!/bin/sh\n%s\n' "$1" >bin/ffplay
    chmod +x bin/ffplay
    export PATH=$PWD/bin:$PATH DISPLAY=unused
}

# Plays the clip, and holds its end back until the middle of the screen is lit, however slowly the viewer starts.
watch_window() {
    local clip=$1 lit=0 capture
    mkfifo ada-1.y4m
    pencam -o seen.pen ada-1.y4m &
    capture=$!
    {
        head -c -11 "$clip"
        for _ in {1..100}; do
            lit=$(ffmpeg -v error -nostdin -f x11grab -i "$DISPLAY" -frames 1 -vf crop=9:9,scale=1:1,format=gray \
                -f rawvideo - | od -An -tu1)
            ((lit <= 60)) || break
            sleep 0.3
        done
        tail -c 11 "$clip"
    } >ada-1.y4m
    wait $capture && ((lit > 60))
}

@test "the window shows the clip, and the ink is that of the plain pipeline" {
    xvfb-run -a -s '-screen 0 400x300x24 -noreset' timeout 200 \
        bash -c "$(declare -f watch_window); watch_window \"\$0\"" "$BATS_FILE_TMPDIR/ada-1.y4m" 3>&-
    penscan "$BATS_FILE_TMPDIR/ada-1.y4m" | pentrack | penink | pensegment | cmp - seen.pen
}

@test "enrolment and verification go on although the viewer hangs" {
    use_viewer 'exec sleep 100'
    pencam "--scan=--name take" enrol ada.sig "$BATS_FILE_TMPDIR"/ada-[123].y4m
    pencam verify ada.sig "$BATS_FILE_TMPDIR/ada-4.y4m" >genuine &
    run -1 pencam verify ada.sig "$BATS_FILE_TMPDIR/ben-1.y4m"
    wait $!
    grep $'^ada-4\taccept' genuine
    refused "already exists" pencam enrol ada.sig "$BATS_FILE_TMPDIR"/ada-[123].y4m
}

@test "a capture that fails replaces no file and verifies nothing" {
    use_viewer 'exit 1'
    head -c 200000 "$BATS_FILE_TMPDIR/ada-1.y4m" >cut.y4m
    echo precious >note.pen
    run -2 pencam -o note.pen cut.y4m
    [ "$(cat note.pen)" = precious ]
    sigenroll -o ada.sig "$TESTDATA"/ada-[1-5].pen
    run -2 pencam verify ada.sig cut.y4m
    [[ $output != *accept* ]]
}
