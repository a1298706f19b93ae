#!/usr/bin/env bats
load helpers

size_of() {
    ffprobe -v error -show_entries stream=width,height -of csv=p=0:s=x "$1"
}

# grey_at PICTURE X Y: from 0 to 255.
grey_at() {
    ffmpeg -v error -i "$1" -vf "crop=1:1:$2:$3,format=gray" -f rawvideo - | od -An -tu1
}

# turned DEGREES FILE: the trajectory, turned clockwise.
turned() {
    awk -v a="$1" 'BEGIN { a *= atan2(1, 1) / 45 } /^#/ { print; next }
        { print $1, $2 * cos(a) - $3 * sin(a), $2 * sin(a) + $3 * cos(a), $4 }' "$2"
}

rotation_for() {
    penplot --rotate auto --verbose --format svg 2>&1 >/dev/null | awk '{ print $NF }'
}

# Two level strokes, with a move between them that strays far to the right.
strokes() {
    printf '%s\n' '0 0 0 1' '1 94 0 1' '2 188 23.5 0' '3 94 47 1' '4 0 47 1'
}

with_field() {
    sed "2i $1" "$2"
}

@test "the page is cropped to the ink, and a lift leaves no ink" {
    strokes | penplot -o ink.png
    [ "$(size_of ink.png)" = 1000x530 ]
    [ "$(grey_at ink.png 500 30)" -lt 60 ]
    [ "$(grey_at ink.png 500 499)" -lt 60 ]
    [ "$(grey_at ink.png 970 265)" -eq 255 ]
}

@test "--air shows the move, and so does a path whose pen state is unknown" {
    strokes | penplot --air --line-width 12 -o air.png
    [ "$(size_of air.png)" = 1000x295 ]
    [ "$(grey_at air.png 968 147)" -lt 200 ]
    strokes | sed 's/ [01]$/ nan/' | penplot -o unknown.png
    [ "$(size_of unknown.png)" = 1000x295 ]
}

@test "a coarse circle is drawn round, and a lone point is a dot" {
    awk 'BEGIN { for (i = 0; i <= 24; i++) print i, cos(i * 0.5236), sin(i * 0.5236) }' |
        penplot --line-width 10 -o circle.png
    [ "$(grey_at circle.png 954 622)" -lt 60 ]
    echo '0 3 4' | penplot --line-width 6 -o dot.png
    [ "$(grey_at dot.png 30 30)" -lt 60 ]
}

@test "the position on the sheet is preferred" {
    printf '#columns t x y page_x page_y\n0 0 0 0 0\n1 9 0 0 9\n' | penplot -o page.png
    [ "$(size_of page.png)" = 60x1000 ]
}

@test "--rotate turns clockwise, and auto undoes a turn" {
    printf '0 0 0\n1 0 94\n2 47 94\n' | penplot --rotate 90 -o turned.png
    [ "$(grey_at turned.png 500 30)" -lt 90 ]
    for file in note ada-1 cleo-2; do
        for degrees in 0 90 180 270; do
            [ "$(turned $degrees "$TESTDATA/$file.pen" | rotation_for)" -eq $(((360 - degrees) % 360)) ]
        done
    done
}

@test "--rotate auto copes with a full page, and levels a sloping line" {
    awk -f "$TESTDATA/handwrite.awk" -v id=page -v writer=5 -v take=1 \
        -v text="$(printf 'hello old pen/a lone hen/%.0s' 1 2 3 4 5 6)" >page.pen
    [ "$(turned 90 page.pen | rotation_for)" -eq 270 ]
    awk -f "$TESTDATA/handwrite.awk" -v id=line -v writer=5 -v take=1 -v text='a lone hen and an old pen' >line.pen
    holds "($(turned 140 line.pen | rotation_for) - 220) ^ 2 <= 25"
}

@test "each record is a page of a PDF file, a file of its own with %d, or a cell of one picture" {
    cat "$TESTDATA"/ada-[123].pen >three.pen
    penplot -o three.PDF three.pen
    grep -aq '/Count 3' three.PDF
    penplot -o 'page-%d.svg' three.pen
    [ "$(grep -l '</svg>' page-*.svg | xargs)" = "page-1.svg page-2.svg page-3.svg" ]
    penplot --size 200 -o sheet.png three.pen
    [[ $(size_of sheet.png) == 200x3?? ]]
}

