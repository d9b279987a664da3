#include "merge/tree.h"

#include <stdlib.h>

#include "base/map.h"
#include "merge/job_facts.h"
#include "merge/tree_metric.h"
#include "merge/tree_paths.h"
#include "model/profile.h"

typedef struct {
    Tree *tree;
    const TreeRequest *request;
    TreeMetric metric;
    const char *self_metric, *samples_metric;
    bool has_reference;
    /* The selection left out some of the metric's passes. */
    bool is_partial;
    size_t side;
    Map index;
    TreePaths paths;        /* with their costs over all repetitions */
    TreePath **stack_paths; /* by series */
    Buffer names;
} Builder;

/* Adds the names of a stack or of a pass, without their escapes. */
static void add_names(Buffer *names, const char *text, char separator)
{
    const char stops[] = {'\\', separator, '\0'};
    while (*text) {
        size_t length = strcspn(text, stops);
        buffer_add(names, (Text){text, length});
        text += length;
        if (*text == '\\') {
            text += text[1] == separator || text[1] == '/';
            buffer_add_char(names, *text++);
        } else if (*text) {
            buffer_add_char(names, '\0');
            text++;
        }
    }
    buffer_add_char(names, '\0');
}

/* The path that the builder's names spell, for short ones that come again in job after job. */
static TreePath *current_path(Builder *builder)
{
    TreePath **path = map_get(&builder->index, buffer_text(&builder->names), sizeof *path);
    if (!*path)
        *path = tree_paths_add(&builder->paths, builder->tree, buffer_text(&builder->names));
    return *path;
}

static void add_cost(const Builder *builder, TreePath *path, Amount value)
{
    path->self[builder->side] = merge_values(MERGE_SUM, path->self[builder->side], value);
}

static bool is_of(const Builder *builder, const Series *series, const char *metric)
{
    return series->measure->metric == metric && series->measure->unit == builder->metric.unit &&
           series_adds_up(series);
}

/* Adds the self cost of each stack. False if there is none. */
static bool add_stacks(Builder *builder, const Measurements *measurements, const char *metric)
{
    bool has_any = false;
    for (size_t i = 0; i < measurements->count; i++) {
        const Series *series = measurements->items[i].series;
        if (!*series->stack || !is_of(builder, series, metric))
            continue;
        TreePath **path = &builder->stack_paths[series->id];
        if (!*path) {
            buffer_truncate(&builder->names, 0);
            add_names(&builder->names, series->stack, ';');
            *path = tree_paths_add(&builder->paths, builder->tree, buffer_text(&builder->names));
        }
        add_cost(builder, *path, measurements->items[i].value);
        has_any = true;
    }
    return has_any;
}

/* For passes that are paths with inclusive costs. Leaves alone would lose what was rounded, or
 * too small to print, so each pass is given its cost and its parent is relieved of it. */
static bool add_nested_passes(Builder *builder, const Measurements *measurements)
{
    bool has_root = false;
    bool has_any = false;
    /* A set of the passes that lie beside the root, as start-up does. Only leaves show them. */
    Map outermost = {0};
    for (size_t i = 0; i < measurements->count; i++) {
        const Series *series = measurements->items[i].series;
        map_get(&outermost, (Text){series->stack, strcspn(series->stack, ";")}, 1);
        has_root |= is_of(builder, series, builder->metric.name) &&
                    string_is(series->measure->pass, ROOT_PASS);
    }
    for (size_t i = 0; i < measurements->count; i++) {
        const Measurement *measurement = &measurements->items[i];
        const char *pass = measurement->series->measure->pass;
        if (!is_of(builder, measurement->series, builder->metric.name) || string_is(pass, JOB_PASS))
            continue;
        Buffer *names = &builder->names;
        buffer_truncate(names, 0);
        if (!string_is(pass, ROOT_PASS) && !map_find(&outermost, (Text){pass, strcspn(pass, "/")}))
            tree_add_name(names, text_of(ROOT_PASS));
        add_names(names, pass, '/');
        add_cost(builder, current_path(builder), measurement->value);
        size_t parent = names->length - 1;
        while (parent && names->bytes[parent - 1])
            parent--;
        buffer_truncate(names, parent);
        if (parent && (has_root || strchr(pass, '/')))
            add_cost(builder, current_path(builder), -measurement->value);
        has_any = true;
    }
    map_release(&outermost);
    return has_any;
}

