/* Whether a change lengthened the critical path. This alters no verdict. */
#ifndef EXPLAIN_PATH_CHANGE_H
#define EXPLAIN_PATH_CHANGE_H

#include "judge/judging.h"

/* Sets the comparison's `path`, once it has its verdict. */
bool path_change_find(const Judging *judging, Comparison *comparison, Error *error);

#endif
