#include "judge/estimate.h"

#include <math.h>
#include <stdlib.h>

#include "judge/readings.h"
#include "judge/statistics.h"

enum {
    /* With fewer rows, their median says too little about a run. */
    FEWEST_SHARING = 10,
    /* How many rows on each side of one count as being of its size. */
    LEAST_REACH = 4,
    MOST_REACH = 15,
    /* Tiny rows scatter so much that, left to the fit, they would cost the others their gain. */
    LEAST_ADDED_FREEDOM = 8,
    MOST_ADDED_FREEDOM = 20,
    ROWS_PER_FREEDOM = 8,
    /* With fewer, there is no telling which round is the odd one. */
    FEWEST_ROUNDS_TO_TRIM = 4,
    /* A spike would swell the spread that it is judged by. So each row's odd round is first pulled
     * right in, and then let out by steps. */
    TRIMMING_STEPS = 4,
};

/* How unequally rows follow a run's common factor: this over the root of their number, as fewer
 * passes are coarser and less alike. A row that is made of the events over some length gains
 * events as well as time in a slow run. */
#define SLOPE_SPREAD 0.7
#define APPROXIMATE_SLOPE_SPREAD 0.25
/* The largest steady bias to allow for in a row that is a hundredth of the largest. */
#define MOST_BIAS 0.005
/* A round this many standard deviations from a row's median round was disturbed. */
#define SPIKE 3.0
/* Turns the median size of normal deviations into their standard deviation. */
#define NORMAL_SCALE 1.4826

double test_chance(const Test *test, bool of_rise)
{
    double change = of_rise ? test->change : -test->change;
    double by_runs = test->error > 0 ? student_tail(change / test->error, test->freedom) : 0;
    return fmax(by_runs, student_tail(change / test->least_error, INFINITY));
}

double test_margin(const Test *test, double chance)
{
    /* No t is under the normal's, so the floor often need not be looked at. */
    double by_runs = test->error > 0 ? test->error * student_critical(chance, test->freedom) : 0;
    return test->error >= test->least_error
               ? by_runs
               : fmax(by_runs, test->least_error * student_critical(chance, INFINITY));
}

/* Rows of one metric, with room for one row's values: the old side's, then the new side's. */
typedef struct {
    Estimate *rows;
    size_t count;
    const Design *design;
    size_t width;
    double *values, *factors;
} Family;

/* The difference between the sides' means. Its variance is `spread` times `weight`. */
typedef struct {
    double change, weight;
    Variance spread;
} Contrast;

typedef struct {
    double count, mean, squares;
} Moments;

static void moments_add(Moments *moments, double value)
{
    if (isnan(value))
        return;
    double deviation = value - moments->mean;
    moments->mean += deviation / ++moments->count;
    moments->squares += deviation * (value - moments->mean);
}

static Variance spread_of(double squares, double freedom)
{
    return freedom > 0 ? (Variance){squares / freedom, freedom} : (Variance){0};
}

static Contrast contrast_of(const Family *family, const double *values)
{
    size_t old_runs = family->design->runs[OLD];
    Moments pairs = {0};
    for (size_t run = 0; family->design->method == METHOD_PAIRED && run < old_runs; run++)
        moments_add(&pairs, values[old_runs + run] - values[run]);
    if (pairs.count > 0)
        return (Contrast){pairs.mean, 1 / pairs.count, spread_of(pairs.squares, pairs.count - 1)};

    Moments old = {0};
    Moments new = {0};
    for (size_t i = 0; i < family->width; i++)
        moments_add(i < old_runs ? &old : &new, values[i]);
    return (Contrast){new.mean - old.mean, 1 / old.count + 1 / new.count,
                      spread_of(old.squares + new.squares, old.count + new.count - 2)};
}

static double reading_at(const Family *family, const Estimate *row, size_t index)
{
    size_t old_runs = family->design->runs[OLD];
    return index < old_runs ? reading_of(row->finding, OLD, index)
                            : reading_of(row->finding, NEW, index - old_runs);
}

static void choose_scale(const Family *family, Estimate *row)
{
    Moments sizes = {0};
    bool is_positive = true;
    for (size_t i = 0; i < family->width; i++) {
        double reading = reading_at(family, row, i);
        moments_add(&sizes, fabs(reading));
        is_positive &= isnan(reading) || reading > 0;
    }
    row->scale = is_positive ? 0 : sizes.mean > 0 ? sizes.mean : 1;
}

/* Sets the family's values to a row's, on its scale, less the factors found so far. */
static Contrast contrast_row(const Family *family, const Estimate *row)
{
    for (size_t i = 0; i < family->width; i++) {
        double reading = reading_at(family, row, i) / exp(family->factors[i]);
        family->values[i] = row->scale > 0 ? reading / row->scale : log(reading);
    }
    return contrast_of(family, family->values);
}

