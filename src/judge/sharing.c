#include "judge/sharing.h"

#include <math.h>
#include <stdlib.h>

enum {
    /* How many rows on each side of one count as being of its size. */
    LEAST_REACH = 4,
    MOST_REACH = 15,
    /* Tiny rows scatter so much that, left to the fit, they would cost the others their gain. */
    LEAST_ADDED_FREEDOM = 8,
    MOST_ADDED_FREEDOM = 20,
    ROWS_PER_FREEDOM = 8,
    /* Rows are more alike once their compiles are allowed for. */
    ROWS_WITH_LUCK_PER_FREEDOM = 3,
    /* And more alike again once each is held against its own witnesses. */
    WITNESSED_ROWS_PER_FREEDOM = 2,
    LEAST_WITNESSED_FREEDOM = 15,
    /* The compiles of a run are not quite independent, however many they are. */
    MOST_COMPILE_FREEDOM = 20,
    /* With fewer, there is no telling which round is the odd one. */
    FEWEST_ROUNDS_TO_TRIM = 4,
    /* A spike would swell the spread that it is judged by. So each row's odd round is first pulled
     * right in, and then let out by steps. */
    TRIMMING_STEPS = 4,
};

/* How unequally rows follow a run's common factor: this over the root of their number, as fewer
 * passes are coarser and less alike. Where there are compiles, their variance holds part of it. A
 * row that is made of the events over some length gains events as well as time in a slow run. */
#define SLOPE_SPREAD 0.7
#define SLOPE_SPREAD_WITH_LUCK 0.08
#define APPROXIMATE_SLOPE_SPREAD 0.25
/* What a run does to one pass in all its compiles, as a part of a compile's luck. */
#define STRAY 0.12
/* What its witnesses miss as well, which a few runs that agree would hide: as a part of what the
 * factors vary by, and at most. */
#define UNWITNESSED 0.5
#define MOST_UNWITNESSED 0.022
/* Compiles tell a row's variance if they hold this much of it. */
#define WELL_COVERED 0.9
/* Where compiles pass work around, their sum has under this part of the variance that theirs imply.
 */
#define PASSED_STEADINESS 0.2
/* Rows over this part of the largest show how far errors are too small, up to that many times. */
#define TELLING_SIZE 0.002
#define MOST_WIDENING 2.0
/* The largest steady bias to allow for in a row that is a hundredth of the largest. */
#define MOST_BIAS 0.005
/* A round this many standard deviations from a row's median round was disturbed. */
#define SPIKE 3.0
/* Turns the median size of normal deviations into their standard deviation. */
#define NORMAL_SCALE 1.4826
/* That estimate's relative error, times the root of their number. */
#define MEDIAN_SCALE_ERROR 1.17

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

static double stray_variance(const Estimate *row)
{
    const Luck *luck = pass_luck(row);
    if (!luck)
        return 0;
    double missed = luck->is_witnessed ? UNWITNESSED * sqrt(luck->factor_variance) : 0;
    return STRAY * STRAY * luck->compile_variance + pow(fmin(missed, MOST_UNWITNESSED), 2);
}

/* A test against the other passes. `unsure` is a variance that more runs do not lessen. */
static Test relative_test(const Family *family, const Estimate *row, const Contrast *residual,
                          Variance spread, double unsure)
{
    double slope = is_approximate(row) ? APPROXIMATE_SLOPE_SPREAD
                   : family->has_luck  ? SLOPE_SPREAD_WITH_LUCK
                                       : SLOPE_SPREAD / sqrt((double)family->count);
    double variance = (spread.value + stray_variance(row)) * residual->weight + unsure;
    return (Test){residual->change, sqrt(variance + pow(slope * row->pace, 2)), spread.freedom,
                  row->raw.least_error};
}

