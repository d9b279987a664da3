/* The time of one or two builds as a tree of directories, files and chains of headers. */
#ifndef EXPLAIN_FILE_TREE_H
#define EXPLAIN_FILE_TREE_H

#include "merge/tree.h"

/* As tree_build. `has_estimates` is set if some header's time was estimated from its bytes. */
bool file_tree_build(Tree *tree, const Repetitions *sides, size_t side_count, bool *has_estimates,
                     Error *error);

#endif
