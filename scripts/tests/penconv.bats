#!/usr/bin/env bats
load helpers

SAMPLES=$TESTDATA/formats

# gives EXPECTED ARGUMENT...: penconv's lines, without the frame and joined by bars, are EXPECTED.
gives() {
    local expected=$1
    shift
    penconv --no-stage "$@" >got.pen
    diff <(tr '|' '\n' <<<"$expected") <(grep -v '^#penpipe\|^#end' got.pen)
}

@test "svc: y turns, repeated times rise, and each lift gets a row" {
    cp "$SAMPLES/tablet.svc" U1S2.TXT
    gives '#id U1S2|#columns t x y pen pressure azimuth altitude|0 100 -200 1 400 1500 700|0.01 110 -210 1 410 1500 700|0.015 120 -220 1 420 1500 700|0.02 130 -230 1 430 1500 700|0.07 140 -240 0 0 1500 700|0.12 150 -250 1 300 1400 600|0.13 160 -260 0 0 1400 600' U1S2.TXT
    printf '3\n0 0 100 0\n1 0 91 1\n2 0 120 1\n' >back.svc
    gives '#id back|#columns t x y pen|0 0 0 1|0.01 1 0 1|0.02 2 0 1' back.svc
    printf '4\n0 0 9000 0\n1 0 9010 1\n2 0 0 1\n3 0 50 1\n' >reset.svc
    gives '#id reset|#columns t x y pen|0 0 0 1|0.01 1 0 1|0.02 2 0 1|0.07 3 0 1' reset.svc
}

@test "hwr: millimetres, and no row at the origin for a pen out of range" {
    gives '#id tablet|#unit mm|#columns t x y pen pressure azimuth altitude|0 1 -2 1 35 1610 480|0.005 1.1 -2.1 0 0 1610 480|0.01 1.2 -2.2 1 50 1600 470|0.015 1.3 -2.3 0 0 1600 470|0.02 1.4 -2.4 1 60 1600 470' "$SAMPLES/tablet.hwr"
}

@test "xy takes its times from --rate, and --flip-y turns it" {
    gives '#id camera|#unit px|#columns t x y pen|0 10.5 -20 1|0.04 11 -21.5 1' --rate 25 --flip-y "$SAMPLES/camera.xy"
}

@test "the two kinds of JSON are told apart" {
    gives '#id pad|#unit px|#columns t x y pen|0 10 20 1|0.01 12.5 22 1|0.02 15 24 1|0.07 20 27 0|0.12 25 30 1|0.17 30 35 0|0.22 35 40 1' "$SAMPLES/pad.json"
    gives '#id sensor-1|#columns t ax ay az force gx gy gz|0 0.1 0.2 1 400 5 6 7|0.01 0.2 0.3 1 410 5 7 8|#id sensor-2|#columns t ax ay az force gx gy gz|0 0 0 1 390 5 0 0' "$SAMPLES/sensor.json"
}

@test "inkml: differences, contexts, resolutions and offsets" {
    gives '#id differences|#label a < b|#unit mm|#columns t x y pen pressure|0 1 2 1 7|0.02 1.2 2.3 1 7|0.04 1.5 2.5 1 nan|0.06 1.8 2.6 1 31|0.08 2.1 0.5 1 31|0.54 2.05 -0.25 0 0|1 2 -1 1 nan|1.5 4 -3 0 nan|2 6 -5 0 nan' "$SAMPLES/differences.inkml"
}

@test "unipen: a record for each word, or for each segment of another level" {
    gives '#id words-1|#unit mm|#writer ada|#quality OK|#label say "it"|#columns t x y pen pressure|0 1 -2 1 5|0.02 3 -4 1 6|0.03 4 -5 0 0|0.04 5 -6 1 7|0.06 7 -8 0 0|#id words-2|#unit mm|#writer ada|#quality BAD|#label next|#columns t x y pen pressure|0 9 -10 1 8' "$SAMPLES/words.unipen"
    gives '#id words-1|#unit mm|#writer ada|#label s|#columns t x y pen pressure|0 3 -4 1 6|0.53 6 -7 0 0|1.06 9 -10 1 8' --level character "$SAMPLES/words.unipen"
}

@test "unipen includes only files inside the folders of its set" {
    mkdir -p set/data/6 set/include
    printf '.POINTS_PER_SECOND 10\n.PEN_DOWN\n1 2\n' | tee set/include/points.dat >outside.dat
    printf '.INCLUDE points.dat\n.SEGMENT WORD 0 OK "a"\n' >set/data/6/a.dat
    gives '#id a|#quality OK|#label a|#columns t x y pen|0 1 -2 1' set/data/6/a.dat
    penconv --from unipen --include set/include <set/data/6/a.dat | grep -x '#label a'
    ln -s "$PWD/outside.dat" set/include/link.dat
    for name in ../../outside.dat ../../../outside.dat "$PWD/outside.dat" link.dat; do
        echo ".INCLUDE $name" >set/data/6/b.dat
        refused 'b.dat:1: the included file' penconv set/data/6/b.dat
    done
    echo '.INCLUDE b.dat' >set/data/6/b.dat
    refused 'check for a loop' penconv set/data/6/b.dat
}