static void combine(const Family *family, Estimate *row, const Contrast *residual, Variance spread,
                    double bias)
{
    for (size_t i = 0; i < family->width; i++)
        family->values[i] = factor_at(family, row, i);
    Contrast own = contrast_of(family, family->values);
    Contrast common = contrast_of(family, family->run_factors);
    Variance both = variance_sum(spread, own.spread);
    row->pace = own.change;
    row->common = (Test){common.change, sqrt(common.spread.value * common.weight),
                         common.spread.freedom, row->raw.least_error};
    row->raw.error = sqrt(both.value * residual->weight + bias);
    row->raw.freedom = both.freedom;
    row->relative = relative_test(family, row, residual, spread, bias);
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
    double *odd = new;
    for (double *round = new; round < new + rounds; round++)
        odd = fabs(*round - median) > fabs(*odd - median) ? round : odd;
    *odd = fmax(median - limit, fmin(median + limit, *odd));
    return contrast_of(family, family->values);
}

static bool is_passed_around(const Estimate *row, Variance by_runs)
{
    if (!is_witnessed(row))
        return false;
    const Luck *luck = pass_luck(row);
    double by_compiles = luck_variance(luck, BY_SIZE, 1).value;
    return by_runs.value < PASSED_STEADINESS * by_compiles &&
           by_compiles > PASSED_VARIANCE * luck_concentration(luck, BY_SIZE);
}

/* A row's luck, if its compiles can be taken to vary independently. */
static const Luck *separate_luck(const Estimate *row, Weighting weighting)
{
    const Luck *luck = pass_luck(row);
    bool is_separate = weighting == EVENLY || !row->is_passed_around;
    return luck && is_separate && luck->weights[weighting].total > 0 ? luck : NULL;
}

/* The variance of a mean over compiles, as a part of one compile's. A pass that runs mostly in one
 * compile is noisier than others of its size. */
static double concentration_of(const Family *part, const Estimate *row, Weighting weighting)
{
    const Luck *luck = separate_luck(row, weighting);
    if (!luck)
        return 1;
    double covered = weighting == BY_SIZE ? coverage_of(part, row) : 1;
    return luck_concentration(luck, weighting) * covered + 1 - covered;
}

/* A few runs say little of a variance, and their many compiles far more. */
static Variance spread_with_compiles(const Family *part, const Estimate *row, Variance by_runs,
                                     Weighting weighting)
{
    const Luck *luck = separate_luck(row, weighting);
    if (!luck || (weighting == BY_SIZE && coverage_of(part, row) < WELL_COVERED))
        return by_runs;
    Variance by_compiles = luck_variance(luck, weighting, by_runs.freedom);
    double freedom = fmax(by_runs.freedom, fmin(by_compiles.freedom, MOST_COMPILE_FREEDOM));
    double sum = freedom * by_compiles.value + by_runs.freedom * by_runs.value;
    return (Variance){sum / (freedom + by_runs.freedom), freedom};
}

static void moderate(const Family *part, const Contrast *residuals, Weighting weighting,
                     Variance *spreads)
{
    for (size_t i = 0; i < part->count; i++) {
        const Estimate *row = &part->rows[i];
        spreads[i] = spread_with_compiles(part, row, residuals[i].spread, weighting);
        /* Equal readings would otherwise drag the trend down without limit. */
        spreads[i].value = fmax(spreads[i].value, pow(row->raw.least_error, 2)) /
                           concentration_of(part, row, weighting);
    }
    /* Passes nest, so a few rows hold less than their number suggests. */
    int rows_per_freedom = part->has_witnesses ? WITNESSED_ROWS_PER_FREEDOM
                           : part->has_luck    ? ROWS_WITH_LUCK_PER_FREEDOM
                                               : ROWS_PER_FREEDOM;
    int least = part->has_witnesses ? LEAST_WITNESSED_FREEDOM : LEAST_ADDED_FREEDOM;
    double worth = (double)part->count / rows_per_freedom;
    if (part->count >= FEWEST_SHARING)
        variances_moderate(spreads, part->count, reach_of(part), fmin(least, worth),
                           fmin(MOST_ADDED_FREEDOM, worth));
    for (size_t i = 0; i < part->count; i++)
        spreads[i].value *= concentration_of(part, &part->rows[i], weighting);
}

