/* Choosing what to measure next. That follows from the chronicle alone, so a search resumes from
 * whatever is stored, and can be tried on made-up figures. */
#ifndef HISTORY_SEARCH_H
#define HISTORY_SEARCH_H

#include "history/chronicle.h"

typedef struct {
    /* Logarithms; infinite for a cost in which no steps are sought. */
    double thresholds[COST_COUNT];
    /* What a pair gets at first, and what an unclear one may get in all. */
    unsigned rounds, most_rounds;
    /* A longer range is split even if its ends agree. 0 for none. */
    unsigned stride;
} Search;

/* The defaults, for so many rounds at first and a threshold in per cent. */
Search search_make(unsigned rounds, double percent);
/* A bit for each cost whose change is judged so. */
unsigned search_costs_where(const Search *search, const Change changes[COST_COUNT], Ends ends);

typedef enum { FOR_SEARCH, FOR_CLARITY, FOR_CAUSE, FOR_LEVEL } Purpose;

/* So many more rounds of a pair. No rounds means that nothing is left to do. */
typedef struct {
    size_t old, new;
    unsigned rounds;
    Purpose purpose;
} Task;

/* The caller adds the rounds to the chronicle, or marks one of the two commits as broken. */
Task search_next(const Search *search, const Chronicle *chronicle);
/* The same, for keeping the last commit within reach of the last release, and that of the oldest
 * point. */
Task search_next_anchoring(const Search *search, const Chronicle *chronicle, const Commit *commits);
/* More rounds for a pair that gives a level. People quote that, so it is worth more than a yes or
 * no. */
Task search_sharpen(const Search *search, const ChainLink *ends);
/* About how many more commits the ranges that are known to differ will take. */
size_t search_builds_left(const Search *search, const Chronicle *chronicle);

#endif
