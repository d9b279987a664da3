#include "explain/attribute.h"

#include <math.h>
#include <stdlib.h>

#include "base/demangle.h"
#include "base/path.h"
#include "judge/pairing.h"
#include "judge/readings.h"
#include "model/profile.h"

enum { MOST_ATTRIBUTED = 30 };

typedef struct {
    const char *name;
    double moved;
} Part;

/* A row that gets blame, with the parts of the kind that is being found. */
typedef struct {
    const Finding *row;
    Blame *blame;
    VECTOR(Part) parts;
    /* Entities nest, so where they have a self cost, that is what adds up. */
    bool is_by_self;
    Part widest;
} Change;

typedef struct {
    const Judging *judging;
    JobSet jobs;
    Arena *arena;
    VECTOR(Change *) changes;
    Map by_row;
    /* A set of the compiled files' base names. */
    Map sources;
} Attribution;

/* The whole build's rows have no pass. */
static Change *find_change(const Attribution *attribution, const char *pass, Text metric, Unit unit)
{
    const char *name = registry_name(attribution->judging->sides->build->registry, metric);
    const uintptr_t key[] = {(uintptr_t)pass, (uintptr_t)name, unit};
    return map_find(&attribution->by_row, MAP_KEY(key));
}

static void choose(Attribution *attribution, Finding *row)
{
    if (row->omits_doubtful || row->measure->traits.merge != MERGE_SUM)
        return;
    const uintptr_t key[] = {(uintptr_t)row->names[KEY_PASS], (uintptr_t)row->measure->metric,
                             row->measure->unit};
    Change *change = map_get(&attribution->by_row, MAP_KEY(key), sizeof *change);
    if (!change->row) {
        *change = (Change){.row = row, .blame = arena_alloc(attribution->arena, sizeof(Blame))};
        VECTOR_PUSH(attribution->changes, change);
    }
    row->blame = change->blame;
}

static void choose_changes(Attribution *attribution, Comparison *comparison)
{
    for (size_t i = 0; i < comparison->causes.count; i++)
        choose(attribution, &comparison->causes.items[i].row);
    size_t chosen[ROW_VERDICT_COUNT] = {0};
    bool is_by_pass = keys_are_pass(&comparison->keys);
    for (size_t i = 0; is_by_pass && i < comparison->findings.count; i++) {
        Finding *row = &comparison->findings.items[i];
        if (finding_has_moved(row) && !(row->scope == SCOPE_REPEAT) && !row->is_echo &&
            chosen[finding_trend(row)]++ < MOST_ATTRIBUTED)
            choose(attribution, row);
    }
}

/* An entity's total and self cost are both wanted, whichever of the two its pass changed in. */
static Change *change_for(const Attribution *attribution, const Measure *measure, const char *pass,
                          bool is_entity)
{
    Change *change = find_change(attribution, pass, text_of(measure->metric), measure->unit);
    if (change || !is_entity)
        return change;
    Arena arena = {0};
    Text other = metric_of_total(measure->metric);
    other = other.length ? other : text_of(metric_of_self(&arena, measure->metric));
    change = find_change(attribution, pass, other, measure->unit);
    arena_release(&arena);
    return change;
}

/* The change in CPU time that user or system time is a part of, or NULL. */
static Change *sum_for(const Attribution *attribution, const Measure *measure, const char *pass)
{
    Change *sum =
        measure_is_split(measure)
            ? find_change(attribution, pass, text_of(metric_name(KIND_CPU)), measure->unit)
            : NULL;
    return sum && sum->row->is_sum ? sum : NULL;
}

/* A pass over a whole translation unit may give its source as the entity, spelled as on the
 * command line. That says no more than the file does. */
static bool is_whole_source(const Attribution *attribution, const Series *series)
{
    const char *name = path_base_name(series->entity);
    return strchr(name, '.') && map_find(&attribution->sources, text_of(name));
}

static bool is_wanted(const Series *series, const void *attribution)
{
    const Measure *measure = series->measure;
    return !is_whole_source(attribution, series) &&
           (change_for(attribution, measure, measure->pass, *series->entity) ||
            sum_for(attribution, measure, measure->pass));
}

static bool is_wanted_root(const Series *series, const void *attribution)
{
    return change_for(attribution, series->measure, NULL, false) ||
           sum_for(attribution, series->measure, NULL);
}

static void add_part(Change *change, const Finding *part, const char *name)
{
    bool is_self = metric_of_total(part->measure->metric).length;
    if (is_self && !change->is_by_self)
        change->parts.count = 0;
    change->is_by_self |= is_self;
    double drift = change->row->evidence.drift;
    double moved =
        finding_increase(part, drift) * copysign(1, finding_increase(change->row, drift));
    if (!is_self && moved > change->widest.moved)
        change->widest = (Part){name, moved};
    if (moved > 0 && is_self == change->is_by_self)
        VECTOR_PUSH(change->parts, (Part){name, moved});
}

static int part_order(const void *left, const void *right)
{
    const Part *a = left;
    const Part *b = right;
    return a->moved == b->moved ? string_order(a->name, b->name) : ORDER(b->moved, a->moved);
}

