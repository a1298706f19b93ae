#!/usr/bin/env bats
# What every tool has in common.
load helpers

tools() {
    basename -s .c "$ROOT"/tools/*.c
}

libraries() {
    readelf -d "$(command -v "$1")" | sed -n 's/.*NEEDED.*\[lib\([a-z0-9]*\).*/\1/p'
}

@test "every tool has --help, --version and a manual page that names each option" {
    for tool in $(tools); do
        [[ $("$tool" --version) == "$tool (penpipe) "[0-9]* ]]
        "$tool" --help >help
        grep -q "^Usage: $tool " help
        sed -n 's/^  \(-., \|    \)--\([a-z0-9-]*\).*/\2/p' help >options
        grep -qx version options
        pages=("$ROOT/man/$tool.1")
        # The settings of a verification method are described with the method.
        [[ $tool != sigenroll && $tool != sigeval ]] || pages+=("$ROOT"/man/{sigenroll.1,*.7})
        [ -e "${pages[0]}" ] || { echo "$tool.1 is missing" >>lacking && continue; }
        while read -r option; do
            case $option in help | version | threads | binary | no-stage) continue ;; esac
            grep -q -e "-$option\b" "${pages[@]}" || echo "$tool.1 lacks --$option" >>lacking
        done <options
    done
    [ ! -e lacking ] || { cat lacking && false; }
}

@test "every tool refuses a bad option, and fails when it cannot write its help" {
    for tool in $(tools); do
        refused "$tool: --no-such-thing is not an option" "$tool" --no-such-thing
        refused "'0' is not allowed" "$tool" -j 0
        refused 'cannot write' sh -c "$tool --help >/dev/full"
    done
}

@test "every tool refuses an empty input and a missing file in one line" {
    for tool in $(tools); do
        case $tool in
        penplot) command=(penplot -o out.svg) ;;
        sigenroll) command=(sigenroll -o out.sig) ;;
        sigmatch) command=(sigmatch "$TESTDATA/ada-1.pen") ;;
        sigverify)
            sigenroll -o ada.sig "$TESTDATA"/ada-[1-5].pen
            command=(sigverify ada.sig)
            ;;
        *) command=("$tool") ;;
        esac
        refused "$tool: " "${command[@]}" - </dev/null
        refused "$tool: " "${command[@]}" absent
    done
    [ ! -e out.svg ]
    [ ! -e out.sig ]
}

@test "each tool links only what it uses" {
    for tool in $(tools); do
        allowed='c|m|z|gomp|gsl|gslcblas|asan|ubsan'
        case $tool in
        penconv) allowed+='|expat|jansson|csv' ;;
        penscan) allowed+='|av.*|sw.*|v4l.*|png16' ;;
        penplot | pensynth) allowed+='|cairo|png16' ;;
        pentrace) allowed+='|png16' ;;
        esac
        libraries "$tool" | grep -qx c
        libraries "$tool" | grep -vxE "$allowed" | sed "s/^/$tool links /" >>extra
    done
    [ ! -s extra ] || { cat extra && false; }
}
