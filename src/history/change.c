#include "history/change.h"

#include <math.h>

/* A pair may be off by this much however well its rounds agree, and every pair in the same
 * direction. So this part of the error adds up in full along a chain. */
#define BIAS 0.001

const CostInfo costs[COST_COUNT] = {
    [COST_CPU] = {.metric = JOB_METRIC_CPU, .title = "CPU time"},
    [COST_MEMORY] = {.metric = JOB_METRIC_RSS, .title = "peak memory", .least_step = 5},
    [COST_SIZE] = {.metric = JOB_METRIC_CODE, .title = "code size", .is_exact = true},
};

const char *cost_name(Cost cost)
{
    return job_metrics[costs[cost].metric].name;
}

Change change_of_rounds(const Moments *rounds, Cost cost)
{
    if (rounds->count == 0)
        return (Change){.value = NAN};
    if (costs[cost].is_exact && rounds->squares == 0)
        return (Change){.value = rounds->mean};
    if (rounds->count < 2)
        return (Change){rounds->mean, INFINITY, BIAS};
    Contrast mean = contrast_pairs(rounds);
    double error = sqrt(mean.spread.value * mean.weight);
    return (Change){mean.change, student_critical(TAIL, mean.spread.degrees_of_freedom) * error,
                    BIAS};
}

Change change_add(Change first, Change second, int sign)
{
    return (Change){first.value + sign * second.value, hypot(first.noise, second.noise),
                    first.bias + second.bias};
}

double change_margin(Change change)
{
    return change.noise + change.bias;
}

/* No number of rounds would settle a change that lies on the threshold. So once the margin is
 * small, the estimate decides. */
Ends change_judge(Change change, double threshold)
{
    double size = fabs(change.value);
    double margin = change_margin(change);
    if (isnan(size) || isinf(threshold))
        return ENDS_AGREE;
    if (size > threshold)
        return size - margin > threshold || margin <= size / 2 ? ENDS_DIFFER : ENDS_UNCLEAR;
    return size + margin <= threshold || margin <= threshold / 2 ? ENDS_AGREE : ENDS_UNCLEAR;
}

double percent_of_log(double value)
{
    return 100 * expm1(value);
}

double log_of_percent(double percent)
{
    return log1p(percent / 100);
}

void change_describe(Buffer *out, Change change)
{
    double margin = change_margin(change);
    double percent = percent_of_log(change.value);
    if (isnan(percent))
        return;
    buffer_format(out, fabs(percent) < 0.05 ? "%.1f%%" : "%+.1f%%",
                  fabs(percent) < 0.05 ? 0 : percent);
    if (isinf(margin))
        buffer_add_string(out, " ± ?");
    else if (margin > 0)
        buffer_format(out, " ± %.1f", 100 * exp(change.value) * sinh(margin));
}

void changes_describe(Buffer *out, const Change changes[COST_COUNT], unsigned chosen)
{
    const char *separator = "";
    for (Cost cost = 0; cost < COST_COUNT; cost++) {
        if (!(chosen >> cost & 1) || isnan(changes[cost].value))
            continue;
        buffer_format(out, "%s%s ", separator, costs[cost].title);
        change_describe(out, changes[cost]);
        separator = ", ";
    }
}
