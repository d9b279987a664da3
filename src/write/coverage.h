/* What a report says of the CPU time that lies in no job. */
#ifndef WRITE_COVERAGE_H
#define WRITE_COVERAGE_H

#include "judge/comparison.h"
#include "write/page.h"

/* Adds the words of a headline, for a part that has risen. */
void coverage_add_rise(Page *page, const Unseen *unseen);
/* A paragraph, if that part matters. */
void coverage_put(Page *page, const Unseen *unseen);

#endif