@test "csv as spreadsheets save it" {
    gives '#id spreadsheet|#unit mm|#columns t x y pen|0 1210.5 20.25 1|0.01 1211 -21.125 1|0.02 1212 22 0' "$SAMPLES/spreadsheet.csv"
    gives '#id strokes|#unit px|#columns t x y pen stroke|0 5 6 1 1|0.016 7 8 1 1|0.066 8 9 0 1|0.116 9 10 1 2' "$SAMPLES/strokes.csv"
    printf 'ID\tT\tX\tY\tP\r1\t0\t1\t2\t9\r2\t10\t3\t4\t0' >a.tsv
    gives '#id a|#columns t x y pen pressure|0 1 2 1 9|0.01 3 4 0 0' a.tsv
    penconv a.tsv 2>&1 >/dev/null | grep 'taken as milliseconds'
    printf 't,x,y,id\n0,1,2,a\302\240b\n0.5,1,2,a b\n' >a.csv
    gives '#id a b|#columns t x y|0 1 2|0.5 1 2' a.csv
    printf 't,x,y,note\n0,1,2,\n,,,second word\n0.1,3,4,\n' >a.csv
    gives '#id a|#columns t x y|0 1 2|0.1 3 4' a.csv
}

@test "the last row of a csv file may be the one that tells how to read it" {
    printf 't;x;y\n0;1,200;3\n10;4;5\n20;6,5;7\n' >a.csv
    gives '#id a|#columns t x y|0 1.2 3|0.01 4 5|0.02 6.5 7' a.csv
    printf 't,x,y\n0,1.200,3\n10,4,5\n20,"6,5",7\n' >a.csv
    gives '#id a|#columns t x y|0 1200 3|0.01 4 5|0.02 6.5 7' a.csv
    printf 't,x,y,pressure\n0,1,2,0\n10,1,2,0\n20,1,2,9\n' >a.csv
    gives '#id a|#columns t x y pen pressure|0 1 2 0 0|0.01 1 2 0 0|0.02 1 2 1 9' a.csv
}

@test "options settle what a csv file leaves open" {
    printf 'time;x;y\n0;1,200;3\n1;4;5\n' >a.csv
    gives '#id a|#columns t x y|0 1.2 3|0.001 4 5' --decimal comma --time-unit ms a.csv
    gives '#id a|#columns t x y|0 1200 3|1 4 5' --decimal point --time-unit s a.csv
}

@test "ids and labels stay text, and many records come back as they were" {
    local id
    for id in '=1+1' "'@x" '<a b="c">&amp;]]>' 'a\"b,c;李' twice twice; do
        printf '#id %s\n#unit px\n#writer w\n#label %s\n#columns t x y pen\n1.5 1 2 1\n4 3 4 0\n' "$id" "$id"
    done | penconv --no-stage >all.pen
    for name in a.csv a.tsv a.inkml a.unipen.gz; do
        penconv -o $name all.pen 2>said
        [ ! -s said ]
        diff <(penconv --no-stage $name | grep '^#' | sort) <(grep '^#' all.pen | sort)
        diff <(penconv $name | grep '^#id\|^[0-9]') <(grep '^#id\|^[0-9]' all.pen)
    done
    grep -F ",'=1+1," a.csv
    gzip -t a.unipen.gz
    printf '#id caf\351\n0 1 2\n' | penconv --to inkml | penconv --from inkml | grep -x $'#id caf\xef\xbf\xbd'
}

@test "--split keeps every file in its folder and replaces none" {
    printf '#id ../up\n0 1 2\n#id -rf *\n0 3 4\n' >two.pen
    refused 'give --split' penconv --to svc two.pen
    penconv --to svc --split out two.pen
    [ "$(cat out/_._up.svc out/_rf__.svc)" = $'1\n1 -2 0 0\n1\n3 -4 0 0' ]
    refused 'already exists' penconv --to svc --split out two.pen
}

@test "what a format cannot hold is named" {
    penconv -o a.svc "$SAMPLES/ink.pen" 2>said
    [ "$(cat said)" = 'penconv: svc does not keep: #unit, #writer, #label, the path in the air, the scale (positions are multiplied by 100)' ]
}

@test "the position on the page is the one that is exported" {
    printf '#columns t x y page_x page_y\n0 1 2 30 40\n' | penconv --to svc | grep -x '30 -40 0 0'
}

@test "an unusable capture is not exported, and a track without pen states is refused" {
    printf '#penpipe 1\n#unusable no pen\n#end\n' >bad.pen
    echo old >a.inkml
    run -3 penconv -o a.inkml bad.pen
    [ "$(cat a.inkml)" = old ]
    echo '0 1 2 nan' >raw.pen
    refused penink penconv --to inkml raw.pen
}

@test "xopp has a page for each record and a stroke for each stroke" {
    penconv -o a.xopp "$SAMPLES/ink.pen" "$TESTDATA/note.pen"
    [ "$(zcat <a.xopp | grep -c '<page ')" -eq 2 ]
    zcat <a.xopp | grep -F '>28.346 56.693 29.764 63.043 31.181 68.031</stroke>'
    zcat <a.xopp | grep -F '>36.85 49.606 36.85 49.606</stroke>'
}

@test "Xournal++ opens a notebook and draws its ink" {
    command -v xournalpp >/dev/null || skip 'xournalpp is not installed'
    penconv -o a.xopp "$SAMPLES/ink.pen"
    HOME=$PWD xournalpp --create-img=a.svg a.xopp
    [ "$(grep -c 'stroke-linecap' a.svg)" -eq 3 ]
}

@test "every format refuses an empty file and a picture" {
    : >empty
    printf '\211PNG\r\n\032\n\0\0\0\rIHDR' >picture
    for format in pen csv inkml iso signature-pad svc unipen hwr sensor-pen xy; do
        refused empty penconv --from $format empty
        refused picture penconv --from $format picture
    done
    refused 'not written' penconv --to hwr "$SAMPLES/ink.pen"
    refused penplot penconv -o a.svg "$SAMPLES/ink.pen"
    refused 'not read' penconv --from xopp empty
}
