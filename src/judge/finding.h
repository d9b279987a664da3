/* One row of a comparison: its figures, what they show, and its verdict. */
#ifndef JUDGE_FINDING_H
#define JUDGE_FINDING_H

#include <stdint.h>

#include "model/key.h"
#include "model/policy.h"

typedef enum { OLD, NEW, SIDE_COUNT } Side;

static inline Side other_side(Side side)
{
    return side == OLD ? NEW : OLD;
}

typedef enum {
    SCOPE_WHOLE,
    /* The files that the change did not edit, together. */
    SCOPE_UNEDITED,
    /* A pass that covers whole jobs. */
    SCOPE_ROOT,
    /* The same, where the whole build's rows say it already. */
    SCOPE_REPEAT,
    SCOPE_PART,
} Scope;

/* What a row's evidence rests on. */
typedef enum {
    BASIS_THRESHOLDS,
    BASIS_EXACT,
    BASIS_SINGLE_RUN,
    BASIS_TEST,
    /* The reading means nothing here, as wall time does in a replay. */
    BASIS_NONE,
    BASIS_COUNT
} Basis;

/* How far the figures show a change that is past the thresholds. */
typedef enum {
    SHOWS_NO_CHANGE,
    /* A change could hide in the interval. */
    SHOWS_NOTHING,
    /* It looks like one, and noise could explain it. */
    SHOWS_HINT,
    SHOWS_RELATIVE_CHANGE,
    SHOWS_CHANGE_WITH_WHOLE,
    SHOWS_CHANGE,
} Showing;

/* A change in per cent, with its 95% interval. */
typedef struct {
    double percent, low, high;
    bool is_known;
} Interval;

typedef struct {
    Basis basis;
    Showing shows;
    bool is_rise;
    /* As measured, and against the other passes of the same runs. */
    Interval change, relative;
    /* Where `relative` is known: how the other passes moved where this one ran, as a ratio. */
    double pace;
    /* The same where `shows` rests on `relative`. Else 0. */
    double drift;
    /* The least and the most that new less old can be, in base units. */
    double least_rise, most_rise;
    /* Work that one side lacks could explain it. */
    bool may_lack_work;
} Evidence;

/* In the order that reports list them. */
typedef enum {
    ROW_REGRESSED,
    ROW_IMPROVED,
    ROW_SUSPECT,
    ROW_GROWTH,
    ROW_INCONCLUSIVE,
    ROW_CHANGED,
    ROW_ADDED,
    ROW_REMOVED,
    ROW_UNCHANGED,
    ROW_VERDICT_COUNT
} RowVerdict;

/* Why a verdict is not simply what the figures show. */
typedef enum {
    REASON_NONE,
    REASON_NOISE,
    REASON_UNCONFIRMED,
    REASON_MISSING_WORK,
    REASON_UNKNOWN_WORK,
    REASON_RACE,
    REASON_SCALED,
    REASON_WALL_CLOCK,
    REASON_GRANULARITY,
    REASON_RELATIVE,
    REASON_MOVED,
    REASON_PRICE,
    REASON_PATHS,
    REASON_NEW_CODE,
    REASON_OVER_ALLOWANCE,
    REASON_COUNT
} Reason;

extern const char *const side_names[SIDE_COUNT];
extern const char *const basis_names[BASIS_COUNT];
extern const char *const row_verdict_names[ROW_VERDICT_COUNT];
extern const char *const reason_names[REASON_COUNT];

typedef struct {
    /* By key; NULL where the row was merged over it. */
    const char *names[KEY_COUNT];
    const Measure *measure;
    Amount values[SIDE_COUNT];
    /* Each repetition's value; NULL where that side has none. */
    const Amount *samples[SIDE_COUNT];
    /* What one of a profiler's samples stands for, in base units; 0 if there is no such thing. */
    double period;
    Scope scope;
    /* It is the sum of user and system time, which the builds have only apart. */
    bool is_sum;
    /* A profiler scaled it up from a sliver of the run. */
    bool is_scaled;
    /* It is one more clock's reading of the whole build. */
    bool is_secondary;
    /* Its figures leave out the modules or files that may lack work on one side. */
    bool omits_doubtful;

    Evidence evidence;
    RowVerdict verdict;
    Reason reason;
    /* It regressed, and a trailer accepts that. */
    bool is_accepted;

    /* The rest is for explain/. Another row tells of the same change, or this one is a cause. */
    bool is_echo, is_cause;
    const struct Blame *blame; /* or NULL */
} Finding;

typedef VECTOR(Finding) Findings;

/* For maps: a row's names, with a metric. */
typedef struct {
    uintptr_t parts[KEY_COUNT + 3];
} FindingKey;

FindingKey finding_key(const Finding *finding, const char *metric);

static inline bool findings_share_names(const Finding *a, const Finding *b)
{
    return memcmp(a->names, b->names, sizeof a->names) == 0;
}

static inline bool finding_is_whole(const Finding *finding)
{
    return finding->scope == SCOPE_WHOLE;
}

static inline bool finding_is_shown(const Finding *finding)
{
    return finding->evidence.shows >= SHOWS_CHANGE_WITH_WHOLE;
}

static inline bool finding_is_one_sided(const Finding *finding)
{
    return finding->values[OLD] == AMOUNT_ABSENT || finding->values[NEW] == AMOUNT_ABSENT;
}

/* ROW_REGRESSED for any row that is taken to be worse, whether or not it fails; ROW_IMPROVED for
 * any that is better; and otherwise its verdict. */
RowVerdict finding_trend(const Finding *finding);

static inline bool finding_has_moved(const Finding *finding)
{
    return finding_trend(finding) <= ROW_IMPROVED;
}

/* Whether it is the time, size or memory of a build. Where that may grow, other rows only explain.
 */
bool finding_is_total(const Finding *finding);

/* Whether a row without the doubtful work stands in for the row with it. It does if it shows a rise
 * that the row may hide, or confirms a change that is in doubt. A way is 1 for worse, -1 for
 * better, and otherwise 0. */
static inline bool sound_row_stands_in(int way, int sound_way, bool may_hide, bool is_in_doubt)
{
    return (may_hide && sound_way > 0 && way <= 0) || (is_in_doubt && sound_way == way);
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
/* The time that speaks for the whole build, or NULL. */
const Finding *findings_lead(const Findings *findings);

/* Time leads, then instructions, then memory and size, then the other counters. */
int measure_order(const Measure *a, const Measure *b);
int measure_importance(const Measure *measure);

#endif
