/* Every name and every kind of measurement, each stored and decided once. Threads share it. */
#ifndef MODEL_REGISTRY_H
#define MODEL_REGISTRY_H

#include <stdint.h>

#include "model/policy.h"

/* All that a record says, less its job and its value. Names are interned; "" is none. */
typedef struct {
    const Measure *measure;
    /* With an entity, a series breaks its pass down, and is never added to the pass's own rows. */
    const char *entity;
    const char *stack;
    /* Small and dense, but not the same from run to run. */
    uint32_t id;
    /* The measure's, here for the readers' inner loop. */
    MergeRule merge_within_job;
    bool is_selected;
} Series;

/* NULL is the same as "". */
typedef struct {
    const char *producer, *pass, *metric, *entity, *stack;
    Unit unit;
    MergeRule merge; /* what stored records say; the policy has the last word */
} SeriesName;

typedef struct Registry Registry;

Registry *registry_new(const Policy *policy);
void registry_free(Registry *registry);
const Policy *registry_policy(const Registry *registry);

/* Equal names give the same pointer, which lives as long as the registry. */
const char *registry_name(Registry *registry, Text name);
/* The same for many, with one turn at the lock. */
void registry_names(Registry *registry, const Text *texts, const char **names, size_t count);
const Series *registry_series(Registry *registry, const SeriesName *name);

/* The same in two steps, for a caller that meets few measures and many entities. */
typedef struct {
    Text entity, stack;
    const Measure *const *measures;
    const Series **series; /* gets one for each measure */
    size_t count;
} SeriesRequest;

const Measure *registry_measure(Registry *registry, const SeriesName *name);
void registry_fill(Registry *registry, const SeriesRequest *requests, size_t count);
/* For one measure, with the name's entity and stack. */
const Series *registry_series_of(Registry *registry, const Measure *measure,
                                 const SeriesName *name);

/* These are for when no other thread is adding. */
size_t registry_series_count(const Registry *registry);
const Series *const *registry_all_series(const Registry *registry);
/* Fails if the policy could not be applied to some name. */
bool registry_check(const Registry *registry, Error *error);

#endif
