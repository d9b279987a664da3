/* Going over the compiles of a repetition that has ended. */
#ifndef WRAP_CENSUS_H
#define WRAP_CENSUS_H

#include <stdint.h>

#include "base/amount.h"
#include "base/error.h"
#include "base/words.h"
#include "wrap/commands.h"

typedef struct {
    const char *directory, *root;
    /* Where the pad for its secrets is, or NULL. */
    const char *pad;
    bool has_succeeded;
    /* For the strings of the tally. */
    Arena *arena;
    /* When it began, in microseconds since 1970, and what it ran besides its jobs. */
    int64_t start;
    const Commands *commands;
    bool wants_includes;
} EndedRun;

typedef struct {
    /* Of compiles and links. */
    size_t count;
    /* The CPU time of the jobs that were caught, and what catching them cost. */
    Amount jobs_cpu, overhead;
    /* The time of other compiles, by the stats that the build wrote itself. */
    Amount reported_time;
    intmax_t source_bytes;
    /* The list of model/unread.h, or NULL. */
    const char *unread;
} Tally;

/* Adds the directories of a repetition's compiles. */
void run_list_jobs(const char *directory, Words *places, Arena *arena);

/* Tidies up, and settles what could not be known while the build ran: which compiles were probes,
 * what each is called, what it read, and its part of the code size. Warns of those that gave no
 * stats or never ended. */
bool census_take(const EndedRun *run, Tally *tally, Error *error);

#endif
