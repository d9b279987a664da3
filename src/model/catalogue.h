/* What each metric means: how it merges, which way is better, and what its absence says. */
#ifndef MODEL_CATALOGUE_H
#define MODEL_CATALOGUE_H

#include "model/unit.h"

#define PRODUCER_SWIFT "swift"
#define PRODUCER_LLVM "llvm"
#define PRODUCER_CLANG "clang"
#define PRODUCER_OXCAML "oxcaml"
#define PRODUCER_OCAML "ocaml"
#define PRODUCER_GCC "gcc"
#define PRODUCER_RUSTC "rustc"
#define PRODUCER_GENERIC "generic"

/* The pass of what the wrapper measures of a whole process. */
#define JOB_PASS "job"
/* Its metric for the loaded bytes of what the job adds to the products of the build. */
#define CODE_METRIC "code"
/* The whole compile, as OCaml, rustc and generic files call it, and as gcc does. */
#define ROOT_PASS "total"
#define GCC_ROOT_PASS "TOTAL"
/* The first levels of gcc's counters, and of the rows of -ftime-report-details. */
#define GCC_STATISTICS_PASS "statistics"
#define GCC_DETAILS_PASS "details"

/* MERGE_NONE has a value only where one job gave it. */
typedef enum {
    MERGE_DEFAULT,
    MERGE_SUM,
    MERGE_MAX,
    MERGE_MIN,
    MERGE_NONE,
    MERGE_RULE_COUNT
} MergeRule;
typedef enum {
    DIRECTION_DEFAULT,
    DIRECTION_LOWER,
    DIRECTION_HIGHER,
    DIRECTION_NEUTRAL,
    DIRECTION_COUNT
} Direction;

/* The names in records and rules files. The defaults are "". */
extern const char *const merge_rule_names[MERGE_RULE_COUNT];
extern const char *const direction_names[DIRECTION_COUNT];

enum {
    /* The producer leaves out zeros, so a job that ran without it measured zero. */
    TRAIT_OMITS_ZERO = 1 << 0,
    /* Zero says only that the machine could not measure it. */
    TRAIT_ZERO_IS_ABSENT = 1 << 1,
    /* Made of trace events, of which the short ones were dropped. */
    TRAIT_APPROXIMATE = 1 << 2,
    /* Computed from other metrics, which are compared in its place. */
    TRAIT_DERIVED = 1 << 3,
    /* A time, or another reading of a timer. */
    TRAIT_TIMER = 1 << 4,
    /* Estimated from a profiler's samples. The same pass's count of them is the metric with
     * SAMPLES_SUFFIX added. */
    TRAIT_SAMPLED = 1 << 5,
    /* Its pass contains or overlaps other passes, though its name does not show it as "a" and
     * "a/b" do. It is no part of a breakdown into passes. */
    TRAIT_ENCLOSING = 1 << 6,
    /* From a timer that is read in coarse steps, and whose small rows are left out. It means
     * something only when added over many jobs, and its absence is no evidence. */
    TRAIT_COARSE = 1 << 7,
    /* One of thousands of counters, which a summary has only when metrics are selected. */
    TRAIT_ON_REQUEST = 1 << 8,
    /* Bytes that the compiler itself used. */
    TRAIT_MEMORY = 1 << 9,
    /* It depends on which jobs of a build win the race for shared work. */
    TRAIT_RACED = 1 << 10,
    /* It is missing from a job that found its object file up to date. */
    TRAIT_NEEDS_CODE = 1 << 11,
    /* A cost is left blank where it prints as zero, in a row that shows that the pass ran. */
    TRAIT_BLANK_IS_ZERO = 1 << 12,
    /* Its producer writes neither stacks nor entities. */
    TRAIT_FLAT = 1 << 13,
};

#define SAMPLES_SUFFIX "-samples"
/* The same for the part of a counter that was scaled up from a sliver of the run. */
#define SCALED_SUFFIX "-scaled"

typedef struct {
    MergeRule merge;
    Direction direction;
    unsigned flags;
    /* Above zero if it covers the whole job. Of a job's rows for one metric, the highest counts. */
    int root_rank;
    /* For a counter that describes the whole build, what a report calls it. */
    const char *headline;
} Traits;

/* An empty producer, as in a summary, is recognised by the names alone. */
Traits catalogue_traits(const char *producer, const char *pass, const char *metric, Unit unit);

/* The metric that a Swift or LLVM counter has by its kind. */
typedef struct {
    const char *metric;
    Unit unit;
    int decimals; /* the power of ten that turns the counter into an Amount */
} CounterKind;

CounterKind catalogue_counter_kind(const char *key);

/* Orders metrics as columns: the well-known ones first, then by name. */
int catalogue_metric_order(const char *a, const char *b);
/* What a report calls a well-known metric; NULL for any other. */
const char *catalogue_metric_label(const char *metric);
/* Whether a name means a well-known metric in any compiler's file, as "time" does. */
bool catalogue_is_common_metric(const char *metric);
/* The unit of such a metric; UNIT_COUNT for any other. */
Unit catalogue_metric_unit(const char *metric);
/* Whether a producer's jobs cover changing sets of files, so that only modules can be matched. */
bool catalogue_matches_by_module(const char *producer);

#endif
