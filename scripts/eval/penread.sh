#!/bin/bash
# penread's word rates on the UNIPEN words, by cross-validation. Each fold trains without two of the eight
# writers, an eighth of the vocabulary and a tenth of the remaining samples, and is tested on all of those.
#
#     penread.sh [tablet] [lines] [sensor] [camera]      (all four if none is named)
#
# FOLDS chooses among the folds 0 1 2 3, and CAMERA_WORDS is the number of words filmed in each.
# Models are kept in $WORK if that is set. Training takes about half a minute for each.
set -euo pipefail
sources=("${DATA:-}"/unipen/data/6/nic/*/*.dat)
dictionary=/usr/share/dict/american-english
if [[ ! -f ${sources[0]} ]]; then
    echo "skipping penread: ${DATA:-}/unipen is absent; set DATA" >&2
    exit 0
fi
"$(dirname "$0")/../need" wamerican
(($#)) || set -- tablet lines sensor camera
if [[ -z ${WORK:-} ]]; then
    WORK=$(mktemp -d)
    trap 'rm -rf "$WORK"' EXIT
fi
mkdir -p "$WORK"
cd "$WORK"
export LC_ALL=C

labels() {
    awk '$1 == "#label" { $1 = ""; print substr($0, 2) }' "$@"
}

penconv "${sources[@]}" >all.pen
labels all.pen | sort -u >whole.txt
grep -xE '[a-z]+' $dictionary | grep -vxFf whole.txt |
    awk -v wanted=$((5000 - $(wc -l <whole.txt))) '{ word[NR] = $0 }
        END { for (i = 1; i <= wanted; i++) print word[int(i * NR / wanted)] }' | sort - whole.txt >5000.txt
sort $dictionary whole.txt >dictionary.txt

# split_fold FOLD: the sets are named for what is new in them.
split_fold() {
    awk -v fold="$1" 'NR == FNR { rank[$1] = FNR; next }
        { record = record $0 "\n" }
        $1 == "#writer" { if (!($2 in pair)) pair[$2] = int(0.5 * writers++); new_writer = pair[$2] == fold }
        $1 == "#label" { new_word = rank[$2] % 8 == fold }
        $1 == "#end" {
            set = new_writer ? (new_word ? "both" : "writer") : new_word ? "word" : ++n % 10 == fold ? "sample" : "train"
            printf "%s", record >(fold "." set ".pen"); record = "" }' whole.txt all.pen
}

# score NAME MODEL LEXICON FILE: appends to the tally the words, those read right, and those in the best five.
score() {
    { penread --model "$2" --lexicon "$3.txt" --best 5 "$4" 2>/dev/null || [[ $? == 3 ]]; } |
        awk -F '\t' -v name="$1 $3" 'NR == FNR { label[++n] = $0; next }
            $1 != id { id = $1; first += $2 == label[++k] }
            { among += $2 == label[k] }
            END { print name, n, first, among }' <(labels "$4") - >>tally
}

# Every Nth record.
thin() {
    awk -v n="$1" '$1 == "#penpipe" { keep = records++ % n == 0 } keep'
}

# Sets the words three to a line, SPACE times their own deviation in y apart.
join_words() {
    awk -v space="$1" '$1 == "#label" { label = label " " $2; n = 0; low = 1e9; high = -1e9; sum = squares = 0 }
        !/^#/ { row[n++] = $0; sum += $3; squares += $3 * $3
                if ($4 && $2 < low) low = $2; if ($4 && $2 > high) high = $2 }
        $1 == "#end" {
            for (i = 0; i < n; i++) { split(row[i], f, " ")
                rows = rows (t += 0.01) " " f[2] - low + left " " f[3] - sum / n " " f[4] "\n" }
            rows = rows (t += 0.01) " " high - low + left " 0 0\n"
            left += high - low + space * sqrt(squares / n - (sum / n) ^ 2)
            if (++words % 3 == 0) {
                printf "#penpipe 1\n#label%s\n#columns t x y pen\n%s#end\n", label, rows
                label = rows = ""; t = left = 0 } }'
}

# What a sensor pen would feel: the tip's acceleration with gravity, a tilt that differs from word to word,
# noise, and a force. There is no public set of labelled words from a real one.
simulate_sensor() {
    awk 'function noise(size) { return size * ((state = (state * 16807) % 2147483647) / 2147483647 - 0.5) }
        BEGIN { state = 12345 }
        $1 == "#columns" { print "#columns t ax ay az force"; n = 0; c = cos(a = noise(0.5)); s = sin(a); next }
        $1 == "#unit" { next }
        /^#/ { print; next }
        { x[n] = $2; y[n] = $3; pen[n] = $4
          if (n >= 4) { ax = 2.5 * (x[n] - 2 * x[n - 2] + x[n - 4]); ay = 2.5 * (y[n] - 2 * y[n - 2] + y[n - 4])
              printf "%s %.3f %.3f %.3f %.0f\n", $1, c * ax - s * ay + noise(0.1), s * ax + c * ay + noise(0.1),
                  9.81 + noise(0.1), 20 + pen[n - 2] * (300 + noise(60)) }
          n++ }'
}

# Films each word in a scene of its own, and prints what the pipeline recovers, with the word's label.
film() {
    local words i
    mapfile -t words < <(labels "$1")
    for i in "${!words[@]}"; do
        awk -v wanted="$i" '$1 == "#penpipe" { keep = records++ == wanted } keep' "$1" |
            pensynth --seed $((1000 * $2 + i)) --grey | { pentrack | penink | pensegment || [[ $? == 3 ]]; } 2>/dev/null |
            sed "1a #label ${words[i]}"
    done
}

: >tally
for fold in ${FOLDS:-0 1 2 3}; do
    split_fold "$fold"
    [[ -f $fold.model || $* == sensor ]] || penread --train -o "$fold.model" "$fold.train.pen"
    for part; do
        case $part in
        tablet)
            for set in sample writer word both; do
                for lexicon in whole 5000; do
                    score "tablet,new-$set" "$fold.model" $lexicon "$fold.$set.pen"
                done
            done
            score tablet,new-both "$fold.model" dictionary "$fold.both.pen"
            ;;
        lines)
            join_words 3.75 <"$fold.writer.pen" >lines.pen
            score lines-of-3,new-writer "$fold.model" 5000 lines.pen
            ;;
        sensor)
            [[ -f $fold.sensor ]] || simulate_sensor <"$fold.train.pen" | penread --train -o "$fold.sensor"
            for set in sample writer; do
                simulate_sensor <"$fold.$set.pen" >sensor.pen
                score "sensor,new-$set" "$fold.sensor" whole sensor.pen
            done
            ;;
        camera)
            count=$(labels "$fold.writer.pen" | wc -l)
            thin $((count / ${CAMERA_WORDS:-25} + 1)) <"$fold.writer.pen" >chosen.pen
            film chosen.pen "$fold" >"$fold.filmed.pen"
            for lexicon in whole 5000; do
                score unfilmed,new-writer "$fold.model" $lexicon chosen.pen
                score camera,new-writer "$fold.model" $lexicon "$fold.filmed.pen"
            done
            ;;
        *) echo "penread.sh: there is no part called $part" >&2 && exit 2 ;;
        esac
    done
done
echo "test lexicon records right% in-best-5%"
awk '{ key = $1 " " $2; n[key] += $3; first[key] += $4; among[key] += $5 }
    END { for (key in n) printf "%s %d %.1f %.1f\n", key, n[key], 100 * first[key] / n[key], 100 * among[key] / n[key] }' \
    tally | sort