static Shares shares_of(Change *change, BlameKind kind, Arena *arena)
{
    VECTOR_SORT(change->parts, part_order);
    double total = 0;
    for (size_t i = 0; i < change->parts.count; i++)
        total += change->parts.items[i].moved;
    /* Only the longer events have entities, so those may cover little of the change. */
    total = fmax(total, fabs(finding_increase(change->row, change->row->evidence.drift)));

    Share *shares = arena_alloc(arena, (MOST_SHARES + 1) * sizeof *shares);
    size_t count = 0;
    double rest = 100;
    for (size_t i = 0; i < change->parts.count && count < MOST_SHARES; i++) {
        const Part *part = &change->parts.items[i];
        if (!part->name)
            continue;
        shares[count] = (Share){kind == BLAME_ENTITIES ? demangle(arena, part->name) : part->name,
                                100 * part->moved / total};
        rest -= shares[count++].percent;
    }
    if (count && rest > 1e-6)
        shares[count++] = (Share){NULL, rest};
    if (kind == BLAME_ENTITIES && count && change->widest.moved > total / 2 &&
        (change->widest.name != change->parts.items->name || shares->percent < 50))
        change->blame->through = demangle(arena, change->widest.name);
    change->parts.count = 0;
    change->is_by_self = false;
    change->widest = (Part){0};
    return (Shares){shares, count};
}

/* `first` to `end` are the rows of one place and pass. */
static void add_place(const Attribution *attribution, const Finding *first, const Finding *end,
                      BlameKind kind)
{
    static const Key keys[BLAME_COUNT] = {KEY_MODULE, KEY_FILE, KEY_ENTITY};
    const char *pass = first->names[KEY_PASS];
    Change *sum = NULL;
    Finding total = {0};
    for (const Finding *part = first; part < end; part++) {
        Change *change = change_for(attribution, part->measure, pass, kind == BLAME_ENTITIES);
        if (change)
            add_part(change, part, part->names[keys[kind]]);
        if (!sum_for(attribution, part->measure, pass))
            continue;
        sum = sum_for(attribution, part->measure, pass);
        total.measure = part->measure;
        for (Side side = OLD; side < SIDE_COUNT; side++)
            total.values[side] = merge_values(MERGE_SUM, total.values[side], part->values[side]);
    }
    if (sum)
        add_part(sum, &total, first->names[keys[kind]]);
}

static bool find_parts(const Attribution *attribution, Query query, JobSet jobs, BlameKind kind,
                       Error *error)
{
    query.context = attribution;
    Table tables[SIDE_COUNT] = {0};
    bool ok = group_sides(attribution->judging, query, jobs, tables, error);
    Findings parts = {0};
    pair_tables(tables, (const Coverage[SIDE_COUNT]){COVERS_UNKNOWN, COVERS_UNKNOWN}, &parts, NULL);
    for (size_t first = 0, end = 0; first < parts.count; first = end) {
        while (end < parts.count && findings_share_names(&parts.items[first], &parts.items[end]))
            end++;
        add_place(attribution, parts.items + first, parts.items + end, kind);
    }
    free(parts.items);
    table_release(&tables[OLD]);
    table_release(&tables[NEW]);
    return ok;
}

static bool find_shares(const Attribution *attribution, BlameKind kind, Keys keys, Error *error)
{
    bool has_roots = kind != BLAME_ENTITIES && !attribution->judging->has_summary;
    bool ok = !has_roots ||
              find_parts(attribution, (Query){.keys = keys, .accepts = is_wanted_root},
                         jobs_with(attribution->judging, WORK_MATCHED | WORK_ONE_SIDED, 0, NULL),
                         kind, error);
    keys_add(&keys, KEY_PASS);
    ok = ok && find_parts(attribution, (Query){.keys = keys, .accepts = is_wanted},
                          attribution->jobs, kind, error);
    for (size_t i = 0; i < attribution->changes.count; i++) {
        Change *change = attribution->changes.items[i];
        change->blame->by[kind] = shares_of(change, kind, attribution->arena);
    }
    return ok;
}

bool attribute_changes(const Judging *judging, JobSet jobs, bool has_details,
                       Comparison *comparison, Error *error)
{
    Attribution attribution = {.judging = judging, .jobs = jobs, .arena = &comparison->arena};
    choose_changes(&attribution, comparison);
    const Jobs *new_jobs = &judging->sides[NEW].build->jobs;
    for (size_t i = 0; has_details && i < new_jobs->count; i++)
        map_get(&attribution.sources, text_of(path_base_name(new_jobs->items[i].file)), 1);
    bool ok = true;
    if (attribution.changes.count) {
        const Keys *places = &judging->places;
        ok = (!keys_have(places, KEY_MODULE) ||
              find_shares(&attribution, BLAME_MODULES, (Keys){{KEY_MODULE}, 1}, error)) &&
             (!keys_have(places, KEY_FILE) ||
              find_shares(&attribution, BLAME_FILES, *places, error)) &&
             (!has_details ||
              find_shares(&attribution, BLAME_ENTITIES, (Keys){{KEY_ENTITY}, 1}, error));
    }
    for (size_t i = 0; i < attribution.changes.count; i++)
        free(attribution.changes.items[i]->parts.items);
    free(attribution.changes.items);
    map_release(&attribution.by_row);
    map_release(&attribution.sources);
    return ok;
}
