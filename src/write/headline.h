/* The words that a report uses for a verdict and for a row. */
#ifndef WRITE_HEADLINE_H
#define WRITE_HEADLINE_H

#include "judge/comparison.h"
#include "write/page.h"

/* Each adds to the page's text. */

/* "Regression: wall time +12.3%, and 4 more rows" */
void headline_of_comparison(Page *page, const Comparison *comparison);
/* "Regression in 1 of 2 configurations" */
void headline_of_report(Page *page, const Report *report);
/* "2 of 2 modules matched · 3 runs against 3 · ..." */
void headline_method(Page *page, const Comparison *comparison, const Thresholds *thresholds);
/* A metric, in words if it is about the whole build. */
void headline_metric(Page *page, const Finding *finding);
/* "+1.8%", "from 0", "added" */
void headline_change(Page *page, const Finding *finding);

#endif
