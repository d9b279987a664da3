#include "model/catalogue.h"

#include <assert.h>
#include <fnmatch.h>

#include "base/memory.h"
#include "model/profile.h"

const char *const merge_rule_names[MERGE_RULE_COUNT] = {
    [MERGE_DEFAULT] = "", [MERGE_SUM] = "sum",   [MERGE_MAX] = "max",
    [MERGE_MIN] = "min",  [MERGE_NONE] = "none",
};

const char *const direction_names[DIRECTION_COUNT] = {
    [DIRECTION_DEFAULT] = "",
    [DIRECTION_LOWER] = "lower",
    [DIRECTION_HIGHER] = "higher",
    [DIRECTION_NEUTRAL] = "neutral",
};

enum { MOST_PRODUCERS = 64 };

static struct {
    const Producer *items[MOST_PRODUCERS];
    size_t count;
} producers;

static const struct {
    const char *name, *label;
    Unit unit;
    Traits traits;
} kinds[METRIC_KIND_COUNT] = {
    [KIND_OTHER] = {"", NULL, UNIT_COUNT, {0}},
    [KIND_CPU] = {"cpu", "CPU time", UNIT_SECONDS, {0}},
    [KIND_TIME] = {"time", "compile time", UNIT_SECONDS, {0}},
    [KIND_SELF] = {"self", "self time", UNIT_SECONDS, {0}},
    [KIND_WALL] = {"wall", "wall time", UNIT_SECONDS, {0}},
    [KIND_USER] = {"user", "user time", UNIT_SECONDS, {0}},
    [KIND_SYS] = {"sys", "system time", UNIT_SECONDS, {0}},
    [KIND_INSTRUCTIONS] = {"instructions",
                           "instructions",
                           UNIT_COUNT,
                           {.flags = TRAIT_ZERO_IS_ABSENT}},
    [KIND_CALLS] = {"calls", "calls", UNIT_COUNT, {0}},
    [KIND_ALLOCATION] = {"alloc", "allocation", UNIT_BYTES, {.flags = TRAIT_MEMORY}},
    [KIND_HEAP_GROWTH] = {"top-heap", "heap growth", UNIT_BYTES, {.flags = TRAIT_MEMORY}},
    [KIND_PEAK_HEAP] = {"absolute-top-heap", "peak heap", UNIT_BYTES, {.flags = TRAIT_MEMORY}},
    [KIND_GC_ALLOCATION] = {"ggc", "GC allocation", UNIT_BYTES, {.flags = TRAIT_MEMORY}},
    [KIND_RSS] = {"rss", "peak memory", UNIT_BYTES, {.merge = MERGE_MAX, .flags = TRAIT_MEMORY}},
    [KIND_MEMORY_GROWTH] = {"mem", "memory growth", UNIT_BYTES, {.flags = TRAIT_MEMORY}},
    [KIND_CODE] = {CODE_METRIC, "code size", UNIT_BYTES, {.flags = TRAIT_OUTPUT}},
    [KIND_SIZE] = {"size", "output size", UNIT_BYTES, {.flags = TRAIT_OUTPUT}},
    [KIND_BYTES] = {"bytes", "bytes", UNIT_BYTES, {0}},
    [KIND_COUNTER] = {"count", "count", UNIT_COUNT, {0}},
    [KIND_RATE] = {"rate", "rate", UNIT_RATE, {0}},
};

static const TraitRule common_rules[] = {
    {.pass = JOB_PASS, .traits = {.root_rank = 9, .wall_rank = 9}},
    /* Files hold paths and debug information, and the same code again after each link. */
    {"size", JOB_PASS, .traits.direction = DIRECTION_NEUTRAL},
    {.pass = PROFILE_ROOT, .traits.root_rank = 1},
};

static const Producer *find_producer(const char *name)
{
    for (size_t i = 0; i < producers.count; i++)
        if (string_is(producers.items[i]->name, name))
            return producers.items[i];
    return NULL;
}

void catalogue_add(const Producer *producer)
{
    assert(producers.count < MOST_PRODUCERS);
    if (!find_producer(producer->name))
        producers.items[producers.count++] = producer;
}

