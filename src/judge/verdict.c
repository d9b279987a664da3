#include "judge/verdict.h"

#include <math.h>

#include "judge/readings.h"
#include "judge/threshold.h"
#include "model/profile.h"

/* To fail where the build may grow, a rise must pass these too. */
#define LEAST_CODE (4.0 * 1024)
#define LEAST_MEMORY (64.0 * 1024 * 1024)
/* A race for shared work was never seen to double a figure. */
#define RACE_REACH 2
/* One reading bears another out if it moved by this part as much, and balances it by that part. */
#define BEARS_OUT 0.5
#define BALANCES 0.75

/* The other rows, as one row's verdict needs them. */
typedef struct {
    const Judging *judging;
    const Finding *lead;
    /* By finding_key. */
    Map rows;
    /* By the key of a place and a clock: how far its innermost passes rose and fell. */
    Map moves;
    bool is_faster;
    /* The build's wall-clock time rose and its CPU time did not, so the machine was busy. */
    bool was_loaded;
} Context;

typedef struct {
    RowVerdict verdict;
    Reason reason;
} Ruling;

static const Finding *row_at(const Context *context, FindingKey key)
{
    const Finding *const *found = map_find(&context->rows, MAP_KEY(key));
    return found ? *found : NULL;
}

static const Finding *sibling(const Context *context, const Finding *row, const char *metric)
{
    return row_at(context, finding_key(row, judging_name(context->judging, text_of(metric))));
}

static const Finding *whole_row(const Context *context, const Measure *measure, const char *metric)
{
    return sibling(context, &(Finding){.measure = measure, .scope = SCOPE_WHOLE}, metric);
}

static const char *total_metric(const Context *context, const Measure *measure)
{
    Text total = metric_of_total(measure->metric);
    return total.length ? judging_name(context->judging, total) : measure->metric;
}

static double rise_of(const Finding *row)
{
    return finding_increase(row, row->evidence.drift);
}

/* Whether `other` moved the way that `row` did, and far enough, as far as its noise can tell. */
static bool is_borne_out(const Finding *row, const Finding *other)
{
    double rise = BEARS_OUT * finding_increase(row, 0);
    return rise > 0                          ? other->evidence.most_rise >= rise
           : other->evidence.change.is_known ? other->evidence.least_rise <= rise
                                             : finding_increase(other, 0) <= rise;
}

/* Wall time holds the waits, and the kernel only samples the split into user and system time. */
static bool does_cpu_time_contradict(const Context *context, const Finding *row)
{
    const Design *design = &context->judging->design;
    const Measure *measure = row->measure;
    const Finding *lead = context->lead;
    bool is_wall = design_is_wall_clock(design, measure);
    const Finding *cpu = sibling(context, row, metric_name(KIND_CPU));
    if (cpu && (measure_is_split(measure) || measure->traits.kind == KIND_WALL))
        return !finding_is_shown(cpu) || cpu->evidence.is_rise != row->evidence.is_rise;
    return is_wall && lead && !design_is_wall_clock(design, lead->measure) &&
           (context->was_loaded || (finding_is_shown(row) && !is_borne_out(row, lead)));
}

/* The threshold, as a part of the whole build's time. */
static double share_of_build(const Context *context, const Measure *measure)
{
    Amount percent = threshold_percent(measure, context->judging->thresholds);
    return (double)amount_to_real(percent) / 100 * finding_value(context->lead, OLD);
}

/* Each wait for a core lands whole on whichever pass is running. A few of them can make a change
 * that is too small for CPU time to confirm or to contradict. */
static bool may_be_waiting(const Context *context, const Finding *row)
{
    const Design *design = &context->judging->design;
    const Finding *lead = context->lead;
    return row->scope == SCOPE_PART && design_is_wall_clock(design, row->measure) && lead &&
           !design_is_wall_clock(design, lead->measure) && !finding_is_shown(lead) &&
           fabs(rise_of(row)) < share_of_build(context, row->measure);
}

