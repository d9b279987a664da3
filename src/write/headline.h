/* The words that a report uses for a verdict and for a row. */
#ifndef WRITE_HEADLINE_H
#define WRITE_HEADLINE_H

#include "judge/comparison.h"
#include "write/page.h"

/* Each adds to the page's text. */

/* "Regression: CPU time +1.8%, mostly `InstCombinePass`, and 4 more rows" */
void headline_of_comparison(Page *page, const Comparison *comparison);
/* "Regression in 1 of 2 configurations" */
void headline_of_report(Page *page, const Report *report);
/* "2 of 2 modules matched · 3 runs against 3 · ..." */
void headline_method(Page *page, const Comparison *comparison, const Thresholds *thresholds);
/* What would settle a comparison that noise left open. False, adding nothing, for any other. */
bool headline_advice(Page *page, const Comparison *comparison);
/* "CPU time" in words, and otherwise "cpu". */
void headline_measure(Page *page, const Measure *measure, bool in_words);
/* A metric, in words if it is about the whole build. */
void headline_metric(Page *page, const Finding *finding);
/* Whether only the comparison with other passes shows a row's change. */
bool headline_is_relative(const Finding *row);
/* "+1.8%", "from 0", "added" */
void headline_change(Page *page, const Finding *finding);
/* " ± 0.4", or " (-21 to +35)" where the two ends differ; nothing if it is not known. */
void headline_margin(Page *page, const Interval *interval);

#endif
