#include "model/catalogue.h"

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

/* Stands for both producers of "group.Name" counters. */
#define COUNTERS "counters"
/* Stands for OCaml and OxCaml. */
#define PROFILES "profiles"

/* Every row that matches applies, and later ones win. NULL matches anything; `pass` is a glob. */
typedef struct {
    const char *producer, *metric, *pass;
    Traits traits;
} Entry;

#define ENCLOSING(producer, pass)    \
    {                                \
        producer, NULL, pass,        \
        {                            \
            .flags = TRAIT_ENCLOSING \
        }                            \
    }

#define RACED(pass)                 \
    {                               \
        PRODUCER_SWIFT, NULL, pass, \
        {                           \
            .flags = TRAIT_RACED    \
        }                           \
    }

static const Entry entries[] = {
    {NULL, NULL, JOB_PASS, {.root_rank = 9}},
    /* Files hold paths and debug information, and the same code again after each link. */
    {NULL, "size", JOB_PASS, {.direction = DIRECTION_NEUTRAL}},
    {NULL, "rss", NULL, {.merge = MERGE_MAX, .flags = TRAIT_MEMORY}},
    {NULL, "mem", NULL, {.flags = TRAIT_MEMORY}},
    {NULL, "alloc", NULL, {.flags = TRAIT_MEMORY}},
    {NULL, "top-heap", NULL, {.flags = TRAIT_MEMORY}},
    {NULL, "absolute-top-heap", NULL, {.flags = TRAIT_MEMORY}},
    {NULL, "ggc", NULL, {.flags = TRAIT_MEMORY}},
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
    {PRODUCER_SWIFT, "bytes", "Driver.ChildrenMaxRSS", {.merge = MERGE_MAX, .flags = TRAIT_MEMORY}},
    {PRODUCER_SWIFT,
     "bytes",
     "Frontend.MaxMallocUsage",
     {.flags = TRAIT_MEMORY | TRAIT_RACED, .headline = "peak memory"}},
    {PRODUCER_SWIFT, "bytes", "LLVM.NumLLVMBytesOutput", {.headline = "code size"}},
    {PRODUCER_SWIFT, "rate", "AST.NumSourceLinesPerSecond", {.flags = TRAIT_DERIVED}},
    /* Failure is judged by the job's status, which knows about dependency scans. */
    {PRODUCER_SWIFT, "count", "*.NumProcessFailures", {.direction = DIRECTION_NEUTRAL}},
    {PRODUCER_SWIFT, "count", "Driver.NumDriverJobsSkipped", {.direction = DIRECTION_HIGHER}},
    {PRODUCER_SWIFT, "count", "Driver.NumDriverPipe*", {.direction = DIRECTION_NEUTRAL}},
    /* A job that fills the module cache or indexes a system module loads all its declarations. */
    RACED("Sema.Num*Deserialized"),
    RACED("Sema.N*Lazy*"),
    RACED("Sema.NumRequirementMachine*"),
    RACED("Sema.Num*Scopes"),
    RACED("Sema.NumConformancePathsRecorded"),
    RACED("AST.NumASTBytesAllocated"),
    RACED("AST.NumModuleLookupValue"),
    RACED("AST.NumTotalClangImportedEntities"),
    RACED("AST.ImportSet*"),
    RACED("AST.Module*Cache*"),
    RACED("swift.*[Ii]mport*"),
    RACED("swift.load-stdlib"),
    RACED("swift.build-rewrite-system"),
    {PRODUCER_SWIFT, "rss", JOB_PASS, {.flags = TRAIT_RACED}},
    /* Swift's own phases run as usual when its object file is up to date. LLVM's do not. */
    {COUNTERS, NULL, "[a-rt-z]*", {.flags = TRAIT_NEEDS_CODE}},
    {COUNTERS, NULL, "s[!w]*", {.flags = TRAIT_NEEDS_CODE}},
    {COUNTERS, NULL, "*LLVM*", {.flags = TRAIT_NEEDS_CODE}},
    {COUNTERS, NULL, "Frontend.*", {.flags = TRAIT_NEEDS_CODE}},
    {COUNTERS, NULL, "IRModule.*", {.flags = TRAIT_NEEDS_CODE}},
    ENCLOSING(PRODUCER_SWIFT, "swift.perform-sema"),
    ENCLOSING(PRODUCER_SWIFT, "swift.parse-and-resolve-imports"),
    ENCLOSING(PRODUCER_SWIFT, "swift.Type checking and Semantic analysis"),
    ENCLOSING(PRODUCER_SWIFT, "swift.typecheck-decl"),
    ENCLOSING(PRODUCER_SWIFT, "swift.typecheck-stmt"),
    ENCLOSING(PRODUCER_SWIFT, "swift.precheck-expr"),
    ENCLOSING(PRODUCER_SWIFT, "swift.SILGen"),
    ENCLOSING(PRODUCER_SWIFT, "swift.SILgen-decl"),

    {PRODUCER_LLVM, NULL, "frontend.frontend", {.root_rank = 1}},

    {PRODUCER_CLANG, "time", "ExecuteCompiler", {.root_rank = 1}},
    {PRODUCER_CLANG, "calls", NULL, {.direction = DIRECTION_NEUTRAL}},
    {PRODUCER_CLANG, "self", NULL, {.flags = TRAIT_APPROXIMATE}},
    {PRODUCER_CLANG, "calls", "Source", {.flags = TRAIT_APPROXIMATE}},
    {PRODUCER_CLANG, NULL, "Run*Pass/*", {.flags = TRAIT_APPROXIMATE}},

    {PROFILES, "time", ROOT_PASS, {.root_rank = 1}},
    {PROFILES, "alloc", ROOT_PASS, {.root_rank = 1}},
    {PROFILES, "top-heap", ROOT_PASS, {.root_rank = 1}},
    {PROFILES, "absolute-top-heap", ROOT_PASS, {.root_rank = 1}},
    {PROFILES, "absolute-top-heap", NULL, {.merge = MERGE_MAX}},
    {PROFILES, "clock-reads", NULL, {.direction = DIRECTION_NEUTRAL}},

    {PRODUCER_GCC, NULL, GCC_ROOT_PASS, {.root_rank = 1}},
    ENCLOSING(PRODUCER_GCC, "phase *"),
    ENCLOSING(PRODUCER_GCC, "|*"),
    ENCLOSING(PRODUCER_GCC, "callgraph functions expansion"),
    ENCLOSING(PRODUCER_GCC, "callgraph ipa passes"),
    ENCLOSING(PRODUCER_GCC, GCC_DETAILS_PASS "/*/*"),
    /* The rule is repeated, for a counter with a dot in its name that looks like one of LLVM's. */
    {PRODUCER_GCC,
     "count",
     GCC_STATISTICS_PASS "/*/*",
     {.merge = MERGE_SUM,
      .direction = DIRECTION_NEUTRAL,
      .flags = TRAIT_OMITS_ZERO | TRAIT_ON_REQUEST}},

    {PRODUCER_RUSTC, "time", ROOT_PASS, {.root_rank = 1}},
    {PRODUCER_RUSTC, "rss", ROOT_PASS, {.root_rank = 1}},
    ENCLOSING(PRODUCER_RUSTC, "macro_expand_crate"),
    ENCLOSING(PRODUCER_RUSTC, "resolve_crate"),
    ENCLOSING(PRODUCER_RUSTC, "misc_checking_[13]"),
    /* It lies inside a larger pass, which can be blamed only if this is the one that is marked. */
    ENCLOSING(PRODUCER_RUSTC, "coherence_checking"),
    ENCLOSING(PRODUCER_RUSTC, "lint_checking"),
    ENCLOSING(PRODUCER_RUSTC, "codegen_crate"),
    ENCLOSING(PRODUCER_RUSTC, "incr_comp_*_result_cache"),
    ENCLOSING(PRODUCER_RUSTC, "encode_query_results"),
    ENCLOSING(PRODUCER_RUSTC, "finish_ongoing_codegen"),
    ENCLOSING(PRODUCER_RUSTC, "join_worker_thread"),
    ENCLOSING(PRODUCER_RUSTC, "link"),
    ENCLOSING(PRODUCER_RUSTC, "link_crate"),
    ENCLOSING(PRODUCER_RUSTC, "link_binary"),
#include "model/catalogue_profiles.def"
};

