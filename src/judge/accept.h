/* Letting a regression pass under the ceilings that trailers set. It is still reported as one. */
#ifndef JUDGE_ACCEPT_H
#define JUDGE_ACCEPT_H

#include "judge/comparison.h"
#include "judge/trailer.h"

/* Set the first two members, and zero the rest. */
typedef struct Acceptance {
    const Ceiling *ceilings;
    /* The mildest verdict that fails. */
    Verdict failing;

    /* The largest rise that fails for being over its ceiling, in per cent; or 0. */
    double excess[COST_KIND_COUNT];
    /* The higher ceilings under which the same change would pass when measured again. */
    Ceiling offer[COST_KIND_COUNT];
    /* No ceiling would do, and then there is no offer. */
    bool is_refused;
    /* That is because the new build lacks work, so that its figures may be too low. */
    bool lacks_work;
} Acceptance;

/* Makes the comparison's gated verdict milder if the ceilings allow, and adds it to the results. */
void accept_costs(Acceptance *acceptance, Comparison *comparison);

#endif
