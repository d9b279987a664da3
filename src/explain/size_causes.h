/* The symbols and sections that a rise in code size lies in. */
#ifndef EXPLAIN_SIZE_CAUSES_H
#define EXPLAIN_SIZE_CAUSES_H

#include "judge/judging.h"

/* Adds to the comparison's causes in the sources. `rise` is in bytes. */
bool size_causes_find(const Judging *judging, double rise, Comparison *comparison, Error *error);

#endif
