#include "judge/threshold.h"

static bool is_past_percent(Amount delta, Amount old, Amount percent)
{
    unsigned __int128 change;
    unsigned __int128 allowed;
    /* In integers where they fit, so that exactly 1% is not over 1%. */
    if (!__builtin_mul_overflow((unsigned __int128)amount_magnitude(delta),
                                (unsigned __int128)(100 * AMOUNT_ONE), &change) &&
        !__builtin_mul_overflow((unsigned __int128)amount_magnitude(old),
                                (unsigned __int128)percent, &allowed))
        return change > allowed;
    return 100 * amount_to_real(amount_magnitude(delta)) >
           amount_to_real(percent) * amount_to_real(amount_magnitude(old));
}

Amount threshold_percent(const Measure *measure, const Thresholds *thresholds)
{
    return measure->threshold == AMOUNT_ABSENT ? thresholds->percent : measure->threshold;
}

RowVerdict verdict_of_move(const Measure *measure, bool is_rise)
{
    if (measure->traits.direction == DIRECTION_NEUTRAL)
        return ROW_CHANGED;
    return is_rise == (measure->traits.direction == DIRECTION_LOWER) ? ROW_REGRESSED : ROW_IMPROVED;
}

RowVerdict threshold_verdict(const Finding *finding, const Thresholds *thresholds)
{
    const Measure *measure = finding->measure;
    Amount old = finding->values[OLD];
    Amount delta = finding_delta(finding);
    bool is_time = measure->unit == UNIT_SECONDS;
    bool is_approximate = measure->traits.flags & TRAIT_APPROXIMATE || finding->names[KEY_ENTITY];

    if (!delta || (is_time && amount_magnitude(delta) <= thresholds_min_time(thresholds)))
        return ROW_UNCHANGED;
    if (old == AMOUNT_ABSENT || finding->values[NEW] == AMOUNT_ABSENT)
        return is_approximate ? ROW_INCONCLUSIVE : old == AMOUNT_ABSENT ? ROW_ADDED : ROW_REMOVED;
    if (!is_past_percent(delta, old, threshold_percent(measure, thresholds)))
        return ROW_UNCHANGED;
    /* Such a count is of the events that happened to be long enough to be written. */
    if (is_approximate && measure->unit == UNIT_COUNT &&
        measure->traits.direction == DIRECTION_NEUTRAL)
        return ROW_INCONCLUSIVE;
    return verdict_of_move(measure, delta > 0);
}
