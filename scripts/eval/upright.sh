#!/bin/bash
# The share of real handwriting that penplot --rotate auto sets upright, after a turn by 0, 90, 180 or 270
# degrees. A tablet's own "up" is taken for the truth.
set -euo pipefail

# measure NAME PENCONV-ARGUMENT...
measure() {
    local name=$1
    shift
    if [[ ! -f ${!#} ]]; then
        echo "skipping $name: ${!#} is absent; set DATA" >&2
        return
    fi
    penconv "$@" | awk '
        $1 == "#penpipe" { quarters = records++ % 4 }
        $1 == "#id" { $2 = 90 * quarters; NF = 2 }
        !/^#/ { for (i = 0; i < quarters; i++) { x = $2; $2 = -$3; $3 = x } }
        { print }' |
        penplot --rotate auto --verbose --size 64 --format pdf 2>&1 >/dev/null |
        awk -v name="$name" '/turned by/ { off = ($2 + $NF) % 360; all++; upright += off < 45 || off > 315 }
            END { printf "upright %s: %.1f%% of %d\n", name, 100 * upright / all, all }'
}

measure "UNIPEN words" "${DATA:-}"/unipen/data/6/nic/*/*.dat
measure "SVC2004 genuine signatures" --from svc "${DATA:-}"/svc2004/U*S{?,1?,20}.TXT
measure "SigComp2009 signatures" "${DATA:-}"/sigcomp2009/NFI-*.hwr
