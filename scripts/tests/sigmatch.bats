#!/usr/bin/env bats
load helpers

distance() {
    sigmatch "$@" | cut -f 3
}

# wave POINTS PHASE
wave() {
    awk -v n="$1" -v phase="$2" 'BEGIN { for (i = 0; i < n; i++) print i / 100, i % 977, int(50 * sin(i / 9 + phase)) }'
}

@test "dtw is the textbook sum, as a second implementation has it" {
    expected=$(awk 'FNR == 1 { file++ } !/^#/ { k = ++count[file]; x[file, k] = $2; y[file, k] = $3 }
        END { for (i = 1; i <= count[1]; i++) for (j = 1; j <= count[2]; j++) {
                  best = i + j == 2 ? 0 : i == 1 ? d[i, j - 1] : d[i - 1, j]
                  if (j > 1 && d[i, j - 1] < best) best = d[i, j - 1]
                  if (i > 1 && j > 1 && d[i - 1, j - 1] < best) best = d[i - 1, j - 1]
                  d[i, j] = best + (x[1, i] - x[2, j]) ^ 2 + (y[1, i] - y[2, j]) ^ 2 }
              printf "%.10g", d[count[1], count[2]] }' "$TESTDATA"/{ada,ben}-1.pen)
    for option in -j1 --scalar; do
        holds "($(distance -m dtw --channels x,y $option "$TESTDATA"/{ada,ben}-1.pen) / $expected - 1) ^ 2 < 1e-10"
    done
}

@test "every pair is printed, A outermost, whatever the threads and instructions" {
    cat "$TESTDATA"/{ada,ben,cleo}-?.pen >all.pen
    cat "$TESTDATA"/ada-[12].pen | sigmatch - all.pen >two
    [[ $(sed -n '1p; 26p' two | xargs) == "ada-1 ada-1 0 ada-2 ada-2 0" && $(wc -l <two) == 48 ]]
    sigmatch -j 3 - - <all.pen >all
    head -n 48 all | cmp - two
    PENPIPE_CPU=plain sigmatch -j 1 all.pen all.pen | paste - all |
        awk '$3 - $6 > 1e-5 * $3 || $6 - $3 > 1e-5 * $3 { exit 1 }'
}

@test "dpm and cdpm ignore a shift, and tell writers apart" {
    awk '!/^#/ { $2 += 1000; $3 -= 50 } 1' CONVFMT=%.10g "$TESTDATA/ada-1.pen" >moved.pen
    for method in dpm cdpm; do
        holds "$(distance -m $method "$TESTDATA/ada-1.pen" moved.pen) < 1e-9"
        holds "5 * $(distance -m $method "$TESTDATA"/ada-[12].pen) < $(distance -m $method "$TESTDATA"/{ada,ben}-1.pen)"
    done
    guided=$(distance -m cdpm "$TESTDATA"/ada-[12].pen)
    [[ $(PENPIPE_CPU=plain distance -m cdpm "$TESTDATA"/ada-[12].pen) == "$guided" ]]
    [[ $(distance -m cdpm --exhaustive "$TESTDATA"/ada-[12].pen) == "$guided" ]]
}

@test "channels, costs, weights and the page's position" {
    printf '#columns x y page_x page_y force w\n9 9 0 0 1 1\n9 9 1 0 5 3\n' >a.pen
    printf '#columns x y force\n0 0 2\n3 0 2\n' >b.pen
    [[ $(distance -m dtw a.pen b.pen) == 4 ]]
    [[ $(distance -m dtw -c force a.pen b.pen) == 10 ]]
    [[ $(distance -m dtw -c force --cost l1 --normalise a.pen b.pen) == 1 ]]
    [[ $(distance -m dtw -c force --weights w a.pen b.pen) == 28 ]]
    [[ $(distance -m dtw --standardise a.pen b.pen) == 0 ]]
    refused "no column 'w'" sigmatch -c w a.pen b.pen
    refused "no record has a column 'z'" sigmatch --weights z a.pen b.pen
    refused "squared cost only" sigmatch -m cdpm --cost l1 a.pen b.pen
}

@test "the narrowest band still joins unequal lengths" {
    wave 300 0 >a.pen
    wave 31 1 >b.pen
    for method in dpm cdpm dtw; do
        holds "$(distance -m $method --band 0 --slope 1 a.pen b.pen) > $(distance -m $method a.pen b.pen)"
    done
}

@test "the path runs from corner to corner, and between points for cdpm" {
    wave 40 0 >a.pen
    wave 55 1 >b.pen
    [[ $(distance --path path.pen a.pen b.pen) == $(awk '$1 == "#distance" { print $2 }' path.pen) ]]
    [[ $(grep -v '^#' path.pen | cut -d ' ' -f 1,2 | sed -n '1p; $p' | xargs) == "0 0 39 54" ]]
    sigmatch -m cdpm --path - a.pen b.pen | column i | grep -q '\.'
}

@test "100,000 points work in a band, and far more are refused" {
    wave 100000 0 >a.pen
    wave 100000 1 >b.pen
    holds "$(distance -m dtw --band 20 a.pen b.pen) > 0"
    refused "cells for a path" sigmatch --path path.pen a.pen b.pen
    wave 210000 0 >long.pen
    refused "past the limit" sigmatch long.pen long.pen
}

@test "a NaN is named, and an unusable capture gives nan and status 3" {
    printf '#penpipe 1\n#id holey\n#columns t x y\n0 1 1\n1 2 nan\n#end\n' >nan.pen
    refused "holey: row 2: y is NaN" sigmatch "$TESTDATA/ada-1.pen" nan.pen
    printf '#penpipe 1\n#id none\n#unusable no pen\n#columns t x y\n#end\n' | cat - "$TESTDATA/ada-1.pen" >mixed.pen
    run -3 --separate-stderr sigmatch mixed.pen mixed.pen
    [[ $(cut -f 3 <<<"$output" | xargs) == "nan nan nan 0" ]]
    refused "give two streams" sigmatch mixed.pen
    printf '0 1e200 0\n1 -1e200 0\n2 0 5\n' >huge.pen
    for method in dpm cdpm dtw; do
        refused "not a finite number" sigmatch -m $method huge.pen "$TESTDATA/ada-1.pen"
    done
}

@test "a full disk is an error" {
    into_full() { sigmatch "$@" >/dev/full; }
    refused "cannot write" into_full "$TESTDATA"/ada-[12].pen
}
