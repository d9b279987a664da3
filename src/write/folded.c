#include "write/folded.h"

#include <stdlib.h>

static void warn_of_absent_jobs(const Tree *tree, const Repetitions *source)
{
    const Jobs *jobs = &source->build->jobs;
    size_t count = 0;
    for (size_t i = 0; i < jobs->count; i++)
        count += jobs->items[i].is_counted;
    count /= repetitions_count(source);
    if (tree->sides->prefers_profile)
        message_print("warning: left out the compilers' own figures, which are for the same work "
                      "as the profile");
    else if (count > tree->sides->jobs && !tree->sides->is_reference)
        message_print("warning: left out %zu of %zu jobs, which give no %s; see --metric",
                      count - tree->sides->jobs, count, tree->metric);
}

bool folded_check(const Tree *tree, const Repetitions *source, Error *error)
{
    size_t negative = 0;
    for (size_t i = 0; i < tree->nodes.count; i++)
        negative += folded_value(tree->nodes.items[i].self[0], tree->unit) < 0;
    if (tree->sides->has_flat_jobs)
        message_print("warning: jobs that report no call paths stand as their module and file");
    warn_of_absent_jobs(tree, source);
    if (negative)
        message_print("warning: other tools may pass over %zu stack%s with a cost below zero",
                      negative, text_plural(negative));
    return tree_folded_header(tree).stacks ||
           FAIL(error, "no data: every stack's %s rounds to zero", tree->metric);
}

void folded_write(FILE *out, const Tree *tree)
{
    FoldedHeader header = tree_folded_header(tree);
    folded_put_header(out, &header);
    Buffer stack = {0};
    /* For each depth, how much of the stack leads to the last node there. */
    size_t *lengths = memory_zeroed(tree->nodes.count, sizeof *lengths);
    for (size_t i = 1; i < tree->nodes.count; i++) {
        const TreeNode *node = &tree->nodes.items[i];
        buffer_truncate(&stack, lengths[node->depth - 1]);
        buffer_add_string(&stack, node->depth > 1 ? ";" : "");
        folded_add_name(&stack, node->name);
        lengths[node->depth] = stack.length;
        Amount value = folded_value(node->self[0], tree->unit);
        if (value)
            fprintf(out, "%s %s\n", stack.bytes, amount_format(value).text);
    }
    free(lengths);
    buffer_release(&stack);
}
