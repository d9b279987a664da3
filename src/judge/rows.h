/* Merging some of the jobs of two builds into rows, which have figures and nothing more. */
#ifndef JUDGE_ROWS_H
#define JUDGE_ROWS_H

#include "judge/judging.h"
#include "merge/group.h"

/* The jobs that have any of some bits of standing, and none of some others. `places` narrows them,
 * unless it is NULL: it is a set of pairs of a module and a file or NULL, as findings name them. */
JobSet jobs_with(const Judging *judging, unsigned any, unsigned none, const Map *places);
/* Release the tables whether or not this fails. */
bool group_sides(const Judging *judging, Query query, JobSet jobs, Table tables[SIDE_COUNT],
                 Error *error);
/* Whether a series belongs in any row. */
bool is_compared(const Series *series, const void *judging);
/* Adds a finding for each row of a query. Its `accepts`, if it has one, is given the judging. */
bool find_rows(const Judging *judging, Query query, JobSet jobs, Findings *findings, Error *error);

#endif
