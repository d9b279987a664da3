#include "compilers/cc/trial.h"

#include "compilers/clang/clang.h"

enum { FIRST_TO_PRECOMPILE_INSTANCES = 11 };

/* Options for debug information and for -flto are left with nothing to do. */
static void make_comparable(Compile *compile)
{
    cc_make_comparable(compile);
    compile_append(compile,
                   (const char *[]){"-Qunused-arguments", "-fno-whole-program-vtables", NULL});
}

/* As CMake does it. */
static bool precompile(Compile *compile, const char *header, Precompiling *how)
{
    const char *output = arena_format(&compile->arena, "%s.pch", header);
    if (compile->major >= FIRST_TO_PRECOMPILE_INSTANCES)
        VECTOR_PUSH(how->making, "-fpch-instantiate-templates");
    words_add_all(&how->using, (const char *[]){"-include-pch", output, NULL});
    return cc_precompile(compile, header, output, how);
}

const CompilerTrial clang_trial = {
    .find_obstacle = cc_find_trial_obstacle,
    .make_comparable = make_comparable,
    .precompile = precompile,
    .initialising_header = CC_INITIALISING_HEADER,
    .has_initialiser = cc_has_initialiser,
};
