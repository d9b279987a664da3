#include "explain/job_graph.h"

#include <stdlib.h>

#include "merge/job_facts.h"

GraphNode *job_graph_add(JobGraph *graph, const Job *job)
{
    const char *text = job->settings[SETTING_NEEDS];
    GraphNode *own = NULL;
    for (NeedsNode about = {0}; text && needs_read_node(&text, &about); about = (NeedsNode){0}) {
        size_t known = graph->by_id.count;
        GraphNode *node = map_get(&graph->by_id, MAP_KEY(about.id), sizeof *node);
        if (graph->by_id.count > known) {
            *node = (GraphNode){.job = own ? NULL : job, .about = about};
            VECTOR_PUSH(graph->nodes, node);
        } else {
            free(about.needs.items);
        }
        own = own ? own : node;
    }
    return own;
}

/* A job that needs all of another needs all of what that one only began on. */
static void wait_for(GraphNode *node, const GraphNode *needed, unsigned part)
{
    int64_t ready =
        part < NEED_WHOLE ? needed->earliest + needed->time / NEED_WHOLE * part : needed->settled;
    if (!node->awaited || ready > node->earliest) {
        node->earliest = ready;
        node->awaited = part < NEED_WHOLE ? needed : needed->last;
    }
}

/* A node that has no `last` yet would close a circle, which only a damaged file has. */
static void settle(const JobGraph *graph, GraphNode *node)
{
    const GraphNode *last = NULL;
    for (size_t i = 0; i < node->about.needs.count; i++) {
        const Need *need = &node->about.needs.items[i];
        const GraphNode *needed = map_find(&graph->by_id, MAP_KEY(need->id));
        if (!needed || !needed->last)
            continue;
        wait_for(node, needed, need->part);
        last = !last || needed->settled > last->settled ? needed : last;
    }
    bool is_last = !last || node->earliest + node->time >= last->settled;
    node->settled = is_last ? node->earliest + node->time : last->settled;
    node->last = is_last ? node : last->last;
}

/* Depth first, with a stack of its own, since a chain may be as long as the build. */
static void settle_from(const JobGraph *graph, GraphNode *root)
{
    VECTOR(GraphNode *) stack = {0};
    VECTOR_PUSH(stack, root);
    root->is_entered = true;
    while (stack.count) {
        GraphNode *node = stack.items[stack.count - 1];
        if (node->needs_visited == node->about.needs.count) {
            settle(graph, node);
            stack.count--;
            continue;
        }
        const Need *need = &node->about.needs.items[node->needs_visited++];
        GraphNode *needed = map_find(&graph->by_id, MAP_KEY(need->id));
        if (needed && !needed->is_entered) {
            needed->is_entered = true;
            VECTOR_PUSH(stack, needed);
        }
    }
    free(stack.items);
}

CriticalPath job_graph_critical_path(JobGraph *graph)
{
    CriticalPath path = {0};
    const GraphNode *last = NULL;
    for (size_t i = 0; i < graph->nodes.count; i++) {
        GraphNode *node = graph->nodes.items[i];
        if (!node->is_entered)
            settle_from(graph, node);
        last = !last || node->settled > last->settled ? node->last : last;
    }
    path.length = last ? last->settled : 0;
    for (int64_t end = path.length; last; end = last->earliest, last = last->awaited)
        VECTOR_PUSH(path.steps, (PathStep){last, end - last->earliest});
    for (size_t i = 0; i < path.steps.count / 2; i++) {
        PathStep step = path.steps.items[i];
        path.steps.items[i] = path.steps.items[path.steps.count - 1 - i];
        path.steps.items[path.steps.count - 1 - i] = step;
    }
    return path;
}

void job_graph_release(JobGraph *graph)
{
    for (size_t i = 0; i < graph->nodes.count; i++)
        free(graph->nodes.items[i]->about.needs.items);
    free(graph->nodes.items);
    map_release(&graph->by_id);
    *graph = (JobGraph){0};
}

const char *graph_node_name(const GraphNode *node, Arena *arena)
{
    Text name = node->about.name;
    return node->job     ? job_title(node->job)
           : name.length ? arena_copy(arena, name.bytes, name.length)
                         : "(command)";
}
