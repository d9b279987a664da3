/* What each metric means: how it merges, which way is better, and what its absence says. */
#ifndef MODEL_CATALOGUE_H
#define MODEL_CATALOGUE_H

#include "base/memory.h"
#include "model/unit.h"

/* The pass of what the wrapper measures of a whole process. */
#define JOB_PASS "job"
/* Its metric for the loaded bytes of what the job adds to the products of the build. */
#define CODE_METRIC "code"
/* The pass of a whole compile, where its compiler has no name of its own for that. */
#define ROOT_PASS "total"

/* The metrics that mean the same whichever compiler gives them, in the order of a summary's
 * columns. Code tells them apart by this, and never by name. */
typedef enum {
    KIND_OTHER,
    KIND_CPU,
    /* By the clock that the job's settings name. */
    KIND_TIME,
    KIND_SELF,
    KIND_WALL,
    KIND_USER,
    KIND_SYS,
    KIND_INSTRUCTIONS,
    KIND_CALLS,
    KIND_ALLOCATION,
    KIND_HEAP_GROWTH,
    KIND_PEAK_HEAP,
    KIND_GC_ALLOCATION,
    KIND_RSS,
    KIND_MEMORY_GROWTH,
    KIND_CODE,
    KIND_SIZE,
    KIND_BYTES,
    KIND_COUNTER,
    KIND_RATE,
    METRIC_KIND_COUNT
} MetricKind;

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
    /* Its pass has neither stacks nor entities. */
    TRAIT_FLAT = 1 << 13,
    /* Bytes that the job wrote. */
    TRAIT_OUTPUT = 1 << 14,
    /* The most that the job had allocated at once. */
    TRAIT_PEAK_HEAP = 1 << 15,
};

#define SAMPLES_SUFFIX "-samples"
/* The same for the part of a counter that was scaled up from a sliver of the run. */
#define SCALED_SUFFIX "-scaled"

/* The part of a compile that a pass is. Parsing is a part of the front end. Reading is the part of
 * that which instantiates and evaluates nothing. */
typedef enum { STAGE_NONE, STAGE_READING, STAGE_PARSING, STAGE_FRONT_END, STAGE_BACK_END } Stage;
/* What a pass's entities are. */
typedef enum {
    SUBJECT_NONE,
    SUBJECT_HEADER,
    SUBJECT_TEMPLATE,
    SUBJECT_FUNCTION,
    /* The passes of the rest have nothing but their entities. This is "FILE:LINE FUNCTION", or
     * "FILE:LINE" outside any function, with the time that checking its types took. */
    SUBJECT_TYPE_CHECK,
    /* A function of the project's or of the standard library's. KIND_COUNTER counts its copies, and
     * its other metric is their size together, by the compiler's own measure. */
    SUBJECT_COPIES,
    SUBJECT_LIBRARY_COPIES,
} Subject;

typedef struct {
    MergeRule merge;
    Direction direction;
    unsigned flags;
    /* Above zero if it covers the whole job. Of a job's rows for one metric, the highest counts. */
    int root_rank;
    /* Above zero if its wall time is the process's. The highest covers the most of that. */
    int wall_rank;
    /* For a counter that describes the whole build, what a report calls it. */
    const char *headline;
    MetricKind kind;
    Stage stage;
    Subject subject;
} Traits;

/* Every rule that matches applies, and later ones win. NULL matches anything; `pass` is a glob. */
typedef struct {
    const char *metric, *pass;
    Traits traits;
    /* It does not apply to a row that covers the whole job. */
    bool skips_root;
} TraitRule;

typedef struct {
    const TraitRule *items;
    size_t count;
} TraitRules;

#define TRAIT_RULES(table) {table, COUNT_OF(table)}

/* Passes that overlap in ways that neither their names nor stacks show. */
typedef struct {
    size_t count;
    /* Of two that overlap, the outer has the lower number. Gives `count` for any other pass. */
    size_t (*number_of)(const char *pass);
    /* The part of `inner`'s time that `outer` holds, on the high side where that varies. */
    double (*part_inside)(size_t inner, size_t outer);
} Phases;

enum {
    /* Its jobs cover changing sets of files, so that only modules can be matched. */
    MATCHES_BY_MODULE = 1 << 0,
    /* It observes work that a compiler or the wrapper may have measured too. */
    OBSERVES_WORK = 1 << 1,
    /* It observes by counting, so it has exact totals and no stacks. */
    COUNTS_WORK = 1 << 2,
    /* Its job is no process, but describes another job. */
    DESCRIBES_OTHER_JOB = 1 << 3,
    /* Its passes are paths, and each one's cost holds those below it. */
    NESTS_BY_PATH = 1 << 4,
    /* When it is caught, it writes its own stats into the job's directory and not $STATS_DIR. */
    WRITES_INTO_JOB = 1 << 5,
};

/* What made a job's measurements. Its name is stored in records. */
typedef struct {
    const char *name;
    unsigned flags;
    /* The producer whose compiles its stats are of, if that is another. */
    const char *work_of;
    /* These also apply where the producer is unknown, as in a summary. The first are for a family
     * of producers. */
    const TraitRules *shared_rules;
    TraitRules rules;
    /* These would match other producers' names. They never apply to JOB_PASS. */
    TraitRules own_rules;
    const Phases *phases;
} Producer;

/* Makes a producer known. It is for the start of a program, before there are threads. */
void catalogue_add(const Producer *producer);
/* Whether a producer has any of these flags. One that is unknown has none. */
bool producer_has(const char *producer, unsigned flags);
/* Its `work_of`, or else itself. */
const char *producer_compiler(const char *producer);
/* An empty producer, as in a summary, is recognised by the names alone. */
Traits catalogue_traits(const char *producer, const char *pass, const char *metric, Unit unit);
/* The phases that a pass is one of, or NULL. */
const Phases *catalogue_phases(const char *pass);

MetricKind metric_kind(const char *metric);
/* Not for KIND_OTHER. */
const char *metric_name(MetricKind kind);
/* Orders metrics as columns: the well-known ones first, then by name. */
int catalogue_metric_order(const char *a, const char *b);
/* What a report calls a well-known metric; NULL for any other. */
const char *catalogue_metric_label(const char *metric);
/* Whether a name means a well-known metric in any compiler's file, as "time" does. */
bool catalogue_is_common_metric(const char *metric);
/* The unit of such a metric; UNIT_COUNT for any other. */
Unit catalogue_metric_unit(const char *metric);

#endif
