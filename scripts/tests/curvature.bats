#!/usr/bin/env bats
load helpers

curves() {
    awk "$@" -f "$BATS_TEST_DIRNAME/curves.awk"
}

enrol() {
    curves -v count=5 -v seed=1 | sigenroll --method curvature --sweeps 200 "$@"
}

setup_file() {
    export TEMPLATE=$BATS_FILE_TMPDIR/curves.sig
    enrol -o "$TEMPLATE"
}

@test "curves from the model are accepted, and others get a small p-value" {
    run sigverify "$TEMPLATE" <(curves -v count=40 -v seed=2)
    [ "$(grep -c $'\taccept\t.*\tp=' <<<"$output")" -ge 36 ]
    run -1 sigverify "$TEMPLATE" <(curves -v count=1 -v seed=3 -v bend=0.4)
    [[ $output == *$'\tp=0.00'* ]]
}

@test "the seed decides the result" {
    enrol -o same.sig
    enrol --seed 2 -o other.sig
    cmp "$TEMPLATE" same.sig
    run ! cmp <(sigenroll --export chains same.sig | column knots) <(sigenroll --export chains other.sig | column knots)
}

@test "the posterior view holds the true curvature and the diagnostics" {
    sigenroll --export posterior "$TEMPLATE" >posterior.pen
    grep -q '^#rhat 1' posterior.pen
    holds "$(paste <(curves -v truth=1) <(grep -v '^#' posterior.pen | tail -n 257) |
        awk '{ sum += ($2 - $4) ^ 2 } END { print sqrt(sum / NR) }') < 2"
}

@test "every view can be drawn" {
    for view in posterior traces warps qq chains; do
        sigenroll --export "$view" "$TEMPLATE" | penplot -o "$view.pdf"
    done
}

@test "the Q-Q plot of an unlike curve lies above the diagonal" {
    run -1 sigverify --explain qq.pen "$TEMPLATE" <(curves -v count=1 -v seed=3 -v bend=0.4)
    [ "$(awk '!/^#/ && $2 > $1' qq.pen | wc -l)" -eq 40 ]
}

@test "one reference is refused, and a pen at rest is unusable" {
    curves -v count=1 -v seed=1 >one.pen
    refused '2 or more' sigenroll --method curvature -o one.sig one.pen
    run -3 sigverify "$TEMPLATE" <(printf '%s 5 5\n' 0 1 2 3)
}
