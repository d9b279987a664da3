/* Which jobs of one repetition waited for which, and the longest chain of them. */
#ifndef EXPLAIN_JOB_GRAPH_H
#define EXPLAIN_JOB_GRAPH_H

#include "base/map.h"
#include "model/build.h"
#include "model/needs.h"

/* Longer times, which only a made-up file has, could not be added up. */
#define LONGEST_JOB (AMOUNT_ONE * 3600 * 24 * 7)

typedef struct GraphNode {
    /* NULL for a command that is no job, or an archive, which `about` then describes. */
    const Job *job;
    NeedsNode about;
    /* Nanoseconds. The caller sets it. */
    int64_t time;

    /* With cores for all: when it could start, and when it and all that it needs would be done. */
    int64_t earliest, settled;
    /* The node that holds its start back, or NULL. */
    const struct GraphNode *awaited;
    /* The node that ends at `settled`. */
    const struct GraphNode *last;
    size_t needs_visited;
    bool is_entered;
} GraphNode;

/* Zeroed is empty, as it stays if no job says what it needed. */
typedef struct {
    VECTOR(GraphNode *) nodes;
    Map by_id;
} JobGraph;

typedef struct {
    const GraphNode *node;
    /* What the path has of its time: less than all, if the next could start before it ended. */
    int64_t time;
} PathStep;

typedef struct {
    VECTOR(PathStep) steps;
    int64_t length;
} CriticalPath;

/* Adds a job and the commands that it describes. The parts of a command that a replay split share
 * a node. NULL if the job does not say what it needed. */
GraphNode *job_graph_add(JobGraph *graph, const Job *job);
/* Once, when all have been added and timed. The caller frees the steps. */
CriticalPath job_graph_critical_path(JobGraph *graph);
void job_graph_release(JobGraph *graph);
/* That of its file, program or archive. */
const char *graph_node_name(const GraphNode *node, Arena *arena);

#endif
