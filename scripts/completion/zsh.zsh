
# The part for zsh.

_compiler_stats() {
    local -a answer candidates expl
    answer=("${(@f)$(_compiler_stats_suggest ${~words[1]} "${(@Q)words[2,CURRENT-1]}" "$PREFIX")}")
    candidates=("${(@)answer[3,-1]}")
    [[ $answer[1] == command ]] || compset -p $answer[2]
    case $answer[1] in
    command)
        shift $((answer[2] + 1)) words
        ((CURRENT -= answer[2] + 1))
        _normal
        ;;
    options) _describe -t options option candidates ;;
    choices) _wanted values expl value compadd -a candidates ;;
    list) _values -s , key $candidates ;;
    files) _files ;;
    directories) _files -/ ;;
    programs) _command_names -e ;;
    revisions) _wanted commits expl revision compadd -- ${(f)"$(_compiler_stats_revisions)"} ;;
    *) return 1 ;;
    esac
}

_compiler_stats "$@"
