# Bash completion for handtrace. The program itself answers, from the tables that --help reads.

_handtrace() {
    local offers
    COMPREPLY=()
    if offers=$("${1/#\~/$HOME}" --complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null); then
        [[ -z $offers ]] || mapfile -t COMPREPLY <<<"$offers"
    else
        compopt -o default
    fi
}

complete -F _handtrace handtrace
