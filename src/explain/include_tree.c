#include "explain/include_tree.h"

#include <stdlib.h>

#define NO_NODE UINT32_MAX

struct TreeSlot {
    /* NULL if the compile does not read the file. */
    const IncludeText *text;
    uint32_t node;
};

struct NodeLinks {
    /* How many of its lines the walk has followed. */
    size_t followed;
    /* The nearest file that every way to this one passes through. */
    uint32_t dominator;
    /* Another line than its first leads to it. */
    bool has_other_way;
    IncludeCost dominated;
};

/* A line to a file that had been read already. */
struct TreeEdge {
    uint32_t from, to;
};

static void add_node(IncludeTree *tree, struct TreeSlot *slot, const IncludeLine *line,
                     uint32_t parent)
{
    slot->node = (uint32_t)tree->nodes.count;
    uint32_t depth = line ? tree->nodes.items[parent].depth + 1 : 0;
    VECTOR_PUSH(tree->nodes, (IncludeNode){slot->text, line, parent, depth,
                                           .self.bytes = (int64_t)slot->text->bytes});
    VECTOR_PUSH(tree->links, (struct NodeLinks){.dominator = parent});
}

/* Follows the lines as the preprocessor did. */
static void walk(IncludeTree *tree, const IncludeGraph *graph)
{
    for (size_t i = 0; i < graph->count; i++)
        tree->slots.items[graph->texts[i]->file->id] = (struct TreeSlot){graph->texts[i], NO_NODE};
    add_node(tree, &tree->slots.items[graph->texts[0]->file->id], NULL, 0);
    for (uint32_t at = 0, finished = 0; finished < tree->nodes.count;) {
        const IncludeText *text = tree->nodes.items[at].text;
        struct NodeLinks *links = &tree->links.items[at];
        if (links->followed == text->line_count) {
            finished++;
            at = tree->nodes.items[at].parent;
            continue;
        }
        const IncludeLine *line = text->lines[links->followed++];
        struct TreeSlot *slot = &tree->slots.items[line->to->id];
        if (slot->text && slot->node != NO_NODE) {
            VECTOR_PUSH(tree->edges, (struct TreeEdge){at, slot->node});
        } else if (slot->text) {
            add_node(tree, slot, line, at);
            at = slot->node;
        }
    }
    for (size_t i = 0; i < graph->count; i++)
        tree->slots.items[graph->texts[i]->file->id].text = NULL;
}

/* A dominator comes before its files in preorder. */
static uint32_t common_dominator(const struct NodeLinks *links, uint32_t a, uint32_t b)
{
    while (a != b) {
        if (a > b)
            a = links[a].dominator;
        else
            b = links[b].dominator;
    }
    return a;
}

static bool meet(struct NodeLinks *links, uint32_t from, uint32_t to)
{
    uint32_t before = links[to].dominator;
    links[to].dominator = common_dominator(links, from, before);
    return links[to].dominator != before;
}

/* As Cooper, Harvey and Kennedy do, starting from the tree, where each parent dominates. */
static void find_dominators(IncludeTree *tree)
{
    struct NodeLinks *links = tree->links.items;
    const struct TreeEdge *edges = tree->edges.items;
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (size_t i = 0; i < tree->edges.count; i++)
            has_changed |= meet(links, edges[i].from, edges[i].to);
        for (uint32_t node = 1; node < tree->nodes.count; node++)
            has_changed |= meet(links, tree->nodes.items[node].parent, node);
    }
    /* A line in a cycle is no other way in, if it is reached only through the file itself. */
    for (size_t i = 0; i < tree->edges.count; i++)
        links[edges[i].to].has_other_way |=
            common_dominator(links, edges[i].from, edges[i].to) != edges[i].to;
}

const IncludeNode *include_tree_find(const IncludeTree *tree, const IncludeFile *file)
{
    uint32_t node = tree->slots.items[file->id].node;
    return node < tree->nodes.count && tree->nodes.items[node].text->file == file
               ? &tree->nodes.items[node]
               : NULL;
}

static void take_header_times(IncludeTree *tree, const SurveyedCompile *compile)
{
    IncludeNode *nodes = tree->nodes.items;
    int64_t in_headers = 0;
    for (size_t i = 0; i < compile->headers.count; i++) {
        const HeaderTime *header = &compile->headers.items[i];
        const IncludeNode *found = include_tree_find(tree, header->file);
        if (!found || !found->line)
            continue;
        nodes[found - nodes].self.time += header->self == NO_TIME ? header->time : header->self;
        tree->links.items[found - nodes].dominated.time += header->deferred;
        if (header->self == NO_TIME)
            nodes[found->parent].self.time -= header->time;
    }
    for (size_t i = 1; i < tree->nodes.count; i++) {
        nodes[i].self.time = nodes[i].self.time > 0 ? nodes[i].self.time : 0;
        in_headers += nodes[i].self.time;
    }
    nodes->self.time = compile->front_end > in_headers ? compile->front_end - in_headers : 0;
}

static void share_by_bytes(IncludeTree *tree, int64_t time)
{
    int64_t bytes = 0;
    for (size_t i = 0; i < tree->nodes.count; i++)
        bytes += tree->nodes.items[i].self.bytes;
    for (size_t i = 0; bytes && time > 0 && i < tree->nodes.count; i++) {
        IncludeCost *self = &tree->nodes.items[i].self;
        self->time = (int64_t)((Amount)time * self->bytes / bytes);
    }
}

static void add_up(IncludeTree *tree)
{
    for (size_t i = tree->nodes.count; i--;) {
        IncludeNode *node = &tree->nodes.items[i];
        struct NodeLinks *links = &tree->links.items[i];
        include_cost_add(&node->total, node->self);
        include_cost_add(&links->dominated, node->self);
        if (!i)
            break;
        include_cost_add(&tree->nodes.items[node->parent].total, node->total);
        include_cost_add(&tree->links.items[links->dominator].dominated, links->dominated);
        if (!links->has_other_way)
            node->saved = links->dominated;
    }
}

void include_tree_build(IncludeTree *tree, const Survey *survey, const SurveyedCompile *compile)
{
    tree->nodes.count = tree->links.count = tree->edges.count = 0;
    VECTOR_RESERVE(tree->slots, survey->includes->files.count);
    walk(tree, compile->graph);
    find_dominators(tree);
    if (compile->is_timed)
        take_header_times(tree, compile);
    else
        share_by_bytes(tree, compile->parsing);
    add_up(tree);
}

void include_tree_release(IncludeTree *tree)
{
    free(tree->nodes.items);
    free(tree->slots.items);
    free(tree->links.items);
    free(tree->edges.items);
}
