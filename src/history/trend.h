/* What a chronicle shows: its levels, steps and creep, and where it is still in doubt. */
#ifndef HISTORY_TREND_H
#define HISTORY_TREND_H

#include "history/search.h"

/* What lies between two successive points, if it is not plain creep. */
typedef enum { GAP_STEP, GAP_UNCLEAR, GAP_NOT_NARROWED, GAP_NOT_PAIRED } GapKind;

typedef struct {
    GapKind kind;
    size_t old, new;
    /* NULL for GAP_NOT_PAIRED. */
    const ChainLink *link;
    /* A bit for each cost that makes it of its kind. */
    unsigned costs;
} Gap;

/* An anchor, and the commits up to the last that has a level against it. */
typedef struct {
    size_t anchor, last;
    /* The anchor's own figures; 0 where they are not known. */
    double bases[COST_COUNT];
    /* The steps and the creep add up to the total, unless no other compile differs: then there is
     * no creep. */
    Change total[COST_COUNT], steps[COST_COUNT], creep[COST_COUNT];
    size_t step_count;
    /* Some of that creep may be steps that are not yet found. */
    bool is_open;
} Stretch;

/* A commit that is measured or broken, or was once. */
typedef struct {
    size_t commit, anchor;
    Level level;
} Sighting;

typedef struct {
    VECTOR(Gap) gaps;
    VECTOR(Stretch) stretches;
    VECTOR(Sighting) sightings;
    size_t step_count;
    bool is_partial;
    /* A step, a total or a range that is not narrowed is for the worse. */
    bool has_risen;
} Trend;

void trend_find(Trend *trend, const Search *search, const Chronicle *chronicle);
void trend_release(Trend *trend);

#endif
