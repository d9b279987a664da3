#include "merge/group.h"

#include <stdlib.h>

#include "base/map.h"
#include "merge/tree_metric.h"
#include "model/profile.h"
#include "model/stored.h"

/* Where some series go within a group of jobs: one pass, entity and metric. */
typedef struct {
    /* Those of the group and the job that were last here; stale otherwise. */
    size_t group, job;
    Amount *samples;
    MergeRule merge;
    int root_rank;
    /* The best of any counted job that has a root here. */
    int authority;
} Slot;

/* A counted job, with its names for the keys that jobs have. */
typedef struct {
    const Job *job;
    const char *names[KEY_PASS];
} Member;

typedef struct {
    const Repetitions *repetitions;
    const Query *query;
    Table *table;
    Registry *registry;
    Map slot_index;
    Slot **slots; /* by series; NULL for one that is left out */
    bool takes_roots;
    size_t group, job; /* from 1 */
} Grouping;

static bool takes_series(const Grouping *grouping, const Series *series)
{
    const Query *query = grouping->query;
    bool wants_entities = keys_have(&query->keys, KEY_ENTITY);
    if (*series->entity ? !wants_entities : wants_entities && !keys_have(&query->keys, KEY_STACK))
        return false;
    return series->is_selected && (!grouping->takes_roots || series->measure->traits.root_rank) &&
           (!query->accepts || query->accepts(series, query->context));
}

static void assign_slots(Grouping *grouping)
{
    size_t count = registry_series_count(grouping->registry);
    bool by_pass = keys_have(&grouping->query->keys, KEY_PASS);
    bool by_stack = keys_have(&grouping->query->keys, KEY_STACK);
    grouping->slots = memory_zeroed(count, sizeof(Slot *));
    for (size_t id = 0; id < count; id++) {
        const Series *series = registry_all_series(grouping->registry)[id];
        const Measure *measure = series->measure;
        const uintptr_t key[] = {by_pass ? (uintptr_t)measure->pass : 0, (uintptr_t)series->entity,
                                 by_stack && *series->entity ? (uintptr_t)series->stack : 0,
                                 (uintptr_t)measure->metric, measure->unit};
        if (takes_series(grouping, series))
            grouping->slots[id] = map_get(&grouping->slot_index, MAP_KEY(key), sizeof(Slot));
    }
}

static Member member_for(const Grouping *grouping, const Job *job, size_t sample)
{
    const Query *query = grouping->query;
    Member member = {.job = job};
    if (keys_have(&query->keys, KEY_RUN))
        member.names[KEY_RUN] =
            registry_name(grouping->registry,
                          text_of(table_run_name(grouping->repetitions->runs.items[sample]).text));
    if (keys_have(&query->keys, KEY_MODULE))
        member.names[KEY_MODULE] = job->module;
    if (keys_have(&query->keys, KEY_FILE)) {
        bool is_hidden = query->hides_batch_files && catalogue_matches_by_module(job->producer);
        member.names[KEY_FILE] =
            is_hidden ? registry_name(grouping->registry, text_of("")) : job->file;
    }
    return member;
}

static int group_order(const Member *a, const Member *b)
{
    for (size_t key = 0; key < COUNT_OF(a->names); key++)
        if (a->names[key] != b->names[key])
            return string_order(a->names[key], b->names[key]);
    return 0;
}

static int member_order(const void *left, const void *right)
{
    const Member *a = left;
    const Member *b = right;
    int order = group_order(a, b);
    return order ? order : ORDER(a->job, b->job);
}

static Amount *add_cell(Table *table, const Member *member, const Series *series)
{
    const char *by_key[KEY_COUNT] = {[KEY_PASS] = series->measure->pass,
                                     [KEY_ENTITY] = series->entity,
                                     [KEY_STACK] =
                                         *series->entity ? series->stack : series->entity};
    memcpy(by_key, member->names, sizeof member->names);
    Cell cell = {.measure = series->measure,
                 .samples = arena_alloc(&table->arena, table->sample_count * sizeof(Amount))};
    for (size_t i = 0; i < table->keys.count; i++)
        cell.names[i] = by_key[table->keys.items[i]];
    for (size_t i = 0; i < table->sample_count; i++)
        cell.samples[i] = AMOUNT_ABSENT;
    VECTOR_PUSH(table->cells, cell);
    return cell.samples;
}

