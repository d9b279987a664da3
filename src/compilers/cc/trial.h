/* What gcc's and clang's CompilerTrial have in common. */
#ifndef COMPILERS_CC_TRIAL_H
#define COMPILERS_CC_TRIAL_H

#include "compile/trial.h"

#define CC_INITIALISING_HEADER "iostream"

const char *cc_find_trial_obstacle(const Compile *compile);
void cc_make_comparable(Compile *compile);
/* Fills in all but the flags that are the compiler's own. `output` is the precompiled header. */
bool cc_precompile(Compile *compile, const char *header, const char *output, Precompiling *how);
bool cc_has_initialiser(Text object);

#endif