/* Absent if no row covers the whole job. */
static Amount root_cost(const Builder *builder, const Measurements *measurements)
{
    Amount cost = AMOUNT_ABSENT;
    int rank = 1;
    for (size_t i = 0; i < measurements->count; i++) {
        const Series *series = measurements->items[i].series;
        int own = series->measure->traits.root_rank;
        if (own < rank || !is_of(builder, series, builder->metric.name))
            continue;
        cost = merge_values(MERGE_SUM, own > rank ? AMOUNT_ABSENT : cost,
                            measurements->items[i].value);
        rank = own;
    }
    return cost;
}

static bool add_placed_job(Builder *builder, const Job *job, const Measurements *measurements)
{
    Amount cost = root_cost(builder, measurements);
    if (cost == AMOUNT_ABSENT)
        return false;
    buffer_truncate(&builder->names, 0);
    tree_add_place(&builder->names, job);
    add_cost(builder, current_path(builder), cost);
    return true;
}

/* An optimising link may be most of a build, so it is named. Few linkers report passes, and the
 * others go by their CPU time. */
static bool add_link(Builder *builder, const Job *job, const Measurements *measurements)
{
    if (!builder->request->draws_links || builder->has_reference || !job_is_link(job) ||
        builder->metric.unit != UNIT_SECONDS || metric_kind(builder->metric.name) != KIND_TIME)
        return false;
    buffer_truncate(&builder->names, 0);
    tree_add_name(&builder->names, text_of("(links)"));
    tree_add_name(&builder->names, text_of(job->file));
    size_t length = builder->names.length;
    Amount cpu = AMOUNT_ABSENT;
    bool has_passes = false;
    for (size_t i = 0; i < measurements->count; i++) {
        const Series *series = measurements->items[i].series;
        cpu = series->measure->traits.kind == KIND_CPU ? measurements->items[i].value : cpu;
        if (!*series->stack || !is_of(builder, series, builder->self_metric))
            continue;
        add_names(&builder->names, series->stack, ';');
        add_cost(builder, current_path(builder), measurements->items[i].value);
        buffer_truncate(&builder->names, length);
        has_passes = true;
    }
    if (!has_passes && cpu != AMOUNT_ABSENT)
        add_cost(builder, current_path(builder), cpu);
    return has_passes || cpu != AMOUNT_ABSENT;
}

static bool add_flat_job(Builder *builder, const Job *job, const Measurements *measurements)
{
    Amount cost = root_cost(builder, measurements);
    if (cost == AMOUNT_ABSENT)
        return false;
    /* A batch's name may be another in the other build. A reference has the names in it. */
    bool hides_file = builder->tree->side_count > 1 && !builder->has_reference &&
                      producer_has(job->producer, MATCHES_BY_MODULE);
    buffer_truncate(&builder->names, 0);
    tree_add_name(&builder->names, text_of(*job->module ? job->module : "(no module)"));
    if (*job->file && !hides_file)
        tree_add_name(&builder->names, text_of(job->file));
    add_cost(builder, current_path(builder), cost);
    builder->tree->sides[builder->side].has_flat_jobs = true;
    return true;
}

/* Those that fell in the selected symbols. A reference's were shared out in fractions. */
static Amount sample_count(const Builder *builder, const Measurements *measurements)
{
    Amount count = 0;
    for (size_t i = 0; i < measurements->count; i++)
        if (measurements->items[i].series->measure->metric == builder->samples_metric)
            count = merge_values(MERGE_SUM, count, measurements->items[i].value);
    return folded_rounded(count, UNIT_COUNT);
}

static bool add_passes(Builder *builder, const Job *job, const Measurements *measurements)
{
    /* A pass's own cost cannot be worked out once the selection has dropped its relatives. */
    bool nests = builder->metric.has_paths[builder->side] && !builder->is_partial &&
                 producer_has(job->producer, NESTS_BY_PATH);
    return add_link(builder, job, measurements) ||
           add_stacks(builder, measurements, builder->self_metric) ||
           (nests ? add_nested_passes(builder, measurements)
                  : add_stacks(builder, measurements, builder->metric.name)) ||
           add_flat_job(builder, job, measurements);
}

static void add_job(const Job *job, const Measurements *measurements, void *context)
{
    Builder *builder = context;
    TreeSide *side = &builder->tree->sides[builder->side];
    bool is_profile = producer_is_profiler(job->producer);
    /* Of two that measured the same work, only one is drawn. */
    if (builder->metric.has_profile[builder->side]
            ? !is_profile || producer_has(job->producer, COUNTS_WORK)
            : is_profile && builder->metric.has_other[builder->side]) {
        side->prefers_profile |= !is_profile && root_cost(builder, measurements) != AMOUNT_ABSENT;
        return;
    }
    if (!(builder->request->is_by_file ? add_placed_job : add_passes)(builder, job, measurements)) {
        side->jobs_left_out += !is_profile;
        return;
    }
    side->jobs += job_is_reference(job) ? job_reference_size(job) : 1;
    side->samples += is_profile ? sample_count(builder, measurements) : 0;
}

