/* The tables of a report for people. */
#ifndef WRITE_REPORT_TABLES_H
#define WRITE_REPORT_TABLES_H

#include "judge/comparison.h"
#include "write/page.h"

/* Each writes nothing for no rows. */
void put_exclusion_table(Page *page, const char *heading, const Exclusion *exclusions,
                         size_t count);
void put_whole_table(Page *page, const Comparison *comparison, const char *heading,
                     const Finding *const *rows, size_t count);
void put_finding_table(Page *page, const Comparison *comparison, const Finding *const *rows,
                       size_t count);
/* Some of the causes. From the first, it ends with a row for the rest of the increase. */
void put_cause_table(Page *page, const Comparison *comparison, size_t first, size_t end);
/* Every share of the first causes. */
void put_blame_table(Page *page, const Comparison *comparison, size_t count);
/* Whether that would say anything. */
bool causes_have_blame(const Comparison *comparison);

#endif
