/* What a report says of the costs that trailers accept. Where none were read, it is nothing. */
#ifndef WRITE_ACCEPTANCE_H
#define WRITE_ACCEPTANCE_H

#include "judge/comparison.h"
#include "write/page.h"

/* Who accepted what, and where. */
void acceptance_put_ceilings(Page *page, const Report *report);
/* For a report that fails: the trailer that would let it pass. */
void acceptance_put_offer(Page *page, const Report *report);

#endif