/* These would match other compilers' names, so they need their producer to be known. They never
 * apply to the wrapper's own measurements. */
static const Entry producers_entries[] = {
    {PRODUCER_GCC, "user", NULL, {.flags = TRAIT_COARSE}},
    {PRODUCER_GCC, "sys", NULL, {.flags = TRAIT_COARSE}},
    {PRODUCER_GCC, "wall", NULL, {.flags = TRAIT_COARSE}},
    {PRODUCER_GENERIC, NULL, ROOT_PASS, {.root_rank = 1}},
    {PRODUCER_OXCAML, NULL, NULL, {.flags = TRAIT_BLANK_IS_ZERO}},
    {COUNTERS, NULL, NULL, {.flags = TRAIT_FLAT}},
    {PRODUCER_GCC, NULL, NULL, {.flags = TRAIT_FLAT}},
    {PRODUCER_RUSTC, NULL, NULL, {.flags = TRAIT_FLAT}},
    {PRODUCER_OCAML, NULL, NULL, {.flags = TRAIT_FLAT}},
};

static bool producer_matches(const char *wanted, const char *producer)
{
    if (!wanted || !*producer)
        return true;
    if (string_is(wanted, COUNTERS))
        return string_is(producer, PRODUCER_SWIFT) || string_is(producer, PRODUCER_LLVM);
    if (string_is(wanted, PROFILES))
        return string_is(producer, PRODUCER_OCAML) || string_is(producer, PRODUCER_OXCAML);
    return string_is(wanted, producer);
}

