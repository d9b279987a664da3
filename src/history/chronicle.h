/* A line of commits, the oldest first, and the pairs of them that were measured. Nothing here runs
 * a command. */
#ifndef HISTORY_CHRONICLE_H
#define HISTORY_CHRONICLE_H

#include "base/map.h"
#include "history/change.h"

/* A level is never the product of more pairs than this. */
enum { MOST_LINKS = 5 };

typedef struct {
    const char *name, *short_name, *date, *subject;
    /* A tag of it with a digit in its name, or NULL. */
    const char *release;
    bool is_merge;
} Commit;

typedef VECTOR(Commit) Commits;

/* Some rounds of one pair. Strings are NULL where there is none. */
typedef struct {
    /* The old commit's figures, and each round's change in per cent. */
    double bases[COST_COUNT];
    VECTOR(double) percents[COST_COUNT];
    const char *compiler;
    /* Empty if one was sought and not found. */
    const char *cause;
    /* Some of the build's work was not measured. */
    bool is_partial;
    /* The rounds are whole builds, one after the other. */
    bool is_unpaired;
} Batch;

/* All the batches of one pair. */
typedef struct {
    size_t old, new;
    unsigned rounds;
    /* Of the replayed rounds, or if there are none of the others, whose noise would drown them. */
    Moments moments[COST_COUNT];
    bool is_replayed;
    Change changes[COST_COUNT];
    Moments bases[COST_COUNT];
    /* No compile differed. */
    bool is_same;
    bool is_partial;
    const char *cause;
} ChainLink;

typedef struct {
    bool is_measured;
    /* What once failed there, or NULL. */
    const char *failure;
    /* It is not to be built or paired. */
    bool is_broken;
} Standing;

typedef struct {
    size_t count;
    /* One for each commit. */
    Standing *standings;
    /* By their newer and then their older commit. */
    VECTOR(ChainLink *) links;
    Map by_ends;
    /* Those that the links were measured with. */
    Words compilers;
} Chronicle;

void chronicle_init(Chronicle *chronicle, size_t count);
void chronicle_release(Chronicle *chronicle);
/* The batch's strings must outlive the chronicle. */
void chronicle_add(Chronicle *chronicle, size_t old, size_t new, const Batch *batch);
void batch_release(Batch *batch);
/* NULL if the two were not paired. */
const ChainLink *chronicle_link(const Chronicle *chronicle, size_t old, size_t new);

/* The first point from `start` on, which is a commit that is measured and not broken; or `count`.
 */
size_t chronicle_next_point(const Chronicle *chronicle, size_t start);
/* Moves `new` on to the next point, and sets `old` to where it was. False if there is none. */
bool chronicle_advance(const Chronicle *chronicle, size_t *old, size_t *new);
/* Whether every commit between the two is broken. */
bool chronicle_are_neighbours(const Chronicle *chronicle, size_t old, size_t new);

/* A commit against an anchor. */
typedef struct {
    bool is_known;
    /* How many pairs were multiplied, not counting those in which no compile differed. */
    unsigned links;
    Change changes[COST_COUNT];
} Level;

/* One for each commit, by the fewest links and then the least error. The caller frees them. */
Level *chronicle_levels(const Chronicle *chronicle, size_t anchor);

#endif
