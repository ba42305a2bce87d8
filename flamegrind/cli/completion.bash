# shellcheck shell=bash
# Bash completion for flamegrind. Commands, options and their values are read from --help.

# _flamegrind_reply COMPGEN-ARGUMENT...
_flamegrind_reply() {
    mapfile -t COMPREPLY < <(compgen "$@")
}

# _flamegrind_options PROGRAM [COMMAND]: prints each long option as --name or --name=VALUE.
_flamegrind_options() {
    "$@" --help 2>/dev/null | sed -nE 's/^  (-.,|   ) (--[^ ]+).*/\2/p'
}

# _flamegrind_value PROGRAM COMMAND OPTION PREFIX
_flamegrind_value() {
    local value
    value=$(_flamegrind_options "$1" "$2" | sed -n "s/^${3//[^[:alnum:]-]/}=//p")
    case $value in
    *'|'*) _flamegrind_reply -W "${value//|/ }" -- "$4" ;;
    METRIC*)
        _flamegrind_reply -W 'cpu calls alloc allocs peak live leaked temporary reads writes
            i1-misses d1-misses ll-misses branches mispredicts cycles time syscalls wait' -- "$4"
        ;;
    DIR) compopt -o dirnames +o default 2>/dev/null ;;
    esac
}

# Whether the words between `run` and the cursor name the program yet.
_flamegrind_has_program() {
    local i
    for ((i = 2; i < COMP_CWORD; i++)); do
        case ${COMP_WORDS[i]} in
        -o | =) ((i++)) ;;
        -*) ;;
        *) return 0 ;;
        esac
    done
    return 1
}

# With no reply, the shell offers file names. It splits --name=value into three words.
_flamegrind() {
    local program=${1/#\~/$HOME} command=${COMP_WORDS[1]}
    local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
    COMPREPLY=()
    if ((COMP_CWORD == 1)); then
        _flamegrind_reply -W "$("$program" --help 2>/dev/null | sed -nE 's/^  ([a-z]+)  .*/\1/p')
            $(_flamegrind_options "$program")" -- "$word"
    elif [[ $command == run ]] && _flamegrind_has_program; then
        return
    elif [[ $word == = ]]; then
        _flamegrind_value "$program" "$command" "$previous" ""
    elif [[ $previous == = ]]; then
        _flamegrind_value "$program" "$command" "${COMP_WORDS[COMP_CWORD - 2]}" "$word"
    elif [[ $word == -* ]]; then
        _flamegrind_reply -W "--help $(_flamegrind_options "$program" "$command" | sed 's/=.*/=/')" \
            -- "$word"
        [[ ${COMPREPLY[0]-} != *= ]] || compopt -o nospace 2>/dev/null
    elif [[ $command == run && $previous != -o && $word != */* ]]; then
        _flamegrind_reply -c -- "$word"
    fi
}

complete -o default -F _flamegrind flamegrind
