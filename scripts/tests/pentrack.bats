#!/usr/bin/env bats
load helpers

setup_file() {
    pensynth --seed 2 --truth "$BATS_FILE_TMPDIR/clip.truth" "$TESTDATA/ada-1.pen" >"$BATS_FILE_TMPDIR/clip.y4m"
    export CLIP=$BATS_FILE_TMPDIR/clip.y4m TRUTH=$BATS_FILE_TMPDIR/clip.truth
}

# follows TRUTH TRACK [AWK OPTION...]: the track is on the truth, and has its pen states.
follows() {
    local found error false_down false_up
    read -r found error false_down false_up < <(awk "${@:3}" -f "$BATS_TEST_DIRNAME/track.awk" "$1" "$2")
    holds "$found >= 0.95 && $error <= ${MOST_ERROR:-1.2} && $false_down <= ${MOST_DOWN:-0.15} && $false_up <= 0.08"
}

# tracks PENSYNTH OPTION...: the plain pipeline follows such footage.
tracks() {
    pensynth --truth truth.pen "$@" "$TESTDATA/ben-1.pen" | pentrack | penink | pensegment >ink.pen
    follows truth.pen ink.pen
}

# two_signatures: one sheet, on which the pen rests for three seconds between them.
two_signatures() {
    awk '/^#/ { next }
        NR == FNR { print; t = $1; x = $2; y = $3; next }
        !start { print t + 0.2, x + 5, y + 5, 0; print t + 2.7, x + 5, y + 5, 0; start = t + 3 }
        { print start + $1, $2, $3 + 25, $4 }' "$TESTDATA/ada-1.pen" "$TESTDATA/ada-2.pen" | pensynth --seed 2 --grey
}

@test "finds and follows the pen with no options, the same on plain C" {
    pentrack "$CLIP" >raw.pen
    penink raw.pen | pensegment >ink.pen
    follows "$TRUTH" ink.pen
    PENPIPE_CPU=plain pentrack "$CLIP" | cmp - raw.pen
    [ "$(column pen raw.pen | sed -n '1p;$p' | xargs)" = "0 0" ]
    column t raw.pen | sort -cgu
}

@test "follows other pens, hands and paper" {
    tracks --seed 11 --hand left --skin 0.9
    # A broad line hides short lifts.
    MOST_DOWN=0.35 tracks --seed 12 --pen marker --paper squared --grey
    tracks --seed 13 --pen pale --paper printed --second-hand yes --idle-pens 2
    tracks --seed 14 --pen pencil --start writing --flicker 0.05 --auto-exposure 0.2
}

@test "needs no tuning for a rate or a size" {
    tracks --seed 15 --fps 120 --grey
    tracks --seed 16 --fps 15 --size 854x480 --grey
    tracks --seed 17 --drop 0.1 --grey
}

@test "rows between frames lie on the ink" {
    awk 'BEGIN { for (t = 0; t < 1; t += 0.002) print t, 200 + 150 * t + 30 * cos(31 * t), 240 + 30 * sin(31 * t), 1 }' >loops.pen
    pensynth --seed 3 --exact --grey loops.pen | pentrack | penink >ink.pen
    # A chord between two frames misses these loops by 4 px.
    read -r rows miss < <(awk 'NR == FNR { x[++n] = $2; y[n] = $3; next }
        !/^#/ && $4 == 1 { least = 99; for (i = 1; i <= n; i++) { d = ($2 - x[i]) ^ 2 + ($3 - y[i]) ^ 2; if (d < least) least = d }
                           sum += sqrt(least); rows++ } END { print rows, sum / rows }' loops.pen ink.pen)
    holds "$rows > 150 && $miss < 1"
}

@test "page_x and page_y stay on a sheet that slides" {
    pensynth --seed 4 --paper squared --sheet-drift 4 --grey --truth truth.pen "$TESTDATA/ben-1.pen" | pentrack | penink >ink.pen
    holds "$(paste <(column x truth.pen) <(column page_x truth.pen) | awk '{ d = ($1 - $2) ^ 2; if (d > most) most = d } END { print most }') > 25"
    # The page is held by what was seen last, so small errors add up.
    MOST_ERROR=2 follows truth.pen ink.pen -v page=1
}

