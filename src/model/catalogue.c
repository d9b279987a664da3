#include "model/catalogue.h"

#include <fnmatch.h>

#include "base/memory.h"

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

/* Stands for both producers of "group.Name" counters. */
#define COUNTERS "counters"

/* Every row that matches applies, and later ones win. NULL matches anything; `pass` is a glob. */
static const struct {
    const char *producer, *metric, *pass;
    Traits traits;
} entries[] = {
    {NULL, NULL, JOB_PASS, {.root_rank = 9}},
    {NULL, "rss", NULL, {.merge = MERGE_MAX}},
    {NULL, "instructions", NULL, {.flags = TRAIT_ZERO_IS_ABSENT}},

    {COUNTERS, "count", "*.*", {.flags = TRAIT_OMITS_ZERO}},
    {COUNTERS, "bytes", "*.*", {.flags = TRAIT_OMITS_ZERO}},
    {COUNTERS, "mem", NULL, {.flags = TRAIT_TIMER}},
    /* LLVM's and SIL's groups are in lower case, and count optimisations made. */
    {COUNTERS, "count", "[a-z]*.[A-Z]*", {.direction = DIRECTION_NEUTRAL}},
    {COUNTERS, "count", "[a-z]*-*.*", {.direction = DIRECTION_NEUTRAL}},
    {COUNTERS, NULL, "*.Max[A-Z]*", {.merge = MERGE_MAX}},
    {COUNTERS, "count", "*.Largest[A-Z]*", {.merge = MERGE_MAX}},
    {COUNTERS, "count", "*.NegatorMax[A-Z]*", {.merge = MERGE_MAX}},
    {COUNTERS, "count", "*SpeculationsMax", {.merge = MERGE_MAX}},

    {PRODUCER_SWIFT, NULL, "swift-frontend", {.root_rank = 1}},
    {PRODUCER_SWIFT, "instructions", "swift[.-]*", {.flags = TRAIT_TIMER}},
    /* The timer's count misses some of the process's threads. */
    {PRODUCER_SWIFT, "instructions", "Frontend.NumInstructionsExecuted", {.root_rank = 2}},
    {PRODUCER_SWIFT, "bytes", "Driver.ChildrenMaxRSS", {.merge = MERGE_MAX}},
    {PRODUCER_SWIFT, "bytes", "Frontend.MaxMallocUsage", {.headline = "peak memory"}},
    {PRODUCER_SWIFT, "bytes", "LLVM.NumLLVMBytesOutput", {.headline = "code size"}},
    {PRODUCER_SWIFT, "rate", "AST.NumSourceLinesPerSecond", {.flags = TRAIT_DERIVED}},
    /* Failure is judged by the job's status, which knows about dependency scans. */
    {PRODUCER_SWIFT, "count", "*.NumProcessFailures", {.direction = DIRECTION_NEUTRAL}},
    {PRODUCER_SWIFT, "count", "Driver.NumDriverJobsSkipped", {.direction = DIRECTION_HIGHER}},
    {PRODUCER_SWIFT, "count", "Driver.NumDriverPipe*", {.direction = DIRECTION_NEUTRAL}},

    {PRODUCER_LLVM, NULL, "frontend.frontend", {.root_rank = 1}},

    {PRODUCER_CLANG, "time", "ExecuteCompiler", {.root_rank = 1}},
    {PRODUCER_CLANG, "calls", NULL, {.direction = DIRECTION_NEUTRAL}},
    {PRODUCER_CLANG, "self", NULL, {.flags = TRAIT_APPROXIMATE}},
    {PRODUCER_CLANG, "calls", "Source", {.flags = TRAIT_APPROXIMATE}},
    {PRODUCER_CLANG, NULL, "Run*Pass/*", {.flags = TRAIT_APPROXIMATE}},

    {PRODUCER_OXCAML, "time", "total", {.root_rank = 1}},
    {PRODUCER_OXCAML, "alloc", "total", {.root_rank = 1}},
    {PRODUCER_OXCAML, "top-heap", "total", {.root_rank = 1}},
    {PRODUCER_OXCAML, "absolute-top-heap", "total", {.root_rank = 1}},
    {PRODUCER_OXCAML, "absolute-top-heap", NULL, {.merge = MERGE_MAX}},
    {PRODUCER_OXCAML, "clock-reads", NULL, {.direction = DIRECTION_NEUTRAL}},
#include "model/catalogue_profiles.def"
};

