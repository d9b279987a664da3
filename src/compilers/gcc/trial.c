#include "compilers/cc/trial.h"

#include "compilers/cc/line.h"
#include "compilers/gcc/gcc.h"

/* Without optimisation, gcc writes out every header's static constants, used or not, and keeps all
 * strings in one section. */
static void make_comparable(Compile *compile)
{
    cc_make_comparable(compile);
    compile_append(compile, (const char *[]){"-fmerge-constants", NULL});
    if (!cc_find(compile, "-fno-toplevel-reorder"))
        compile_append(compile, (const char *[]){"-ftoplevel-reorder", NULL});
}

/* gcc would silently read the header's text if it could not use what was precompiled. */
static bool precompile(Compile *compile, const char *header, Precompiling *how)
{
    words_add_all(&how->using, (const char *[]){"-Winvalid-pch", "-include", header, NULL});
    return cc_precompile(compile, header, arena_format(&compile->arena, "%s.gch", header), how);
}

const CompilerTrial gcc_trial = {
    .find_obstacle = cc_find_trial_obstacle,
    .make_comparable = make_comparable,
    .precompile = precompile,
    .initialising_header = CC_INITIALISING_HEADER,
    .has_initialiser = cc_has_initialiser,
};
