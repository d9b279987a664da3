#include "judge/estimate.h"

#include <math.h>
#include <stdlib.h>

#include "judge/readings.h"
#include "judge/sharing.h"

/* How many compiles are taken to have the same luck. */
#define SHARING_LUCK 2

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

/* Compiles that run at about the same time have the same luck. */
static double least_variance(const Family *family, const Estimate *row)
{
    const Luck *luck = row->finding->luck;
    double sharing = fmin(SHARING_LUCK, 1 / luck_concentration(luck, BY_SIZE));
    return sharing * luck_variance(luck, BY_SIZE, 1).value * pow(coverage_of(family, row), 2);
}

static void estimate_alone(const Family *family, Estimate *row, double step)
{
    choose_scale(family, row);
    Contrast contrast = contrast_row(family, row);
    /* Runs that agree better than their compiles' luck allows do so by chance. */
    if (row->finding->luck)
        contrast.spread.value = fmax(contrast.spread.value, least_variance(family, row));
    row->raw = (Test){contrast.change, sqrt(contrast.spread.value * contrast.weight),
                      contrast.spread.freedom,
                      readings_least_error(row->finding, family->design, step, row->scale)};
}

static void estimate_family(Family *family, bool shares_noise)
{
    const Measure *measure = family->rows->finding->measure;
    double step = measure->unit == UNIT_SECONDS ? 1 : 0;
    for (size_t i = 0; step > 0 && i < family->count; i++)
        step = fmin(step, readings_step(family->rows[i].finding, family->design));
    for (size_t i = 0; i < family->count; i++) {
        estimate_alone(family, &family->rows[i], step);
        shares_noise &= family->rows[i].raw.freedom > 0;
    }
    if (shares_noise && measure_is_timed(measure) && family_find_factors(family))
        share_noise(family);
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
    Family family;
    family_init(&family, design);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && family_order(&rows[first], &rows[end]) == 0)
            end++;
        family_set_rows(&family, rows + first, end - first);
        estimate_family(&family, shares_noise);
    }
    family_release(&family);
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
    double margin = test_margin(test, TAIL);
    Interval interval = {estimate_percent(row, test->change),
                         estimate_percent(row, test->change - margin),
                         estimate_percent(row, test->change + margin), true};
    if (finding_value(row->finding, OLD) > 0 && finding_value(row->finding, NEW) >= 0)
        interval.low = fmax(interval.low, -100);
    return isfinite(interval.low) && isfinite(interval.high) ? interval : (Interval){0};
}
