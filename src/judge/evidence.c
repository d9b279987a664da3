#include "judge/evidence.h"

#include <math.h>
#include <stdlib.h>

#include "judge/estimate.h"
#include "judge/factors.h"
#include "judge/readings.h"
#include "judge/statistics.h"
#include "judge/threshold.h"

/* Fractions of the build: a pass's change under the first is not worth reporting, and a pass
 * under the second gets less of the budget. */
#define NEGLIGIBLE 0.0003
#define SIZEABLE 0.005
/* What a row weighs if a better one tells of the same pass. */
#define ROUGH_WEIGHT 0.1
/* A machine's speed drifts by up to this ratio over minutes, so that neighbouring runs agree better
 * than they should. */
#define DRIFT 1.25
/* A busy machine slows some passes more than the median one: by up to so many times as much again.
 */
#define MOST_SENSITIVE 2
/* An interval that reaches further than this percentage does not show "no change". */
#define TOLERANCE 3.0

/* A row that needs a test. */
typedef struct {
    Finding *finding;
    Estimate estimate;
} Row;

typedef struct {
    const Judging *judging;
    const Method *method;
    Runs runs;
    bool is_by_pass;
    const Finding *lead;
    /* By unit: what a row's cost is a part of. */
    double totals[UNIT_RATE + 1];
    /* A set of the names that have a row of self time. */
    Map with_self;
    VECTOR(Row) rows;
    Arena arena;
} Testing;

/* A change on a row's scale as a percentage of its old value; infinite if that is zero. */
static double percent_of(const Row *row, double change)
{
    if (row->estimate.scale == 0 || change == 0)
        return 100 * expm1(change);
    return 100 * change * row->estimate.scale / fabs(finding_value(row->finding, OLD));
}

/* The same in base units. */
static double amount_of(const Row *row, double change)
{
    return row->estimate.scale > 0 ? change * row->estimate.scale
                                   : finding_value(row->finding, OLD) * expm1(change);
}

static double share_of(const Testing *testing, const Finding *finding)
{
    double total = testing->totals[finding->measure->unit];
    return measure_is_timer(finding->measure) && total > 0 ? finding_size(finding) / total : 1;
}

static double least_percent(const Testing *testing, const Measure *measure)
{
    const Judging *judging = testing->judging;
    double percent = (double)amount_to_real(threshold_percent(measure, judging->thresholds));
    return measure_is_timed(measure) ? fmax(percent, judging->design.least_percent) : percent;
}

/* Whether a change of so many base units is worth a word. */
static bool is_material(const Testing *testing, const Measure *measure, double change)
{
    Amount min_time = testing->judging->thresholds->min_time;
    if (measure->unit == UNIT_SECONDS && min_time != AMOUNT_ABSENT)
        return fabs(change) > (double)amount_to_real(min_time);
    return !measure_is_timer(measure) || !testing->is_by_pass ||
           fabs(change) > NEGLIGIBLE * testing->totals[measure->unit];
}

/* 1 for a change the other way, or one within the thresholds. */
static double p_value_of(const Testing *testing, const Row *row, const Test *test, bool of_rise)
{
    const Measure *measure = row->finding->measure;
    bool counts = test->degrees_of_freedom > 0 && (test->change > 0) == of_rise &&
                  fabs(percent_of(row, test->change)) > least_percent(testing, measure) &&
                  is_material(testing, measure, amount_of(row, test->change));
    return counts ? test_p_value(test, of_rise) : 1;
}

/* A replay has no drift to take out, and modules and files do not drift together. */
static bool is_relative(const Testing *testing, const Row *row)
{
    return row->estimate.has_relative && testing->is_by_pass && !testing->method->is_paired;
}

static bool is_in_pool(const Testing *testing, const Row *row, Pool pool)
{
    const Finding *finding = row->finding;
    if (finding->measure->traits.direction == DIRECTION_NEUTRAL)
        return pool == POOL_NEUTRAL;
    if (finding->scope != SCOPE_PART)
        return pool == (finding == testing->lead || finding->scope == SCOPE_UNEDITED ? POOL_LEAD
                                                                                     : POOL_WHOLE);
    /* With no time for the whole build, only the passes' own figures can show that all rose. */
    return is_relative(testing, row)
               ? pool == POOL_RELATIVE || (pool == POOL_PARTS && !testing->lead)
               : pool == POOL_PARTS;
}

/* Where a pass has a total and a self time, one of them is tested in earnest. A replay records
 * every event, so its self times are whole, and those are where a change arises. */
