#include "replay/settled.h"

#include <math.h>

#include "judge/statistics.h"

/* Half the default threshold, as a fraction. */
#define WANTED_MARGIN 0.005
/* The chance that the margin is too narrow in any of the looks. */
#define RISK 0.025

/* Each look at the rounds is one more chance that they agree by luck. So the nth has RISK / n(n+1),
 * and those add up to RISK. */
bool history_is_settled(const History *history, const Plan *plan)
{
    if (history->rounds < DEFAULT_ROUNDS)
        return false;
    Moments changes = {0};
    for (size_t round = 0; round < history->rounds; round++)
        moments_add(&changes, history_total_change(history, plan, round));
    Contrast whole = contrast_pairs(&changes);
    double look = (double)(history->rounds - DEFAULT_ROUNDS + 1);
    double margin = student_critical(RISK / (look * (look + 1)), whole.spread.degrees_of_freedom) *
                    sqrt(whole.spread.value * whole.weight);
    return margin <= fmax(WANTED_MARGIN, fabs(whole.change) / 2);
}