static void rank_roots(Grouping *grouping, const Measurements *measurements)
{
    for (size_t i = 0; i < measurements->count; i++) {
        const Series *series = measurements->items[i].series;
        Slot *slot = grouping->slots[series->id];
        if (slot &&
            (slot->job != grouping->job || slot->root_rank < series->measure->traits.root_rank)) {
            slot->job = grouping->job;
            slot->root_rank = series->measure->traits.root_rank;
        }
    }
}

/* A profiler sees the work that compilers report too, so only one of them gives a total. */
static int authority_of(const Job *job)
{
    if (!producer_is_profiler(job->producer))
        return 2;
    return string_is(job->producer, PRODUCER_PERF_STAT);
}

static void note_authority(const Job *job, const Measurements *measurements, void *context)
{
    const Grouping *grouping = context;
    int authority = authority_of(job);
    for (size_t i = 0; i < measurements->count; i++) {
        Slot *slot = grouping->slots[measurements->items[i].series->id];
        if (slot && slot->authority < authority)
            slot->authority = authority;
    }
}

static bool rank_producers(Grouping *grouping, Error *error)
{
    const Build *build = grouping->repetitions->build;
    for (size_t i = 0; grouping->takes_roots && i < build->jobs.count; i++)
        if (producer_is_profiler(build->jobs.items[i].producer))
            return visit_counted_jobs(build, note_authority, grouping, error);
    return true;
}

static void merge_job(Grouping *grouping, const Member *member, const Measurements *measurements)
{
    size_t sample = member->names[KEY_RUN] ? 0 : member->job->sample;
    int authority = authority_of(member->job);
    grouping->job++;
    if (grouping->takes_roots)
        rank_roots(grouping, measurements);
    for (size_t i = 0; i < measurements->count; i++) {
        const Series *series = measurements->items[i].series;
        Slot *slot = grouping->slots[series->id];
        if (!slot || authority < slot->authority ||
            (grouping->takes_roots && series->measure->traits.root_rank < slot->root_rank))
            continue;
        if (slot->group != grouping->group) {
            slot->group = grouping->group;
            slot->samples = add_cell(grouping->table, member, series);
            slot->merge = series->measure->traits.merge;
        }
        Amount *merged = &slot->samples[sample];
        bool is_unmergeable = slot->merge == MERGE_NONE && *merged != AMOUNT_ABSENT;
        *merged = is_unmergeable ? AMOUNT_LIMIT
                                 : merge_values(slot->merge, *merged, measurements->items[i].value);
    }
}

/* Gives AMOUNT_LIMIT if some sample is that. */
static Amount average(Cell *cell, size_t sample_count, unsigned divisor)
{
    const Traits *traits = &cell->measure->traits;
    bool is_sum = traits->merge == MERGE_SUM;
    /* Compilers leave out what is too small to print. A size in plain records is just not known. */
    bool omits_zero = traits->flags & TRAIT_OMITS_ZERO ||
                      (is_sum && (*cell->measure->producer || cell->measure->unit != UNIT_BYTES));
    Amount total = 0;
    size_t present = 0;
    for (Amount *sample = cell->samples; sample < cell->samples + sample_count; sample++) {
        if (*sample == AMOUNT_LIMIT)
            return AMOUNT_LIMIT;
        if (*sample == AMOUNT_ABSENT && !omits_zero)
            continue;
        *sample = *sample == AMOUNT_ABSENT ? 0 : amount_divide(*sample, is_sum ? divisor : 1);
        total += *sample;
        present++;
    }
    return present ? amount_divide(total, (Amount)present) : AMOUNT_ABSENT;
}

