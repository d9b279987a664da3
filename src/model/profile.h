/* The names that the readers of profiles, the catalogue and call trees must agree on. */
#ifndef MODEL_PROFILE_H
#define MODEL_PROFILE_H

#include "model/build.h"

#define PRODUCER_FOLDED "folded"
/* Folded stacks that stats-export wrote, unless they were sampled: those are PRODUCER_FOLDED. */
#define PRODUCER_REFERENCE "reference"

/* The pass that stands for a whole profile. It is in no stack. */
#define PROFILE_ROOT "(all)"
#define PERF_STAT_PASS "(perf stat)"
/* The module of a profile, which may cover any number of the build's own. */
#define PROFILE_MODULE "(profile)"
/* A reference's variant is this and how many jobs one repetition had, which no selection drops. */
#define REFERENCE_VARIANT "reference, jobs="

/* What `stats-collect --perf` keeps in a repetition. scripts/stats-annotate knows these too. */
#define PERF_DIRECTORY "perf"
#define PERF_SCRIPT_FILE "perf-script.txt"

extern const Producer folded_producer, reference_producer;

/* What all profilers' metrics have in common. */
extern const TraitRules profile_rules;

bool producer_is_profiler(const char *producer);
bool job_is_reference(const Job *job);
/* 0 if it is no reference, or does not say. */
size_t job_reference_size(const Job *job);
/* A reference holds one repetition's values already. */
bool build_is_reference(const Build *build);
/* The metric that holds a metric's self cost: "self" for "time", and otherwise METRIC-self. */
const char *metric_of_self(Arena *arena, const char *metric);
/* The other way. Empty if `metric` is not a self cost. */
Text metric_of_total(const char *metric);

#endif
