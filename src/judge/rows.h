/* Merging two matched builds into rows, each with a verdict that missing work cannot explain. */
#ifndef JUDGE_ROWS_H
#define JUDGE_ROWS_H

#include "base/map.h"
#include "judge/design.h"
#include "judge/match.h"
#include "merge/group.h"

/* The caller sets all but the last. */
typedef struct {
    const Repetitions *sides;
    Shortfall shortfalls[SIDE_COUNT];
    /* Those of module and file that both sides have. */
    Keys places;
    bool has_summary;
    const Design *design;
    const Thresholds *thresholds;
    double budget; /* of false alarms, as a part of the report's */
    Arena *arena;  /* for the findings' samples */
    /* By metric: whether each side lacks it in some module or file for which the other has it. */
    Map lacked;
} Judging;

/* Marks the jobs of those modules and files as doubtful. */
bool judging_begin(Judging *judging, Error *error);
/* Adds a finding, with no verdict, for each row of a query. */
bool find_rows(const Judging *judging, Query query, Findings *findings, Error *error);
/* Adds the whole build's findings to an empty list. `resolution` may be NULL. */
bool judge_whole(const Judging *judging, Findings *findings, Resolution *resolution, Error *error);
/* Adds a finding for each row that `keys` gives, after those of the whole build. */
bool judge_rows(const Judging *judging, const Keys *keys, Findings *findings, Error *error);
/* Whether a job is in a set of places, each a module and a file or NULL, as findings name them. */
bool judging_has_place(const Judging *judging, const Map *places, const Job *job);
void judging_release(Judging *judging);

#endif
