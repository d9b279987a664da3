/* The deletions that a trial accepted, as a unified diff for `git apply` and `patch -p1`. */
#ifndef WRITE_PATCH_H
#define WRITE_PATCH_H

#include "explain/trial.h"

void patch_write(FILE *out, const Trial *trial);

#endif
