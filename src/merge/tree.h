/* The call tree of one build for one metric, or the trees of two builds laid over each other.
 * Builds are loaded with `wants_details`. store/folded.h says how a tree is stored as text. */
#ifndef MERGE_TREE_H
#define MERGE_TREE_H

#include "merge/repetitions.h"
#include "store/folded.h"

enum { MOST_TREE_SIDES = 2 };

typedef struct {
    /* As people read it: nothing in it is escaped. */
    const char *name;
    /* The root is node 0, at depth 0, and is its own parent. It is in no path. */
    uint32_t parent, depth;
    /* For each build, in one repetition; 0 where it lacks the path. Self cost can be negative,
     * where a compiler rounded its figures or a counter fell. */
    Amount self[MOST_TREE_SIDES], total[MOST_TREE_SIDES];
} TreeNode;

/* What one build gave a tree. */
typedef struct {
    /* In one repetition. A reference gives the number that it was made from. */
    size_t jobs;
    /* Those that have no value for the metric, and are not drawn. */
    size_t jobs_left_out;
    /* The profiler's samples in all repetitions together; 0 if the costs were not sampled. */
    Amount samples;
    /* Its counted jobs were stored by stats-export, so nothing says which files they were. */
    bool is_reference;
    /* Some jobs had no call paths, and stand as their module and file. */
    bool has_flat_jobs;
    /* A profile was taken in place of other jobs' figures, which are for the same work. */
    bool prefers_profile;
} TreeSide;

typedef struct {
    const char *metric;
    Unit unit;
    Direction direction;
    size_t side_count;
    TreeSide sides[MOST_TREE_SIDES];
    /* Each node comes before its children, and those are in the order of their names' bytes. */
    VECTOR(TreeNode) nodes;
    Arena arena;
} Tree;

typedef struct {
    /* NULL chooses one, time if it can. */
    const char *metric;
    /* Whole jobs, by directory and file, and not their call paths. */
    bool is_by_file;
    /* Each link has a frame of its own, with its CPU time if it reports no passes. */
    bool draws_links;
} TreeRequest;

/* Merges the counted jobs of one or two settled builds, which share a registry. Fails, saying what
 * there is, if a build has no tree for it. Release the tree whether or not this fails. */
bool tree_build(Tree *tree, const Repetitions *sides, size_t side_count, const TreeRequest *request,
                Error *error);
/* The first line for storing the first build's side. */
FoldedHeader tree_folded_header(const Tree *tree);
void tree_release(Tree *tree);

#endif
