/* What a comparison says of the critical path. */
#ifndef WRITE_PATH_CHANGE_H
#define WRITE_PATH_CHANGE_H

#include "judge/comparison.h"
#include "write/page.h"

/* A paragraph, if the path is longer. */
void path_change_put(Page *page, const PathChange *change);
/* A member of a JSON object that has others before it. */
void path_change_put_json(FILE *out, const PathChange *change);

#endif
