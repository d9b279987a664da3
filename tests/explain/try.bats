#!/usr/bin/env bats
# stats-explain --try: the lines that it accepts and turns down, and their patch.
# shellcheck disable=SC2034 # heavy reads the weight.
# shellcheck source=tests/support/trials.bash
source "$BATS_TEST_DIRNAME/../support/trials.bash"

@test "gcc and clang: a line goes only if no compile that reads it needs it, and the tree is untouched" {
    for compiler in gcc clang; do
        mkdir $compiler
        cd $compiler
        enter_tree $compiler
        heavy unused.h
        heavy needed.h 'typedef int Number;'
        file shared.h '#include "unused.h"' '#include "needed.h"' 'typedef int Count;'
        file a.c '#include "shared.h"' 'Count a(void) { return 1; }'
        file b.c '#include "shared.h"' 'Number b(void) { return 2; }'
        collect $compiler -O1 -g -flto
        before=$(snapshot)
        tries 9
        accepted "['shared.h:1']"
        declined "['needed.h fails', 'shared.h fails', 'shared.h fails']"
        printed "b.c would not compile: unknown type name 'Number'"
        json_is '[(l["checked"], l["timed"], l["saving"] > l["margin"] > 0) for l in d["tried"]["deletions"]]' '[(2, 2, True)]'
        [ "$(snapshot)" = "$before" ]
        [ -z "$(ls -A "$TMPDIR")" ]
        diff ../patch <(printf '%s\n' '--- a/shared.h' '+++ b/shared.h' '@@ -1,3 +1,2 @@' \
            '-#include "unused.h"' ' #include "needed.h"' ' typedef int Count;')
        cd ../..
    done
}

@test "a deletion that compiles is turned down for any change to the code, or a new warning" {
    enter_tree gcc
    local weight=1000
    heavy number.h '#define NUMBER 2'
    heavy string.h '#define STRING "two"'
    heavy real.h '#define REAL 2.5'
    heavy callee.h '#define first second'
    heavy starts.h '__attribute__((constructor)) static void start(void) { *(volatile int *)8; }'
    heavy hidden.h 'int own(void) __attribute__((visibility("hidden")));'
    heavy declares.h 'int declared(void);'
    file a.c '#include "'{number,string,real,callee,starts,hidden,declares}'.h"' \
        '#ifndef NUMBER' '#define NUMBER 1' '#endif' '#ifndef STRING' '#define STRING "one"' '#endif' \
        '#ifndef REAL' '#define REAL 1.5' '#endif' 'int first(int, const char *, double);' \
        'int own(void) { return first(NUMBER, STRING, REAL) + declared(); }'
    collect gcc -O2 -std=gnu99 -Wno-error=implicit-function-declaration
    tries 9
    accepted '[]'
    declined "['callee.h changes-code', 'declares.h warns', 'hidden.h changes-code', 'number.h changes-code', 'real.h changes-code', 'starts.h changes-code', 'string.h changes-code']"
    [ ! -s ../patch ]
}

@test "line numbers, the time of day, unused constants and the order of functions are not code" {
    enter_tree gcc
    heavy unused.h 'static const int constant = 3;' 'static int early(void);' 'int late(void);'
    file a.c '#include "unused.h"' 'const char *when = __TIME__;' \
        'static int early(void) { return __LINE__; }' 'int late(void) { return early(); }'
    collect gcc -O0 --coverage
    expect 0 stats-explain --try 1 ../stats
    printed 'Deleting this line saves'
    printed 'same code but for the line numbers in it'
    printed 'this configuration only'
}

@test "what a line's text shows is not compiled, and a line that spares nothing is not recommended" {
    enter_tree gcc
    local weight=1000
    for name in a kept comment macro again made; do heavy $name.h "#define HAS_$name"; done
    file a.c '#include "a.h"' '#include "kept.h" // IWYU pragma: keep' '#include "comment.h" /* and' \
        'so on */' '#define NAME "macro.h"' '#include NAME' '#include "again.h"' '#ifndef HAS_again' \
        '#include "again.h"' '#endif' '#include "generated.h"' 'int a;'
    stats-collect -o ../stats -- sh -c 'sleep 0.05; echo "#include \"made.h\"" >generated.h; sleep 0.05; gcc -c a.c'
    tries 9
    json_is 'sorted(l["include"][1:-1] + " " + l["reason"] for l in d["tried"]["declined"] if l["line"] < 11)' \
        "['a.h own-header', 'again.h no-saving', 'comment.h not-alone', 'kept.h marked', 'macro.h not-alone', 'made.h generated']"
}

@test "a line that could not save enough to be measured is not compiled" {
    enter_tree gcc
    weight=1 heavy tiny.h
    heavy main.h '#include "tiny.h"'
    mv main.h a.c
    collect gcc
    tries 1
    declined "['tiny.h too-small']"
}

