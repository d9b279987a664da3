/* Making a tree's nodes from the self costs of paths. */
#ifndef MERGE_TREE_PATHS_H
#define MERGE_TREE_PATHS_H

#include "merge/tree.h"

typedef struct {
    /* Names from the outermost, each with a NUL after it, so that bytes sort as paths do. */
    Text names;
    Amount self[MOST_TREE_SIDES];
} TreePath;

typedef VECTOR(TreePath *) TreePaths;

void tree_add_name(Buffer *names, Text name);
/* Adds each directory of a job's file and then its name; or its module and its file, where the
 * module is no directory. A job that has changing sets of files is its module alone. */
void tree_add_place(Buffer *names, const Job *job);

/* Adds a path with no cost, which lives in the tree's arena. */
TreePath *tree_paths_add(TreePaths *paths, Tree *tree, Text names);
/* Sorts the paths, and makes one of those that are equal. */
void tree_paths_join(TreePaths *paths);
/* Gives the tree its nodes, from joined paths. Those with no cost are left out. */
void tree_grow(Tree *tree, const TreePaths *paths);

#endif
