# Turns the examples of a man page's EXAMPLES section, or the sh blocks of a Markdown file, into a bash script.
# A comment just before an example may say "not run: REASON", or "status N" for one that ends so.
# In an example with "$ " prompts, the other lines are output.

function begin_example() {
    first_line = FNR
    all = prompted = ""
    inside = 1
}

function add_line(text) {
    if (FILENAME !~ /\.md$/) {
        gsub(/\\&/, "", text)
        gsub(/\\\(aq/, "'", text)
        gsub(/\\\(dq/, "\"", text)
        gsub(/\\-/, "-", text)
        gsub(/\\e/, "\\", text)
    }
    all = all text "\n"
    if (sub(/^\$ /, "", text) || continued) {
        prompted = prompted text "\n"
        continued = text ~ /(\||\\|&&)$/
    }
}

function end_example() {
    if (!skip) {
        printf "(\nset -e\n%s)\nstatus=$?\n", prompted ? prompted : all
        printf "[ $status -eq %d ] || { echo \"%s:%d: status $status\" >&2; exit 1; }\n", status, FILENAME, first_line
    }
    inside = skip = status = continued = 0
}

/^\.Sh / { in_examples = $2 == "EXAMPLES" }
/^(\.\\"|<!--) not run: / { skip = 1; next }
/^(\.\\"|<!--) status [0-9]/ { status = $3; next }
inside && /^(\.Ed|```)/ { end_example(); next }
inside { add_line($0); next }
/^```sh/ || (in_examples && /^\.Bd -literal/) { begin_example(); next }
in_examples && /^\.Dl / { begin_example(); add_line(substr($0, 5)); end_example(); next }
{ skip = status = 0 }
