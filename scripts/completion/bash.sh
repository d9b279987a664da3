
# The part for bash, which needs the package bash-completion.
# shellcheck shell=bash

# Completes from words[$1] on as a command of its own. COMP_WORDS is split at each = and : too.
_compiler_stats_command() {
    local left offset=0
    printf -v left %s "${words[@]:0:$1}"
    while [[ $left && $offset -lt $COMP_CWORD ]]; do
        left=${left#"${COMP_WORDS[offset++]}"}
    done
    _command_offset "$offset"
}

# Completes the last of some names with commas between them, from those that are not there yet.
_compiler_stats_list() {
    local name before=${cur%"${cur##*,}"}
    for name; do
        [[ ,$before == *,$name,* || $before$name != "$cur"* ]] || COMPREPLY+=("$before$name")
    done
    compopt -o nospace
}

_compiler_stats() {
    # shellcheck disable=SC2034 # _init_completion sets them all.
    local cur prev words cword tool answer
    _init_completion -n =: || return
    tool=${words[0]/#\~\//$HOME/}
    mapfile -t answer < <(_compiler_stats_suggest "$tool" "${words[@]:1:cword-1}" "$cur")
    local kind=${answer[0]} candidates=("${answer[@]:2}")
    [[ $kind == command ]] || cur=${cur:answer[1]}
    case $kind in
    command) _compiler_stats_command $((answer[1] + 1)) ;;
    options | choices) mapfile -t COMPREPLY < <(compgen -W "${candidates[*]%%:*}" -- "$cur") ;;
    list) _compiler_stats_list "${candidates[@]}" ;;
    files) _filedir ;;
    directories) _filedir -d ;;
    programs)
        compopt -o filenames
        mapfile -t COMPREPLY < <(compgen -c -- "$cur")
        ;;
    revisions)
        while read -r answer; do
            [[ $answer != "$cur"* ]] || COMPREPLY+=("$(printf %q "$answer")")
        done < <(_compiler_stats_revisions)
        ;;
    esac
}

complete -F _compiler_stats @TOOLS@
