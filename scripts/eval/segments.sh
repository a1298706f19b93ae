#!/bin/bash
# pensegment: the corners of noisy polygons, and how well boundaries repeat across a writer's signatures.
set -euo pipefail
here=$(dirname "$0")
# shellcheck source=scripts/eval/sets.bash
source "$here/sets.bash"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

echo "polygons: noise rows corners missed extra worst%"
for noise in 0 0.002 0.005 0.01; do
    for rows in 100 400 3000; do
        for eased in 0 1; do
            awk -v count=30 -v seed=$((rows + eased)) -v rows=$rows -v noise=$noise -v eased=$eased \
                -f "$here/../tests/polygons.awk"
        done | pensegment --method importance | awk -f "$here/../tests/corners.awk" | sed "s/^/$noise $rows /"
    done
done

# Reads A's and B's segmented rows, then their warping path. A boundary inside a stroke of A repeats if the
# path joins it to a row of B within 20 ms of such a boundary. Prints the boundaries and how many repeat,
# then the rows of ink and how many of those would pass, which is chance.
repeats() {
    awk 'FNR == 1 { file++; n = 0 }
        /^#/ { next }
        file < 3 { t[file, n] = $1; down[file, n] = $4
                   cut[file, n] = n && $4 && down[file, n - 1] && $NF != last; last = $NF; rows[file] = ++n; next }
        { for (j = $2 - 5; j <= $2 + 5; j++)
              if (cut[2, j] && (t[2, j] - t[2, $2]) ^ 2 <= 0.0201 ^ 2) near[$1] = 1 }
        END { for (i = 0; i < rows[1]; i++) {
                  cuts += cut[1, i]; again += cut[1, i] && near[i]; ink += down[1, i]; lucky += down[1, i] && near[i] }
              print cuts, again, ink, lucky }' "$@"
}

echo "signatures: set method boundaries repeated% chance%"
for set in svc sigcomp; do
    manifest=$(signature_set $set) || continue
    rm -f "$work"/*.counts
    # Each writer's first signature against the next four.
    awk -F '\t' '$3 == "genuine" { if (!seen[$2]++) first = $1; else if (seen[$2] <= 5) print first "\t" $1 }' \
        "$manifest" | while IFS=$'\t' read -r a b; do
        sigmatch --path - "$a" "$b" >"$work/path"
        for method in speed importance; do
            repeats <(pensegment --method $method "$a") <(pensegment --method $method "$b") "$work/path" \
                >>"$work/$method.counts"
        done
    done
    for method in speed importance; do
        awk -v name="$set $method" '{ cuts += $1; again += $2; ink += $3; lucky += $4 }
            END { printf "%s %.1f %.1f %.1f\n", name, cuts / NR, 100 * again / cuts, 100 * lucky / ink }' \
            "$work/$method.counts"
    done
done
