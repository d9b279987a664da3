/* All that was read about one build: its jobs in memory, their measurements in a spool. */
#ifndef MODEL_BUILD_H
#define MODEL_BUILD_H

#include "model/includes.h"
#include "model/job.h"
#include "model/key.h"

typedef VECTOR(Job) Jobs;

typedef struct {
    Registry *registry;
    Spool *spool;
    /* In the order of build_sort, once read. */
    Jobs jobs;
    /* A summary has one job for each of its runs, modules and files, with averaged values. */
    bool is_summary;
    Keys summary_keys;
    /* The patterns that its metrics were selected by before it was stored, as policy_describe
     * gives them. NULL until something has been read. */
    const char *selection;
    /* It came from one stats file that was named, whose name means nothing to the other side. */
    bool is_one_named_file;
    /* Read only with the details. */
    Includes includes;
} Build;

void build_init(Build *build, Registry *registry);
void build_release(Build *build);
/* The selection of a build with two parts. Either may be NULL. */
const char *selections_merged(const char *a, const char *b);
/* Whether a metric that `other` has would be in `build` too, if it had been measured there. */
bool build_covers(const Build *build, const Build *other);
#define SELECTION_MATCHES_NOTHING \
    "the selection matches nothing; patterns are searched in PASS and in PASS.METRIC"
/* Fails if the selection left nothing of these builds. */
bool builds_check_selection(const Build *builds, size_t count, Error *error);
/* Orders jobs by identity, run and start, whichever thread read them. */
void build_sort(Build *build);

#endif
