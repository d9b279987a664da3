/* The tables of a report for people, each of as many rows as there is room for. */
#ifndef WRITE_REPORT_TABLES_H
#define WRITE_REPORT_TABLES_H

#include "judge/comparison.h"
#include "write/page.h"

/* What a report holds after its verdict. When room is short, the last go first. */
typedef enum {
    TIER_CONTENTS,
    TIER_METHOD,
    TIER_LINKS,
    TIER_EXCLUSIONS,
    TIER_WHOLE,
    TIER_CAUSES,
    TIER_REGRESSED,
    TIER_IMPROVED,
    TIER_MORE_EXCLUSIONS,
    TIER_MORE_REGRESSED,
    TIER_MORE_IMPROVED,
    TIER_BLAME,
    TIER_UNDECIDED,
    TIER_BACKGROUND,
    TIER_COUNT
} Tier;

/* No list has more rows than this. */
enum { TIER_SIZE = 4096 };

typedef struct {
    Page page;
    /* A row is written if its tier times TIER_SIZE, plus its place in its list, is under this. */
    size_t limit;
    size_t dropped;
} Layout;

/* How many of a list's rows there is room for. */
size_t layout_room(const Layout *layout, Tier tier, size_t count);
/* The same, counting the others as dropped. */
size_t layout_take(Layout *layout, Tier tier, size_t count);

typedef VECTOR(const Finding *) Rows;

/* Each writes nothing for no rows. */
void put_exclusion_table(Page *page, const char *heading, const Exclusion *exclusions,
                         size_t count);
void put_whole_table(Page *page, const Comparison *comparison, const char *heading,
                     const Finding *const *rows, size_t count);
void put_finding_table(Page *page, const Comparison *comparison, const Finding *const *rows,
                       size_t count);
/* The first causes, and a row for the rest of the increase. */
void put_cause_table(Page *page, const Comparison *comparison, size_t count);
/* Every share of the first causes. */
void put_blame_table(Page *page, const Comparison *comparison, size_t count);
/* Whether that would say anything. */
bool causes_have_blame(const Comparison *comparison);

#endif