static void estimate_alone(const Family *family, Estimate *row, double step)
{
    choose_scale(family, row);
    Contrast contrast = contrast_row(family, row);
    row->raw = (Test){contrast.change, sqrt(contrast.spread.value * contrast.weight),
                      contrast.spread.freedom,
                      readings_least_error(row->finding, family->design, step, row->scale)};
}

/* Precise enough to show a run's speed. */
static bool is_witness(const Family *family, const Estimate *row)
{
    for (size_t i = 0; i < family->width; i++)
        if (!(reading_at(family, row, i) > 0))
            return false;
    return row->raw.least_error < 0.5;
}

/* A run's factor is the median, over rows, of its deviation from the row's mean. */
static bool find_factors(Family *family)
{
    double *deviations = memory_zeroed(family->count * family->width, sizeof *deviations);
    size_t count = 0;
    for (const Estimate *row = family->rows; row < family->rows + family->count; row++) {
        if (!is_witness(family, row))
            continue;
        Moments logs = {0};
        contrast_row(family, row);
        for (size_t i = 0; i < family->width; i++)
            moments_add(&logs, family->values[i]);
        for (size_t i = 0; i < family->width; i++)
            deviations[i * family->count + count] = family->values[i] - logs.mean;
        count++;
    }
    for (size_t i = 0; count >= FEWEST_SHARING && i < family->width; i++)
        family->factors[i] = median_of(deviations + i * family->count, count);
    free(deviations);
    return count >= FEWEST_SHARING;
}

static size_t reach_of(const Family *family)
{
    size_t reach = family->count / 10;
    return reach < LEAST_REACH ? LEAST_REACH : reach > MOST_REACH ? MOST_REACH : reach;
}

/* The variance of a bias that repeats in every run, such as one from the layout of a binary. It
 * shows as rows of one size lying further from zero than their own runs explain. */
static double bias_near(const Family *family, const Contrast *residuals, const Variance *spreads,
                        size_t index)
{
    Window window = window_around(index, family->count, reach_of(family));
    double sizes[2 * MOST_REACH + 1];
    double variances[2 * MOST_REACH + 1];
    size_t count = window.end - window.first;
    for (size_t i = 0; i < count; i++) {
        sizes[i] = fabs(residuals[window.first + i].change);
        variances[i] = spreads[window.first + i].value * residuals[window.first + i].weight;
    }
    double excess = pow(NORMAL_SCALE * median_of(sizes, count), 2) - median_of(variances, count);
    double share = finding_size(family->rows[index].finding) / finding_size(family->rows->finding);
    return fmax(0, fmin(excess, MOST_BIAS * MOST_BIAS * 0.01 / share));
}

static bool is_approximate(const Estimate *row)
{
    return row->finding->measure->traits.flags & TRAIT_APPROXIMATE;
}

static void combine(Estimate *row, const Contrast *common, const Contrast *residual,
                    Variance spread, double bias, double slope)
{
    slope = is_approximate(row) ? APPROXIMATE_SLOPE_SPREAD : slope;
    double least = row->raw.least_error;
    Variance both = variance_sum(spread, common->spread);
    row->common = (Test){common->change, sqrt(common->spread.value * common->weight),
                         common->spread.freedom, least};
    row->raw =
        (Test){row->raw.change, sqrt(both.value * residual->weight + bias), both.freedom, least};
    row->relative =
        (Test){residual->change,
               sqrt(spread.value * residual->weight + bias + pow(slope * common->change, 2)),
               spread.freedom, least};
}

/* A paired row's contrast, with the round that is furthest from the median one pulled in to
 * `limit` from it. Only one: where more stray, that is the row's noise. */
static Contrast contrast_trimmed(const Family *family, const Estimate *row, double limit)
{
    size_t rounds = family->design->runs[OLD];
    double *old = family->values;
    double *new = family->values + rounds;
    Contrast plain = contrast_row(family, row);
    if (plain.spread.freedom + 1 < (double)rounds)
        return plain;
    for (size_t i = 0; i < rounds; i++) {
        new[i] -= old[i];
        old[i] = 0;
    }
    double median = median_of(new, rounds);
    double *odd = new[rounds - 1] - median > median - new[0] ? &new[rounds - 1] : new;
    *odd = fmax(median - limit, fmin(median + limit, *odd));
    return contrast_of(family, family->values);
}

static void moderate(const Family *part, const Contrast *residuals, Variance *spreads)
{
    for (size_t i = 0; i < part->count; i++) {
        spreads[i] = residuals[i].spread;
        /* Equal readings would otherwise drag the trend down without limit. */
        spreads[i].value = fmax(spreads[i].value, pow(part->rows[i].raw.least_error, 2));
    }
    /* Passes nest, so a few rows hold less than their number suggests. */
    double worth = (double)part->count / (double)ROWS_PER_FREEDOM;
    if (part->count >= FEWEST_SHARING)
        variances_moderate(spreads, part->count, reach_of(part), fmin(LEAST_ADDED_FREEDOM, worth),
                           fmin(MOST_ADDED_FREEDOM, worth));
}

