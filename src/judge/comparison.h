/* The result of comparing two builds, which the reports are written from. */
#ifndef JUDGE_COMPARISON_H
#define JUDGE_COMPARISON_H

#include "model/account.h"
#include "model/key.h"
#include "model/policy.h"

typedef enum { OLD, NEW, SIDE_COUNT } Side;

static inline Side other_side(Side side)
{
    return side == OLD ? NEW : OLD;
}

/* In the order that reports list them. */
typedef enum {
    ROW_REGRESSED,
    ROW_IMPROVED,
    ROW_INCONCLUSIVE,
    ROW_CHANGED,
    ROW_ADDED,
    ROW_REMOVED,
    ROW_UNCHANGED,
    ROW_VERDICT_COUNT
} RowVerdict;

/* From the mildest to the gravest. */
typedef enum {
    VERDICT_NO_CHANGE,
    VERDICT_IMPROVEMENT,
    VERDICT_INCONCLUSIVE,
    VERDICT_REGRESSION,
    VERDICT_COUNT
} Verdict;

extern const char *const side_names[SIDE_COUNT];
extern const char *const row_verdict_names[ROW_VERDICT_COUNT];
extern const char *const verdict_names[VERDICT_COUNT];

/* How two builds were judged. */
typedef enum {
    METHOD_THRESHOLDS,
    METHOD_SINGLE_RUN,
    METHOD_REPETITIONS,
    METHOD_PAIRED,
    METHOD_COUNT
} Method;

/* What one row's verdict rests on. */
typedef enum {
    BASIS_THRESHOLDS,
    BASIS_EXACT,
    BASIS_SINGLE_RUN,
    BASIS_TEST,
    /* The reading means nothing here, as wall time does in a replay. */
    BASIS_NONE,
    BASIS_COUNT
} Basis;

extern const char *const method_names[METHOD_COUNT];
extern const char *const basis_names[BASIS_COUNT];

/* A change in per cent, with its 95% interval. */
typedef struct {
    double percent, low, high;
    bool is_known;
} Interval;

/* A module's, file's or entity's part of a change. Without a name, it is all the others'. */
typedef struct {
    const char *name;
    double percent;
} Share;

enum { MOST_SHARES = 5, MOST_CAUSES = 5 };

/* The largest first. They add up to 100, if there are any. */
typedef struct {
    const Share *items;
    size_t count;
} Shares;

typedef enum { BLAME_MODULES, BLAME_FILES, BLAME_ENTITIES, BLAME_COUNT } BlameKind;

/* Where a change lies. */
typedef struct {
    Shares by[BLAME_COUNT];
    /* The entity that has most of it inside, as a header has those that it includes; or NULL. */
    const char *through;
} Blame;

typedef struct {
    /* By key; NULL where the row was merged over it. */
    const char *names[KEY_COUNT];
    const Measure *measure;
    Amount values[SIDE_COUNT];
    /* Each repetition's value; NULL where that side has none. */
    const Amount *samples[SIDE_COUNT];
    /* What one of a profiler's samples stands for, in base units; 0 if there is no such thing. */
    double period;
    /* It is the sum of user and system time, which the builds have only apart. */
    bool is_sum;
    /* What its compiles tell of its noise, or NULL. */
    const struct Luck *luck;

    RowVerdict verdict;
    Basis basis;
    /* As measured, and against the other passes of the same runs. */
    Interval change, relative;
    /* Where `relative` is known: how the other passes moved where this one ran, as a ratio. */
    double pace;
    /* The same where the verdict is about `relative`. Else 0. */
    double drift;
    /* It is inconclusive for noise alone; and it looks like a change all the same. */
    bool is_noisy, is_suspect;
    /* It moved no further than a race among Swift's jobs could have moved it. */
    bool is_raced;
    /* It moved only as the whole build did. */
    bool follows_whole;
    /* Another row tells of the same change: a pass inside it, or another clock. */
    bool is_echo;
    /* It is among the comparison's causes. */
    bool is_cause;
    /* It is about the whole build. Such a row may also have a pass, like Swift's code size. */
    bool is_whole;
    /* It says what a row about the whole build says already. */
    bool repeats_whole;
    /* A compiler's counter that goes by the same words as one of the wrapper's metrics. */
    bool has_namesake;
    /* It is one more clock's reading of the whole build. */
    bool is_secondary;
    /* That clock is one that under half of the work has, such as the C files of a Swift package. */
    bool is_minority;
    /* Its figures leave out the modules or files that may lack work on one side. */
    bool omits_doubtful;
    const Blame *blame; /* or NULL */
} Finding;

typedef VECTOR(Finding) Findings;

/* What reports say of a finding that omits doubtful work. */
#define PARTIAL_ROW_REMARK "complete work only"
/* And of one in the overall total. */
#define OVERALL_REMARK "with unmatched work"

/* A pass that accounts for part of a regression. */
typedef struct {
    Finding row;
    double percent;
} Cause;