/* A child that falls under the granularity joins its parent's self time, and leaves its total. */
static bool is_made_by_granularity(const Context *context, const Finding *row)
{
    if (!(row->measure->traits.flags & TRAIT_APPROXIMATE) ||
        context->judging->design.method->is_paired || row->measure->traits.kind != KIND_SELF)
        return false;
    const Finding *total = sibling(context, row, metric_name(KIND_TIME));
    return total && finding_increase(total, row->evidence.drift) / rise_of(row) < BEARS_OUT;
}

static bool is_within_race(const Context *context, const Finding *row)
{
    const Measure *measure = row->measure;
    Race race = context->judging->race;
    bool varies = measure->traits.kind == KIND_COUNTER && row->evidence.basis == BASIS_TEST;
    /* A time's own runs show what the race does to it. */
    if (!(measure->traits.flags & TRAIT_RACED) ||
        (measure_is_timed(measure) && row->evidence.basis == BASIS_TEST) ||
        race < (varies ? RACE_IS_POSSIBLE : RACE_IS_SEEN))
        return false;
    if (measure_is_timed(measure))
        return row->evidence.shows == SHOWS_CHANGE;
    return measure->traits.flags & TRAIT_MEMORY
               ? fabs(rise_of(row)) <= LEAST_MEMORY
               : finding_size(row) <=
                     RACE_REACH * fmin(finding_value(row, OLD), finding_value(row, NEW));
}

/* What could have moved the figures, other than the change. */
static Reason doubt_about(const Context *context, const Finding *row, bool is_better)
{
    if (row->evidence.may_lack_work)
        return REASON_MISSING_WORK;
    if (!context->judging->design.method->is_literal) {
        if (row->is_scaled)
            return REASON_SCALED;
        if (does_cpu_time_contradict(context, row))
            return REASON_WALL_CLOCK;
        if (is_made_by_granularity(context, row))
            return REASON_GRANULARITY;
        if (is_within_race(context, row))
            return REASON_RACE;
    }
    return is_better && !context->judging->match.shows_same_work ? REASON_UNKNOWN_WORK
                                                                 : REASON_NONE;
}

static FindingKey place_and_clock(const Context *context, const Finding *row)
{
    Finding place = *row;
    place.names[KEY_PASS] = NULL;
    return finding_key(&place, total_metric(context, row->measure));
}

/* The whole stood still, and other passes went the other way by as much. A peak of memory is one
 * high-water mark, which passes reach in turn. */
static bool has_only_moved(const Context *context, const Finding *row)
{
    const Measure *measure = row->measure;
    const Finding *whole = measure->unit == UNIT_SECONDS
                               ? context->lead
                               : whole_row(context, measure, total_metric(context, measure));
    if (row->scope != SCOPE_PART || !row->names[KEY_PASS] || !whole || finding_is_shown(whole))
        return false;
    if (measure->traits.merge == MERGE_MAX)
        return !measure->traits.root_rank && measure->traits.flags & TRAIT_MEMORY;
    FindingKey key = place_and_clock(context, row);
    const double *moves = map_find(&context->moves, MAP_KEY(key));
    return moves && moves[!row->evidence.is_rise] >= BALANCES * fabs(rise_of(row));
}

static bool is_price_of_speed(const Context *context, const Finding *row)
{
    bool is_time =
        measure_is_timed(row->measure) && (row->scope == SCOPE_PART || row->is_secondary);
    bool is_memory = row->measure->traits.flags & TRAIT_MEMORY && rise_of(row) < LEAST_MEMORY;
    return context->is_faster && (is_time || is_memory);
}

/* A compiler counts its files' bytes, which a longer path in them changes too. */
static bool is_of_paths(const Context *context, const Finding *row)
{
    const Finding *code = whole_row(context, row->measure, CODE_METRIC);
    return code && code->evidence.shows == SHOWS_NO_CHANGE &&
           string_order(row->measure->traits.headline, catalogue_metric_label(CODE_METRIC)) == 0;
}

