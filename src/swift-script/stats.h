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
    const char *module; /* interned; "" unless they are grouped */
    Unit unit;
    /* Microseconds for a time. The total is absent for a rate of several jobs. */
    Quotient value;
    bool zero_is_unmeasured;
} Stat;

/* Zeroed is empty. */
typedef struct {
    VECTOR(Stat *) items; /* in the order of the files' keys */
    Map by_name;
    bool is_grouped;
    bool has_jobs;
} Stats;

/* Merges the counted jobs; `takes_job` is as in a Query. Set `is_grouped` first. */
bool stats_merge(Stats *stats, const Directory *directory, const Request *request,
                 const bool *takes_job, Error *error);
/* Merges them all, by module if the request says so. Fails if the selection leaves nothing. */
bool stats_merge_all(Stats *stats, const Directory *directory, const Request *request,
                     Error *error);
/* Words the error for a selection that left nothing, and gives false. */
bool stats_fail_empty(const Request *request, Error *error);
/* The stat of a name, which ends in `key`. It is made if it is new. */
Stat *stats_get(Stats *stats, const char *name, const char *key, const char *module);
const Stat *stats_find(const Stats *stats, const char *name);
void stats_release(Stats *stats);

#endif
