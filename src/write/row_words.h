/* The words that a report uses for a row. */
#ifndef WRITE_ROW_WORDS_H
#define WRITE_ROW_WORDS_H

#include "judge/comparison.h"
#include "write/page.h"

/* "CPU time" in words, and otherwise "cpu". The short names of sizes say nothing, so those are
 * always in words. */
void words_for_measure(Page *page, const Measure *measure, bool in_words);
/* As its compiler spells it, with no backslash before a slash. */
void words_for_pass(Page *page, const char *pass);
/* "with `-O2` in place of `-O1`", with up to `most` of each side's. */
void words_for_flags(Page *page, const Flags flags[SIDE_COUNT], size_t most);
/* A metric, in words if it is about the whole build. */
void words_for_metric(Page *page, const Comparison *comparison, const Finding *finding);
/* "+1.8%", "from 0", "only in new" */
void words_for_change(Page *page, const Finding *finding);
/* Two digits, which are all that an uncertain figure deserves. */
void words_for_rough(Buffer *out, double value, bool has_sign);
/* " ± 0.4", or " (-21 to +35)" where the two ends differ; nothing if it is not known. */
void words_for_margin(Page *page, const Interval *interval);
/* Whether only the comparison with other passes shows a row's change. */
bool row_is_told_relatively(const Finding *row);
/* Its names, its metric and its change. */
void words_for_row(Page *page, const Comparison *comparison, const Finding *row);
/* What follows those, for a row that is inconclusive. */
const char *words_for_reason(Reason reason);

#endif
