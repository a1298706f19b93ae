#!/usr/bin/env bats
# Sensor pens, and the methods inertial, cluster, art2 and mlp.
load helpers

setup_file() {
    export FELT=$BATS_FILE_TMPDIR
    for path in "$TESTDATA"/{ada,ben,cleo}-?.pen; do
        awk -f "$TESTDATA/sensors.awk" "$path" >"$FELT/${path##*/}"
    done
}

# keep FIELDS FILE: a record with t and only those of ax ay az force gx gy gz, which are numbered from 2.
keep() {
    awk -v fields="1 $1" 'BEGIN { count = split(fields, kept, " ") }
        /^#/ && $1 != "#columns" { print; next }
        { named = $1 == "#columns"; line = named ? $1 " " : ""
          for (i = 1; i <= count; i++) line = line (i > 1 ? " " : "") $(kept[i] + named)
          print line }' "$2"
}

false_start() {
    awk '/^#/ || $1 < 0.3' "$FELT/ada-8.pen"
}

# separates TEMPLATE FOLDER: all of ada's later signatures score below all of the others', who are rejected.
separates() {
    sigverify "$1" "$2"/ada-[6-8].pen "$2"/{ben,cleo}-[1-3].pen >scores || true
    [[ $(grep -c $'^[bc].*\treject\t' scores) -eq 6 ]]
    [[ $(sort -gk3 scores | head -3 | grep -c '^ada') -eq 3 ]]
}

# manifest FOLDER WRITER...
manifest() {
    for writer in "${@:2}"; do
        for take in 1 2 3 4 5; do
            printf '%s\t%s\tgenuine\n' "$1/$writer-$take.pen" "$writer"
        done
    done
}

@test "sigparam takes out gravity and finds the pen state" {
    sigparam "$FELT/ada-1.pen" >prepared.pen
    holds "$(column az prepared.pen | awk '{ sum += $1 } END { print sum / NR }') > 0.8"
    holds "$(column linear_z prepared.pen | awk '{ sum += $1 } END { print (sum / NR) ^ 2 }') < 1e-4"
    diff <(column pen prepared.pen) <(column force prepared.pen | awk '{ print ($1 > 300) }')
}

@test "the table of features has a line for each record, and nan for a missing sensor" {
    keep "2 3 5" "$FELT/ada-1.pen" | sigparam --features - "$FELT/ada-2.pen" >table
    [[ $(awk '{ print NF }' table | xargs) == "23 23 23" ]]
    [[ $(cut -f9 table | head -2 | xargs) == "turn nan" ]]
    [[ $(tail -1 table) != *nan* ]]
}

@test "the default for sensor records accepts the writer and nobody else" {
    sigenroll -o ada.sig "$FELT"/ada-[1-5].pen
    sigenroll --list ada.sig | grep -q inertial
    sigverify ada.sig "$FELT"/ada-[6-8].pen
    separates ada.sig "$FELT"
}

@test "cluster and art2 tell writers apart from either kind of pen" {
    for method in cluster art2; do
        for folder in "$FELT" "$TESTDATA"; do
            sigenroll -f --method "$method" -o ada.sig "$folder"/ada-[1-5].pen
            separates ada.sig "$folder"
            grep -q $'^ada.*\taccept\t' scores
        done
    done
}

@test "a pen with two axes of acceleration and force is enough" {
    for path in "$FELT"/*.pen; do
        keep "2 3 5" "$path" >"${path##*/}"
    done
    for method in inertial cluster; do
        sigenroll -f --method "$method" -o ada.sig ada-[1-5].pen
        separates ada.sig .
    done
}

@test "false starts, dead sensors and other pens are unusable" {
    false_start >start.pen
    keep "2 3 5" "$FELT/ada-6.pen" >other.pen
    for method in inertial cluster art2; do
        sigenroll -f --method "$method" -o ada.sig "$FELT"/ada-[1-3].pen
        run -3 sigverify ada.sig start.pen other.pen
        [[ ${lines[0]} == *unusable*"false start"* && ${lines[1]} == *unusable*"another kind of pen"* ]]
    done
    awk '!/^#/ { $6 = $7 = $8 = 0.1 } 1' "$FELT/ada-6.pen" >dead.pen
    for method in inertial cluster; do
        sigenroll -f --method "$method" -o ada.sig "$FELT"/ada-[1-3].pen
        run -3 sigverify ada.sig dead.pen
        [[ $output == *"is dead"* ]]
    done
    refused "another kind of pen" sigenroll -o mixed.sig "$FELT/ada-1.pen" other.pen
    refused "is for sensor pens" sigenroll --method inertial -o path.sig "$TESTDATA"/ada-[1-3].pen
}

@test "enrolment names another writer's recording" {
    run -0 sigenroll -o ada.sig "$FELT"/ada-[1-4].pen "$FELT/cleo-1.pen"
    [[ $output == *"cleo-1: an outlier"* ]]
}

@test "local weights change the score of cluster" {
    sigenroll --method cluster -o local.sig "$TESTDATA"/ada-[1-5].pen
    sigenroll --method cluster --weights global -o global.sig "$TESTDATA"/ada-[1-5].pen
    by_local=$(sigverify local.sig "$TESTDATA/ben-1.pen" | cut -f3)
    by_global=$(sigverify global.sig "$TESTDATA/ben-1.pen" | cut -f3)
    holds "($by_local - $by_global) ^ 2 > 1e-6"
}

@test "art2 accepts what resonates above the vigilance" {
    sigenroll --method art2 --vigilance 0.9 -o lax.sig "$FELT"/ada-[1-5].pen
    sigenroll --method art2 --vigilance 0.9999 -o strict.sig "$FELT"/ada-[1-5].pen
    run -0 sigverify lax.sig "$FELT/ben-1.pen"
    run -1 sigverify strict.sig "$FELT/ada-6.pen"
}

@test "mlp names each writer, from either kind of pen" {
    for folder in "$FELT" "$TESTDATA"; do
        manifest "$folder" ada ben cleo >list.tsv
        sigenroll -f --method mlp --manifest list.tsv -o all.sig
        sigverify all.sig "$folder"/{ada,ben,cleo}-[67].pen >named
        [[ $(cut -f5 named | xargs) == "ada ada ben ben cleo cleo" ]]
    done
}

@test "mlp rejects a stranger, trains repeatably, and needs two writers" {
    manifest "$FELT" ada ben >list.tsv
    sigenroll --method mlp --manifest list.tsv -o one.sig
    sigenroll --method mlp --manifest list.tsv -o two.sig
    run -1 sigverify one.sig "$FELT"/cleo-[1-4].pen
    [[ $output != *accept* && $output == "$(sigverify two.sig "$FELT"/cleo-[1-4].pen)" ]]
    manifest "$FELT" ada >list.tsv
    refused "2 to 1000 writers" sigenroll --method mlp --manifest list.tsv -o lone.sig
}

@test "each method has a plot" {
    manifest "$FELT" ada ben >list.tsv
    sigenroll --method mlp --manifest list.tsv -o mlp.sig
    for view in inertial:courses:480 cluster:features:66 art2:octaves:126 mlp:confidence:10; do
        IFS=: read -r method name rows <<<"$view"
        [[ $method == mlp ]] || sigenroll --method "$method" -o "$method.sig" "$FELT"/ada-[1-3].pen
        sigenroll --export "$name" "$method.sig" >view.pen
        [[ $(grep -vc '^#' view.pen) -eq $rows ]]
        penplot -o "$method.png" view.pen
    done
}
