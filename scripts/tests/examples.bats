#!/usr/bin/env bats
# Runs the examples of the README and the manual, each page in a folder of its own that holds the test data,
# clip.y4m and clip.mp4. `PAGES=man/penink.1 make check ONLY=examples` runs one page.
load helpers

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    pensynth --size 400x300 --scale 4 "$TESTDATA/ada-6.pen" >clip.y4m
    ffmpeg -v error -i clip.y4m -preset ultrafast -crf 18 clip.mp4
}

# run_page FILE
run_page() (
    folder=$(mktemp -d "$BATS_TEST_TMPDIR/page.XXXXXX")
    trap 'rm -rf "$folder" "$folder.sh" "$folder.log"' EXIT
    cd "$folder" || return
    cp -R "$TESTDATA"/* "$BATS_FILE_TMPDIR"/clip.* .
    ln -s "$TESTDATA" testdata
    awk -f "$ROOT/scripts/tests/examples.awk" "$1" >"$folder.sh"
    HOME=$folder PATH=$PATH:$ROOT/scripts bash "$folder.sh" </dev/null >/dev/null 2>"$folder.log" && return
    tail -5 "$folder.log" >&2
    return 1
)

@test "a failing example is noticed, and output and marked examples are not run" {
    printf '%s\n' '.Sh EXAMPLES' '.\" not run: a reason' '.Dl false' '.\" status 3' '.Dl exit 3' \
        '.Bd -literal' '$ true |' '    true' 'false' '.Ed' >page.1
    run_page "$PWD/page.1"
    printf '%s\n' '.Bd -literal' 'false' 'true' '.Ed' >>page.1
    run -1 run_page "$PWD/page.1"
    [[ $output == *"page.1:11: status 1" ]]
}

@test "every example of the README and the manual runs" {
    cd "$ROOT"
    local failed=0
    for page in ${PAGES:-README.md man/*.[157]}; do
        run_page "$PWD/$page" || failed=$((failed + 1))
    done
    [ $failed -eq 0 ]
}
