/* A directory's jobs, merged under the script's names and in its units. */
#ifndef SWIFT_SCRIPT_STATS_H
#define SWIFT_SCRIPT_STATS_H

#include "swift-script/directory.h"

/* An average that is not rounded, since the script's digits come from the exact one. */
typedef struct {
    Amount total;
    unsigned divisor;
} Quotient;

static inline Amount quotient_whole(Quotient value)
{
    return value.total / (AMOUNT_ONE * value.divisor) * AMOUNT_ONE;
}

static inline double quotient_real(Quotient value)
{
    return (double)amount_to_real(value.total) / value.divisor;
}

typedef struct {
    /* The key, after its module and a dot if they are grouped. */
    const char *name;
    const char *key;
    Unit unit;
    /* Microseconds for a time. The total is absent for a rate of several jobs. */
    Quotient value;
    bool zero_is_unmeasured;
    /* A job that went into it is doubtful. */
    bool is_doubtful;
} Stat;

/* Zeroed is empty. */
typedef struct {
    VECTOR(Stat *) items; /* in the order of the files' keys */
    Map by_name;
    bool is_grouped;
    /* Whether there is any job, and the module if there is only one. */
    bool has_jobs;
    const char *module;
    /* From the first job's start to the last one's end, in microseconds since 1970. */
    int64_t start, end;
} Stats;

/* Merges the counted jobs. Set `is_grouped` first. */
bool stats_merge(Stats *stats, Directory *directory, const Request *request, bool skips_doubtful,
                 Error *error);
/* Opens some directories and merges them. Fails if the selection leaves nothing. */
bool stats_load(Stats *stats, const Request *request, Strings paths, Error *error);
/* Words the error for a selection that left nothing, and gives false. */
bool stats_fail_empty(const Request *request, Error *error);
/* The stat of a name, made if it is new. */
Stat *stats_get(Stats *stats, const char *name, size_t key_offset);
const Stat *stats_find(const Stats *stats, const char *name);
void stats_release(Stats *stats);

#endif
