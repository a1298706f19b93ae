#!/usr/bin/env bats
load helpers

@test "without options the rows stay as they are" {
    sigparam "$TESTDATA/ada-1.pen" | paste - <(sed '/^#columns/i #' "$TESTDATA/ada-1.pen") |
        awk '!/^#/ { rows++; for (i = 1; i <= 4; i++) if ($i != $(i + 4)) exit 1 } END { exit rows < 100 }'
}

@test "each parameter spaces the points in its own way, and other columns follow" {
    printf '#columns t x y segment force\n0 0 0 1 0\n1 1 0 1 10\n2 4 0 2 nan\n' >line.pen
    linear() { sigparam --interpolation linear "$@" line.pen; }
    [[ $(linear --rate 2 | column x | xargs) == "0 0.5 1 2.5 4" ]]
    [[ $(linear --rate 2 | column force | xargs) == "0 5 10 nan nan" ]]
    [[ $(linear --by arc --step 1 | column x | xargs) == "0 1 2 3 4" ]]
    [[ $(linear --by arc --step 1 | column segment | xargs) == "1 1 1 2 2" ]]
    [[ $(linear --by affine -n 3 | column x | xargs) == "0 2 4" ]]
}

@test "turned and enlarged, a signature comes back to the same" {
    awk '!/^#/ { x = $2; $2 = 500 - 2.4 * x - 1.8 * $3; $3 = 1.8 * x - 2.4 * $3 } 1' CONVFMT=%.10g \
        "$TESTDATA/ada-1.pen" >turned.pen
    for by in time arc affine; do
        sigparam --by $by --rotate --scale "$TESTDATA/ada-1.pen" >a.pen
        holds "$(sigparam --by $by --rotate --scale turned.pen | sigmatch -m dtw a.pen - | cut -f 3) < 1e-4"
    done
}

@test "the derived channels of a circle" {
    awk 'BEGIN { for (i = 0; i < 300; i++) printf "%g %.6f %.6f\n", i / 100, 5 * cos(i / 50), 5 * sin(i / 50) }' |
        sigparam --derive all >circle.pen
    for expected in speed=10 curvature=0.2 acceleration=0 arc=10 affine=5.848 vx=-9.093 ay=-18.186; do
        holds "($(column "${expected%=*}" circle.pen | sed -n 101p) - ${expected#*=}) ^ 2 < 1e-4"
    done
    refused "cannot derive 'jerk'" sigparam --derive speed,jerk circle.pen
}

@test "duplicates are named, near, and all different" {
    cat "$TESTDATA"/ada-[1-5].pen >examples.pen
    sigparam --duplicates 3 --like examples.pen "$TESTDATA/ada-1.pen" | sigmatch "$TESTDATA/ada-1.pen" - >found
    [[ $(cut -f 2 found | xargs) == "ada-1 ada-1~1 ada-1~2 ada-1~3" && $(cut -f 3 found | sort -u | wc -l) == 4 ]]
    holds "$(cut -f 3 found | sort -g | tail -n 1) < $(sigmatch "$TESTDATA"/ada-[12].pen | cut -f 3)"
}

@test "noise follows its seed, and smoothing takes most of it out" {
    sigparam --noise 0.02 "$TESTDATA/ada-1.pen" >noisy.pen
    sigparam --noise 0.02 "$TESTDATA/ada-1.pen" | cmp - noisy.pen
    [[ $(sigparam --noise 0.02 --seed 2 "$TESTDATA/ada-1.pen" | column x) != $(column x noisy.pen) ]]
    holds "3 * $(sigparam --smooth 0.012 noisy.pen | sigmatch - "$TESTDATA/ada-1.pen" | cut -f 3) < \
        $(sigmatch noisy.pen "$TESTDATA/ada-1.pen" | cut -f 3)"
}

@test "the approach goes with --trim, and a pen that never lands is unusable" {
    [[ $(printf '0 0 0 0\n1 1 0 1\n2 2 0 0\n3 3 0 1\n4 4 0 0\n' | sigparam --trim | column x | xargs) == "1 2 3" ]]
    printf '0 0 0 0\n1 1 0 0\n' >air.pen
    run -3 sigparam --trim --by arc --rotate --smooth 0.1 --duplicates 1 air.pen
    [[ $output == *"#unusable the pen never touches"* ]]
    run -3 sigparam --by affine <<<"$output"
}

@test "a single point and a resting pen pass through every step" {
    for rows in '0 1 1' '0 1 1\n0 1 1\n0 1 1'; do
        printf '%b\n' "$rows" | sigparam --by affine --rotate --scale --smooth 0.1 --derive all --duplicates 1 >out.pen
        [[ $(column speed out.pen | sort -u) == 0 ]]
    done
}

@test "features come as a table, and a sensor pen has no arc length" {
    [[ $(sigparam --features "$TESTDATA"/ada-[12].pen | cut -f 1 | xargs) == "id ada-1 ada-2" ]]
    awk -f "$TESTDATA/sensors.awk" "$TESTDATA/ada-1.pen" >sensor.pen
    sigparam --rate 50 sensor.pen | column amplitude | grep -q '[1-9]'
    refused "has no x and y" sigparam --by arc sensor.pen
}

@test "nonsense is refused" {
    printf '0 0 0\n0.01 1 1\n0.02 2 2\n1e9 3 3\n' >leap.pen
    refused "check the times" sigparam --by time leap.pen
    refused "only one of" sigparam --points 5 --step 1 leap.pen
    refused "row 2: x is NaN" sigparam --rotate <<<$'0 1 1\n1 nan 2'
}
