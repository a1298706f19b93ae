#!/usr/bin/env bats
load helpers

WORDS=(hello hold old open pen pan deny happy dolly only plan lend nod day)

# write TAKE WORD...: a labelled record of each word.
write() {
    local word
    for word in "${@:2}"; do
        awk -f "$TESTDATA/handwrite.awk" -v id="$word" -v text="$word" -v writer=1 -v take="$1" |
            sed "1a #label $word"
    done
}

# change EXPRESSIONS: rewrites the rows of t x y pen.
change() {
    awk -v CONVFMT=%.10g "!/^#/ { t = \$1; x = \$2; y = \$3; $1 } 1"
}

misread() {
    penread --lexicon <(printf '%s\n' "${WORDS[@]}") "$@" | awk -F '\t' '{ n += $1 != $2 } END { print n "/" NR }'
}

@test "the built-in model reads a hand and words that it was not fitted on" {
    [ "$(write 1 "${WORDS[@]}" | misread)" = 0/14 ]
}

# shellcheck disable=SC2016
@test "size, slant, rate, angle and rows in the air make no difference" {
    write 2 hello dolly happy open >words.pen
    [ "$(change '$2 = 900 + 37 * (x - 0.3 * y); $3 = 37 * y' <words.pen | misread)" = 0/4 ]
    [ "$(change 'if (NR % 3) next' <words.pen | misread)" = 0/4 ]
    [ "$(change 'if (!$4 && !down) next; down = $4' <words.pen | misread)" = 0/4 ]
    [ "$(write 2 openhanded | change '$2 = -x; $3 = -y' |
        penread --one-word -l <(printf '%s\n' openhanded "${WORDS[@]}") | cut -f 2)" = openhanded ]
}

@test "a note is parted into its lines and words" {
    printf '%s\n' "${WORDS[@]}" >words
    penread -l words -n 6 "$TESTDATA/note.pen" >out
    [ "$(head -n 1 out | cut -f 1,2)" = $'note\thello old pen' ]
    [ "$(cut -f 2 out | sort -u | wc -l)" = 6 ]
    cut -f 3 out | sort -c -g
    [[ $(penread -l words --one-word "$TESTDATA/note.pen" | cut -f 2) != *' '* ]]
}

@test "entries match whatever their case, accents and punctuation, the plainest first" {
    printf '\357\273\277Héllo\r\n\r\n# a comment\r\n hello\t12\r\nhello\r\nHEL-LO\r\nold\r\n' >words
    [ "$(write 1 hello | penread -l words -n 9 | cut -f 2 | xargs)" = "hello Héllo HEL-LO old" ]
}

@test "entries that cannot be spelled are left out with a warning" {
    printf '%s\n' pen перо 42 >words
    run -0 --separate-stderr penread -l words <(write 1 pen)
    [[ $output == $'pen\tpen\t'* ]]
    # shellcheck disable=SC2154
    [[ $stderr == *"words:2: left out this word and 1 more"* ]]
}

@test "a model is trained for a sensor pen, and reads a word that it has not seen" {
    feel() {
        awk '$1 == "#columns" { print "#columns t ax ay force"; n = 0; next } /^#/ { print; next }
            { x[n] = $2; y[n] = $3 }
            n++ >= 4 { print $1, $2 - 2 * x[n - 3] + x[n - 5], $3 - 2 * y[n - 3] + y[n - 5], 300 * $4 }'
    }
    write 1 "${WORDS[@]:1}" held lap doll pony | feel | penread --train --passes 50 -o felt.model
    write 3 hello hold pen plan | feel >test.pen
    [ "$(misread --model felt.model test.pen)" = 0/4 ]
    refused "trained on x and y" penread -l <(echo pen) test.pen
    refused "trained on a sensor pen" penread -l <(echo pen) --model felt.model "$TESTDATA/note.pen"
}

@test "training is repeatable, and takes its letters from the labels" {
    write 1 pen old | sed 's/^#label pen/#label πεν/' >words.pen
    penread --train --passes 150 -o a.model words.pen
    penread --train --passes 150 words.pen | cmp - a.model
    [ "$(write 2 pen old | penread -m a.model -l <(printf '%s\n' old ΠΕΝ) | cut -f 2 | xargs)" = "ΠΕΝ old" ]
}

@test "a record without a word keeps its line, with status 3" {
    printf '#penpipe 1\n#id %b\n#end\n' 'lost\n#unusable no pen' 'dot\n0 1 1 1' 'air\n0 1 1 0\n1 2 5 0' \
        'rule\n0 0 0 1\n1 5 0 1\n2 9 0 1' >odd.pen
    run -3 --separate-stderr penread -l <(echo pen) odd.pen
    [ "$output" = "$(printf '%s\t\tnan\n' lost dot air rule)" ]
}

@test "penread refuses what it cannot use" {
    write 1 pen >pen.pen
    refused "not UTF-8" penread -l <(printf 'caf\351\n') pen.pen
    refused "no word" penread -l /dev/null pen.pen
    refused "has no label" penread --train -o new.model "$TESTDATA/note.pen"
    refused "too short for their labels" penread --train --passes 6 -o new.model \
        <(sed 's/^#label.*/#label pneumonoultramicroscopicsilicovolcanoconiosis/' pen.pen)
    [ ! -e new.model ]
    refused "ink model" penread -l <(echo pen) -m "$ROOT/common/ink/default.model" pen.pen
}
