# shellcheck shell=bash
# Completes commands and options from the program's own --help, and anything else as a file name.
_troupe() {
    local current=${COMP_WORDS[COMP_CWORD]} command=("${COMP_WORDS[0]/#\~/$HOME}") word choices
    local commands='/^Subcommands:/,$ s/^  \([a-z][a-z-]*\).*/\1/p'
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        if "${command[@]}" --help | sed -n "$commands" | grep -qxF -e "$word"; then
            command+=("$word")
        fi
    done
    if [[ $current == -* ]]; then
        choices=$("${command[@]}" --help | sed -n 's/^  \(-[^ ]*\).*/\1/p' | grep -oE -e '--[a-z-]+')
    else
        choices=$("${command[@]}" --help | sed -n "$commands")
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$current")
}

complete -o default -F _troupe troupe
