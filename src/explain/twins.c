#include "explain/twins.h"

#include <math.h>
#include <stdlib.h>

#include "judge/pieces.h"

static Twins *twins_of(TwinsList *list, Map *numbers, Pieces *pieces, const Job *job)
{
    const Piece *piece = piece_of(pieces, job);
    const void *key = piece->file ? (const void *)work_of(pieces, job) : piece;
    size_t *number = map_get(numbers, MAP_KEY(key), sizeof *number);
    if (!*number) {
        VECTOR_PUSH(*list, (Twins){.module = job->module, .file = piece->file});
        *number = list->count;
    }
    return &list->items[*number - 1];
}

static void reader_begin(EntityReader *reader, const Judging *judging)
{
    size_t count = registry_series_count(judging->sides->build->registry);
    *reader = (EntityReader){.judging = judging, .is_wanted = memory_zeroed(count, sizeof(bool))};
}

static bool fetch(EntityReader *reader, Side side, const Job *job, Error *error)
{
    const Build *build = reader->judging->sides[side].build;
    return job_fetch_some(job, build->spool, build->registry, reader->is_wanted,
                          &reader->measurements, &reader->scratch, error);
}

static void want_clock(EntityReader *reader, const Measure *clock)
{
    const Registry *registry = reader->judging->sides->build->registry;
    for (size_t id = 0; id < registry_series_count(registry); id++) {
        const Measure *measure = registry_all_series(registry)[id]->measure;
        reader->is_wanted[id] = measure->pass == clock->pass && measure->metric == clock->metric;
    }
}

bool twins_list(const Judging *judging, const Measure *clock, TwinsList *list, Error *error)
{
    Pieces pieces = {.by_module = true, .by_file = true};
    Map numbers = {0};
    EntityReader reader;
    reader_begin(&reader, judging);
    if (clock)
        want_clock(&reader, clock);
    bool ok = true;
    for (Side side = OLD; side < SIDE_COUNT; side++) {
        const Repetitions *own = &judging->sides[side];
        for (const Job *job = NULL; ok && (job = next_job(own, job));) {
            if (!judging->match.standing[side][job - own->build->jobs.items])
                continue;
            Twins *twins = twins_of(list, &numbers, &pieces, job);
            VECTOR_PUSH(twins->jobs[side], job);
            ok = !clock || fetch(&reader, side, job, error);
            for (size_t i = 0; ok && i < reader.measurements.count; i++)
                twins->time[side] += (double)amount_to_real(reader.measurements.items[i].value) /
                                     (double)repetitions_count(own);
        }
    }
    entity_reader_release(&reader);
    map_release(&numbers);
    pieces_release(&pieces);
    return ok;
}

void twins_list_release(TwinsList *list)
{
    for (size_t i = 0; i < list->count; i++)
        for (Side side = OLD; side < SIDE_COUNT; side++)
            free(list->items[i].jobs[side].items);
    free(list->items);
}

/* Of the whole job, by the clock that its entities have. */
static bool is_reported_time(const Series *series)
{
    const Traits *traits = &series->measure->traits;
    return !*series->entity && traits->root_rank && traits->kind == KIND_TIME;
}

void entity_reader_init(EntityReader *reader, const Judging *judging, unsigned subjects)
{
    const Registry *registry = judging->sides->build->registry;
    reader_begin(reader, judging);
    for (size_t id = 0; id < registry_series_count(registry); id++) {
        const Series *series = registry_all_series(registry)[id];
        bool is_wanted = *series->entity && 1U << series->measure->traits.subject & subjects;
        reader->is_wanted[id] =
            is_wanted || is_reported_time(series) ||
            (subjects & 1U << SUBJECT_FUNCTION && series->measure->traits.stage == STAGE_BACK_END);
        reader->wants_any |= is_wanted;
    }
}

void entity_reader_release(EntityReader *reader)
{
    free(reader->is_wanted);
    free(reader->measurements.items);
    buffer_release(&reader->scratch);
}

static int entity_order(const void *left, const void *right)
{
    const Series *a = ((const Entity *)left)->series;
    const Series *b = ((const Entity *)right)->series;
    int order = strcmp(a->entity, b->entity);
    order = order ? order : strcmp(a->measure->pass, b->measure->pass);
    return order ? order : strcmp(a->measure->metric, b->measure->metric);
}

/* Whole numbers add up to the same in any order. */
typedef struct {
    const Series *series;
    Amount sums[SIDE_COUNT];
} Tally;

typedef struct {
    Map by_entity;
    VECTOR(Tally *) list;
    /* For each side, a set of the repetitions that have any. */
    Map samples[SIDE_COUNT];
    Amount reported[SIDE_COUNT];
} Tallies;

static void add_up(Tallies *tallies, Side side, const Job *job, const Measurements *measurements)
{
    for (size_t i = 0; i < measurements->count; i++) {
        const Series *series = measurements->items[i].series;
        if (is_reported_time(series)) {
            tallies->reported[side] += measurements->items[i].value;
            continue;
        }
        map_get(&tallies->samples[side], MAP_KEY(job->sample), 1);
        const void *key[] = {series->measure, series->entity};
        Tally *tally = map_get(&tallies->by_entity, MAP_KEY(key), sizeof *tally);
        if (!tally->series)
            VECTOR_PUSH(tallies->list, tally);
        tally->series = series;
        tally->sums[side] =
            merge_values(MERGE_SUM, tally->sums[side], measurements->items[i].value);
    }
}

static Entity mean_of(const Tally *tally, const Tallies *tallies, const Twins *twins,
                      const Repetitions sides[SIDE_COUNT])
{
    Entity entity = {tally->series, {0}};
    for (Side side = OLD; side < SIDE_COUNT; side++) {
        double runs = fmax(1, (double)tallies->samples[side].count) * sides[side].divisor;
        double reported = (double)amount_to_real(tallies->reported[side]) / runs;
        entity.values[side] = (double)amount_to_real(tally->sums[side]) / runs;
        if (tally->series->measure->unit == UNIT_SECONDS && reported > twins->time[side])
            entity.values[side] *= twins->time[side] / reported;
    }
    return entity;
}

bool twins_read_entities(EntityReader *reader, const Twins *twins, Entities *entities, Error *error)
{
    Tallies tallies = {0};
    bool ok = true;
    bool is_known = true;
    for (Side side = OLD; side < SIDE_COUNT; side++) {
        for (size_t i = 0; ok && reader->wants_any && i < twins->jobs[side].count; i++)
            if ((ok = fetch(reader, side, twins->jobs[side].items[i], error)))
                add_up(&tallies, side, twins->jobs[side].items[i], &reader->measurements);
        is_known &= tallies.samples[side].count || !twins->jobs[side].count;
    }
    entities->count = 0;
    for (size_t i = 0; is_known && i < tallies.list.count; i++)
        VECTOR_PUSH(*entities,
                    mean_of(tallies.list.items[i], &tallies, twins, reader->judging->sides));
    VECTOR_SORT(*entities, entity_order);
    map_release(&tallies.samples[OLD]);
    map_release(&tallies.samples[NEW]);
    map_release(&tallies.by_entity);
    free(tallies.list.items);
    return ok;
}