static double weight_of(const Testing *testing, const Finding *finding)
{
    const Measure *measure = finding->measure;
    bool is_paired = testing->method->is_paired;
    bool is_second = measure->traits.kind == KIND_SELF
                         ? !is_paired && measure->traits.flags & TRAIT_APPROXIMATE
                         : is_paired && map_find(&testing->with_self, MAP_KEY(finding->names));
    bool is_rough = is_second || measure_is_split(measure) || !measure_is_timed(measure);
    double size = fmin(1, share_of(testing, finding) / SIZEABLE);
    return fmax(1e-6, size * size) * (is_rough ? ROUGH_WEIGHT : 1);
}

static double rate_of(const Testing *testing, Pool pool)
{
    return testing->judging->budget * testing->method->rates[pool];
}

static double drift_rate(const Testing *testing)
{
    return testing->judging->budget * testing->method->drift_rate;
}

/* Whether a row's own figures moved further than a change in the machine's speed explains. */
static bool is_beyond_drift(const Testing *testing, const Row *row, Pool pool, bool of_rise)
{
    const Estimate *estimate = &row->estimate;
    bool is_sure = p_value_of(testing, row, &estimate->own, of_rise) < drift_rate(testing);
    if (pool == POOL_RELATIVE)
        return is_sure && estimate->pace / estimate->relative.change < 1.0 / MOST_SENSITIVE;
    return is_sure || !measure_is_timed(row->finding->measure) ||
           fabs(estimate->own.change) > log(DRIFT);
}

static void note_discovery(const Testing *testing, const Row *row, Pool pool, bool of_rise)
{
    Evidence *evidence = &row->finding->evidence;
    bool is_own = is_beyond_drift(testing, row, pool, of_rise);
    if (evidence->shows == SHOWS_CHANGE || (!is_own && pool != POOL_RELATIVE))
        return;
    evidence->shows = is_own ? SHOWS_CHANGE : SHOWS_RELATIVE_CHANGE;
    evidence->is_rise = of_rise;
    evidence->drift = pool == POOL_RELATIVE ? exp(row->estimate.pace) : 0;
}

/* Benjamini and Hochberg's procedure. A change that is called also lies outside its interval. */
static void discover(const Testing *testing, Pool pool, bool of_rise)
{
    VECTOR(Hypothesis) hypotheses = {0};
    VECTOR(const Row *) members = {0};
    for (size_t i = 0; i < testing->rows.count; i++) {
        const Row *row = &testing->rows.items[i];
        const Test *test = pool == POOL_RELATIVE ? &row->estimate.relative : &row->estimate.own;
        if (test->degrees_of_freedom == 0 || !is_in_pool(testing, row, pool))
            continue;
        VECTOR_PUSH(hypotheses, (Hypothesis){p_value_of(testing, row, test, of_rise),
                                             weight_of(testing, row->finding)});
        VECTOR_PUSH(members, row);
    }
    double cutoff = discovery_cutoff(hypotheses.items, hypotheses.count, rate_of(testing, pool));
    for (size_t i = 0; i < members.count; i++) {
        const Hypothesis *hypothesis = &hypotheses.items[i];
        if (hypothesis->p_value < TAIL && hypothesis->p_value / hypothesis->weight <= cutoff)
            note_discovery(testing, members.items[i], pool, of_rise);
    }
    free(hypotheses.items);
    free(members.items);
}

static Interval interval_of(const Row *row, const Test *test)
{
    if (test->degrees_of_freedom == 0)
        return (Interval){0};
    double margin = test_margin(test, TAIL);
    Interval interval = {percent_of(row, test->change), percent_of(row, test->change - margin),
                         percent_of(row, test->change + margin), true};
    if (finding_value(row->finding, OLD) > 0 && finding_value(row->finding, NEW) >= 0)
        interval.low = fmax(interval.low, -100);
    return isfinite(interval.low) && isfinite(interval.high) ? interval : (Interval){0};
}