static void apply_entries(Traits *traits, const Entry *table, size_t count, const char *producer,
                          const char *pass, const char *metric)
{
    for (const Entry *entry = table; entry < table + count; entry++) {
        if ((entry->metric && !string_is(entry->metric, metric)) ||
            !producer_matches(entry->producer, producer) ||
            (entry->pass && fnmatch(entry->pass, pass, 0) != 0))
            continue;
        const Traits *own = &entry->traits;
        traits->merge = own->merge ? own->merge : traits->merge;
        traits->direction = own->direction ? own->direction : traits->direction;
        traits->flags |= own->flags;
        traits->root_rank = own->root_rank ? own->root_rank : traits->root_rank;
        traits->headline = own->headline ? own->headline : traits->headline;
    }
}

Traits catalogue_traits(const char *producer, const char *pass, const char *metric, Unit unit)
{
    Traits traits = {
        .merge = unit == UNIT_RATE ? MERGE_NONE : MERGE_SUM,
        .direction = unit == UNIT_RATE ? DIRECTION_HIGHER : DIRECTION_LOWER,
        .flags = unit == UNIT_SECONDS ? TRAIT_TIMER : 0,
    };
    apply_entries(&traits, entries, COUNT_OF(entries), producer, pass, metric);
    if (*producer && !string_is(pass, JOB_PASS))
        apply_entries(&traits, producers_entries, COUNT_OF(producers_entries), producer, pass,
                      metric);
    /* perf has any number of events. */
    if (producer_is_profiler(producer) && string_ends_with(metric, SAMPLES_SUFFIX))
        traits.flags |= TRAIT_DERIVED;
    if (string_is(pass, PERF_STAT_PASS) && string_ends_with(metric, SCALED_SUFFIX))
        traits.flags |= TRAIT_DERIVED;
    /* gcc's count of memory is steady, but whether a row is printed depends on its time. */
    if (producer_matches(PRODUCER_GCC, producer) && string_is(metric, "ggc") && !traits.root_rank)
        traits.flags |= TRAIT_COARSE | TRAIT_TIMER;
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
    Unit unit;
} known_metrics[] = {
    {"cpu", "CPU time", UNIT_SECONDS},
    {"time", "compile time", UNIT_SECONDS},
    {"self", "self time", UNIT_SECONDS},
    {"wall", "wall time", UNIT_SECONDS},
    {"user", "user time", UNIT_SECONDS},
    {"sys", "system time", UNIT_SECONDS},
    {"instructions", "instructions", UNIT_COUNT},
    {"calls", "calls", UNIT_COUNT},
    {"alloc", "allocation", UNIT_BYTES},
    {"top-heap", "heap growth", UNIT_BYTES},
    {"absolute-top-heap", "peak heap", UNIT_BYTES},
    {"ggc", "GC allocation", UNIT_BYTES},
    {"rss", "peak memory", UNIT_BYTES},
    {"mem", "memory growth", UNIT_BYTES},
    {CODE_METRIC, "code size", UNIT_BYTES},
    {"size", "output size", UNIT_BYTES},
    {"bytes", "bytes", UNIT_BYTES},
    {"count", "count", UNIT_COUNT},
    {"rate", "rate", UNIT_RATE},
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

bool catalogue_is_common_metric(const char *metric)
{
    return metric_index(metric) < COUNT_OF(known_metrics) && !string_is(metric, CODE_METRIC);
}

const char *catalogue_metric_label(const char *metric)
{
    size_t i = metric_index(metric);
    return i < COUNT_OF(known_metrics) ? known_metrics[i].label : NULL;
}

Unit catalogue_metric_unit(const char *metric)
{
    return catalogue_is_common_metric(metric) ? known_metrics[metric_index(metric)].unit
                                              : UNIT_COUNT;
}

bool catalogue_matches_by_module(const char *producer)
{
    return string_is(producer, PRODUCER_SWIFT);
}
