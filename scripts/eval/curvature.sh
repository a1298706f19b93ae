#!/bin/bash
# The curvature method: recovery and p-values on curves from its own model, then real pen paths, whole and
# cut to the short segments that it is meant for.
set -euo pipefail
here=$(dirname "$0")
# shellcheck source=scripts/eval/sets.bash
source "$here/sets.bash"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

curves() {
    awk "$@" -f "$here/../tests/curves.awk"
}

echo "== 20 simulated writers, 5 references and 50 further curves each"
for writer in {101..120}; do
    curves -v count=5 -v seed="$writer" | sigenroll --method curvature --force -o "$work/template"
    { curves -v count=50 -v seed=$((writer + 100)) | sigverify "$work/template" || true; } >>"$work/verdicts"
    sigenroll --export posterior "$work/template" | grep -v '^#' >"$work/posterior"
    paste <(curves -v truth=1) <(sed -n 258,514p "$work/posterior") <(tail -n 257 "$work/posterior")
done | awk '{ truth += $2 ^ 2; error += ($7 - $2) ^ 2; covered += $4 <= $2 && $2 <= $5 }
    END { printf "error of the mean curvature: %.1f%% (rms); truth within the band: %.0f%%\n",
                 100 * sqrt(error / truth), 100 * covered / NR }'
grep -o $'\tp=[0-9.]*' "$work/verdicts" | cut -d = -f 2 | sort -g | awk '{ p[NR] = $1; low += $1 <= 0.05 }
    END { for (i = 1; i <= NR; i++) if ((p[i] - i / NR) ^ 2 > worst) worst = (p[i] - i / NR) ^ 2
          printf "p <= 0.05: %.1f%%; largest distance from uniform: %.3f\n", 100 * low / NR, sqrt(worst) }'
echo "largest R-hat: $(grep -o 'rhat=[0-9.]*' "$work/verdicts" | cut -d = -f 2 | sort -g | tail -n 1)"

manifest=$(signature_set sigcomp) || exit 0
awk 'NR == FNR { if ($3 == "forgery") forged[$2]; next } $2 in forged' "$manifest" "$manifest" >"$work/whole.tsv"
while IFS=$'\t' read -r path writer kind; do
    awk '/^#/ { print; next } $4 && start == "" { start = $1 } start != "" && $1 <= start + 0.5' "$path" \
        >"$work/${path##*/}"
    printf '%s\t%s\t%s\n' "$work/${path##*/}" "$writer" "$kind"
done <"$work/whole.tsv" >"$work/first-half-second.tsv"
for part in whole first-half-second; do
    echo "== SigComp2009, $part"
    sigeval --method curvature --random 3 "$work/$part.tsv"
done