bool producer_has(const char *producer, unsigned flags)
{
    const Producer *found = find_producer(producer);
    return found && found->flags & flags;
}

const char *producer_compiler(const char *producer)
{
    const Producer *found = find_producer(producer);
    return found && found->work_of ? found->work_of : producer;
}

static void add_traits(Traits *traits, const Traits *own)
{
    traits->merge = own->merge ? own->merge : traits->merge;
    traits->direction = own->direction ? own->direction : traits->direction;
    traits->stage = own->stage ? own->stage : traits->stage;
    traits->subject = own->subject ? own->subject : traits->subject;
    traits->flags |= own->flags;
    traits->root_rank = own->root_rank ? own->root_rank : traits->root_rank;
    traits->wall_rank = own->wall_rank ? own->wall_rank : traits->wall_rank;
    traits->headline = own->headline ? own->headline : traits->headline;
}

static void apply_rules(Traits *traits, TraitRules rules, const char *pass, const char *metric)
{
    for (size_t i = 0; i < rules.count; i++) {
        const TraitRule *rule = &rules.items[i];
        if ((!rule->metric || string_is(rule->metric, metric)) &&
            (!rule->pass || fnmatch(rule->pass, pass, 0) == 0) &&
            !(rule->skips_root && traits->root_rank))
            add_traits(traits, &rule->traits);
    }
}

Traits catalogue_traits(const char *producer, const char *pass, const char *metric, Unit unit)
{
    Traits traits = {
        .merge = unit == UNIT_RATE ? MERGE_NONE : MERGE_SUM,
        .direction = unit == UNIT_RATE ? DIRECTION_HIGHER : DIRECTION_LOWER,
        .flags = unit == UNIT_SECONDS ? TRAIT_TIMER : 0,
        .kind = metric_kind(metric),
    };
    add_traits(&traits, &kinds[traits.kind].traits);
    apply_rules(&traits, (TraitRules)TRAIT_RULES(common_rules), pass, metric);
    const Producer *own = find_producer(producer);
    for (size_t i = 0; i < producers.count; i++) {
        const Producer *each = producers.items[i];
        if (each == own || !*producer) {
            if (each->shared_rules)
                apply_rules(&traits, *each->shared_rules, pass, metric);
            apply_rules(&traits, each->rules, pass, metric);
        }
    }
    if (own && !string_is(pass, JOB_PASS))
        apply_rules(&traits, own->own_rules, pass, metric);
    /* A profiler has any number of events. */
    if (own && own->flags & OBSERVES_WORK && string_ends_with(metric, SAMPLES_SUFFIX))
        traits.flags |= TRAIT_DERIVED;
    if (string_is(pass, PERF_STAT_PASS) && string_ends_with(metric, SCALED_SUFFIX))
        traits.flags |= TRAIT_DERIVED;
    return traits;
}

const Phases *catalogue_phases(const char *pass)
{
    for (size_t i = 0; i < producers.count; i++) {
        const Phases *phases = producers.items[i]->phases;
        if (phases && phases->number_of(pass) < phases->count)
            return phases;
    }
    return NULL;
}

MetricKind metric_kind(const char *metric)
{
    MetricKind kind = METRIC_KIND_COUNT - 1;
    while (kind != KIND_OTHER && !string_is(kinds[kind].name, metric))
        kind--;
    return kind;
}

const char *metric_name(MetricKind kind)
{
    return kinds[kind].name;
}

int catalogue_metric_order(const char *a, const char *b)
{
    if (a == b)
        return 0;
    MetricKind first = metric_kind(a);
    MetricKind second = metric_kind(b);
    if (first == second)
        return strcmp(a, b);
    return first && second ? ORDER(first, second) : ORDER(second, first);
}

bool catalogue_is_common_metric(const char *metric)
{
    MetricKind kind = metric_kind(metric);
    return kind != KIND_OTHER && kind != KIND_CODE;
}

const char *catalogue_metric_label(const char *metric)
{
    return kinds[metric_kind(metric)].label;
}

Unit catalogue_metric_unit(const char *metric)
{
    return catalogue_is_common_metric(metric) ? kinds[metric_kind(metric)].unit : UNIT_COUNT;
}
