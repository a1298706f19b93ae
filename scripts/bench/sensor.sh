#!/bin/bash
# CPU time of the methods of penpipe-sensors(7) as whole processes, on simulated recordings of 20 writers.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
testdata=$here/../../testdata
"$here/../need" python3-sklearn
# shellcheck source=scripts/bench/timing.bash
. "$(dirname "$0")/timing.bash"
cd "$work"

for writer in {1..20}; do
    for take in {1..21}; do
        awk -f "$testdata/handwrite.awk" -v id="w$writer-$take" -v writer="$writer" -v take="$take" -v text=hello |
            awk -f "$testdata/sensors.awk" >"w$writer-$take.pen"
        ((take > 20)) || printf '%s\t%s\tgenuine\n' "w$writer-$take.pen" "w$writer"
    done
done >list.tsv
mapfile -t samples < <(cut -f1 list.tsv)

report "sigparam --features, 400 records" 5 sigparam --features "${samples[@]}"
for method in inertial cluster art2; do
    report "$method: enrol 5" 30 sigenroll -f --method "$method" -o one.sig w1-[1-5].pen
    report "$method: verify 1" 100 sigverify one.sig w1-21.pen
    report "$method: verify 400" 3 sigverify -j 1 one.sig "${samples[@]}"
done
report "mlp: enrol 20 writers, from the files" 5 sigenroll -f -j 1 --method mlp --manifest list.tsv -o all.sig
printf '%-62s %9s ms\n' "scikit-learn MLPClassifier: the fit alone, given the features" \
    "$(sigparam --features "${samples[@]}" | OMP_NUM_THREADS=1 /usr/bin/python3 "$here/perceptron_peer.py")"
report "mlp: identify 1" 20 sigverify all.sig w1-21.pen
