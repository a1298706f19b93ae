#!/usr/bin/env bats
load helpers

@test "the demo draws ink, accepts the genuine signature and rejects the forgery" {
    run -0 "$ROOT/scripts/demo" "a folder"
    [[ $output == *$'ada-6\taccept'* && $output == *$'forged-ada-1\treject'* ]]
    [ -s "a folder/note.png" ]
}
