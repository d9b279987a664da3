# What can come next on a tool's command line, as read from the tool's own --help. The files for
# bash and for zsh both hold this.
# shellcheck shell=sh

# _compiler_stats_suggest TOOL WORD...: the last word is the one being typed. It prints
#   the kind: options, choices, list, files, directories, programs, revisions, command or nothing;
#   how many characters of that word to pass over, as in --format=; for a command, how many WORDs;
#   for the first three kinds, the candidates, one a line, with a colon before any description.
_compiler_stats_suggest() {
    "$1" --help 2>/dev/null </dev/null | awk '
        BEGIN {
            for (i = 2; i < ARGC; i++) word[++words] = ARGV[i]
            ARGC = 1
        }
        /^(Usage:|       [a-z]+-[a-z-]+ \[?[-[])/ { usage = usage $0 "\n" }
        /^(  -., |      )--[a-z]/ {
            rest = substr($0, 7)
            name = rest
            sub(/ .*/, "", name)
            rest = substr(rest, length(name) + 2)
            names[++count] = long[name] = name
            if ($1 != name) long[substr($1, 1, 2)] = name
            if (match(rest, /^[A-Z][^ ]*/)) {
                argument[name] = substr(rest, 1, RLENGTH)
                rest = substr(rest, RLENGTH + 1)
            }
            sub(/^ +/, "", rest)
            help[name] = rest
        }
        function answer(kind, skipped) { print kind; print skipped + 0 }
        function offer(kind, skipped, text) {
            answer(kind, skipped)
            gsub(/, | or |,/, "\n", text)
            print text
        }
        function value(name, skipped,    what, text) {
            what = argument[name]
            text = help[name]
            if (what == "FILE") return answer("files", skipped)
            if (what == "DIR") return answer("directories", skipped)
            if (what == "PATH" || what == "CMD") return answer("programs", skipped)
            if (what == "REV") return answer("revisions", skipped)
            if (what == "KEYS" && match(text, /[a-z]+(,[a-z]+)+/))
                return offer("list", skipped, substr(text, RSTART, RLENGTH))
            sub(/.*: /, "", text)
            if (text ~ /^[a-z-]+(, [a-z-]+)* or [a-z-]+$/) return offer("choices", skipped, text)
            answer("nothing", skipped)
        }
        END {
            starts_at_operand = usage ~ /\[--\] BUILD|COMPILER/
            for (i = 1; i < words; i++) {
                if (awaited) awaited = ""
                else if (has_ended) continue
                else if (word[i] == "--") has_ended = i
                else if (word[i] in long && long[word[i]] in argument) awaited = long[word[i]]
                else if (starts_at_operand && word[i] !~ /^-/) { answer("command", i - 1); exit }
            }
            typed = word[words]
            name = substr(typed, 1, index(typed "=", "=") - 1)
            if (awaited) value(awaited)
            else if (has_ended && usage ~ /BUILD/) answer("command", has_ended)
            else if (!has_ended && name != typed && name in argument) value(name, length(name) + 1)
            else if (!has_ended && (typed ~ /^-/ || (usage ~ /^[^\n]* -- BUILD[^\n]*\n$/))) {
                answer("options")
                for (i = 1; i <= count; i++) print names[i] ":" help[names[i]]
            }
            else if (starts_at_operand) answer("command", words - 1)
            else answer(usage ~ /DIR( SYMBOL)?\n$/ ? "directories" : "files")
        }' "$@"
}

_compiler_stats_revisions() {
    git rev-parse --symbolic --branches --tags --remotes HEAD 2>/dev/null
}
