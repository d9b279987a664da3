#include "compilers/perf/perf.h"

#include "model/profile.h"

static const TraitRule script_rules[] = {{.traits.flags = TRAIT_SAMPLED}};

static const TraitRule stat_rules[] = {
    {.pass = PERF_STAT_PASS, .traits.root_rank = 1},
    {"context-switches", PERF_STAT_PASS, .traits.direction = DIRECTION_NEUTRAL},
    {"cpu-migrations", PERF_STAT_PASS, .traits.direction = DIRECTION_NEUTRAL},
};

static const Producer script_producer = {
    .name = PRODUCER_PERF,
    .flags = OBSERVES_WORK,
    .shared_rules = &profile_rules,
    .rules = TRAIT_RULES(script_rules),
};

static const Producer stat_producer = {
    .name = PRODUCER_PERF_STAT,
    .flags = OBSERVES_WORK | COUNTS_WORK,
    .shared_rules = &profile_rules,
    .rules = TRAIT_RULES(stat_rules),
};

const Compiler perf_compiler = {
    .producers = LIST_OF(Producer, &script_producer, &stat_producer),
    .formats = LIST_OF(Format, &perf_script_format, &perf_stat_format),
};
