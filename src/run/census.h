/* Going over the compiles of a repetition that has ended. */
#ifndef RUN_CENSUS_H
#define RUN_CENSUS_H

#include "base/error.h"
#include "base/words.h"

/* Adds the directories of a repetition's compiles. */
void run_list_jobs(const char *directory, Words *places, Arena *arena);

/* Tidies up, notes what each compile read, and warns of those that gave no stats or never ended.
 * `count` gets how many compiles and links there are. */
bool census_take(const char *directory, const char *root, size_t *count, Error *error);

#endif
