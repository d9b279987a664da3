#include "merge/group.h"

#include <stdlib.h>

#include "merge/shortlist.h"
#include "merge/slots.h"
#include "merge/tree_metric.h"
#include "model/profile.h"
#include "model/stored.h"

/* What a slot holds of the group of jobs that is being merged. */
typedef struct {
    Amount *samples; /* NULL until the group has a value for it */
    uint32_t series; /* the one that gave the first, or a peak */
    MergeRule merge;
} Sum;

/* For merging over passes, where only one of the series in a slot may count. */
typedef struct {
    /* The best rank in the job that was last here. */
    size_t job;
    int rank;
    /* The best of any counted job that has a root here. */
    int authority;
} Root;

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
    Slots slots;
    /* By slot. There are no roots unless the query takes them. */
    Sum *sums;
    Root *roots;
    VECTOR(uint32_t) used_slots;
    size_t job; /* from 1 */
    Shortlist shortlist;
    /* With a shortlist, the group's samples wait here, since few go into the table. */
    Arena waiting;
} Grouping;

static bool takes(const Grouping *grouping, const Job *job)
{
    const bool *takes_job = grouping->query->takes_job;
    return job->is_counted &&
           (!takes_job || takes_job[job - grouping->repetitions->build->jobs.items]);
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
        bool is_hidden = query->hides_batch_files && producer_has(job->producer, MATCHES_BY_MODULE);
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

static Cell cell_for(const Grouping *grouping, const Member *member, const Series *series)
{
    const Table *table = grouping->table;
    const char *by_key[KEY_COUNT] = {[KEY_PASS] = query_pass(grouping->query, series),
                                     [KEY_ENTITY] = series->entity,
                                     [KEY_STACK] =
                                         *series->entity ? series->stack : series->entity};
    memcpy(by_key, member->names, sizeof member->names);
    Cell cell = {.measure = series->measure};
    for (size_t i = 0; i < table->keys.count; i++)
        cell.names[i] = by_key[table->keys.items[i]];
    return cell;
}

static Amount *new_samples(const Table *table, Arena *arena, Amount value)
{
    Amount *samples = arena_alloc(arena, table->sample_count * sizeof *samples);
    for (size_t i = 0; i < table->sample_count; i++)
        samples[i] = value;
    return samples;
}

static void rank_roots(Grouping *grouping, const Measurements *measurements)
{
    grouping->job++;
    for (size_t i = 0; i < measurements->count; i++) {
        const Series *series = measurements->items[i].series;
        Root *root = &grouping->roots[grouping->slots.numbers[series->id]];
        if (root->job != grouping->job || root->rank < series->measure->traits.root_rank) {
            root->job = grouping->job;
            root->rank = series->measure->traits.root_rank;
        }
    }
}

/* A profiler sees the work that compilers report too, so only one of them gives a total. */
static int authority_of(const Job *job)
{
    if (!producer_is_profiler(job->producer))
        return 2;
    return producer_has(job->producer, COUNTS_WORK);
}

static void note_authority(const Job *job, const Measurements *measurements, void *context)
{
    const Grouping *grouping = context;
    int authority = authority_of(job);
    for (size_t i = 0; takes(grouping, job) && i < measurements->count; i++) {
        uint32_t id = measurements->items[i].series->id;
        Root *root = &grouping->roots[grouping->slots.numbers[id]];
        if (grouping->slots.is_taken[id] && root->authority < authority)
            root->authority = authority;
    }
}

static bool rank_producers(Grouping *grouping, Error *error)
{
    const Build *build = grouping->repetitions->build;
    for (size_t i = 0; grouping->roots && i < build->jobs.count; i++)
        if (producer_is_profiler(build->jobs.items[i].producer))
            return visit_counted_jobs(build, note_authority, grouping, error);
    return true;
}

static void merge_job(Grouping *grouping, const Member *member, const Measurements *measurements)
{
    Table *table = grouping->table;
    Arena *arena = grouping->shortlist.length ? &grouping->waiting : &table->arena;
    size_t sample = member->names[KEY_RUN] ? 0 : member->job->sample;
    int authority = authority_of(member->job);
    MergeRule rule = grouping->query->merge;
    if (grouping->roots)
        rank_roots(grouping, measurements);
    for (size_t i = 0; i < measurements->count; i++) {
        const Series *series = measurements->items[i].series;
        uint32_t slot = grouping->slots.numbers[series->id];
        if (grouping->roots && (authority < grouping->roots[slot].authority ||
                                series->measure->traits.root_rank < grouping->roots[slot].rank))
            continue;
        Sum *sum = &grouping->sums[slot];
        if (!sum->samples) {
            *sum = (Sum){new_samples(table, arena, AMOUNT_ABSENT), series->id,
                         rule ? rule : series->measure->traits.merge};
            VECTOR_PUSH(grouping->used_slots, slot);
        }
        /* A job that has nothing to count would always be the least. */
        if (rule == MERGE_MIN && !measurements->items[i].value)
            continue;
        Amount *merged = &sum->samples[sample];
        if (sum->merge == MERGE_MAX && measurements->items[i].value > *merged)
            sum->series = series->id;
        bool is_unmergeable = sum->merge == MERGE_NONE && *merged != AMOUNT_ABSENT;
        *merged = is_unmergeable ? AMOUNT_LIMIT
                                 : merge_values(sum->merge, *merged, measurements->items[i].value);
    }
}

/* Makes each sample the value of one repetition. False if one could not be merged. */
static bool settle_samples(const Grouping *grouping, const Sum *sum)
{
    const Measure *measure = registry_all_series(grouping->registry)[sum->series]->measure;
    bool is_sum = sum->merge == MERGE_SUM;
    bool needs_report = grouping->repetitions->unreported.count &&
                        !keys_have(&grouping->query->keys, KEY_RUN) &&
                        !string_is(measure->pass, JOB_PASS);
    /* Compilers leave out what is too small to print. A size in plain records is just not known. */
    bool omits_zero = measure->traits.flags & TRAIT_OMITS_ZERO ||
                      (is_sum && (*measure->producer || measure->unit != UNIT_BYTES) &&
                       measure->traits.kind != KIND_CODE);
    for (Amount *sample = sum->samples; sample < sum->samples + grouping->table->sample_count;
         sample++) {
        if (*sample == AMOUNT_LIMIT)
            return false;
        if (needs_report && !repetitions_have_passes(grouping->repetitions, measure->producer,
                                                     (size_t)(sample - sum->samples)))
            *sample = AMOUNT_ABSENT;
        else if (*sample != AMOUNT_ABSENT)
            *sample = amount_divide(*sample, is_sum ? grouping->repetitions->divisor : 1);
        else if (omits_zero)
            *sample = 0;
    }
    return true;
}

static Cell averaged_cell(const Grouping *grouping, const Member *member, const Sum *sum)
{
    const Table *table = grouping->table;
    Cell cell = cell_for(grouping, member, registry_all_series(grouping->registry)[sum->series]);
    Amount total = 0;
    size_t present = 0;
    for (size_t i = 0; i < table->sample_count; i++) {
        total += sum->samples[i] == AMOUNT_ABSENT ? 0 : sum->samples[i];
        present += sum->samples[i] != AMOUNT_ABSENT;
    }
    cell.samples = sum->samples;
    cell.mean = present ? amount_divide(total, (Amount)present) : AMOUNT_ABSENT;
    return cell;
}

/* Forgets the sums that have no value, as several jobs gave what cannot be merged. */
static bool settle_group(Grouping *grouping, const Member *member, Error *error)
{
    size_t kept = 0;
    for (size_t i = 0; i < grouping->used_slots.count; i++) {
        Sum *sum = &grouping->sums[grouping->used_slots.items[i]];
        if (grouping->query->is_raw || settle_samples(grouping, sum)) {
            grouping->used_slots.items[kept++] = grouping->used_slots.items[i];
            if (grouping->shortlist.length) {
                Cell cell = averaged_cell(grouping, member, sum);
                shortlist_offer(&grouping->shortlist, &cell);
            }
        } else if (sum->merge == MERGE_NONE) {
            sum->samples = NULL;
        } else {
            const Measure *measure = registry_all_series(grouping->registry)[sum->series]->measure;
            return FAIL(error, "the sum of %s.%s is too large: 10^22 or more", measure->pass,
                        measure->metric);
        }
    }
    grouping->used_slots.count = kept;
    return true;
}

static bool end_group(Grouping *grouping, const Member *member, Error *error)
{
    if (!settle_group(grouping, member, error))
        return false;
    Table *table = grouping->table;
    for (size_t i = 0; i < grouping->used_slots.count; i++) {
        Sum *sum = &grouping->sums[grouping->used_slots.items[i]];
        Cell cell = averaged_cell(grouping, member, sum);
        sum->samples = NULL;
        if (grouping->shortlist.length) {
            if (!shortlist_has_row(&grouping->shortlist, &cell))
                continue;
            cell.samples = memcpy(new_samples(table, &table->arena, 0), cell.samples,
                                  table->sample_count * sizeof(Amount));
        }
        VECTOR_PUSH(table->cells, cell);
    }
    grouping->used_slots.count = 0;
    arena_release(&grouping->waiting);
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
        Cell cell = cell_for(grouping, &member, series);
        cell.mean = (Amount)gap->count * AMOUNT_ONE;
        cell.samples = new_samples(table, &table->arena, cell.mean);
        VECTOR_PUSH(table->cells, cell);
    }
}

