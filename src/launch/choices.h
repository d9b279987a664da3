/* Applying the user's --compiler, --measure and --flags to one run of a compiler. */
#ifndef LAUNCH_CHOICES_H
#define LAUNCH_CHOICES_H

#include "compile/table.h"

/* Whether one of the paths that a variable lists is the compile's program. */
bool choices_name_program(Compile *compile, const char *variable);
/* Puts the user's compiler in place of the build's, whose name is given. False if the build has
 * yet to make that compiler. */
bool choices_swap_compiler(Compile *compile, CompilerName name);
void choices_add_flags(Compile *compile, const char *language);

#endif
