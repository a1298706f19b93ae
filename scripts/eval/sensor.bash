# shellcheck shell=bash
# The sensor-pen set as .pen files and a manifest, and the split of any set's writers into two halves.
# shellcheck source=scripts/eval/sets.bash
source "$(dirname "${BASH_SOURCE[0]}")/sets.bash"

# sensor_set: prints the path of a manifest without the false starts, which are listed in false-starts.txt
# beside it. Fails, with a message, if the data is absent.
sensor_set() {
    local folder=$SETS/sensor-pen files=("${DATA:-}"/sensor-pen/writer*.json)
    if [[ ! -f ${files[0]} ]]; then
        echo "skipping sensor-pen: ${DATA:-}/sensor-pen is absent; set DATA" >&2
        return 1
    fi
    mkdir -p "$folder"
    penconv --from sensor-pen "${files[@]}" >"$folder/all" || return
    split_records "$folder" "t ax ay az force gx gy gz" <"$folder/all"
    { sigparam --features "$folder/all" 2>"$folder/false-starts.txt" || [[ $? == 3 ]]; } |
        awk -v folder="$folder" -v OFS='\t' \
            'NR > 1 { split($1, id, "-"); print folder "/" $1 ".pen", id[1], "genuine" }' >"$folder/manifest.tsv"
    echo "$folder/manifest.tsv"
}

# half fitted|held-out MANIFEST: the lines of the first, third, ... writer, or of the others. If the set has
# forgeries, only forged writers count.
half() {
    awk -F '\t' -v wanted="$([[ $1 == fitted ]] && echo 1 || echo 0)" '
        NR == FNR { if ($3 == "forgery") forged[$2] = any = 1; next }
        any && !($2 in forged) { next }
        !($2 in rank) { rank[$2] = ++writers }
        rank[$2] % 2 == wanted' "$2" "$2"
}
