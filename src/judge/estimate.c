#include "judge/estimate.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "judge/statistics.h"

enum {
    /* How many rows on each side of one count as being of its size. */
    NEIGHBOURS = 8,
    /* The degrees of freedom that they add. Passes nest, so they hold less than their number. */
    LEAST_ADDED = 8,
    MOST_ADDED = 20,
    ROWS_PER_ADDED = 3,
};
/* A row whose instrument alone errs by this much cannot show how fast a run was. */
#define TOO_COARSE 0.5

double test_p_value(const Test *test, bool of_rise)
{
    double change = of_rise ? test->change : -test->change;
    double by_runs =
        test->error > 0 ? student_tail(change / test->error, test->degrees_of_freedom) : 0;
    return fmax(by_runs, student_tail(change / test->least_error, INFINITY));
}

double test_margin(const Test *test, double p_value)
{
    double by_runs =
        test->error > 0 ? test->error * student_critical(p_value, test->degrees_of_freedom) : 0;
    return fmax(by_runs, test->least_error * student_critical(p_value, INFINITY));
}

double estimate_scale(const double *readings, size_t count)
{
    Moments sizes = {0};
    bool is_positive = true;
    for (size_t run = 0; run < count; run++) {
        moments_add(&sizes, fabs(readings[run]));
        is_positive &= isnan(readings[run]) || readings[run] > 0;
    }
    return is_positive ? 0 : sizes.mean > 0 ? sizes.mean : 1;
}

static Contrast contrast_of(const double *values, Runs runs)
{
    Moments pairs = {0};
    for (size_t run = 0; runs.are_paired && run < runs.old_count; run++)
        moments_add(&pairs, values[runs.old_count + run] - values[run]);
    return pairs.count > 0 ? contrast_pairs(&pairs)
                           : contrast_groups(values, runs.old_count, runs.count);
}

static double on_scale(const Estimate *row, double reading)
{
    return row->scale > 0 ? reading / row->scale : log(reading);
}

static const double *adjusted_of(const Estimate *row)
{
    return row->adjusted ? row->adjusted : row->readings;
}

static Test test_of(const Estimate *row, Contrast contrast, Variance variance)
{
    return (Test){contrast.change, sqrt(variance.value * contrast.weight),
                  variance.degrees_of_freedom, row->own.least_error};
}

void estimate_alone(Estimate *row, Runs runs)
{
    double *values = memory_zeroed(runs.count, sizeof *values);
    for (size_t run = 0; run < runs.count; run++)
        values[run] = on_scale(row, row->readings[run]);
    Contrast contrast = contrast_of(values, runs);
    row->own = test_of(row, contrast, contrast.spread);
    free(values);
}

/* A run's factor is the median, over the rows, of its deviation from the row's mean logarithm. */
static bool find_run_factors(Estimate *const *rows, size_t count, Runs runs, double *factors)
{
    double *deviations = memory_zeroed(count * runs.count, sizeof *deviations);
    size_t precise = 0;
    for (size_t i = 0; i < count; i++) {
        if (rows[i]->scale > 0 || rows[i]->own.least_error >= TOO_COARSE)
            continue;
        Moments logs = {0};
        for (size_t run = 0; run < runs.count; run++)
            moments_add(&logs, log(adjusted_of(rows[i])[run]));
        for (size_t run = 0; run < runs.count; run++) {
            double deviation = log(adjusted_of(rows[i])[run]) - logs.mean;
            deviations[run * count + precise] = isnan(deviation) ? 0 : deviation;
        }
        precise++;
    }
    for (size_t run = 0; precise >= FEWEST_FOR_FACTOR && run < runs.count; run++)
        factors[run] = median_of(deviations + run * count, precise);
    free(deviations);
    return precise >= FEWEST_FOR_FACTOR;
}

/* A row's change is what the factors did to it, and a residual. */
typedef struct {
    Contrast pace, residual;
} Parts;

static Parts split(const Estimate *row, Runs runs, const double *factors, double *values)
{
    Parts parts;
    for (size_t run = 0; run < runs.count; run++)
        values[run] = on_scale(row, adjusted_of(row)[run] / exp(factors[run]));
    parts.residual = contrast_of(values, runs);
    for (size_t run = 0; run < runs.count; run++)
        values[run] = on_scale(row, row->readings[run]) - values[run];
    parts.pace = contrast_of(values, runs);
    return parts;
}

void estimate_together(Estimate *const *rows, size_t count, Runs runs)
{
    double *factors = memory_zeroed(2 * runs.count, sizeof *factors);
    if (!find_run_factors(rows, count, runs, factors)) {
        free(factors);
        return;
    }
    Parts *parts = memory_zeroed(count, sizeof *parts);
    Variance *variances = memory_zeroed(count, sizeof *variances);
    bool is_repeated = true;
    for (size_t i = 0; i < count; i++) {
        parts[i] = split(rows[i], runs, factors, factors + runs.count);
        variances[i] = parts[i].residual.spread;
        /* Equal readings would otherwise drag their neighbours down without limit. */
        variances[i].value = fmax(variances[i].value, pow(rows[i]->own.least_error, 2));
        is_repeated &= variances[i].degrees_of_freedom > 0;
    }
    double worth = (double)count / (double)ROWS_PER_ADDED;
    if (is_repeated)
        variances_moderate(variances, count, NEIGHBOURS, fmin(LEAST_ADDED, worth),
                           fmin(MOST_ADDED, worth));
    for (size_t i = 0; i < count; i++) {
        Estimate *row = rows[i];
        row->has_relative = true;
        row->pace = parts[i].pace.change;
        row->relative = test_of(row, parts[i].residual, variances[i]);
        parts[i].residual.change = row->own.change;
        if (is_repeated)
            row->own =
                test_of(row, parts[i].residual, variance_sum(variances[i], parts[i].pace.spread));
    }
    free(factors);
    free(parts);
    free(variances);
}
