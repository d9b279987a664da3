#include "explain/include_savings.h"

#include <stdlib.h>

static int cost_order(IncludeCost a, IncludeCost b)
{
    return a.time != b.time ? ORDER(b.time, a.time) : ORDER(b.bytes, a.bytes);
}

static void add_use(IncludeSaving *saving, const IncludeLine *line, LineUse use)
{
    saving->line = line;
    VECTOR_PUSH(saving->uses, use);
    if (!use.saved.time && !use.saved.bytes)
        return;
    include_cost_add(&saving->saved, use.saved);
    saving->savers++;
    saving->is_estimate |= !use.compile->is_timed;
    if (cost_order(use.saved, saving->best.saved) < 0)
        saving->best = use;
}

/* The lines and headers are still by id. */
static void add_node(IncludeSavings *savings, const SurveyedCompile *compile,
                     const IncludeTree *tree, const IncludeNode *node)
{
    const IncludeText *text = node->text;
    for (size_t i = 0; text->file->is_own && i < text->line_count; i++) {
        const IncludeLine *line = text->lines[i];
        const IncludeNode *target = include_tree_find(tree, line->to);
        IncludeCost saved = target && target->line == line ? target->saved : (IncludeCost){0};
        if (line->number)
            add_use(&savings->lines.items[line->id], line, (LineUse){compile, saved});
        if (!node->line)
            savings->headers.items[line->to->id].is_direct = true;
    }
    if (!node->line)
        return;
    HeaderCost *header = &savings->headers.items[text->file->id];
    header->file = text->file;
    header->compiles++;
    header->is_direct |= node->depth == 1;
    header->rebuilt += !compile->is_graph_partial;
    header->rebuild_time += compile->is_graph_partial ? 0 : compile->time;
    include_cost_add(&header->total, node->total);
    include_cost_add(&header->self, node->self);
    include_cost_add(&savings->total, node->self);
    savings->is_estimate |= !compile->is_timed;
}

static int saving_order(const void *left, const void *right)
{
    const IncludeSaving *a = left;
    const IncludeSaving *b = right;
    int order = cost_order(a->saved, b->saved);
    order = order ? order : strcmp(a->line->from->path, b->line->from->path);
    order = order ? order : ORDER(a->line->number, b->line->number);
    order = order ? order : strcmp(a->line->to->path, b->line->to->path);
    return order ? order : strcmp(a->line->spelling, b->line->spelling);
}

static int header_order(const void *left, const void *right)
{
    const HeaderCost *a = left;
    const HeaderCost *b = right;
    int order = cost_order(a->total, b->total);
    return order ? order : strcmp(a->file->path, b->file->path);
}

void include_savings_find(IncludeSavings *savings, const Survey *survey)
{
    const Includes *includes = survey->includes;
    IncludeTree tree = {0};
    *savings = (IncludeSavings){0};
    savings->lines.items = memory_zeroed(includes->lines.count, sizeof *savings->lines.items);
    savings->headers.items = memory_zeroed(includes->files.count, sizeof *savings->headers.items);
    for (size_t i = 0; i < survey->compiles.count; i++) {
        const SurveyedCompile *compile = &survey->compiles.items[i];
        if (compile->graph)
            include_tree_build(&tree, survey, compile);
        for (size_t k = 0; compile->graph && k < tree.nodes.count; k++)
            add_node(savings, compile, &tree, &tree.nodes.items[k]);
    }
    for (size_t id = 0; id < includes->lines.count; id++) {
        if (savings->lines.items[id].savers)
            savings->lines.items[savings->lines.count++] = savings->lines.items[id];
        else
            free(savings->lines.items[id].uses.items);
    }
    for (size_t id = 0; id < includes->files.count; id++)
        if (savings->headers.items[id].file)
            savings->headers.items[savings->headers.count++] = savings->headers.items[id];
    VECTOR_SORT(savings->lines, saving_order);
    VECTOR_SORT(savings->headers, header_order);
    include_tree_release(&tree);
}

void include_savings_release(IncludeSavings *savings)
{
    for (size_t i = 0; i < savings->lines.count; i++)
        free(savings->lines.items[i].uses.items);
    free(savings->lines.items);
    free(savings->headers.items);
}

void include_chain_of(IncludeChain *chain, const IncludeTree *tree, const IncludeNode *node)
{
    chain->count = node->depth;
    VECTOR_RESERVE(*chain, chain->count);
    for (; node->line; node = &tree->nodes.items[node->parent])
        chain->items[node->depth - 1] = node->line;
}
