#!/bin/bash
# Tools and methods on a small input, on many records, and on a long record and one ten times
# as long, to show any cost that grows faster than its job. Times are ms of CPU, start-up included.
set -euo pipefail
testdata=$(cd "$(dirname "$0")/../../testdata" && pwd)
# shellcheck source=scripts/bench/timing.bash
. "$(dirname "$0")/timing.bash"
cd "$work"
TIMEFORMAT='%3U %3S'

# repeat COPIES: the signature written that many times in a row, as one record.
repeat() {
    awk -v copies="$1" '!/^#/ { t[n] = $1; x[n] = $2; y[n] = $3; pen[n++] = $4 } BEGIN { n = 0 } END {
        print "#unit mm"
        for (copy = 0; copy < copies; copy++)
            for (i = 0; i < n; i++)
                print (copy * n + i) / 100, x[i] + 60 * (copy % 10), y[i] + 30 * int(copy / 10), i ? pen[i] : 0
    }' small
}

# row LABEL COMMAND...: the command gets each input as its last operand. A refusal is shown as such.
row() {
    local input status spent
    printf '%-36s' "$1"
    shift
    for input in ${inputs:-small many long longer}; do
        status=0
        spent=$({ ulimit -t 5 && time "$@" -j 1 "$input${kind:-}" >/dev/null 2>&1; } 2>&1) || status=$?
        awk -v status=$status 'END { printf "%9s", (status > 3 ? "> 5000" : status > 1 ? "refused" : 1000 * ($1 + $2)) }' <<<"$spent"
    done
    echo
}

cp "$testdata/cleo-8.pen" small
for _ in $(seq 100); do cat small; done >many
repeat 10 >long
repeat 100 >longer
for input in small many long longer; do
    penconv $input >framed
    awk -f "$testdata/sensors.awk" framed >$input.sensor
    awk '/^#columns/ { print "#columns t x y ink"; next } /^#/ { print; next } { print $1, $2, $3, 0.1 + 0.8 * $4 }' \
        framed >$input.evidence
done
printf '%s\n' hello old pen >lexicon

printf '%-36s%9s%9s%9s%9s\n' '' '1 record' '100 such' '10x long' '100x long'
for format in pen csv inkml unipen xopp; do
    row "penconv --to $format" penconv --to $format
done
kind=.evidence row penink penink
for method in speed importance; do
    row "pensegment --method $method" pensegment --method $method
done
for by in time arc affine; do
    row "sigparam --by $by" sigparam --by $by
done
row 'sigparam --derive all' sigparam --derive all
row 'sigparam --duplicates 5' sigparam --duplicates 5
row 'sigparam --features' sigparam --features
for method in dpm cdpm dtw; do
    row "sigmatch --method $method" sigmatch --method $method "$testdata/cleo-1.pen"
done
for picture in png svg pdf; do
    row "penplot -o a.$picture" penplot -o a.$picture
done
row penread penread --lexicon lexicon

for writer in ben cleo; do
    sed "s/^#unit.*/&\n#writer $writer/" "$testdata/$writer"-[1-5].pen
done >both
cat "$testdata"/cleo-[1-5].pen >references
awk -f "$testdata/sensors.awk" references >references.sensor
for method in $(sigenroll --help | sed -n 's/.*--method \([a-z0-9|]*\).*/\1/p' | tr '|' ' '); do
    enrol=(sigenroll --force --method "$method" -o template)
    kind=
    "${enrol[@]}" references 2>/dev/null || "${enrol[@]}" both 2>/dev/null || kind=.sensor
    [[ -z $kind ]] || "${enrol[@]}" references.sensor
    row "sigverify, method $method" sigverify template
done

kind=
printf '\n%-36s%9s%9s%9s\n' '' 1x 10x 100x
for times in 1 10 100; do
    awk -v count=$((10000 * times)) 'BEGIN { for (i = 0; i < count; i++)
        printf "%.5f\tw%d\t%s\n", rand() + i % 2 * 0.8, i / 200, i % 2 ? "forgery" : "genuine" }' >scores$times
    awk -v times=$times -v folder="$testdata" '{ for (i = 0; i < times; i++) print folder "/" $1 "\t" $2 i "\t" $3 }' \
        "$testdata/signatures.tsv" >manifest$times
done
inputs='scores1 scores10 scores100' row 'sigeval, from 10,000 scores' sigeval --scores
inputs='manifest1 manifest10' row 'sigeval, from 3 writers' sigeval --random 1
