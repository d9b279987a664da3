/* Carrying out a search's tasks: building, pairing, and storing each result as it comes. */
#ifndef HISTORY_LAB_H
#define HISTORY_LAB_H

#include "history/builds.h"
#include "history/entry.h"
#include "history/hush.h"
#include "history/search.h"
#include "pr/measure.h"

/* The caller sets the first group, and zeroes the rest. */
typedef struct {
    const Request *request;
    Notes *notes;
    const Commits *commits;
    const Search *search;
    /* It needs its runner, recipe, repository and siblings. */
    Bench bench;
    /* On clock_now, or 0. */
    Amount deadline;
    bool is_verbose;

    Workspace workspace;
    Builds builds;
    Hush hush;
    /* The configuration in hand. */
    const Config *config;
    Track *track;
    /* Until something has built, a failure may be that of the command, and is not stored. */
    bool has_built;
    VECTOR(size_t) unstored_failures;
    /* Even new builds have compiles that a replay leaves out. */
    bool has_unreplayable_work;
    /* How many of the task's two commits were built for it. */
    unsigned fresh_builds;
    unsigned build_count, pair_count;
    bool is_out_of_time;
} Lab;

/* Close it whether or not this fails. */
bool lab_open(Lab *lab, Error *error);
void lab_close(Lab *lab);
void lab_use_config(Lab *lab, const Config *config, Track *track);
/* Stores what was measured elsewhere, and adds it to the chronicle if `old` is on that. */
bool lab_store(Lab *lab, const char *old, const Measured *measured, Error *error);
/* Adds the task's rounds to the chronicle, or marks a commit as broken, or runs out of time. */
bool lab_perform(Lab *lab, Task task, Error *error);

#endif