/* Where the build may grow: the rise that the allowance lets a row have. Infinite for one that only
 * explains. A rise must also pass `least` to fail. */
static double allowance_of(const Context *context, const Finding *row, double *least)
{
    const Judging *judging = context->judging;
    const Measure *measure = row->measure;
    *least = (double)amount_to_real(thresholds_min_time(judging->thresholds));
    if (row->scope == SCOPE_UNEDITED) {
        *least = fmax(*least, share_of_build(context, measure));
        return -INFINITY;
    }
    if (!finding_is_total(row))
        return INFINITY;
    if (measure->traits.kind == KIND_CODE)
        *least = LEAST_CODE;
    else if (measure->traits.kind == KIND_RSS)
        *least = LEAST_MEMORY;
    else if (measure->unit != UNIT_SECONDS)
        return INFINITY;
    return judging->allowance / 100 * finding_value(row, OLD);
}

/* For a row that is worse, or may be, where the build may grow. */
static Ruling rule_on_growth(const Context *context, const Finding *row)
{
    const Evidence *evidence = &row->evidence;
    double least;
    double allowed = allowance_of(context, row, &least);
    double rise = finding_increase(row, 0);
    if (finding_is_shown(row) && rise > least && evidence->least_rise > allowed)
        return (Ruling){ROW_REGRESSED, REASON_OVER_ALLOWANCE};
    if (finding_is_shown(row) ? rise > fmax(least, allowed)
                              : evidence->most_rise > fmax(least, allowed))
        return (Ruling){ROW_INCONCLUSIVE,
                        evidence->change.is_known ? REASON_NOISE : REASON_UNCONFIRMED};
    if (evidence->shows >= SHOWS_RELATIVE_CHANGE ||
        (evidence->shows == SHOWS_HINT && evidence->change.low > 0 && isfinite(allowed)))
        return (Ruling){ROW_GROWTH, REASON_NEW_CODE};
    return (Ruling){ROW_UNCHANGED, REASON_NONE};
}

static Ruling rule_on_unproven(const Context *context, const Finding *row)
{
    double least;
    if (context->judging->allows_growth &&
        (row->evidence.change.is_known || !measure_is_timed(row->measure)) &&
        allowance_of(context, row, &least) < INFINITY)
        return rule_on_growth(context, row);
    if (context->was_loaded && design_is_wall_clock(&context->judging->design, row->measure))
        return (Ruling){ROW_INCONCLUSIVE, REASON_WALL_CLOCK};
    return (Ruling){ROW_INCONCLUSIVE,
                    row->evidence.shows == SHOWS_HINT ? REASON_UNCONFIRMED : REASON_NOISE};
}

