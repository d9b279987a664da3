/* What the user said about metrics: which to keep, how to treat them, and which may fail a build.
 */
#ifndef MODEL_POLICY_H
#define MODEL_POLICY_H

#include "base/memory.h"
#include "base/pattern.h"
#include "model/catalogue.h"

typedef enum { GATE_DEFAULT, GATE_YES, GATE_NO, GATE_COUNT } Gate;

/* One row of a rules file. Defaults and an absent threshold change nothing. */
typedef struct {
    Pattern *pattern;
    MergeRule merge;
    Direction direction;
    Amount threshold; /* per cent */
    Gate gate;
    /* Where it stands. */
    const char *path;
    size_t line;
} Rule;

typedef VECTOR(Pattern *) Patterns;

/* Zeroed keeps everything. Owns its patterns. */
typedef struct {
    Patterns selected, excluded, gates;
    VECTOR(const char *) modules;
    bool excludes_timers;
    /* Keep the metrics that are not wanted too, for a caller that drops them later. */
    bool defers_selection;
    VECTOR(Rule) rules;
} Policy;

/* One metric of one pass, with all that the catalogue and the policy say about it. */
typedef struct {
    const char *producer, *pass, *metric;
    Unit unit;
    Traits traits;
    /* For values of one job. A user's rule is for jobs, since records split a job's values by
     * stack. */
    MergeRule merge_within_job;
    Amount threshold; /* absent unless a rule gives one */
    /* The user selected it; it is kept when it is read; it may decide the exit status. */
    bool is_wanted, is_selected, gates;
} Measure;

bool patterns_add(Patterns *patterns, const char *expression, Error *error);

/* Decides a measure whose names and traits are set. Fails only if a search cannot be finished. */
bool policy_apply(const Policy *policy, Measure *measure, Error *error);
bool rule_matches(const Rule *rule, const Measure *measure);
bool policy_selects_module(const Policy *policy, const char *module);
/* Adds the selecting and excluding patterns, if there are any, as "select RE; exclude RE". */
void policy_describe(const Policy *policy, Buffer *out);
bool policy_filters_metrics(const Policy *policy);
void policy_release(Policy *policy);

#endif
