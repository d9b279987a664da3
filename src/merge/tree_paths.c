#include "merge/tree_paths.h"

#include <stdlib.h>

#include "base/path.h"

void tree_add_name(Buffer *names, Text name)
{
    buffer_add(names, name);
    buffer_add_char(names, '\0');
}

void tree_add_place(Buffer *names, const Job *job)
{
    const char *file = producer_has(job->producer, MATCHES_BY_MODULE) ? "" : job->file;
    if (!*file || !text_is(path_directory(file), job->module)) {
        tree_add_name(names, text_of(*job->module ? job->module : "(no module)"));
    } else {
        for (const char *slash; *file && (slash = strchr(file + 1, '/')); file = slash + 1)
            tree_add_name(names, (Text){file, (size_t)(slash + 1 - file)});
    }
    if (*file)
        tree_add_name(names, text_of(file));
}

TreePath *tree_paths_add(TreePaths *paths, Tree *tree, Text names)
{
    TreePath *path = arena_alloc(&tree->arena, sizeof *path);
    path->names = (Text){arena_copy(&tree->arena, names.bytes, names.length), names.length};
    VECTOR_PUSH(*paths, path);
    return path;
}

static int path_order(const void *left, const void *right)
{
    Text a = (*(TreePath *const *)left)->names;
    Text b = (*(TreePath *const *)right)->names;
    int order = memcmp(a.bytes, b.bytes, a.length < b.length ? a.length : b.length);
    return order ? order : ORDER(a.length, b.length);
}

void tree_paths_join(TreePaths *paths)
{
    VECTOR_SORT(*paths, path_order);
    TreePath **items = paths->items;
    size_t kept = 0;
    for (size_t i = 0; i < paths->count; i++) {
        if (!kept || path_order(&items[kept - 1], &items[i]) != 0)
            items[kept++] = items[i];
        else
            for (size_t side = 0; side < MOST_TREE_SIDES; side++)
                items[kept - 1]->self[side] += items[i]->self[side];
    }
    paths->count = kept;
}

static void add_totals(Tree *tree)
{
    for (size_t i = tree->nodes.count; i--;) {
        TreeNode *node = &tree->nodes.items[i];
        for (size_t side = 0; side < tree->side_count; side++) {
            node->total[side] += node->self[side];
            tree->nodes.items[node->parent].total[side] += i ? node->total[side] : 0;
        }
    }
}

/* Sorted paths share their beginning with the one before, whose nodes are in `open` by depth. */
void tree_grow(Tree *tree, const TreePaths *paths)
{
    VECTOR(uint32_t) open = {0};
    VECTOR_PUSH(tree->nodes, (TreeNode){.name = "all"});
    VECTOR_PUSH(open, 0);
    for (size_t i = 0; i < paths->count; i++) {
        const TreePath *path = paths->items[i];
        if (!path->self[0] && !path->self[1])
            continue;
        const char *end = path->names.bytes + path->names.length;
        uint32_t depth = 0;
        for (const char *name = path->names.bytes; name < end; name += strlen(name) + 1) {
            depth++;
            if (depth < open.count && string_is(tree->nodes.items[open.items[depth]].name, name))
                continue;
            open.count = depth;
            VECTOR_PUSH(open, (uint32_t)tree->nodes.count);
            VECTOR_PUSH(tree->nodes,
                        (TreeNode){.name = name, .parent = open.items[depth - 1], .depth = depth});
        }
        memcpy(tree->nodes.items[open.items[depth]].self, path->self, sizeof path->self);
    }
    free(open.items);
    add_totals(tree);
}
