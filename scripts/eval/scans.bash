# shellcheck shell=bash
# Traces the scanned signatures of $DATA, and runs the verification protocol on a manifest.
# shellcheck source=scripts/eval/sets.bash
source "$(dirname "${BASH_SOURCE[0]}")/sets.bash"

# scan_set NAME [FILTER]: prints the manifest's path. FILTER turns the picture that it is given into a PNG on
# its output. Fails, with a message, if the data is absent.
scan_set() {
    local folder=$SETS/$1 filter=${2:-cat} source=${DATA:-}/sigcomp2011-scans picture group kind traced
    if [[ ! -d $source ]]; then
        echo "skipping $1: $source is absent; set DATA" >&2
        return 1
    fi
    if [[ ! $folder/manifest.tsv -nt $(command -v pentrace) ]]; then
        mkdir -p "$folder"
        for picture in "$source"/*/*; do
            group=${picture%/*} kind=genuine
            group=${group##*/}
            [[ $group == *_forg ]] && kind=forgery
            traced=$folder/$group-${picture##*/}.pen
            "$filter" "$picture" | pentrace >"$traced"
            printf '%s\t%s\t%s\n' "$traced" "${group%_forg}" "$kind"
        done | sort -t $'\t' -k2,2 -k3,3r -k1,1 >"$folder/manifest.new"
        mv "$folder/manifest.new" "$folder/manifest.tsv"
    fi
    echo "$folder/manifest.tsv"
}

# trials MANIFEST COUNT SKIP: enrols COUNT of each writer's genuine signatures, after the first SKIP, and prints
# "WRITER KIND" and sigverify's line, less its id, for all the writer's other signatures.
trials() {
    local manifest=$1 count=$2 skip=$3 writer work
    work=$(mktemp -d)
    while read -r writer; do
        awk -F '\t' -v writer="$writer" -v count="$count" -v skip="$skip" -v work="$work" '
            $2 == writer { print $1 > (work "/" (++seen > skip && seen <= skip + count ? "references" : $3)) }' \
            "$manifest"
        xargs -d '\n' -a "$work/references" sigenroll -j 1 --keep-all --force -o "$work/template" 2>/dev/null
        for kind in genuine forgery; do
            { xargs -d '\n' -a "$work/$kind" sigverify -j 1 --allow-copies "$work/template" || true; } |
                cut -f 2- | sed "s/^/$writer\t$kind\t/"
        done
    done < <(cut -f 2 "$manifest" | uniq)
    rm -r "$work"
}

# quantile FRACTION: of the numbers on the input.
quantile() {
    sort -g | awk -v fraction="$1" '{ value[NR] = $1 } END { printf "%.3f", value[int(fraction * (NR - 1)) + 1] }'
}
