/* One compile's headers, each below the file that first included it, and what they cost. */
#ifndef EXPLAIN_INCLUDE_TREE_H
#define EXPLAIN_INCLUDE_TREE_H

#include "explain/survey.h"

typedef struct {
    int64_t time, bytes;
} IncludeCost;

static inline void include_cost_add(IncludeCost *sum, IncludeCost cost)
{
    sum->time += cost.time;
    sum->bytes += cost.bytes;
}

typedef struct {
    const IncludeText *text;
    /* The line that first included it; NULL for the source. */
    const IncludeLine *line;
    uint32_t parent, depth;
    /* The file alone, and with all that lies below it in the tree. */
    IncludeCost self, total;
    /* By deleting that line: the files that are reached only through it, and what they leave
     * to be instantiated later. Deleting any other line of the compile saves nothing. */
    IncludeCost saved;
} IncludeNode;

/* Zeroed is ready. Its storage is reused from compile to compile. */
typedef struct {
    /* In preorder, from the source on. The source's time is its parsing, or else its front end. */
    VECTOR(IncludeNode) nodes;

    /* By a file's id. */
    VECTOR(struct TreeSlot) slots;
    /* By node. */
    VECTOR(struct NodeLinks) links;
    VECTOR(struct TreeEdge) edges;
} IncludeTree;

/* The compile has a graph. Unless it is timed, its parsing is shared out by bytes, and its times
 * are 0 if that is unknown too. */
void include_tree_build(IncludeTree *tree, const Survey *survey, const SurveyedCompile *compile);
/* The node of a file in the tree last built, or NULL. */
const IncludeNode *include_tree_find(const IncludeTree *tree, const IncludeFile *file);
void include_tree_release(IncludeTree *tree);

#endif