@test "rectifies to millimetres, from given corners or from the edges" {
    pensynth --seed 5 --desk yes --tilt 25 --turn 8 --truth truth.pen "$TESTDATA/ben-1.pen" >desk.y4m
    field() { sed -n "s/^#$1 //p" truth.pen | tr ' ' ,; }
    length() {
        awk '$1 == "#columns" { for (i = 2; i <= NF; i++) at[$i] = i - 1; p = "page_x" in at ? "page_" : "" } /^#/ || $4 != 1 { next }
            { x[++n] = $at[p "x"]; y[n] = $at[p "y"]; for (i = 1; i < n; i++) { d = (x[n] - x[i]) ^ 2 + (y[n] - y[i]) ^ 2; if (d > most) most = d } }
            END { print sqrt(most) }' "$@"
    }
    pentrack --corners "$(field corners)" --sheet "$(field sheet)" desk.y4m | penink >given.pen
    pentrack --rectify --sheet "$(field sheet)" desk.y4m | penink >found.pen
    grep -qx '#unit mm' given.pen found.pen
    wanted=$(length "$TESTDATA/ben-1.pen")
    holds "($(length given.pen) / $wanted - 1) ^ 2 < 0.02 ^ 2 && ($(length found.pen) / $wanted - 1) ^ 2 < 0.02 ^ 2"
    run -3 pentrack --rectify "$CLIP"
    [[ $output == *"edges were not found"* ]]
    refused clockwise pentrack --corners 0,0,0,99,99,99,99,0 "$CLIP"
}

@test "a new sheet starts a new record" {
    cat "$TESTDATA/ada-1.pen" "$TESTDATA/ben-1.pen" | pensynth --seed 6 --grey | pentrack | penink >ink.pen
    [ "$(grep -c '^#end' ink.pen)" -eq 2 ]
}

@test "the same words on sheet after sheet all come out" {
    cat "$TESTDATA/note.pen"{,,} | pensynth --grey --size 640x360 | pentrack | penink | pensegment >ink.pen
    [ "$(grep -c '^#end' ink.pen)" -eq 3 ]
    read -r first second third < <(awk '!/^#/ { down += $4 } /^#end/ { printf "%d ", down; down = 0 } END { print "" }' ink.pen)
    holds "$first > 300 && $second > 0.9 * $first && $third > 0.9 * $first"
}

@test "ink that shifts on a bending pad is no new sheet" {
    pensynth --seed 2 --grey --paper printed "$TESTDATA/note.pen" |
        ffmpeg -v error -i - -vf "split[a][b];[b]crop=200:70:220:150[c];[a][c]overlay=220:145:enable='gte(t,4)'" \
            -pix_fmt gray -f yuv4mpegpipe - | pentrack >ink.pen
    [ "$(grep -c '^#end' ink.pen)" -eq 1 ]
}

@test "the pen is taken up at its tip again after each change of sheet" {
    cat "$TESTDATA"/{ada-1,ada-2,ben-1}.pen | pensynth --seed 11 --grey --truth truth | pentrack | penink | pensegment >ink.pen
    follows truth ink.pen
}

@test "a dry pen that moves along print leaves no ink" {
    pensynth --seed 201 --paper printed --ink-width 0.0001 "$TESTDATA/ben-2.pen" >dry.y4m
    run -3 pentrack dry.y4m
    [[ $output == *"#unusable no ink found"* ]]
}

@test "--once stops after one signature, and --split gives a record for each" {
    two_signatures >two.y4m
    [ "$(pentrack two.y4m | grep -c '^#end')" -eq 1 ]
    pentrack --split two.y4m | penink >split.pen
    [ "$(grep -c '^#end' split.pen)" -eq 2 ]
    pentrack --once --summary two.y4m 2>summary | penink >once.pen
    [ "$(grep -c '^#end' once.pen)" -eq 1 ]
    written=$(awk '!/^#/ && $4 == 1 { t = $1 } END { print t }' once.pen)
    holds "$written == $(awk '/^#end/ { exit } !/^#/ && $4 == 1 { t = $1 } END { print t }' split.pen)"
    holds "$(sed 's/.* frames in \([0-9.]*\) s.*/\1/' summary) < $written + 2"
}

