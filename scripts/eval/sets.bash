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