static bool producer_matches(const char *wanted, const char *producer)
{
    if (!wanted || !*producer)
        return true;
    if (string_is(wanted, COUNTERS))
        return string_is(producer, PRODUCER_SWIFT) || string_is(producer, PRODUCER_LLVM);
    return string_is(wanted, producer);
}

Traits catalogue_traits(const char *producer, const char *pass, const char *metric, Unit unit)
{
    Traits traits = {
        .merge = unit == UNIT_RATE ? MERGE_NONE : MERGE_SUM,
        .direction = unit == UNIT_RATE ? DIRECTION_HIGHER : DIRECTION_LOWER,
        .flags = unit == UNIT_SECONDS ? TRAIT_TIMER : 0,
    };
    for (size_t i = 0; i < COUNT_OF(entries); i++) {
        if ((entries[i].metric && !string_is(entries[i].metric, metric)) ||
            !producer_matches(entries[i].producer, producer) ||
            (entries[i].pass && fnmatch(entries[i].pass, pass, 0) != 0))
            continue;
        const Traits *entry = &entries[i].traits;
        traits.merge = entry->merge ? entry->merge : traits.merge;
        traits.direction = entry->direction ? entry->direction : traits.direction;
        traits.flags |= entry->flags;
        traits.root_rank = entry->root_rank ? entry->root_rank : traits.root_rank;
        traits.headline = entry->headline ? entry->headline : traits.headline;
    }
    return traits;
}

CounterKind catalogue_counter_kind(const char *key)
{
    static const struct {
        const char *key;
        CounterKind kind;
    } kinds[] = {
        {"*.NumInstructionsExecuted", {"instructions", UNIT_COUNT, AMOUNT_DECIMALS}},
        {"*.WallClockMicroseconds", {"wall", UNIT_SECONDS, AMOUNT_DECIMALS - 6}},
        {"*PerSecond", {"rate", UNIT_RATE, AMOUNT_DECIMALS}},
        {"*.*Bytes*", {"bytes", UNIT_BYTES, AMOUNT_DECIMALS}},
        {"*.MaxMallocUsage", {"bytes", UNIT_BYTES, AMOUNT_DECIMALS}},
        {"*MaxRSS", {"bytes", UNIT_BYTES, AMOUNT_DECIMALS}},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (fnmatch(kinds[i].key, key, 0) == 0)
            return kinds[i].kind;
    return (CounterKind){"count", UNIT_COUNT, AMOUNT_DECIMALS};
}

/* In the order of a summary's columns. */
static const struct {
    const char *name, *label;
} known_metrics[] = {
    {"cpu", "CPU time"},
    {"time", "compile time"},
    {"self", "self time"},
    {"wall", "wall time"},
    {"user", "user time"},
    {"sys", "system time"},
    {"instructions", "instructions"},
    {"calls", "calls"},
    {"alloc", "allocation"},
    {"top-heap", "heap growth"},
    {"absolute-top-heap", "peak heap"},
    {"rss", "peak memory"},
    {"mem", "memory growth"},
    {"size", "code size"},
    {"bytes", "bytes"},
    {"count", "count"},
    {"rate", "rate"},
};

static size_t metric_index(const char *metric)
{
    size_t i = 0;
    while (i < COUNT_OF(known_metrics) && !string_is(known_metrics[i].name, metric))
        i++;
    return i;
}

int catalogue_metric_order(const char *a, const char *b)
{
    if (a == b)
        return 0;
    size_t first = metric_index(a);
    size_t second = metric_index(b);
    return first == second ? strcmp(a, b) : ORDER(first, second);
}

const char *catalogue_metric_label(const char *metric)
{
    size_t i = metric_index(metric);
    return i < COUNT_OF(known_metrics) ? known_metrics[i].label : NULL;
}

bool catalogue_matches_by_module(const char *producer)
{
    return string_is(producer, PRODUCER_SWIFT);
}
