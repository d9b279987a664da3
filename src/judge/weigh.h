/* Making the rows of the whole build and of its parts, and having them judged. */
#ifndef JUDGE_WEIGH_H
#define JUDGE_WEIGH_H

#include "judge/rows.h"

/* Finds the modules and files that have a cost on one side only, and puts their jobs in doubt. */
bool weigh_begin(Judging *judging, Error *error);
/* The bits of standing of the jobs that the parts are made of. */
unsigned weigh_parts_standing(const Judging *judging, const Keys *keys);

/* Fills an empty list: the whole build, and then the parts by `keys`. `places` is as for jobs_with.
 * With `comparison`, sets its `resolution`, `overall` and `unedited` too. */
bool weigh_rows(const Judging *judging, const Keys *keys, const Map *places, Findings *rows,
                Comparison *comparison, Error *error);

#endif