/* Beside a reference, costs are rounded as its own were, so that a build equals its reference to
 * the last digit. */
static void average_path(const Builder *builder, const Repetitions *sides, TreePath *path)
{
    for (size_t side = 0; side < builder->tree->side_count; side++) {
        Amount *self = &path->self[side];
        *self = amount_divide(*self, (Amount)repetitions_count(&sides[side]));
        if (builder->has_reference && !builder->tree->sides[side].is_reference)
            *self = folded_rounded(*self, builder->metric.unit);
    }
}

static bool check_range(const Builder *builder, Error *error)
{
    Amount size = 0;
    for (size_t i = 0; i < builder->paths.count; i++)
        for (size_t side = 0; side < MOST_TREE_SIDES; side++)
            size = merge_values(MERGE_SUM, size,
                                amount_magnitude(builder->paths.items[i]->self[side]));
    return size < AMOUNT_LIMIT ||
           FAIL(error, "the sum of %s is too large: 10^22 or more", builder->metric.name);
}

static bool is_partly_selected(const Builder *builder, const Registry *registry)
{
    for (size_t id = 0; id < registry_series_count(registry); id++) {
        const Series *series = registry_all_series(registry)[id];
        if (!series->is_selected && (is_of(builder, series, builder->metric.name) ||
                                     is_of(builder, series, builder->self_metric)))
            return true;
    }
    return false;
}

/* A reference's passes are its frames' names, and only a profiler names its passes so too. */
static bool check_selection(const Builder *builder, Error *error)
{
    const Tree *tree = builder->tree;
    for (size_t side = 0; side < tree->side_count; side++)
        if (builder->is_partial && builder->has_reference && !tree->sides[side].is_reference &&
            !builder->metric.has_profile[side])
            return FAIL(error, "stats cannot be selected alike in a reference and in a build; draw "
                               "them whole, and search in the page");
    return true;
}

bool tree_build(Tree *tree, const Repetitions *sides, size_t side_count, const TreeRequest *request,
                Error *error)
{
    *tree = (Tree){.side_count = side_count};
    Builder builder = {.tree = tree, .request = request};
    if (!tree_metric_choose(sides, side_count, request->metric, &builder.metric, error))
        return false;
    Registry *registry = sides->build->registry;
    tree->metric = builder.metric.name;
    tree->unit = builder.metric.unit;
    tree->direction = builder.metric.direction;
    builder.self_metric =
        registry_name(registry, text_of(metric_of_self(&tree->arena, tree->metric)));
    builder.samples_metric = registry_name(
        registry, text_of(arena_format(&tree->arena, "%s" SAMPLES_SUFFIX, builder.self_metric)));
    builder.stack_paths = memory_zeroed(registry_series_count(registry), sizeof(TreePath *));
    for (size_t side = 0; side < side_count; side++)
        builder.has_reference |= tree->sides[side].is_reference =
            build_is_reference(sides[side].build);

    builder.is_partial = is_partly_selected(&builder, registry);
    bool ok = check_selection(&builder, error);
    for (; ok && builder.side < side_count; builder.side++) {
        const Repetitions *side = &sides[builder.side];
        ok = visit_counted_jobs(side->build, add_job, &builder, error);
        tree->sides[builder.side].jobs /= repetitions_count(side);
        tree->sides[builder.side].jobs_left_out /= repetitions_count(side);
    }
    ok = ok && check_range(&builder, error);
    if (ok) {
        tree_paths_join(&builder.paths);
        for (size_t i = 0; i < builder.paths.count; i++)
            average_path(&builder, sides, builder.paths.items[i]);
        tree_grow(tree, &builder.paths);
    }
    map_release(&builder.index);
    free(builder.paths.items);
    free(builder.stack_paths);
    buffer_release(&builder.names);
    return ok;
}

FoldedHeader tree_folded_header(const Tree *tree)
{
    FoldedHeader header = {tree->metric, tree->unit, 0, tree->sides->jobs, tree->sides->samples};
    for (size_t i = 0; i < tree->nodes.count; i++)
        header.stacks += folded_value(tree->nodes.items[i].self[0], tree->unit) != 0;
    return header;
}

void tree_release(Tree *tree)
{
    free(tree->nodes.items);
    arena_release(&tree->arena);
    *tree = (Tree){0};
}
