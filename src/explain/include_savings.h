/* Over a whole build: what deleting each #include line would save, and what each header costs. */
#ifndef EXPLAIN_INCLUDE_SAVINGS_H
#define EXPLAIN_INCLUDE_SAVINGS_H

#include "explain/include_tree.h"

typedef struct {
    const SurveyedCompile *compile;
    /* Nothing, where another line leads to the same file. */
    IncludeCost saved;
} LineUse;

typedef struct {
    const IncludeLine *line;
    IncludeCost saved;
    /* Some of its time comes from bytes, and not from timed headers. */
    bool is_estimate;
    /* Every compile that obeys it, and how many of those it saves something in. */
    VECTOR(LineUse) uses;
    size_t savers;
    /* The one where it saves most. */
    LineUse best;
} IncludeSaving;

typedef struct {
    const IncludeFile *file;
    /* Those that read it, and their whole time: what editing it rebuilds. Partial graphs are not
     * counted here. */
    size_t rebuilt;
    int64_t rebuild_time;
    /* Reading it, with and without what it was the first to include, and in how many compiles. */
    IncludeCost total, self;
    size_t compiles;
    /* Some source includes it by a line of its own. */
    bool is_direct;
} HeaderCost;

typedef struct {
    /* The lines of the project's own files that save something, the best first. */
    VECTOR(IncludeSaving) lines;
    /* The costliest to read first. */
    VECTOR(HeaderCost) headers;
    /* Reading all headers, and whether some of that time comes from bytes. */
    IncludeCost total;
    bool is_estimate;
} IncludeSavings;

void include_savings_find(IncludeSavings *savings, const Survey *survey);
void include_savings_release(IncludeSavings *savings);

/* The lines that lead from the source to a node of the tree, in that order. */
typedef VECTOR(const IncludeLine *) IncludeChain;
void include_chain_of(IncludeChain *chain, const IncludeTree *tree, const IncludeNode *node);

#endif
