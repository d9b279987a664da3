/* The links of one build, averaged over its repetitions. */
#ifndef EXPLAIN_LINKS_H
#define EXPLAIN_LINKS_H

#include "merge/repetitions.h"

typedef struct {
    const Job *job;
    /* The last two are absent where they were not measured. */
    Amount cpu, peak_memory, code;
    /* The part of `cpu` that was link-time optimisation, by the linker's own report; or absent. */
    Amount optimisation;
} LinkCost;

typedef struct {
    /* The costliest first. */
    VECTOR(LinkCost) links;
    /* The CPU time of the links, and of all jobs. */
    Amount cpu, all_cpu;
} LinkCosts;

/* The caller frees the links, whether or not this fails. */
bool link_costs_find(LinkCosts *costs, const Repetitions *repetitions, Error *error);

#endif
