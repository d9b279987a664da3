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

bool threshold_is_passed(const Finding *finding, const Thresholds *thresholds)
{
    const Measure *measure = finding->measure;
    Amount delta = finding_delta(finding);
    if (!delta || (measure->unit == UNIT_SECONDS &&
                   amount_magnitude(delta) <= thresholds_min_time(thresholds)))
        return false;
    return finding_is_one_sided(finding) ||
           is_past_percent(delta, finding->values[OLD], threshold_percent(measure, thresholds));
}

Showing threshold_showing(const Finding *finding, const Thresholds *thresholds)
{
    const Measure *measure = finding->measure;
    if (!threshold_is_passed(finding, thresholds))
        return SHOWS_NO_CHANGE;
    /* Such rows, and such counts, are of the events that were long enough to be written. */
    bool is_approximate = measure->traits.flags & TRAIT_APPROXIMATE || finding->names[KEY_ENTITY];
    bool is_tally = measure->unit == UNIT_COUNT && measure->traits.direction == DIRECTION_NEUTRAL;
    return is_approximate && (is_tally || finding_is_one_sided(finding)) ? SHOWS_HINT
                                                                         : SHOWS_CHANGE;
}
