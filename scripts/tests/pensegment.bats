#!/usr/bin/env bats
load helpers

# square RATE SIZE: four sides of half a second each, coming to rest at the corners.
square() {
    awk -v rate="$1" -v size="$2" 'BEGIN { split("0 1 1 0 0", x); split("0 0 1 1 0", y)
        for (i = 0; i < 2 * rate; i++) { t = i / rate; k = int(2 * t) + 1
            s = (1 - cos(3.14159265 * (2 * t - k + 1))) / 2
            print t, size * (x[k] + s * (x[k + 1] - x[k])), size * (y[k] + s * (y[k + 1] - y[k])), 1 } }'
}

boundaries() {
    awk '!/^#/ { if ($NF != last) printf "%s ", $1; last = $NF }' last=0
}

# line COUNT:PEN:P_DOWN:INK...: a straight line at even speed, as penink would leave it.
line() {
    echo "$@" | awk '{ print "#columns t x y pen p_down ink"
        for (i = 1; i <= NF; i++) { split($i, run, ":")
            for (k = 0; k < run[1]; k++) { print row / 50, row + 0, 0, run[2], run[3], run[4]; row++ } } }'
}

states() {
    column pen | uniq -c | awk '{ printf "%s:%s ", $1, $2 }'
}

@test "pensegment cuts where the pen slows, in any unit and at any rate" {
    [ "$(square 30 500 | pensegment | boundaries)" = "0.5 1 1.5 " ]
    [ "$(square 240 0.01 | pensegment | boundaries)" = "0.5 1 1.5 " ]
}

@test "pensegment cuts at a sharp turn taken at speed" {
    awk 'BEGIN { for (i = 0; i < 100; i++) print i / 100, (i < 50 ? i : 50), (i < 50 ? 0 : i - 50) }' >turn.pen
    [ "$(pensegment turn.pen | boundaries)" = "0.5 " ]
}

@test "a known pen is never changed, and each change of it starts a segment" {
    pensegment --sure 1 "$TESTDATA/note.pen" >out.pen
    diff <(column pen out.pen) <(column pen "$TESTDATA/note.pen")
    awk '!/^#/ { if (n++ && ($4 != pen && $5 == segment || $5 < segment || $5 > segment + 1)) exit 1
        pen = $4; segment = $5 }' out.pen
}

@test "the vote mends a doubtful lift and spares a confident one" {
    line 20:1:1:0.9 2:0:0.45:0.3 20:1:1:0.9 2:0:0.01:0 20:1:1:0.9 >lifts.pen
    [ "$(pensegment lifts.pen | states)" = "42:1 2:0 20:1 " ]
    [ "$(pensegment --vote confidence lifts.pen | states)" = "42:1 2:0 20:1 " ]
    [ "$(pensegment --vote none lifts.pen | states)" = "20:1 2:0 20:1 2:0 20:1 " ]
    [ "$(pensegment --sure 1 lifts.pen | states)" = "64:1 " ]
}

@test "the two votes count different things" {
    line 6:1:0.6:0.55 4:0:0.4:0.1 >faint.pen
    [ "$(pensegment --vote states faint.pen | states)" = "10:1 " ]
    [ "$(pensegment --majority 0.8 faint.pen | states)" = "10:0 " ]
    [ "$(pensegment --vote confidence faint.pen | states)" = "10:0 " ]
}

@test "a long straight stroke is one segment, though it leaves in parts" {
    [ "$(line 1000:1:1:1 | pensegment | column segment | uniq -c | xargs)" = "1000 0" ]
}

# polygons ROWS NOISE EASED: the counts of corners, missed corners and stray boundaries.
polygons() {
    awk -v count=12 -v rows="$1" -v noise="$2" -v eased="$3" -f "$ROOT/scripts/tests/polygons.awk" |
        pensegment --method importance | awk -f "$ROOT/scripts/tests/corners.awk" | cut -d ' ' -f 1-3
}

@test "importance finds each corner of noisy polygons, and nothing else" {
    [ "$(polygons 40 0 1)" = "66 0 0" ]
    [ "$(polygons 100 0.002 0)" = "66 0 0" ]
    [ "$(polygons 400 0.005 1)" = "66 0 0" ]
    [ "$(polygons 2000 0.005 0)" = "66 0 0" ]
}

@test "a sharper corner is more important, and a straight line not at all" {
    bend() {
        awk -v a="$1" 'BEGIN { for (i = -50; i <= 50; i++) print i, (i < 0 ? i : i * cos(a)), (i < 0 ? 0 : i * sin(a)) }' |
            pensegment --method importance | column importance | sort -g | tail -n 1
    }
    holds "$(bend 0) == 0 && $(bend 0.8) > 0 && $(bend 1.6) > $(bend 0.8) && $(bend 2.6) > $(bend 1.6)"
}

@test "importance keeps the rows, and ignores rotation and scale" {
    pensegment --method importance "$TESTDATA/ada-1.pen" >plain.pen
    diff <(grep -v '^#' plain.pen | cut -d ' ' -f 1-4) <(penconv "$TESTDATA/ada-1.pen" | grep -v '^#')
    awk -v OFMT=%.12g '!/^#/ { print $1, 60 * $2 - 80 * $3, 80 * $2 + 60 * $3, $4 }' plain.pen |
        pensegment --method importance | column segment | diff - <(column segment plain.pen)
}

@test "both methods take a dot, a pen at rest and an empty record" {
    printf '#penpipe 1\n#columns t x y pen\n%b#end\n' '' '0 1 1 1\n' '0 1 1 1\n0 1 1 1\n1 1 1 1\n2 1 1 1\n' >odd.pen
    [ "$(pensegment odd.pen | column segment | xargs)" = "0 0 0 0 0" ]
    [ "$(pensegment --method importance odd.pen | column segment | xargs)" = "0 0 0 0 0" ]
}
