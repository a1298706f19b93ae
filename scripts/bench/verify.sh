#!/bin/bash
# Whole-process times of enrolment, verification and identification.
set -euo pipefail
cd "$(dirname "$0")/../.."
# shellcheck source=scripts/eval/sets.bash
. scripts/eval/sets.bash
# shellcheck source=scripts/bench/timing.bash
. scripts/bench/timing.bash

# time_writer LABEL REFERENCE... QUESTIONED
time_writer() {
    report "sigenroll, 5 references, $1" 20 sigenroll --force -o "$work/writer.sig" "${@:2:5}"
    report "sigverify, $1" 100 sigverify "$work/writer.sig" "$7"
}

time_writer "test data" testdata/ada-[1-6].pen
if svc=$(signature_set svc) && sigcomp=$(signature_set sigcomp); then
    time_writer "2 s at 100 Hz" "${svc%/*}"/U5S[1-6].pen
    time_writer "5 s at 200 Hz" "${sigcomp%/*}"/NFI-0020[1-6]002.pen
    time_writer "8 s at 200 Hz" "${sigcomp%/*}"/NFI-0240[1-6]024.pen
fi

mkdir "$work/writers"
sigenroll -o "$work/ben.sig" testdata/ben-[1-5].pen
sigenroll -o "$work/writers/ada.sig" testdata/ada-[1-5].pen
for hundreds in {0..99}; do
    tee "$work/writers/$hundreds"-{0..99}.sig <"$work/ben.sig" >/dev/null
done
report "sigverify, identification among 10,000 templates" 3 sigverify "$work/writers" testdata/ada-6.pen
CLOCK=%3R report "the same, on the clock" 3 sigverify "$work/writers" testdata/ada-6.pen
