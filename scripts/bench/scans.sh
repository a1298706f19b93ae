#!/bin/bash
# CPU time of tracing and comparing scans, beside OpenCV and scikit-image, and of the curvature method.
set -euo pipefail
here=$(dirname "$0")
# shellcheck source=scripts/bench/timing.bash
. "$(dirname "$0")/timing.bash"

awk -v count=5 -v seed=1 -f "$here/../tests/curves.awk" >"$work/curves.pen"
awk -v count=1 -v seed=2 -f "$here/../tests/curves.awk" >"$work/curve.pen"
report "sigenroll --method curvature, 5 references" 1 \
    sigenroll -j 1 --method curvature -o "$work/curves.sig" "$work/curves.pen"
report "sigverify, curvature, whole process" 20 sigverify "$work/curves.sig" "$work/curve.pen"

scans=${DATA:-}/sigcomp2011-scans
if [[ ! -d $scans ]]; then
    echo "skipping scans: $scans is absent; set DATA" >&2
    exit 0
fi
"$here/../need" python3-opencv python3-skimage ffmpeg
pictures=("$scans"/*/01_*)
mean_seconds 1 pentrace -j 1 "${pictures[@]}" | milliseconds "pentrace, a scan" ${#pictures[@]}
/usr/bin/python3 "$here/scans_peers.py" trace "${pictures[@]}"
ffmpeg -v error -i "${pictures[0]}" -vf scale=4000:3000,noise=alls=4 "$work/large.png"
report "pentrace, 12 megapixels" 1 pentrace "$work/large.png"
/usr/bin/python3 "$here/scans_peers.py" trace "$work/large.png"

pentrace "$scans"/053/0[1-5]_* >"$work/references.pen"
pentrace "$scans"/053/06_* >"$work/questioned.pen"
report "sigenroll, shape, 5 references, whole process" 20 \
    sigenroll --force -o "$work/scan.sig" "$work/references.pen"
report "sigverify, shape, 5 references, whole process" 20 sigverify "$work/scan.sig" "$work/questioned.pen"
/usr/bin/python3 "$here/scans_peers.py" compare "$scans"/053/0[16]_*