static bool average_cells(Table *table, unsigned divisor, Error *error)
{
    size_t kept = 0;
    for (size_t i = 0; i < table->cells.count; i++) {
        Cell *cell = &table->cells.items[i];
        cell->mean = average(cell, table->sample_count, divisor);
        if (cell->mean != AMOUNT_LIMIT)
            table->cells.items[kept++] = *cell;
        else if (cell->measure->traits.merge != MERGE_NONE)
            return FAIL(error, "the sum of %s.%s is too large: 10^22 or more", cell->measure->pass,
                        cell->measure->metric);
    }
    table->cells.count = kept;
    return true;
}

static void add_gap_cells(Grouping *grouping, const Gap *gap)
{
    static const JobStatus statuses[] = {
        [GAP_FAILED] = JOB_FAILED,        [GAP_SKIPPED] = JOB_SKIPPED,
        [GAP_MISSING] = JOB_SKIPPED,      [GAP_UNEVEN] = JOB_SKIPPED,
        [GAP_REUSED] = JOB_REUSED,        [GAP_NO_STATS] = JOB_NO_STATS,
        [GAP_RUN_FAILED] = JOB_RUN_FAILED};
    Table *table = grouping->table;
    SeriesName name = {
        .pass = GAP_PASS, .metric = gap_metric_names[statuses[gap->kind]], .unit = UNIT_COUNT};
    const Series *series = registry_series(grouping->registry, &name);
    size_t copies = keys_have(&table->keys, KEY_RUN) ? grouping->repetitions->runs.count : 1;
    for (size_t sample = 0; sample < copies; sample++) {
        Member member = member_for(grouping, gap->job, sample);
        Amount *samples = add_cell(table, &member, series);
        for (size_t i = 0; i < table->sample_count; i++)
            samples[i] = (Amount)gap->count * AMOUNT_ONE;
        table->cells.items[table->cells.count - 1].mean = (Amount)gap->count * AMOUNT_ONE;
    }
}

static bool merge_members(Grouping *grouping, Error *error)
{
    const Build *build = grouping->repetitions->build;
    VECTOR(Member) members = {0};
    for (size_t i = 0; i < build->jobs.count; i++)
        if (build->jobs.items[i].is_counted &&
            !(grouping->query->skips_doubtful && build->jobs.items[i].is_doubtful))
            VECTOR_PUSH(members,
                        member_for(grouping, &build->jobs.items[i], build->jobs.items[i].sample));
    VECTOR_SORT(members, member_order);

    Measurements measurements = {0};
    Buffer scratch = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < members.count; i++) {
        const Member *member = &members.items[i];
        grouping->group += !i || group_order(member - 1, member) != 0;
        ok = job_fetch(member->job, build->spool, build->registry, &measurements, &scratch, error);
        merge_job(grouping, member, &measurements);
    }
    free(members.items);
    free(measurements.items);
    buffer_release(&scratch);
    return ok;
}

bool group_jobs(const Repetitions *repetitions, const Query *query, Table *table, Error *error)
{
    *table =
        (Table){.keys = query->keys,
                .sample_count = keys_have(&query->keys, KEY_RUN) ? 1 : repetitions->runs.count};
    Grouping grouping = {.repetitions = repetitions,
                         .query = query,
                         .table = table,
                         .registry = repetitions->build->registry,
                         .takes_roots = !keys_have(&query->keys, KEY_PASS) && !query->adds_passes};
    assign_slots(&grouping);
    bool ok = rank_producers(&grouping, error) && merge_members(&grouping, error) &&
              average_cells(table, repetitions->divisor, error);
    bool counts_gaps = ok && query->counts_gaps && table->cells.count;
    for (size_t i = 0; counts_gaps && i < repetitions->gaps.count; i++)
        if (repetitions->gaps.items[i].kind != GAP_RUN_DROPPED)
            add_gap_cells(&grouping, &repetitions->gaps.items[i]);
    table_normalise(table);
    free(grouping.slots);
    map_release(&grouping.slot_index);
    return ok;
}