static void set_intervals(const Testing *testing, const Row *row)
{
    Finding *finding = row->finding;
    Evidence *evidence = &finding->evidence;
    const Test *own = &row->estimate.own;
    Interval *change = &evidence->change;
    *change = interval_of(row, own);
    /* The interval is about the geometric mean, which one wild run can part from the plain one. */
    long double plain;
    if (change->is_known && finding_percent(finding, &plain))
        *change = (Interval){(double)plain, fmin(change->low, (double)plain),
                             fmax(change->high, (double)plain), true};
    if (is_relative(testing, row))
        evidence->relative = interval_of(row, &row->estimate.relative);
    evidence->pace = evidence->relative.is_known ? exp(row->estimate.pace) : 0;
    evidence->basis = own->degrees_of_freedom > 0 ? BASIS_TEST : BASIS_SINGLE_RUN;
    if (change->is_known) {
        evidence->least_rise = change->low / 100 * fabs(finding_value(finding, OLD));
        evidence->most_rise = change->high / 100 * fabs(finding_value(finding, OLD));
    } else {
        evidence->least_rise =
            finding_value(finding, NEW) / readings_leap(finding) - finding_value(finding, OLD);
    }
}

/* Once the whole build has moved, saying that a part moved with it is no further risk. */
static bool may_follow_whole(const Testing *testing, const Row *row)
{
    const Finding *lead = testing->lead;
    return lead && lead != row->finding && finding_is_shown(lead) &&
           measure_is_timed(row->finding->measure) &&
           lead->evidence.is_rise == (row->estimate.own.change > 0);
}

/* The rule for runs that are too few to show their own spread. */
static Showing show_by_leap(const Testing *testing, const Row *row)
{
    const Finding *finding = row->finding;
    const Judging *judging = testing->judging;
    const Estimate *estimate = &row->estimate;
    bool is_rise = estimate->own.change > 0;
    Test floor = {estimate->own.change, 0, 1, estimate->own.least_error};
    double p_value = p_value_of(testing, row, &floor, is_rise);
    bool is_tiny = finding->measure->unit != UNIT_SECONDS && share_of(testing, finding) < SIZEABLE;
    if (is_tiny || p_value == 1 || !threshold_is_passed(finding, judging->thresholds))
        return SHOWS_NO_CHANGE;
    if (!readings_have_leapt(finding, &judging->design, is_rise) ||
        p_value >= rate_of(testing, POOL_PARTS) / (double)testing->rows.count)
        return SHOWS_HINT;
    double against_others = is_rise ? estimate->relative.change : -estimate->relative.change;
    if (!is_relative(testing, row) || against_others > log(readings_leap(finding)) ||
        !testing->lead)
        return SHOWS_CHANGE;
    return may_follow_whole(testing, row) ? SHOWS_CHANGE_WITH_WHOLE : SHOWS_HINT;
}

static Showing show_by_interval(const Testing *testing, const Row *row)
{
    const Test *own = &row->estimate.own;
    const Test *test = is_relative(testing, row) ? &row->estimate.relative : own;
    if (may_follow_whole(testing, row) && p_value_of(testing, row, own, own->change > 0) < TAIL)
        return SHOWS_CHANGE_WITH_WHOLE;
    if (p_value_of(testing, row, test, test->change > 0) < TAIL)
        return SHOWS_HINT;
    const Measure *measure = row->finding->measure;
    double reach = fabs(own->change) + test_margin(own, TAIL);
    bool is_wide =
        fabs(percent_of(row, reach)) > fmax(TOLERANCE, least_percent(testing, measure)) &&
        is_material(testing, measure, finding_size(row->finding) * reach);
    return is_wide ? SHOWS_NOTHING : SHOWS_NO_CHANGE;
}

static void conclude(const Testing *testing, const Row *row)
{
    const double few = 2;
    Evidence *evidence = &row->finding->evidence;
    double degrees = row->estimate.own.degrees_of_freedom;
    set_intervals(testing, row);
    if (evidence->shows == SHOWS_CHANGE)
        return;
    Showing by_leap = degrees <= few ? show_by_leap(testing, row) : SHOWS_NO_CHANGE;
    if (degrees == 0 || by_leap > SHOWS_HINT)
        evidence->shows = by_leap;
    else if (evidence->shows != SHOWS_RELATIVE_CHANGE)
        evidence->shows = show_by_interval(testing, row);
    if (evidence->shows != SHOWS_RELATIVE_CHANGE) {
        evidence->is_rise = finding_delta(row->finding) > 0;
        evidence->drift = 0;
    }
}

/* A timer leaves out what is too small to print, and a profile what it happened not to hit. */
static Showing show_one_sided(const Testing *testing, const Finding *finding)
{
    const Design *design = &testing->judging->design;
    Side side = finding->values[OLD] == AMOUNT_ABSENT ? NEW : OLD;
    Thresholds thresholds = *testing->judging->thresholds;
    if (thresholds.min_time == AMOUNT_ABSENT && design->runs[side] > 1)
        thresholds.min_time = 0;
    Showing plain = threshold_showing(finding, &thresholds);
    if (!plain || !is_material(testing, finding->measure, finding_size(finding)))
        return SHOWS_NO_CHANGE;
    return readings_are_above_zero(finding, design, side) ? plain : SHOWS_HINT;
}

