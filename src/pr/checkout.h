/* Checking out a commit somewhere else, with no trace in the repository that has it. */
#ifndef PR_CHECKOUT_H
#define PR_CHECKOUT_H

#include "pr/command.h"

/* Both paths are absolute. The destination is new or empty. */
bool checkout_make(const char *source, const char *commit, const char *destination,
                   bool wants_submodules, Runner *runner, Error *error);

#endif