/* An interruption lands whole on whichever pass is running, in one twin and one round. */
static void trim_spikes(const Family *part, double reach, Contrast *residuals, Variance *spreads)
{
    for (size_t i = 0; i < part->count; i++) {
        Contrast trimmed = contrast_trimmed(part, &part->rows[i], reach * sqrt(spreads[i].value));
        part->rows[i].raw.change += trimmed.change - residuals[i].change;
        residuals[i] = trimmed;
    }
    moderate(part, residuals, BY_SIZE, spreads);
}

/* A sum hangs on the luck of its few largest compiles, and this does not. */
static void test_typical_compile(const Family *family, Family part, Contrast *residuals,
                                 Variance *spreads)
{
    for (size_t i = 0; i < part.count; i++) {
        const Luck *luck = separate_luck(&part.rows[i], EVENLY);
        for (size_t run = 0; luck && run < part.width; run++)
            part.values[run] = luck->deviations[run] / luck->weights[EVENLY].total;
        residuals[i] = luck ? contrast_of(&part, part.values) : residuals[i];
    }
    moderate(&part, residuals, EVENLY, spreads);
    for (size_t i = 0; i < part.count; i++) {
        Estimate *row = &part.rows[i];
        if (separate_luck(row, EVENLY) && pass_luck(row)->compiles > 1)
            row->typical = relative_test(family, row, &residuals[i], spreads[i], 0);
    }
}

/* Most passes do not change. So if the median one lies further out than its error explains, the
 * sides differ in a way that the runs do not show, such as the kind of load. A median of few rows
 * is itself unsure, so it is first lessened by its own error. A pass's own witnesses meet the same
 * kind of load as it does, so it is spared. */
static void widen_errors(const Family *part, bool of_typical)
{
    double *scores = memory_zeroed(part->count, sizeof *scores);
    size_t count = 0;
    for (const Estimate *row = part->rows; row < part->rows + part->count; row++) {
        const Test *test = of_typical ? &row->typical : &row->relative;
        if (test->error > 0 &&
            finding_size(row->finding) >= TELLING_SIZE * finding_size(part->rows->finding))
            scores[count++] = fabs(test->change) / test->error;
    }
    double scale = count < FEWEST_SHARING ? 1
                                          : NORMAL_SCALE * median_of(scores, count) /
                                                (1 + MEDIAN_SCALE_ERROR / sqrt((double)count));
    for (Estimate *row = part->rows; row < part->rows + part->count; row++)
        if (!is_witnessed(row))
            (of_typical ? &row->typical : &row->relative)->error *=
                fmax(1, fmin(scale, MOST_WIDENING));
    free(scores);
}

static void share_within(const Family *family, Family part)
{
    const Design *design = family->design;
    Contrast *residuals = memory_zeroed(part.count, sizeof *residuals);
    Variance *spreads = memory_zeroed(part.count, sizeof *spreads);
    for (size_t i = 0; i < part.count; i++) {
        residuals[i] = contrast_row(family, &part.rows[i]);
        part.rows[i].is_passed_around = is_passed_around(&part.rows[i], residuals[i].spread);
    }
    moderate(&part, residuals, BY_SIZE, spreads);
    bool trims = design->method == METHOD_PAIRED && design->runs[OLD] >= FEWEST_ROUNDS_TO_TRIM &&
                 part.count >= FEWEST_SHARING;
    for (int step = 0; trims && step < TRIMMING_STEPS; step++)
        trim_spikes(&part, step ? SPIKE : 0, residuals, spreads);
    for (size_t i = 0; i < part.count; i++)
        combine(family, &part.rows[i], &residuals[i], spreads[i],
                part.count >= FEWEST_SHARING ? bias_near(&part, residuals, spreads, i) : 0);
    if (family->has_luck) {
        test_typical_compile(family, part, residuals, spreads);
        widen_errors(&part, false);
        widen_errors(&part, true);
    }
    free(residuals);
    free(spreads);
}

/* Approximate rows have a trend of their own. */
void share_noise(const Family *family)
{
    Family precise = *family;
    Family approximate = *family;
    while (precise.count && is_approximate(&precise.rows[precise.count - 1]))
        precise.count--;
    approximate.rows += precise.count;
    approximate.count -= precise.count;
    share_within(family, precise);
    share_within(family, approximate);
}
