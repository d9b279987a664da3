#include "judge/readings.h"

#include <math.h>

/* The coarsest timer that compilers have, and the kernel's tick, in seconds. */
#define COARSE_STEP 0.01
#define KERNEL_TICK 0.004
/* No inexact reading is known better than this. Peak memory comes closest. */
#define BEST_PRECISION 0.001
/* For a size that is printed only where a coarse timer happened to tick. */
#define COARSE_PRECISION 0.05
/* How far single readings must differ to count: a timer's, and one as steady as peak memory. */
#define TIMED_LEAP 1.5
#define STEADY_LEAP 1.05
/* So many standard errors are beyond doubt, even among thousands of rows. */
#define SURE_ERRORS 4.3

/* Without a producer, the catalogue goes by names, and any time might be a profiler's. */
static bool is_sampled(const Measure *measure)
{
    return measure->traits.flags & TRAIT_SAMPLED && *measure->producer;
}

bool measure_is_timed(const Measure *measure)
{
    return measure->unit == UNIT_SECONDS || is_sampled(measure);
}

bool measure_is_timer(const Measure *measure)
{
    return measure->traits.flags & TRAIT_TIMER || measure_is_timed(measure);
}

bool measure_is_cost(const Measure *measure)
{
    return measure->unit != UNIT_COUNT || measure->traits.kind == KIND_INSTRUCTIONS;
}

bool measure_is_split(const Measure *measure)
{
    return measure->traits.kind == KIND_USER || measure->traits.kind == KIND_SYS;
}

static double reading_of(const Finding *finding, const Design *design, Side side, size_t run)
{
    bool is_by_run = design->method->uses_runs && finding->samples[side];
    Amount value = is_by_run ? finding->samples[side][run] : finding->values[side];
    return value == AMOUNT_ABSENT ? NAN : (double)amount_to_real(value);
}

double *readings_of(const Finding *finding, const Design *design, Arena *arena)
{
    double *readings =
        arena_alloc(arena, (design->runs[OLD] + design->runs[NEW]) * sizeof *readings);
    size_t count = 0;
    for (Side side = OLD; side < SIDE_COUNT; side++)
        for (size_t run = 0; run < design->runs[side]; run++)
            readings[count++] = reading_of(finding, design, side, run);
    return readings;
}

double readings_leap(const Finding *finding)
{
    const Measure *measure = finding->measure;
    bool is_part_size =
        measure->unit == UNIT_BYTES && !measure->traits.root_rank && !measure->traits.headline;
    /* Whether such a size is printed at all depends on its pass's time. */
    if (is_part_size && measure->traits.flags & TRAIT_COARSE)
        return INFINITY;
    return measure_is_timer(measure) || (is_part_size && measure->traits.kind == KIND_RSS)
               ? TIMED_LEAP
               : STEADY_LEAP;
}

bool readings_have_leapt(const Finding *finding, const Design *design, bool is_rise)
{
    double part = readings_leap(finding) - 1;
    for (size_t i = 0; i < design->runs[OLD] * design->runs[NEW]; i++) {
        double old = reading_of(finding, design, OLD, i / design->runs[NEW]);
        double new = reading_of(finding, design, NEW, i % design->runs[NEW]);
        if ((is_rise ? new - old : old - new) <= part * fmin(fabs(old), fabs(new)))
            return false;
    }
    return isfinite(part);
}

bool readings_are_above_zero(const Finding *finding, const Design *design, Side side)
{
    const Measure *measure = finding->measure;
    for (size_t run = 0; measure_is_timer(measure) && run < design->runs[side]; run++)
        if (reading_of(finding, design, side, run) == 0)
            return false;
    /* Against zero, the change is twice the mean of both sides. */
    double step = measure->traits.flags & TRAIT_COARSE ? readings_step(finding, design) : 0;
    return 2 / readings_least_error(finding, design, step, finding_size(finding) / 2) > SURE_ERRORS;
}

static bool can_be_exact(const Measure *measure)
{
    bool is_peak_memory = measure->unit == UNIT_BYTES && measure->traits.merge == MERGE_MAX;
    return !measure_is_timed(measure) && !is_peak_memory && measure->unit != UNIT_RATE &&
           measure->traits.kind != KIND_INSTRUCTIONS &&
           !(measure->traits.flags & (TRAIT_TIMER | TRAIT_APPROXIMATE));
}

bool readings_are_exact(const Finding *finding, const Design *design)
{
    for (Side side = OLD; side < SIDE_COUNT; side++)
        for (size_t run = 0; finding->samples[side] && run < design->samples[side]; run++)
            if (finding->samples[side][run] != finding->values[side] &&
                finding->samples[side][run] != AMOUNT_ABSENT)
                return false;
    return can_be_exact(finding->measure);
}

double readings_step(const Finding *finding, const Design *design)
{
    Amount step = AMOUNT_ONE / 100;
    for (Side side = OLD; side < SIDE_COUNT; side++)
        for (size_t run = 0; finding->samples[side] && run < design->samples[side]; run++)
            while (finding->samples[side][run] != AMOUNT_ABSENT &&
                   finding->samples[side][run] % step)
                step /= 10;
    return (double)amount_to_real(step);
}

/* What one sample stands for, if the value is a count of samples; otherwise 0. Each tick of a
 * coarse timer, or of the kernel's division of CPU time, goes whole to whatever is running. */
static double period_of(const Finding *finding, double step)
{
    const Measure *measure = finding->measure;
    unsigned flags = measure->traits.flags;
    if (finding->period > 0 || is_sampled(measure))
        return finding->period > 0 ? finding->period : measure->unit == UNIT_COUNT;
    if (measure->unit != UNIT_SECONDS)
        return 0;
    if (flags & TRAIT_COARSE && step >= COARSE_STEP && !measure->traits.root_rank &&
        !(flags & TRAIT_ENCLOSING))
        return COARSE_STEP;
    return measure_is_split(measure) ? KERNEL_TICK : 0;
}

double readings_least_error(const Finding *finding, const Design *design, double step,
                            double pooled)
{
    double period = period_of(finding, step);
    double poisson = 0;
    double rounding = 0;
    for (Side side = OLD; side < SIDE_COUNT; side++) {
        double value = pooled > 0 ? pooled : finding_value(finding, side);
        poisson += period / value / (double)design->runs[side];
        /* Readings that are rounded alike in every run do not average out. */
        rounding += pow(step / value, 2) / 4;
    }
    bool lacks_rows =
        finding->measure->traits.flags & TRAIT_COARSE && finding->measure->unit != UNIT_SECONDS;
    return fmax(lacks_rows ? COARSE_PRECISION : BEST_PRECISION, sqrt(fmax(poisson, rounding)));
}
