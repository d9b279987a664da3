#include "judge/family.h"

#include <math.h>
#include <stdlib.h>

#include "judge/readings.h"

void family_init(Family *family, const Design *design)
{
    *family = (Family){.design = design, .width = design->runs[OLD] + design->runs[NEW]};
    family->values = memory_zeroed(family->width, sizeof *family->values);
    family->factors = memory_zeroed(family->width, sizeof *family->factors);
    family->run_factors = memory_zeroed(family->width, sizeof *family->run_factors);
}

void family_release(Family *family)
{
    free(family->values);
    free(family->factors);
    free(family->run_factors);
}

void family_set_rows(Family *family, Estimate *rows, size_t count)
{
    family->rows = rows;
    family->count = count;
    family->has_luck = family->has_witnesses = false;
    memset(family->factors, 0, family->width * sizeof *family->factors);
}

Contrast contrast_of(const Family *family, const double *values)
{
    size_t old_runs = family->design->runs[OLD];
    Moments pairs = {0};
    for (size_t run = 0; family->design->method == METHOD_PAIRED && run < old_runs; run++)
        moments_add(&pairs, values[old_runs + run] - values[run]);
    return pairs.count > 0 ? contrast_pairs(&pairs)
                           : contrast_groups(values, old_runs, family->width);
}

double reading_at(const Family *family, const Estimate *row, size_t index)
{
    size_t old_runs = family->design->runs[OLD];
    return index < old_runs ? reading_of(row->finding, OLD, index)
                            : reading_of(row->finding, NEW, index - old_runs);
}

static double mean_reading(const Family *family, const Estimate *row)
{
    const size_t *runs = family->design->runs;
    return (finding_value(row->finding, OLD) * (double)runs[OLD] +
            finding_value(row->finding, NEW) * (double)runs[NEW]) /
           (double)family->width;
}

const Luck *pass_luck(const Estimate *row)
{
    const Luck *luck = row->finding->luck;
    return luck && luck->paced_sizes ? luck : NULL;
}

bool is_witnessed(const Estimate *row)
{
    return pass_luck(row) && pass_luck(row)->is_witnessed;
}

double coverage_of(const Family *family, const Estimate *row)
{
    double size = row->finding->luck->weights[BY_SIZE].total;
    return size / fmax(size, mean_reading(family, row));
}

double factor_at(const Family *family, const Estimate *row, size_t index)
{
    if (!family->has_luck)
        return family->factors[index];
    const Luck *luck = pass_luck(row);
    double covered = luck ? coverage_of(family, row) : 0;
    double paced = luck ? luck->paced_sizes[index] / luck->weights[BY_SIZE].total : 0;
    return (is_witnessed(row) ? 0 : family->factors[index]) +
           log(covered * paced + (1 - covered) * exp(family->run_factors[index]));
}

Contrast contrast_row(const Family *family, const Estimate *row)
{
    for (size_t i = 0; i < family->width; i++) {
        double reading = reading_at(family, row, i) / exp(factor_at(family, row, i));
        family->values[i] = row->scale > 0 ? reading / row->scale : log(reading);
    }
    return contrast_of(family, family->values);
}

/* Precise enough to show a run's speed. */
static bool shows_speed(const Family *family, const Estimate *row)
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
        if (!shows_speed(family, row))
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

/* Once each row has its compiles' factors, the second median is what they still have in common. */
bool family_find_factors(Family *family)
{
    if (!find_factors(family))
        return false;
    memcpy(family->run_factors, family->factors, family->width * sizeof *family->factors);
    for (size_t i = 0; i < family->count; i++) {
        family->has_luck |= pass_luck(&family->rows[i]) != NULL;
        family->has_witnesses |= is_witnessed(&family->rows[i]);
    }
    if (!family->has_luck)
        return true;
    memset(family->factors, 0, family->width * sizeof *family->factors);
    return find_factors(family);
}
