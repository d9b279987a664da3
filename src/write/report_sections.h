/* Choosing the rows of one comparison that a report for people has, and has room for. */
#ifndef WRITE_REPORT_SECTIONS_H
#define WRITE_REPORT_SECTIONS_H

#include "judge/comparison.h"
#include "write/page.h"

/* What a report holds after its verdict. When room is short, the last go first. */
typedef enum {
    TIER_CONTENTS,
    TIER_METHOD,
    TIER_SOURCES,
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

/* Writes the causes in the sources, which come before all else. */
void put_source_tables(Layout *layout, const Comparison *comparison);
/* Writes the brief tables, and then the folded ones. */
void put_tables(Layout *layout, const Comparison *comparison);
/* Says how many rows are not there, and why, if there are any. */
void put_remainder(Page *page, size_t count, const char *why);

#endif