@test "no pen gives status 3 and a cause, with and without pipefail" {
    pensynth --seed 7 --pen none --grey "$TESTDATA/ada-1.pen" >hand.y4m
    for mode in -o +o; do
        run -3 --separate-stderr bash "$mode" pipefail -c 'penscan hand.y4m | pentrack | penink | pensegment'
        [[ $output == *"#unusable no "* ]]
        # shellcheck disable=SC2154 # run sets it
        [[ $stderr == "pentrack: "*"; "* && $stderr != *$'\n'* ]]
        run -1 grep -qx 1 <(column pen <<<"$output")
    done
    run -3 pentrack --timeout 1 --summary hand.y4m
    [[ $output == *timeout* && $output == *"31 frames"* ]]
    pensynth --seed 7 --brightness 0.1 --pen none --grey "$TESTDATA/ada-1.pen" >dark.y4m
    run -3 pentrack dark.y4m
    [[ $output == *"too dark"* ]]
    run -3 pentrack <(printf 'YUV4MPEG2 W2 H2 F30:1 Cmono\nFRAME\nabcd')
    [[ $output == *"too small"* ]]
}

@test "a video cut short fails through the pipeline, and is never accepted" {
    sigenroll -o ada.sig "$TESTDATA"/ada-[2-6].pen
    pentrack "$CLIP" | penink | pensegment | sigverify ada.sig
    head -c -11 "$CLIP" >no-end-mark.y4m
    head -c -500000 "$CLIP" >mid-frame.y4m
    : >empty.y4m
    for clip in no-end-mark.y4m mid-frame.y4m empty.y4m "$TESTDATA/ada-1.pen"; do
        for mode in -o +o; do
            # shellcheck disable=SC2016 # the inner shell expands it
            run -2 bash "$mode" pipefail -c 'penscan "$0" | pentrack | penink | pensegment | sigverify ada.sig' "$clip"
            [[ $output != *accept* ]]
        done
    done
    refused "cut short" pentrack no-end-mark.y4m
    refused empty pentrack empty.y4m
    refused penscan pentrack "$TESTDATA/ada-1.pen"
}

@test "without evidence, a row leaves with its frame" {
    mkfifo frames
    pentrack --evidence none frames >rows &
    exec 5>frames
    head -c "$(grep -abo 'FRAME XT=1.533' "$CLIP" | cut -d: -f1)" "$CLIP" >&5
    for _ in {1..200}; do grep -q '^1\.5 ' rows && break || sleep 0.05; done
    grep -q '^1\.5 ' rows
    exec 5>&-
    wait $! || [ $? -eq 2 ]
}

@test "the ring measure is darker on ink than in the air" {
    pentrack --evidence ring "$CLIP" | penink >ring.pen
    read -r _ _ false_down false_up < <(awk -f "$BATS_TEST_DIRNAME/track.awk" "$TRUTH" ring.pen)
    holds "$false_down < 0.5 && $false_up < 0.2"
}

@test "a saved pen, a given tip and a start box are used" {
    pentrack --save-pen my.tip "$CLIP" >/dev/null
    # No tip is in this box, so only what is given can find the pen.
    run -3 pentrack --box 0,0,20,20 "$CLIP"
    pentrack --box 0,0,20,20 --load-pen my.tip "$CLIP" | penink >loaded.pen
    follows "$TRUTH" loaded.pen
    pensynth --seed 2 --start writing --truth truth.pen "$TESTDATA/ada-1.pen" >writing.y4m
    pentrack --box 0,0,20,20 --tip "$(awk '!/^#/ { print $2 "," $3; exit }' truth.pen)" writing.y4m | penink >given.pen
    follows truth.pen given.pen
    refused outside pentrack --tip 900,10 "$CLIP"
    head -c 100 my.tip >cut.tip
    refused cut.tip pentrack --load-pen cut.tip "$CLIP"
}

@test "the overlay changes the frames and not the track, and the bell rings" {
    pentrack --no-stage --overlay seen.y4m --bell "$CLIP" 2>bells | cmp - <(pentrack --no-stage "$CLIP")
    [ "$(grep -ac 'FRAME XT=' seen.y4m)" -eq "$(grep -ac 'FRAME XT=' "$CLIP")" ]
    [ "$(cmp -l seen.y4m "$CLIP" | wc -l)" -gt 10000 ]
    grep -q $'\a' bells
}

@test "resolves hundredths of a pixel" {
    for trial in still:0.02 ruler:0.04; do
        awk -f "$BATS_TEST_DIRNAME/resolution.awk" -v make="${trial%:*}" -v angle=0.4 |
            pensynth --seed 1 --exact --sway 0 --paper blank --start writing --grey | pentrack >track.pen
        holds "$(awk -f "$BATS_TEST_DIRNAME/resolution.awk" -v measure="${trial%:*}" -v from=1.8 -v to=3.3 track.pen) <= ${trial#*:}"
    done
}