/* Gives a row the evidence that needs no test, or else adds it to those that need one. */
static void admit(Testing *testing, Finding *finding)
{
    const Judging *judging = testing->judging;
    const Measure *measure = finding->measure;
    Evidence *evidence = &finding->evidence;
    bool counts_long_events = measure->unit == UNIT_COUNT &&
                              measure->traits.flags & TRAIT_APPROXIMATE &&
                              measure->traits.direction == DIRECTION_NEUTRAL;
    if (evidence->basis == BASIS_NONE)
        return;
    if (testing->method->is_literal || counts_long_events) {
        evidence->shows = threshold_showing(finding, judging->thresholds);
    } else if (finding_is_one_sided(finding)) {
        evidence->shows = show_one_sided(testing, finding);
    } else if (readings_are_exact(finding, &judging->design)) {
        evidence->basis = BASIS_EXACT;
        evidence->shows = threshold_showing(finding, judging->thresholds);
    } else if (finding_size(finding) > 0) {
        double *readings = readings_of(finding, &judging->design, &testing->arena);
        VECTOR_PUSH(
            testing->rows,
            (Row){finding, {readings, .scale = estimate_scale(readings, testing->runs.count)}});
    }
}

static bool adjust_readings(Testing *testing, JobSet jobs, const Findings *findings, Error *error)
{
    size_t size = testing->runs.count * sizeof(double);
    double **adjusted = arena_alloc(&testing->arena, findings->count * sizeof *adjusted);
    for (size_t i = 0; i < testing->rows.count; i++) {
        Row *row = &testing->rows.items[i];
        const Measure *measure = row->finding->measure;
        if (row->finding->scope == SCOPE_PART && measure->unit == UNIT_SECONDS &&
            measure->traits.merge == MERGE_SUM)
            row->estimate.adjusted = adjusted[row->finding - findings->items] =
                memcpy(arena_alloc(&testing->arena, size), row->estimate.readings, size);
    }
    return factors_divide_out(testing->judging, jobs, findings, adjusted, error);
}

/* A family is the parts that have one metric, or the rows that cover whole jobs and do. */
static int family_order(const Row *a, const Row *b)
{
    int order = ORDER(a->finding->scope == SCOPE_PART, b->finding->scope == SCOPE_PART);
    return order ? order : measure_order(a->finding->measure, b->finding->measure);
}

static int row_order(const void *left, const void *right)
{
    const Row *a = left;
    const Row *b = right;
    int order = family_order(a, b);
    order = order ? order : ORDER(finding_size(b->finding), finding_size(a->finding));
    return order ? order : ORDER(a->finding, b->finding);
}

static void estimate_family(Testing *testing, Row *first, const Row *end)
{
    const Design *design = &testing->judging->design;
    const Measure *measure = first->finding->measure;
    double step = measure->unit == UNIT_SECONDS ? 1 : 0;
    for (const Row *row = first; step > 0 && row < end; row++)
        step = fmin(step, readings_step(row->finding, design));
    VECTOR(Estimate *) members = {0};
    for (Row *row = first; row < end; row++) {
        row->estimate.own.least_error =
            readings_least_error(row->finding, design, step, row->estimate.scale);
        estimate_alone(&row->estimate, testing->runs);
        VECTOR_PUSH(members, &row->estimate);
    }
    if (first->finding->scope == SCOPE_PART && measure_is_timed(measure))
        estimate_together(members.items, members.count, testing->runs);
    free(members.items);
}

/* The smallest change in the whole build's time that a test would call. */
static double smallest_shown(const Testing *testing, const Test *test)
{
    double rate = rate_of(testing, POOL_LEAD);
    return fmin(test_margin(test, fmin(rate, drift_rate(testing))),
                fmax(log(DRIFT), test_margin(test, rate)));
}

