#!/usr/bin/env bats
# ninja's log.
# shellcheck source=tests/support/helpers.bash
source "$BATS_TEST_DIRNAME/../support/helpers.bash"

# steps START END OUTPUT COMMAND...
steps() { printf '%s\t%s\t0\t%s\t%s\n' "$@"; }

@test "a step is one job, however many outputs it has, as it was last built" {
    { echo '# ninja log v5' && steps 0 100 gen.h 3c 0 100 gen.c 3c 0 400 lib/a.o 1a 400 500 prog 2b; } >.ninja_log
    expect 0 stats-merge --by module,file .ninja_log
    output_is module,file,wall ,,s .,gen.h,0.1 .,prog,0.1 lib,lib/a.o,0.4
    steps 0 250 lib/a.o 1a 250 300 prog 2b >>.ninja_log
    expect 0 stats-merge --by file .ninja_log
    output_is file,wall ,s gen.h,0.1 lib/a.o,0.25 prog,0.05
}

@test "a walk leaves ninja's log alone, and a damaged line is named" {
    trace build/a.c.json "$(event ExecuteCompiler 0 1000)"
    { echo '# ninja log v7' && steps 0 400 a.o 1a; } >build/.ninja_log
    expect 0 stats-merge --by file build
    output_is file,time ,s a.c.json,0.001
    printf '400\t5' >>build/.ninja_log
    refuses '.ninja_log:3: expected five fields' stats-merge build/.ninja_log
}
