# shellcheck shell=bash
# Turns the signature sets of $DATA into .pen files and a manifest for sigeval.
#
#     manifest=$(signature_set svc) || exit 0
#
# svc and sigcomp keep t x y pen, which is all that a camera gives; svc-pressure and sigcomp-pressure add
# pressure. A writer's genuine signatures come first, in the order of signing. The manifest's paths are
# absolute, and its folder holds ID.pen for each signature.
SETS=${SETS:-$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)/build/sets}

# split_records FOLDER COLUMNS: writes each record of the input to FOLDER/ID.pen, with just those columns.
split_records() {
    awk -v folder="$1" -v columns="$2" '
        BEGIN { count = split(columns, wanted, " ") }
        $1 == "#id" { file = folder "/" $2 ".pen"; print "#penpipe 1\n" $0 > file }
        $1 == "#unit" { print > file }
        $1 == "#columns" { for (i = 2; i <= NF; i++) at[$i] = i - 1; print "#columns " columns > file }
        $1 == "#end" { print > file; close(file) }
        !/^#/ { for (i = 1; i <= count; i++) printf "%s%s", $at[wanted[i]], i < count ? " " : "\n" > file }'
}

# Each prints "ID WRITER KIND" for the names on its input.
label_svc() {
    awk -F '[US]' '{ print $0, "U" $2, ($3 <= 20 ? "genuine" : "forgery") }'
}

label_sigcomp() {
    awk '{ signer = substr($0, 5, 3); owner = substr($0, 10, 3)
           print $0, owner, (signer == owner ? "genuine" : "forgery") }'
}

# signature_set NAME: prints the manifest's path. Fails, with a message, if the data is absent.
signature_set() {
    local folder=$SETS/$1 family=${1%-pressure} columns="t x y pen" source format files
    [[ $1 == *-pressure ]] && columns+=" pressure"
    case $family in
    svc) source=${DATA:-}/svc2004 format=svc files=("$source"/U*S*.TXT) ;;
    sigcomp) source=${DATA:-}/sigcomp2009 format=hwr files=("$source"/NFI-*.hwr) ;;
    *) echo "no signature set is called $1" >&2 && return 2 ;;
    esac
    if [[ ! -f ${files[0]} ]]; then
        echo "skipping $1: $source is absent; set DATA" >&2
        return 1
    fi
    if [[ ! $folder/manifest.tsv -nt $(command -v penconv) ]]; then
        mkdir -p "$folder"
        (set -o pipefail && penconv --from "$format" "${files[@]}" | split_records "$folder" "$columns") || return
        basename -a "${files[@]%.*}" | "label_$family" | sort -k2,2V -k3,3r -k1,1V |
            awk -v folder="$folder" -v OFS='\t' '{ print folder "/" $1 ".pen", $2, $3 }' >"$folder/manifest.tsv"
    fi
    echo "$folder/manifest.tsv"
}

# film FILE N: the signature as the capture chain recovers it from footage. Seed N moves the camera, and
# changes the pen, the hand, the paper and the light.
film() {
    pensynth -j 1 --seed "$2" "$1" | pentrack -j 1 | penink | pensegment
}

# decimate FILE N: the signature as a tablet would give it at 30 Hz.
decimate() {
    sigparam --rate 30 --interpolation linear "$1"
}

# derived_set NAME film|decimate: like signature_set, for what the function makes of the forged writers.
# Filming takes some minutes, and is repeated only when the folder is removed.
derived_set() {
    local original folder=$SETS/$1-$2 take=0 path rest
    original=$(signature_set "$1") || return
    if [[ ! -f $folder/manifest.tsv ]]; then
        mkdir -p "$folder"
        while IFS=$'\t' read -r path rest; do
            "$2" "$path" $((++take)) >"$folder/${path##*/}" || [[ $? -eq 3 ]] || return
            printf '%s\t%s\n' "$folder/${path##*/}" "$rest"
        done < <(awk -F '\t' 'NR == FNR { if ($3 == "forgery") forged[$2]; next } $2 in forged' \
            "$original" "$original") >"$folder/partial.tsv"
        mv "$folder/partial.tsv" "$folder/manifest.tsv"
    fi
    echo "$folder/manifest.tsv"
}

# left_out ARGUMENT...: the default verifier's error rates, from the top of the source tree.
left_out() {
    scripts/need python3-numpy >&2
    OPENBLAS_NUM_THREADS=1 /usr/bin/python3 -B scripts/fit/verify_left_out.py "$@"
}
