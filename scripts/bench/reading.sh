#!/bin/bash
# CPU time of penink beside pomegranate's HMM, and of pensegment and penread, start-up included.
set -euo pipefail
scripts=$(cd "$(dirname "$0")/.." && pwd)
testdata=$scripts/../testdata
dictionary=/usr/share/dict/american-english
"$scripts/need" python3-pomegranate wamerican
# shellcheck source=scripts/bench/timing.bash
. "$(dirname "$0")/timing.bash"
cd "$work"

# best LABEL COMMAND...
best() {
    best_seconds 3 "${@:2}" | milliseconds "$1"
}

awk '!/^#/ { row[n++] = $2 " " $3 " " $4 }
    END { print "#columns t x y pen"; for (i = 0; i < 200000; i++) print i / 100, row[i % n] }' \
    "$testdata/note.pen" | awk -v wrong=0.05 -f "$scripts/tests/evidence.awk" >evidence.pen
penink evidence.pen >ink.pen
best "penink, 200,000 rows, text to text" penink evidence.pen
printf '%-62s %9.2f ms\n' "pomegranate, the same rows in memory" \
    "$(/usr/bin/python3 "$scripts/bench/hmm_peer.py" evidence.pen)"
for method in speed importance; do
    best "pensegment --method $method, the same rows" pensegment --method $method ink.pen
done

grep -xE '[adehlnopy]{4,}' $dictionary | sed -n 1,200p >written.txt
while read -r word; do
    awk -f "$testdata/handwrite.awk" -v id="$word" -v text="$word" -v writer=${#word} -v take=1 | sed "1a #label $word"
done <written.txt >words.pen
best "penread, one note, lexicon of 200" penread -l written.txt "$testdata/note.pen"
best "penread, one note, lexicon of $(wc -l <$dictionary)" penread -l $dictionary "$testdata/note.pen"
best "penread, 200 words, lexicon of 200" penread -l written.txt words.pen
best "penread, 200 words, lexicon of $(wc -l <$dictionary)" penread -l $dictionary words.pen
best "penread --train, 200 words, 10 passes" penread --train --passes 10 -o model words.pen
