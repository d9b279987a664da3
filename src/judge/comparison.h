/* The result of comparing two builds, which the reports are written from. */
#ifndef JUDGE_COMPARISON_H
#define JUDGE_COMPARISON_H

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

/* A module's or file's part of a change. */
typedef struct {
    const char *name;
    double percent;
} Share;

enum { MOST_SHARES = 3 };

typedef struct {
    /* By key; NULL where the row was merged over it. */
    const char *names[KEY_COUNT];
    const Measure *measure;
    Amount values[SIDE_COUNT];
    /* Each repetition's value; NULL where that side has none. */
    const Amount *samples[SIDE_COUNT];
    RowVerdict verdict;
    /* It is about the whole build. Such a row may also have a pass, like Swift's code size. */
    bool is_whole;
    /* It says what a row about the whole build says already. */
    bool repeats_whole;
    /* Its figures leave out the modules or files that may lack work on one side. */
    bool omits_doubtful;
    Share shares[MOST_SHARES];
} Finding;

typedef VECTOR(Finding) Findings;

/* What reports say of a finding that omits doubtful work. */
#define PARTIAL_ROW_REMARK "complete work only"

/* Work that was not compared. */
typedef struct {
    /* NULL where it is not about one. */
    const char *module, *file;
    /* Our own words, and then anyone's or NULL. */
    const char *reason, *detail;
    bool is_new_failure;
} Exclusion;

typedef VECTOR(Exclusion) Exclusions;

typedef struct {
    const char *label; /* or NULL */
    Keys keys;
    Findings findings; /* the whole build first, then the most important first */
    Exclusions exclusions;
    /* Work that was compared with a caveat, in the same form. */
    Exclusions warnings;
    size_t repetitions[SIDE_COUNT], sample_counts[SIDE_COUNT];
    bool is_summary[SIDE_COUNT];
    /* Of modules or files, as `unit_noun` says. */
    size_t units, matched_units;
    const char *unit_noun;
    /* Some work was left out, so that "no change" and "improvement" cannot be claimed. */
    bool is_partial;
    bool has_new_failure;
    Verdict verdict;
    /* As `verdict`, from only what may decide the exit status. */
    Verdict gated_verdict;
    Arena arena;
} Comparison;

/* What is worth reporting. */
typedef struct {
    Amount percent, min_time;
} Thresholds;

/* All that one run of stats-compare found. */
typedef struct {
    const Comparison *comparisons;
    size_t count;
    Thresholds thresholds;
} Report;

/* New less old as a percentage of old's size. False where there is no such figure. */
bool finding_percent(const Finding *finding, long double *percent);
/* New less old, with an absent value as zero. */
Amount finding_delta(const Finding *finding);
Verdict report_verdict(const Report *report);
Verdict report_gated_verdict(const Report *report);
void comparison_release(Comparison *comparison);

#endif