static Resolution resolution_of(const Testing *testing, const Row *lead)
{
    enum { MOST_RUNS_ADVISED = 200 };
    const size_t *counts = testing->judging->design.runs;
    const Test *own = &lead->estimate.own;
    double least = least_percent(testing, lead->finding->measure);
    double seen = fabs(lead->finding->evidence.change.percent);
    Resolution resolution = {.percent = fmax(least, 100 * expm1(smallest_shown(testing, own))),
                             .target = fmax(fmax(TOLERANCE, least), seen)};
    double now = 2 / (1 / (double)counts[OLD] + 1 / (double)counts[NEW]);
    for (unsigned runs = (unsigned)now + 1; !resolution.runs_needed && runs <= MOST_RUNS_ADVISED;
         runs += 1 + runs / 20) {
        Test test = {0, own->error * sqrt(now / runs),
                     (runs - 1) * (testing->runs.are_paired ? 1 : 2), own->least_error};
        /* Four times in five, which needs the change to clear its margin by 0.84 errors. */
        if (smallest_shown(testing, &test) + 0.84 * test.error <= log1p(resolution.target / 100))
            resolution.runs_needed = runs;
    }
    return resolution;
}

static void survey(Testing *testing, Findings *findings)
{
    for (size_t i = 0; i < findings->count; i++) {
        Finding *finding = &findings->items[i];
        double rise = finding_increase(finding, 0);
        bool is_trusted = design_trusts(&testing->judging->design, finding->measure);
        finding->evidence = (Evidence){.basis = is_trusted ? BASIS_THRESHOLDS : BASIS_NONE,
                                       .is_rise = finding_delta(finding) > 0,
                                       .least_rise = rise,
                                       .most_rise = rise};
        double *total = &testing->totals[finding->measure->unit];
        if (finding->measure->traits.kind == KIND_SELF)
            map_get(&testing->with_self, MAP_KEY(finding->names), 1);
        if (measure_is_timer(finding->measure))
            *total = fmax(*total, finding_size(finding));
    }
    testing->lead = findings_lead(findings);
    if (testing->lead)
        testing->totals[UNIT_SECONDS] = finding_size(testing->lead);
}

static void test_rows(Testing *testing, Resolution *resolution)
{
    VECTOR_SORT(testing->rows, row_order);
    Row *rows = testing->rows.items;
    for (size_t first = 0, end = 0; first < testing->rows.count; first = end) {
        while (end < testing->rows.count && family_order(&rows[first], &rows[end]) == 0)
            end++;
        estimate_family(testing, rows + first, rows + end);
    }
    for (Pool pool = 0; pool < POOL_COUNT; pool++) {
        discover(testing, pool, true);
        discover(testing, pool, false);
    }
    /* The leading time comes first in that order, so the others can follow it. */
    for (size_t i = 0; i < testing->rows.count; i++) {
        conclude(testing, &rows[i]);
        if (rows[i].finding == testing->lead && rows[i].estimate.own.degrees_of_freedom > 0)
            *resolution = resolution_of(testing, &rows[i]);
    }
}

/* The whole build's row with the same figures, which come first; or NULL. */
static const Finding *repeated_by(const Findings *findings, const Finding *row)
{
    for (const Finding *whole = findings->items;
         row->scope == SCOPE_REPEAT && finding_is_whole(whole); whole++)
        if (measure_order(whole->measure, row->measure) == 0 &&
            memcmp(whole->values, row->values, sizeof row->values) == 0 &&
            whole->measure->threshold == row->measure->threshold)
            return whole;
    return NULL;
}

bool evidence_gather(const Judging *judging, const Keys *keys, JobSet jobs, Findings *rows,
                     Resolution *resolution, Error *error)
{
    const Design *design = &judging->design;
    const Method *method = design->method;
    Testing testing = {
        .judging = judging,
        .method = method,
        .runs = {design->runs[OLD], design->runs[OLD] + design->runs[NEW], method->is_paired},
        .is_by_pass = keys_are_pass(keys)};
    survey(&testing, rows);
    for (size_t i = 0; i < rows->count; i++)
        if (!repeated_by(rows, &rows->items[i]))
            admit(&testing, &rows->items[i]);
    bool has_factors = method->uses_runs && !method->is_paired && testing.is_by_pass;
    bool ok = !has_factors || adjust_readings(&testing, jobs, rows, error);
    if (ok)
        test_rows(&testing, resolution);
    for (size_t i = 0; i < rows->count; i++) {
        Finding *row = &rows->items[i];
        const Finding *whole = repeated_by(rows, row);
        row->evidence = whole ? whole->evidence : row->evidence;
        row->is_secondary = row->scope != SCOPE_PART && row->scope != SCOPE_UNEDITED &&
                            testing.lead && row->measure->unit == UNIT_SECONDS &&
                            row != testing.lead && whole != testing.lead;
    }
    free(testing.rows.items);
    map_release(&testing.with_self);
    arena_release(&testing.arena);
    return ok;
}
