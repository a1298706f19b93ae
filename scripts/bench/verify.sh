#!/bin/bash
# Whole-process times of enrolment, verification and identification, and a peer's for verification.
set -euo pipefail
cd "$(dirname "$0")/../.."
# shellcheck source=scripts/eval/sets.bash
. scripts/eval/sets.bash
# shellcheck source=scripts/bench/timing.bash
. scripts/bench/timing.bash

# time_writer LABEL REFERENCE... QUESTIONED
time_writer() {
    cat "${@:2:5}" >"$work/references.pen"
    report "sigenroll, 5 references, $1" 20 sigenroll --force -o "$work/writer.sig" "${@:2:5}"
    report "sigverify, $1" 100 sigverify "$work/writer.sig" "$7"
}

# against_peer LABEL QUESTIONED...: a batch against the template that time_writer left.
against_peer() {
    cat "${@:2}" >"$work/batch.pen"
    mean_seconds 5 sigverify -j 1 "$work/writer.sig" "$work/batch.pen" | milliseconds "sigverify, each of a batch, $1" $(($# - 1))
    has_aeon || return 0
    NUMBA_NUM_THREADS=1 "$python" -B scripts/bench/verify_peer.py "$work/references.pen" "$work/batch.pen" |
        milliseconds "SciPy and aeon, the same in memory" $(($# - 1))
}

time_writer "test data" testdata/ada-[1-6].pen
if svc=$(signature_set svc) && sigcomp=$(signature_set sigcomp); then
    # shellcheck source=scripts/bench/aeon.bash
    . scripts/bench/aeon.bash
    time_writer "2 s at 100 Hz" "${svc%/*}"/U5S[1-6].pen
    against_peer "2 s at 100 Hz" "${svc%/*}"/U5S{6..40}.pen
    time_writer "5 s at 200 Hz" "${sigcomp%/*}"/NFI-0020[1-6]002.pen
    time_writer "8 s at 200 Hz" "${sigcomp%/*}"/NFI-0240[1-6]024.pen
    against_peer "8 s at 200 Hz" "${sigcomp%/*}"/NFI-024{06..12}024.pen
fi

mkdir "$work/writers"
sigenroll -o "$work/ben.sig" testdata/ben-[1-5].pen
sigenroll -o "$work/writers/ada.sig" testdata/ada-[1-5].pen
for hundreds in {0..99}; do
    tee "$work/writers/$hundreds"-{0..99}.sig <"$work/ben.sig" >/dev/null
done
report "sigverify, identification among 10,000 templates" 3 sigverify "$work/writers" testdata/ada-6.pen
CLOCK=%3R report "the same, on the clock" 3 sigverify "$work/writers" testdata/ada-6.pen