typedef VECTOR(Cause) Causes;

/* Work that was not compared. */
typedef struct {
    /* NULL where it is not about one. */
    const char *module, *file;
    /* Our own words, and then anyone's or NULL. */
    const char *reason, *detail;
    bool is_new_failure;
    /* What newly fails: the file, or the module where files are not matched. Otherwise NULL. */
    const char *failed_name;
    /* A warning that leaves the verdict as it is. */
    bool is_harmless;
    /* Only one side has this work, and it costs this much there if the measure is not NULL. */
    bool is_one_sided;
    const Measure *cost_measure;
    Amount cost;
} Exclusion;

typedef VECTOR(Exclusion) Exclusions;

/* What the runs can tell about the whole build's time. Zeroed is unknown. */
typedef struct {
    /* The smallest change that they could show, in per cent. */
    double percent;
    /* About how many a side would show a change of `target` per cent; 0 if too many. */
    unsigned runs_needed;
    double target;
} Resolution;

/* The CPU time that lies in no job. */
typedef struct {
    /* Of the mean build. The CPU time is 0 where a side has none. */
    Account accounts[SIDE_COUNT];
    /* It is large enough to hide a change. */
    bool matters;
    /* Beyond doubt, which is a regression; and whether that may decide the exit status. */
    bool has_risen, gates;
    /* The program that has most of that rise, or NULL. */
    const char *cause;
} Unseen;

typedef struct {
    const char *label; /* or NULL */
    Keys keys;
    Method method;
    Findings findings; /* the whole build first, then the most important first */
    /* The whole build again, with the work that only one side has. Empty if there is none. */
    Findings overall;
    /* The largest first. The rest of the increase is spread over other passes. */
    Causes causes;
    Exclusions exclusions;
    /* Work that was compared with a caveat, in the same form. */
    Exclusions warnings;
    size_t repetitions[SIDE_COUNT], sample_counts[SIDE_COUNT];
    bool is_summary[SIDE_COUNT];
    const char *compilers[SIDE_COUNT]; /* NULL where unknown */
    Resolution resolution;
    Unseen unseen;
    /* A replay's old side against itself. With one round, the interval is a point. */
    Interval control;
    /* Of modules or files, as `unit_noun` says. */
    size_t units, matched_units;
    const char *unit_noun;
    /* Some work was left out, so that "no change" and "improvement" cannot be claimed. */
    bool is_partial;
    bool has_new_failure;
    /* Stacks and entities would say more about the changes, though not alter any verdict. */
    bool wants_details;
    Verdict verdict;
    /* As `verdict`, from only what may decide the exit status. */
    Verdict gated_verdict;
    Arena arena;
} Comparison;

/* What is worth reporting. */
typedef struct {
    Amount percent;
    /* Absent for the default, which depends on the method. */
    Amount min_time;
} Thresholds;

/* The minimum time of the threshold rule. */
static inline Amount thresholds_min_time(const Thresholds *thresholds)
{
    return thresholds->min_time == AMOUNT_ABSENT ? AMOUNT_ONE / 10 : thresholds->min_time;
}

typedef struct {
    const char *text, *url;
} Link;

/* All that one run of stats-compare found, and how to present it. */
typedef struct {
    const Comparison *comparisons;
    size_t count;
    Thresholds thresholds;
    const Link *links;
    size_t link_count;
    size_t max_bytes;
} Report;

static inline bool keys_are_pass(const Keys *keys)
{
    return keys->count == 1 && keys->items[0] == KEY_PASS;
}

static inline bool finding_has_moved(const Finding *finding)
{
    return finding->verdict <= ROW_IMPROVED;
}

/* It looks like a change, and its runs cannot tell. */
static inline bool finding_is_unconfirmed(const Finding *finding)
{
    return finding->is_noisy && (finding->basis == BASIS_SINGLE_RUN || finding->is_raced);
}

static inline bool findings_share_names(const Finding *a, const Finding *b)
{
    return memcmp(a->names, b->names, sizeof a->names) == 0;
}

/* New less old as a percentage of old's size. False where there is no such figure. */
bool finding_percent(const Finding *finding, long double *percent);
/* New less old, with an absent value as zero. */
Amount finding_delta(const Finding *finding);
/* One side's value in base units, with an absent one as zero. */
double finding_value(const Finding *finding, Side side);
/* The larger of the two, whatever their signs. */
double finding_size(const Finding *finding);
/* New less old in base units, as if old had drifted by that ratio too, unless it is 0. */
double finding_increase(const Finding *finding, double drift);
/* Time leads, then instructions, then memory and size, then the other counters. */
int measure_order(const Measure *a, const Measure *b);
int measure_importance(const Measure *measure);
/* Puts the gravest and the costliest of its exclusions and warnings first. */
void comparison_sort_caveats(Comparison *comparison);
Verdict report_verdict(const Report *report);
Verdict report_gated_verdict(const Report *report);
void comparison_release(Comparison *comparison);

#endif
