#!/usr/bin/env bats
# Pressing Tab in a real bash and a real zsh.
# shellcheck source=tests/support/helpers.bash
source "$BATS_TEST_DIRNAME/../support/helpers.bash"

# typing SHELL LINE...: each line as the shell completes it, in $output.
typing() {
    needs "$1"
    [ "$1" = zsh ] || [ -f /usr/share/bash-completion/bash_completion ] ||
        skip "bash-completion is not installed"
    local share=$BATS_TEST_TMPDIR/share tool
    mkdir -p "$share"/{bash-completion/completions,zsh/site-functions}
    for tool in $(tools); do
        cp "$(dirname "$(command -v stats-merge)")/completion.bash" "$share/bash-completion/completions/$tool"
    done
    cp "$(dirname "$(command -v stats-merge)")/_compiler_stats" "$share/zsh/site-functions"
    HOME=$BATS_TEST_TMPDIR expect 0 python3 "$top/tests/support/complete.py" "$1" "$share" "${@:2}"
}

# completes SHELL 'TYPED|ADDED'...
completes() {
    local shell=$1
    shift
    typing "$shell" "${@%|*}"
    # The shells differ in whether a space or a comma follows.
    diff <(printf '%s\n' "${@/|/}") <(printf '%s\n' "${lines[@]%[ ,]}")
}

ordinary_lines() {
    needs git
    mkdir 'old runs' baseline bin
    touch base.csv 'my notes.md' bin/zz-builder
    chmod +x bin/zz-builder
    PATH=$PWD/bin:$PATH
    git init -q -b trunk
    git -c user.name=test -c user.email=test@example.invalid commit -q --allow-empty -m first
    completes "$1" \
        'stats-merge --spr|ead' \
        'stats-merge --format ox|caml' \
        'stats-merge --format=ox|caml' \
        'stats-compare old --format ts|v' \
        'stats-merge --by mo|dule' \
        'stats-merge --by module,p|ass' \
        'stats-compare --by=pass,e|ntity' \
        'stats-compare --by ru|' \
        'stats-export --by fi|le' \
        'stats-pr --fail-on in|conclusive' \
        'stats-pr --base tr|unk' \
        'stats-merge --top base.|' \
        'stats-merge -o base.|csv' \
        'stats-merge --rules=base.|csv' \
        'stats-merge --root ba|seline/' \
        'stats-merge --spread my|\ notes.md' \
        'stats-merge -- my|\ notes.md' \
        'stats-replay -o x ba|seline/' \
        'stats-annotate ol|d\ runs/' \
        'stats-collect base.|csv' \
        'stats-collect --compiler zz-b|uilder' \
        'stats-collect -o out -- zz-b|uilder' \
        'stats-pr --config a=b:c --repeat=2 -- zz-b|uilder' \
        'stats-pr --config a=b -- stats-flame --format s|vg' \
        'stats-collect --prepare "make clean" -- stats-flame --met|ric' \
        'stats-launch zz-b|uilder' \
        'profile-compiler-build --repeat 2 zz-b|uilder' \
        'profile-compiler-build stats-flame --met|ric'
}

every_option() {
    local tool names=() index=0
    for tool in $(tools); do
        ! "$tool" --help >/dev/null 2>&1 || names+=("$tool")
    done
    typing "$1" "${names[@]/%/ --*}"
    for tool in "${names[@]}"; do
        diff <(echo "$tool" && options_of "$tool" | sort) \
            <(grep -oE '[^ ]+' <<<"${lines[index]}" | { read -r first && echo "$first" && sort; })
        index=$((index + 1))
    done
    [ "$index" -ge 11 ]
}

@test "bash completes options, their values, files, and the build's command" { ordinary_lines bash; }
@test "zsh completes options, their values, files, and the build's command" { ordinary_lines zsh; }
@test "bash offers every option of every tool" { every_option bash; }
@test "zsh offers every option of every tool" { every_option zsh; }

@test "the choices that are offered are those that a tool asks for" {
    # shellcheck source=scripts/completion/suggest.sh
    source "$top/scripts/completion/suggest.sh"
    found=0
    for tool in stats-{merge,compare,flame,export,post} process-stats-dir; do
        for option in $("$tool" --help | sed -nE 's/^ +(-., )?(--[a-z-]+) [A-Z].*/\2/p'); do
            # The unknown option ends it there, if the value has not.
            complaint=$("$tool" "$option" '?' --no-such-option 2>&1) || true
            asked=$(sed -n "s/.* takes \(.* or .*\), not '?'/choices 0 \1/p" <<<"$complaint" | sed 's/,//g; s/ or / /')
            offered=$(_compiler_stats_suggest "$tool" "$option" '' | sed -n '/^choices/,$p' | xargs)
            diff <(echo "$option $asked") <(echo "$option $offered")
            found=$((found + (${#asked} > 0)))
        done
    done
    [ "$found" -ge 6 ]

    records in.csv 1,M,a,parse,time,s,1
    refuses "the keys are $(_compiler_stats_suggest stats-merge --by '' | sed 1,2d | xargs | sed 's/ /, /g')" \
        stats-merge --by '?' in.csv
    stats-compare --by "$(_compiler_stats_suggest stats-compare --by '' | sed 1,2d | paste -sd,)" \
        "$data"/clang/19{,}
}
