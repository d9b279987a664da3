#include "explain/file_tree.h"

#include <stdlib.h>

#include "explain/include_tree.h"
#include "merge/tree_paths.h"

/* A header with less than this part of the build goes to its includer. That bounds the tree. */
enum { SMALLEST_PART = 200000 };

typedef struct {
    Tree *tree;
    size_t side;
    TreePaths paths;
    IncludeTree includes;
    int64_t least_time;
    /* For the compile at hand: its path, then each header's. */
    Buffer names;
    /* By node of `includes`; NULL for one that is not drawn. */
    VECTOR(TreePath *) node_paths;
    /* What a compiler's own times are multiplied by. */
    double scale;
    bool has_estimates;
} Grower;

/* Moves some of a path's own time into a new one below it. */
static TreePath *split_off(Grower *grower, TreePath *parent, const char *name, int64_t time)
{
    buffer_truncate(&grower->names, 0);
    buffer_add(&grower->names, parent->names);
    tree_add_name(&grower->names, text_of(name));
    TreePath *path = tree_paths_add(&grower->paths, grower->tree, buffer_text(&grower->names));
    path->self[grower->side] = merge_values(MERGE_MIN, (int64_t)((double)time * grower->scale),
                                            parent->self[grower->side]);
    parent->self[grower->side] -= path->self[grower->side];
    return path;
}

/* A system header's path differs from machine to machine, and says less than its spelling. */
static const char *header_name(const IncludeNode *node)
{
    const IncludeFile *file = node->text->file;
    const char *spelling = node->line->spelling;
    return !file->is_own && spelling && *spelling ? spelling : file->path;
}

/* Gives the time of those that are drawn. */
static int64_t add_headers(Grower *grower, const Survey *survey, const SurveyedCompile *compile,
                           TreePath *file)
{
    include_tree_build(&grower->includes, survey, compile);
    int64_t time = 0;
    grower->node_paths.count = 0;
    VECTOR_PUSH(grower->node_paths, file);
    for (size_t i = 1; i < grower->includes.nodes.count; i++) {
        const IncludeNode *node = &grower->includes.nodes.items[i];
        TreePath *parent = grower->node_paths.items[node->parent];
        bool is_drawn = parent && node->total.time > grower->least_time;
        TreePath *path =
            is_drawn ? split_off(grower, parent, header_name(node), node->total.time) : NULL;
        VECTOR_PUSH(grower->node_paths, path);
        time += is_drawn && !node->parent ? node->total.time : 0;
    }
    grower->has_estimates |= time && !compile->is_timed;
    return time;
}

static void add_compile(Grower *grower, const Survey *survey, const SurveyedCompile *compile)
{
    buffer_truncate(&grower->names, 0);
    tree_add_place(&grower->names, compile->job);
    TreePath *file = tree_paths_add(&grower->paths, grower->tree, buffer_text(&grower->names));
    file->self[grower->side] = compile->time;
    int64_t front_end = compile->front_end > 0 ? compile->front_end : 0;
    int64_t back_end = compile->back_end > 0 ? compile->back_end : 0;
    /* Reporting slows a compiler, and a replay takes the job's time from a run without it. */
    grower->scale = front_end + back_end > compile->time
                        ? (double)compile->time / (double)(front_end + back_end)
                        : 1;
    int64_t headers = compile->graph ? add_headers(grower, survey, compile, file) : 0;
    if (front_end > headers)
        split_off(grower, file, "(rest of front end)", front_end - headers);
    if (back_end)
        split_off(grower, file, "(back end)", back_end);
}

bool file_tree_build(Tree *tree, const Repetitions *sides, size_t side_count, bool *has_estimates,
                     Error *error)
{
    Survey surveys[MOST_TREE_SIDES] = {0};
    Grower grower = {.tree = tree};
    bool ok = true;
    bool lacks_cpu_time = false;
    for (size_t side = 0; ok && side < side_count; side++) {
        ok = survey_make(&surveys[side], &sides[side], error) &&
             (surveys[side].time > 0 || FAIL(error, "no tree to draw: no job has a time"));
        if (surveys[side].time / SMALLEST_PART > grower.least_time)
            grower.least_time = surveys[side].time / SMALLEST_PART;
        lacks_cpu_time |= surveys[side].lacks_cpu_time;
    }
    *tree = (Tree){.metric = metric_name(lacks_cpu_time ? KIND_TIME : KIND_CPU),
                   .unit = UNIT_SECONDS,
                   .direction = DIRECTION_LOWER,
                   .side_count = side_count};
    for (; grower.side < side_count; grower.side++) {
        Survey *survey = &surveys[grower.side];
        for (size_t i = 0; ok && i < survey->compiles.count; i++)
            add_compile(&grower, survey, &survey->compiles.items[i]);
        tree->sides[grower.side].jobs = survey->compiles.count;
        survey_release(survey);
    }
    tree_paths_join(&grower.paths);
    tree_grow(tree, &grower.paths);
    *has_estimates = grower.has_estimates;
    include_tree_release(&grower.includes);
    free(grower.paths.items);
    free(grower.node_paths.items);
    buffer_release(&grower.names);
    return ok;
}
