/* The first line of a report: the verdict on the whole build, its figure and its cause. */
#ifndef WRITE_HEADLINE_H
#define WRITE_HEADLINE_H

#include "judge/comparison.h"
#include "write/page.h"

/* The row whose change it tells of, or NULL. */
const Finding *headline_row(const Comparison *comparison);
/* Whether it names a cause in sources that were allowed to grow. */
bool headline_names_source(const Comparison *comparison);
/* Its words for the cause of that change, as plain text; or NULL. */
const char *headline_cause(const Comparison *comparison, Arena *arena);

/* Each adds to the page's text. */

/* "Regression: CPU time +1.8% (1.2 s), mostly in the pass `InstCombinePass`" */
void headline_of_comparison(Page *page, const Comparison *comparison);
/* "Regression in 1 of 2 configurations" */
void headline_of_report(Page *page, const Report *report);

#endif
