/* A build's call tree as folded stacks, in the layout of store/folded.h. */
#ifndef WRITE_FOLDED_H
#define WRITE_FOLDED_H

#include "merge/tree.h"

/* Warns of what the stacks leave out or other tools will, and fails if there are none. */
bool folded_check(const Tree *tree, const Repetitions *source, Error *error);
void folded_write(FILE *out, const Tree *tree);

#endif