static bool merge_members(Grouping *grouping, Error *error)
{
    const Build *build = grouping->repetitions->build;
    VECTOR(Member) members = {0};
    for (size_t i = 0; i < build->jobs.count; i++)
        if (takes(grouping, &build->jobs.items[i]))
            VECTOR_PUSH(members,
                        member_for(grouping, &build->jobs.items[i], build->jobs.items[i].sample));
    VECTOR_SORT(members, member_order);

    Measurements measurements = {0};
    Buffer scratch = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < members.count; i++) {
        const Member *member = &members.items[i];
        ok = job_fetch_some(member->job, build->spool, build->registry, grouping->slots.is_taken,
                            &measurements, &scratch, error);
        merge_job(grouping, member, &measurements);
        if (ok && (i + 1 == members.count || group_order(member, member + 1) != 0))
            ok = end_group(grouping, member, error);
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
    Grouping grouping = {
        .repetitions = repetitions,
        .query = query,
        .table = table,
        .registry = repetitions->build->registry,
        .shortlist = {.length = keys_have(&query->keys, KEY_PASS) ? query->top : 0}};
    slots_assign(&grouping.slots, grouping.registry, query);
    grouping.sums = memory_zeroed(grouping.slots.count, sizeof(Sum));
    if (query_takes_roots(query))
        grouping.roots = memory_zeroed(grouping.slots.count, sizeof(Root));
    bool ok = !grouping.slots.count ||
              (rank_producers(&grouping, error) && merge_members(&grouping, error));
    bool counts_gaps = ok && query->counts_gaps && table->cells.count;
    for (size_t i = 0; counts_gaps && i < repetitions->gaps.count; i++)
        if (repetitions->gaps.items[i].kind != GAP_RUN_DROPPED)
            add_gap_cells(&grouping, &repetitions->gaps.items[i]);
    slots_release(&grouping.slots);
    free(grouping.sums);
    free(grouping.roots);
    free(grouping.used_slots.items);
    shortlist_release(&grouping.shortlist);
    arena_release(&grouping.waiting);
    if (!query->is_raw)
        table_normalise(table);
    return ok;
}