@test "a line stays if a compile that reads it cannot be checked" {
    enter_tree gcc
    weight=1000 heavy unused.h
    file shared.h '#include "unused.h"' 'typedef int Number;'
    file a.c '#include "shared.h"' 'Number a;'
    cp a.c b.c
    program othercc 'echo object >b.o'
    for other in 'gcc -c shared.h -o other.gch' './othercc -c b.c -o b.o'; do
        measured=()
        [[ $other == gcc* ]] || measured=(--measure gcc --measure ./othercc)
        stats-collect -o ../stats --replace "${measured[@]}" -- sh -c "gcc -c a.c && $other"
        tries 2
        json_is '[l["reason"] for l in d["tried"]["declined"] if l["file"] == "shared.h"]' "['unchecked']"
    done
}

@test "<iostream> stays for its static initialiser" {
    enter_tree g++
    file a.c '#include <iostream>' 'int a;'
    collect g++
    tries 1
    declined "['iostream initialiser']"
}

@test "of two lines that can each go, but not both, the patch has the one that saves more" {
    enter_tree gcc
    weight=12000 heavy large.h 'typedef int Number;'
    weight=4000 heavy small.h 'typedef int Number;'
    file a.c '#include "small.h"' '#include "large.h"' 'Number a;'
    collect gcc
    tries 2
    accepted "['a.c:2']"
    declined "['small.h conflict']"
    patch -p1 <../patch
    gcc -c a.c
}

@test "git apply and patch take the patch, whatever the files' endings and names" {
    enter_tree gcc
    needs git
    needs patch
    local weight=3000
    for name in one two three; do heavy $name.h; done
    # variants INCLUDE...: the files, with these as their lines.
    variants() {
        printf '\357\273\277%bint a;\r\n\r\nint b;\r\n\r\n\r\n\r\n\r\n\r\n%bint c;' "$1" "$2" >'a b.c'
        printf 'int d;\n%b' "$3" >'"é\.c'
    }
    variants '#include "one.h"\r\n' ' # include "two.h" /* why */ // not\r\n' '#include "three.h"'
    collect gcc
    tries 3
    json_is 'len(d["tried"]["deletions"])' 3
    cp -R . ../by-git
    cp -R . ../by-patch
    (cd ../by-git && git apply ../patch)
    (cd ../by-patch && patch -p1 <../patch)
    variants '' '' ''
    diff -r . ../by-git
    diff -r . ../by-patch
}

@test "a build in a directory of its own: the patch applies at the top of the sources" {
    enter_tree gcc
    heavy src/unused.h
    file src/a.c '#include "unused.h"' 'int a;'
    mkdir build
    (cd build && stats-collect -o ../../stats -- gcc -c ../src/a.c)
    expect 0 stats-explain --try 1 --patch ../patch --format markdown ../stats
    printed "in \`$(pwd -P)\`."
    [ "$(head -1 ../patch)" = '--- a/src/a.c' ]
}

@test "it refuses a tree that has changed, and options that cannot work" {
    enter_tree gcc
    weight=1000 heavy unused.h
    file a.c '#include "unused.h"' 'int a;'
    collect gcc
    echo old >../patch
    refuses '--patch needs --try' stats-explain --patch ../patch ../stats
    refuses 'need a file each' stats-explain --try 1 --patch - ../stats
    refuses 'one collected directory' stats-explain --try 1 ../stats --root .
    refuses 'missing/patch' stats-explain --try 1 --patch missing/patch ../stats
    TMPDIR=missing refuses 'missing' stats-explain --try 1 ../stats
    stats-collect -o ../bare --jobs-only -- gcc -c a.c
    refuses 'no #include lines are recorded' stats-explain --try 1 ../bare
    sleep 0.05
    echo >>unused.h
    refuses 'unused.h has changed since the build' stats-explain --try 1 --patch ../patch ../stats
    rm unused.h
    refuses 'unused.h has gone since the build' stats-explain --try 1 --patch ../patch ../stats
    [ "$(<../patch)" = old ]
}

@test "it shows its progress, and Ctrl-C ends the compiler and leaves nothing" {
    enter_tree gcc
    weight=1000 heavy unused.h
    file a.c '#include "unused.h"' 'int a;'
    # shellcheck disable=SC2016 # The script expands them.
    program ../bin/gcc 'case "$*" in *-Wfatal-errors*) echo $$ >"$TMPDIR/pid"; exec sleep 60 ;; esac' \
        "exec $(command -v gcc) \"\$@\""
    stats-collect -o ../stats -- ../bin/gcc -c a.c
    for _ in {1..400}; do
        sleep 0.05
        find "$TMPDIR" -name pid -size +0 -exec cp {} ../pid \; -exec touch ready \;
        [ ! -e ready ] || break
    done &
    run on_terminal stats-explain --try 1 --patch ../patch ../stats
    wait $!
    printed 'trying 1 of 1, a.c:1'
    printed 'status -2'
    expect 1 kill -0 "$(<../pid)"
    [ -z "$(ls -A "$TMPDIR")" ]
    [ ! -e ../patch ]
}