/* An interruption lands whole on whichever pass is running, in one twin and one round. */
static void trim_spikes(const Family *part, double reach, Contrast *residuals, Variance *spreads)
{
    for (size_t i = 0; i < part->count; i++) {
        Contrast trimmed = contrast_trimmed(part, &part->rows[i], reach * sqrt(spreads[i].value));
        part->rows[i].raw.change += trimmed.change - residuals[i].change;
        residuals[i] = trimmed;
    }
    moderate(part, residuals, spreads);
}

static void share_noise(const Family *family, Family part)
{
    const Design *design = family->design;
    Contrast common = contrast_of(family, family->factors);
    Contrast *residuals = memory_zeroed(part.count, sizeof *residuals);
    Variance *spreads = memory_zeroed(part.count, sizeof *spreads);
    for (size_t i = 0; i < part.count; i++)
        residuals[i] = contrast_row(family, &part.rows[i]);
    moderate(&part, residuals, spreads);
    bool trims = design->method == METHOD_PAIRED && design->runs[OLD] >= FEWEST_ROUNDS_TO_TRIM &&
                 part.count >= FEWEST_SHARING;
    for (int step = 0; trims && step < TRIMMING_STEPS; step++)
        trim_spikes(&part, step ? SPIKE : 0, residuals, spreads);
    for (size_t i = 0; i < part.count; i++)
        combine(&part.rows[i], &common, &residuals[i], spreads[i],
                part.count >= FEWEST_SHARING ? bias_near(&part, residuals, spreads, i) : 0,
                SLOPE_SPREAD / sqrt((double)family->count));
    free(residuals);
    free(spreads);
}

static void estimate_family(Family *family, bool shares_noise)
{
    const Measure *measure = family->rows->finding->measure;
    double step = measure->unit == UNIT_SECONDS ? 1 : 0;
    for (size_t i = 0; step > 0 && i < family->count; i++)
        step = fmin(step, readings_step(family->rows[i].finding, family->design));
    memset(family->factors, 0, family->width * sizeof *family->factors);
    for (size_t i = 0; i < family->count; i++) {
        estimate_alone(family, &family->rows[i], step);
        shares_noise &= family->rows[i].raw.freedom > 0;
    }
    if (!shares_noise || !measure_is_timed(measure) || !find_factors(family))
        return;

    /* Approximate rows come last, and have a trend of their own. */
    Family precise = *family;
    Family approximate = *family;
    while (precise.count && is_approximate(&precise.rows[precise.count - 1]))
        precise.count--;
    approximate.rows += precise.count;
    approximate.count -= precise.count;
    share_noise(family, precise);
    share_noise(family, approximate);
}

static int family_order(const Estimate *a, const Estimate *b)
{
    return measure_order(a->finding->measure, b->finding->measure);
}

static int row_order(const void *left, const void *right)
{
    const Estimate *a = left;
    const Estimate *b = right;
    int order = family_order(a, b);
    order = order ? order : ORDER(is_approximate(a), is_approximate(b));
    order = order ? order : ORDER(finding_size(b->finding), finding_size(a->finding));
    return order ? order : ORDER(a->finding, b->finding);
}

void estimate_changes(Estimate *rows, size_t count, const Design *design, bool shares_noise)
{
    if (count > 1)
        qsort(rows, count, sizeof *rows, row_order);
    Family family = {.design = design, .width = design->runs[OLD] + design->runs[NEW]};
    family.values = memory_zeroed(family.width, sizeof *family.values);
    family.factors = memory_zeroed(family.width, sizeof *family.factors);
    for (size_t first = 0; first < count; first += family.count) {
        family.rows = rows + first;
        family.count = 1;
        while (first + family.count < count &&
               family_order(family.rows, family.rows + family.count) == 0)
            family.count++;
        estimate_family(&family, shares_noise);
    }
    free(family.values);
    free(family.factors);
}

double estimate_percent(const Estimate *row, double change)
{
    if (row->scale == 0 || change == 0)
        return 100 * expm1(change);
    return 100 * change * row->scale / fabs(finding_value(row->finding, OLD));
}

Interval estimate_interval(const Estimate *row, const Test *test)
{
    if (test->freedom == 0)
        return (Interval){0};
    double margin = test_margin(test, 0.025);
    Interval interval = {estimate_percent(row, test->change),
                         estimate_percent(row, test->change - margin),
                         estimate_percent(row, test->change + margin), true};
    if (finding_value(row->finding, OLD) > 0 && finding_value(row->finding, NEW) >= 0)
        interval.low = fmax(interval.low, -100);
    return isfinite(interval.low) && isfinite(interval.high) ? interval : (Interval){0};
}
