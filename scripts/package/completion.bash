# shellcheck shell=bash
# Bash completion for every penpipe command. Options and their choices come from the command's --help.

_penpipe() {
    local word=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]} line words=''
    local pattern='^ +((-.), )?(--[a-z0-9-]+) ?([^ ]*)'
    # Bash splits --to=svc into three words.
    if [[ $word == = ]]; then
        word=
    elif [[ $option == = ]]; then
        option=${COMP_WORDS[COMP_CWORD - 2]}
    fi
    while IFS= read -r line; do
        [[ $line =~ $pattern ]] || continue
        if [[ $word == -* ]]; then
            words+=" ${BASH_REMATCH[3]}"
        elif [[ ($option == "${BASH_REMATCH[2]}" || $option == "${BASH_REMATCH[3]}") && ${BASH_REMATCH[4]} == *\|* ]]; then
            words=${BASH_REMATCH[4]//|/ }
        fi
    done < <("${COMP_WORDS[0]}" --help 2>/dev/null)
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}

# The commands are the links to this file.
for _penpipe_link in "$(dirname "${BASH_SOURCE[0]}")"/{pen,sig}*; do
    if [[ -L $_penpipe_link && $_penpipe_link -ef ${BASH_SOURCE[0]} ]]; then
        complete -o default -F _penpipe "${_penpipe_link##*/}"
    fi
done
unset _penpipe_link
