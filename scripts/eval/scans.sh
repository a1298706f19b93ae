#!/bin/bash
# Verification of traced scans: the shape method, its thresholds on writers left out, its indifference to
# light and resolution, and the curvature method beside it.
set -euo pipefail
here=$(dirname "$0")
# shellcheck source=scripts/eval/scans.bash
source "$here/scans.bash"
manifest=$(scan_set scans) || exit 0
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

echo "== scans, shape"
sigeval "$manifest"
for count in 1 2 3; do
    echo "== scans, shape, $count references"
    sigeval --references "$count" --random 0 "$manifest"
done

echo "== scans, shape, four choices of 5 references; then each level, with thresholds from the other writers"
for skip in 0 2 5 7; do trials "$manifest" 5 "$skip"; done >"$work/trials"
awk '{ print $4, $1, $2 }' "$work/trials" | sigeval --scores
for rate in 0.1 0.03 0.005; do
    cut -f 1 "$work/trials" | sort -u | while read -r writer; do
        threshold=$(awk -v writer="$writer" '$1 != writer && $2 == "forgery" { print $4 }' "$work/trials" |
            quantile "$rate")
        awk -v writer="$writer" -v threshold="$threshold" '$1 == writer { print $2, $4 <= threshold }' "$work/trials"
    done | awk -v rate="$rate" '{ n[$1]++; accepted[$1] += $2 }
        END { printf "aim %.1f%%: FAR %.1f%%, FRR %.1f%%\n", 100 * rate, 100 * accepted["forgery"] / n["forgery"],
                     100 - 100 * accepted["genuine"] / n["genuine"] }'
done

# Any angle, 40 to 140% of the size, light that fades to a half, and noise; the file's checksum chooses.
photograph() {
    local seed
    seed=$(cksum <"$1" | cut -d ' ' -f 1)
    convert -seed $((seed % 1000)) "$1" -colorspace gray -background '#fafafa' -rotate $((seed % 360)) +repage \
        -resize $((40 + seed / 360 % 101))% \
        \( +clone -sparse-color barycentric '0,0 gray90 %w,%h gray45' \) -compose multiply -composite \
        -attenuate 0.15 +noise Gaussian -depth 8 -quality 10 png:-
}

command -v convert >/dev/null || "$here/../need" imagemagick
echo "== scans made to look like photographs, shape"
sigeval --random 0 "$(scan_set photographs photograph)"

echo "== scans, curvature"
sigeval --method curvature --random 1 "$manifest"
