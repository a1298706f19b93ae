#!/usr/bin/env bats
load helpers

# A stroke, a lift without a path through the air, and a second stroke.
strokes() {
    printf '%s\n' '#penpipe 1' "#id ${1:-two}" '#unit mm' '#columns t x y pen' \
        '0 0 0 1' '0.2 10 0 1' '0.21 5 3 0' '0.22 0 6 1' '0.4 10 6 1' '#end'
}

small() {
    pensynth --size 97x65 --fps 15 "$@"
}

# checksums: one line for each frame, as ffmpeg decodes it.
checksums() {
    ffmpeg -v error -i - -f framemd5 - | awk '!/^#/ { print $NF }'
}

@test "a seed repeats its footage, and another differs" {
    strokes | small >a.y4m
    strokes | small | cmp - a.y4m
    strokes | small --seed 2 >b.y4m
    run ! cmp -s a.y4m b.y4m
    [ "$(checksums <a.y4m | wc -l)" -eq 31 ]
}

@test "the pen comes, lifts between strokes for a frame or more, and goes" {
    strokes | small --fps 60 --truth truth.pen >/dev/null
    [ "$(column pen truth.pen | uniq | xargs)" = "0 1 0 1 0" ]
    grep -qx '#id two' truth.pen
}

@test "--exact keeps the pixels, and --start and --end cut the approach and the exit" {
    printf '0 20.25 30.5\n1 50.25 30.5\n' | small --exact --start writing --end writing -t truth.pen >/dev/null
    [ "$(grep -v '^#' truth.pen | sed -n '1p;6p;$p' | xargs)" = "0 20.25 30.5 1 0.33333 30.25 30.5 1 1 50.25 30.5 1" ]
}

@test "each record gets a clean sheet and its own truth" {
    { strokes first && echo '0 5 5 0'; } >both.pen
    small --noise 0 --auto-exposure 0 --truth truth.pen both.pen | checksums >sums
    [ "$(grep -c '^#end' truth.pen)" -eq 2 ]
    [ "$(head -1 sums)" = "$(tail -1 sums)" ]
    strokes | small --noise 0 --auto-exposure 0 | checksums >sums
    [ "$(head -1 sums)" != "$(tail -1 sums)" ]
}

@test "without a pen there is no row and no ink" {
    strokes | small --pen none --noise 0 --auto-exposure 0 --truth truth.pen | checksums >sums
    run ! grep -v '^#' truth.pen
    [ "$(head -1 sums)" = "$(tail -1 sums)" ]
}

@test "frames are repeated and dropped on request" {
    [ "$(strokes | small --repeat 0.5 | checksums | uniq | wc -l)" -lt 25 ]
    [ "$(strokes | small --drop 0.5 | grep -ac 'FRAME XT=')" -lt 25 ]
}

@test "on a drifting sheet, page_x and page_y stay as on a still one" {
    strokes | small --truth still.pen >/dev/null
    strokes | small --sheet-drift 9 --camera-drift 5 --truth drift.pen >/dev/null
    [ "$(awk '$4 == 1 { print $2, $3 }' still.pen)" = "$(awk '$4 == 1 { print $5, $6 }' drift.pen)" ]
    [ "$(awk '$4 == 1 { print $2, $3 }' still.pen)" != "$(awk '$4 == 1 { print $2, $3 }' drift.pen)" ]
}

@test "an option overrides its own choice and no other" {
    strokes | small --describe >chosen
    strokes | small --describe --noise 7 >given
    [ "$(diff chosen given | grep '^>')" = "> --noise 7" ]
}

@test "hard seeds and extreme settings render, with and without AVX2" {
    for seed in 1 2 3 4 5 6; do
        { strokes && strokes; } | small --fps 5 --hard --seed $seed >/dev/null
    done
    strokes | PENPIPE_CPU=plain small --size 1101x33 --fps 3 --desk yes --idle-pens 4 --second-hand yes \
        --paper printed --tilt 60 --camera-drift 30 --shutter 1 >/dev/null
}

@test "a reader that has had enough is no failure, and the truth is whole" {
    set -o pipefail
    pensynth --fps 5 --truth truth.pen "$TESTDATA/ada-1.pen" | head -c 100 >/dev/null
    [ "$(tail -1 truth.pen)" = "#end" ]
}

@test "bad input gets one line, and spares an existing truth" {
    strokes >good.pen
    echo kept >truth.pen
    refused "give WxH" pensynth --size 640 good.pen
    head -6 good.pen >cut.pen
    refused "cut.pen" pensynth -t truth.pen cut.pen
    printf '0 0 0\n1e7 1 1\n' >slow.pen
    refused "t must be in seconds" pensynth -t truth.pen slow.pen
    sed 's/ 10 / 1e9 /' good.pen >wide.pen
    refused "check x, y" pensynth -t truth.pen wide.pen
    run -2 sh -c 'pensynth -t truth.pen good.pen >/dev/full'
    [ "$(cat truth.pen)" = kept ]
    sed 's/^#end/#unusable no pen\n&/' good.pen >unusable.pen
    run -3 pensynth unusable.pen
}