@test "ink is drawn over the chosen frame, at its pixels" {
    ffmpeg -v error -f lavfi -i "color=s=64x48:r=1:d=3,geq=lum=16+73*N:cb=128:cr=128" -pix_fmt yuv420p clip.y4m
    printf '0 10 20\n1 50 20\n' >line.pen
    penplot --over clip.y4m --at 1.2 -o over.png line.pen
    [ "$(size_of over.png)" = 64x48 ]
    [ "$(grey_at over.png 30 19)" -eq 85 ]
    [ "$(grey_at over.png 30 21)" -eq 85 ]
    [ "$(grey_at over.png 30 20)" -gt 90 ]
    penplot --over - -o last.png line.pen <clip.y4m
    penplot --over last.png -o again.png line.pen
    [ "$(grey_at again.png 5 5)" -eq 170 ]
}

@test "every kind of chart draws its columns" {
    printf '#columns a b c d\n0.01 0.5 0.6 1\n0.1 0.1 0.3 2\nnan 0 0 0\n0.5 0.01 0.2 4\n' >table.pen
    sed 's/^0.1 0.1/0.1 0.2/' table.pen >changed.pen
    for plot in 'lines a b c' 'points a b' 'band a b c' channels 'det a b' 'qq a b' 'alignment a b c d'; do
        penplot --plot "$plot" -s 200 -o one.png table.pen
        penplot --plot "$plot" -s 200 -o other.png changed.pen
        run ! cmp -s one.png other.png
    done
}

@test "a chart's point lies where its axes say" {
    printf '#columns a b\n0 0\n5 1\n10 2\n' | penplot --plot 'points a b' -s 800 -o points.png
    [ "$(grey_at points.png 435 250)" -lt 120 ]
    printf '#columns a b\n1 -1e308\n1 1e308\n' | penplot --plot 'lines a b' -o extreme.svg
}

@test "records with one #figure share a page" {
    for take in 1 2; do with_field '#figure both' "$TESTDATA/ada-$take.pen"; done | penplot -o one.pdf
    grep -aq '/Count 1' one.pdf
    with_field '#figure both\n#plot lines t x' "$TESTDATA/ada-1.pen" >mixed.pen
    with_field '#figure both' "$TESTDATA/ada-2.pen" >>mixed.pen
    refused "another #figure" penplot -o mixed.pdf mixed.pen
}

@test "shading and segment marks show" {
    awk '/^#columns/ { $0 = $0 " segment" } !/^#/ { $5 = int($1) } 1' "$TESTDATA/ada-1.pen" >cut.pen
    penplot -o plain.svg cut.pen
    penplot --segments -o marked.svg cut.pen
    [ "$(grep -c '<path' marked.svg)" -eq $(($(grep -c '<path' plain.svg) + 3)) ]
    penplot --plot 'ink segment' -o shaded.svg cut.pen
    [ "$(grep -o 'stroke:rgb([^)]*)\|stroke="rgb([^)]*)' shaded.svg | sort -u | wc -l)" -eq 4 ]
}

@test "an id never becomes markup, and need not be UTF-8" {
    with_field '#figure <script>caf\xe9\n#plot lines t x' "$TESTDATA/ada-1.pen" | penplot -o id.svg
    grep -q '</svg>' id.svg
    run ! grep -q script id.svg
}

@test "an unusable capture gives status 3 and no picture; no ink gives a warning" {
    with_field '#unusable no pen was found' "$TESTDATA/ada-1.pen" >unusable.pen
    run -3 penplot -o none.png unusable.pen
    [[ $output == *"no pen was found"* && ! -e none.png ]]
    run -0 penplot -o blank.png <<<'0 1 1 0'
    [[ $output == *"no ink"* && -s blank.png ]]
}

@test "bad input gets one line, and spares an existing picture" {
    echo kept >old.png
    head -20 "$TESTDATA/ada-1.pen" >cut.pen
    refused "cut.pen" penplot -o old.png cut.pen
    refused "no column 'z'" penplot -o old.png --plot 'lines t z' "$TESTDATA/ada-1.pen"
    refused "band X LOW HIGH" penplot -o old.png --plot 'band t x' "$TESTDATA/ada-1.pen"
    refused "cannot plot 'pie'" penplot -o old.png --plot pie "$TESTDATA/ada-1.pen"
    refused "cut.pen" penplot -o old.png --over cut.pen "$TESTDATA/ada-1.pen"
    refused "too large" penplot -o old.png <<<$'0 -1e308 0\n1 1e308 0'
    refused ".png, .svg or .pdf" penplot -o old.jpg "$TESTDATA/ada-1.pen"
    refused "give auto" penplot -o old.png --rotate left "$TESTDATA/ada-1.pen"
    for format in png svg pdf; do
        refused "No space" penplot --format $format -o /dev/full "$TESTDATA/ada-1.pen"
    done
    [ "$(cat old.png)" = kept ]
}