static Ruling rule_on(const Context *context, const Finding *row)
{
    const Judging *judging = context->judging;
    const Evidence *evidence = &row->evidence;
    Direction direction = row->measure->traits.direction;
    if (evidence->basis == BASIS_NONE)
        return (Ruling){ROW_INCONCLUSIVE, REASON_WALL_CLOCK};
    if (evidence->shows == SHOWS_NO_CHANGE)
        return (Ruling){ROW_UNCHANGED, REASON_NONE};
    if (evidence->shows <= SHOWS_HINT)
        return rule_on_unproven(context, row);
    if (finding_is_one_sided(row))
        return (Ruling){row->values[OLD] == AMOUNT_ABSENT ? ROW_ADDED : ROW_REMOVED, REASON_NONE};
    if (direction == DIRECTION_NEUTRAL)
        return (Ruling){ROW_CHANGED, REASON_NONE};

    bool is_better = evidence->is_rise == (direction == DIRECTION_HIGHER);
    bool is_relative = evidence->shows == SHOWS_RELATIVE_CHANGE;
    bool is_literal = judging->design.method->is_literal;
    /* A pass that stood still while the others changed has not changed. */
    if (is_relative && (is_better || context->is_faster))
        return (Ruling){ROW_INCONCLUSIVE, REASON_NOISE};
    Reason doubt = doubt_about(context, row, is_better);
    if (doubt)
        return (Ruling){ROW_INCONCLUSIVE, doubt};
    if (is_of_paths(context, row))
        return (Ruling){ROW_CHANGED, REASON_PATHS};
    if (!is_literal && has_only_moved(context, row))
        return (Ruling){ROW_CHANGED, REASON_MOVED};
    bool may_wait = !is_literal && may_be_waiting(context, row);
    if (is_better)
        return may_wait ? (Ruling){ROW_INCONCLUSIVE, REASON_WALL_CLOCK}
                        : (Ruling){ROW_IMPROVED, REASON_NONE};
    if (!is_literal &&
        (is_price_of_speed(context, row) || (context->is_faster && row->scope == SCOPE_UNEDITED)))
        return (Ruling){ROW_CHANGED, REASON_PRICE};
    if (judging->allows_growth)
        return rule_on_growth(context, row);
    if (may_wait)
        return (Ruling){ROW_SUSPECT, REASON_WALL_CLOCK};
    return is_relative ? (Ruling){ROW_SUSPECT, REASON_RELATIVE}
                       : (Ruling){ROW_REGRESSED, REASON_NONE};
}

/* Passes nest, so only those with none inside them are added up. `outer` is a set of keys. */
static void add_move(Context *context, const Finding *row, const Map *outer)
{
    FindingKey own = finding_key(row, row->measure->metric);
    if (row->scope != SCOPE_PART || row->evidence.shows != SHOWS_CHANGE ||
        row->measure->traits.merge != MERGE_SUM || row->measure->traits.flags & TRAIT_ENCLOSING ||
        map_find(outer, MAP_KEY(own)) || doubt_about(context, row, !row->evidence.is_rise))
        return;
    FindingKey key = place_and_clock(context, row);
    double *moves = map_get(&context->moves, MAP_KEY(key), sizeof(double[2]));
    moves[row->evidence.is_rise] += fabs(rise_of(row));
}

static void add_moves(Context *context, const Findings *rows)
{
    Map outer = {0};
    for (size_t i = 0; i < rows->count; i++) {
        Finding row = rows->items[i];
        const char *metric = total_metric(context, row.measure);
        const char *pass = row.names[KEY_PASS];
        const char *slash = pass ? strrchr(pass, '/') : NULL;
        if (metric == row.measure->metric && !slash)
            continue;
        if (metric == row.measure->metric)
            row.names[KEY_PASS] =
                judging_name(context->judging, (Text){pass, (size_t)(slash - pass)});
        FindingKey key = finding_key(&row, metric);
        map_get(&outer, MAP_KEY(key), 1);
    }
    for (size_t i = 0; i < rows->count; i++)
        add_move(context, &rows->items[i], &outer);
    map_release(&outer);
}

void verdict_of_rows(const Judging *judging, Findings *rows)
{
    const Finding *lead = findings_lead(rows);
    Context context = {.judging = judging, .lead = lead};
    for (size_t i = 0; i < rows->count; i++) {
        const Finding *row = &rows->items[i];
        FindingKey key = finding_key(row, row->measure->metric);
        *(const Finding **)map_get(&context.rows, MAP_KEY(key), sizeof row) = row;
        context.was_loaded |= lead && row->is_secondary && finding_is_shown(row) &&
                              design_is_wall_clock(&judging->design, row->measure) &&
                              !is_borne_out(row, lead);
    }
    context.is_faster = lead && finding_is_shown(lead) && !lead->evidence.is_rise &&
                        !doubt_about(&context, lead, true);
    add_moves(&context, rows);
    for (size_t i = 0; i < rows->count; i++) {
        Ruling ruling = rule_on(&context, &rows->items[i]);
        rows->items[i].verdict = ruling.verdict;
        rows->items[i].reason = ruling.reason;
    }
    map_release(&context.rows);
    map_release(&context.moves);
}
