#include "explain/symbols.h"

#include <stdlib.h>

#include "base/symbol_name.h"
#include "store/size_table.h"

typedef struct {
    SizeRow row;
    /* The largest part of it so far, which `row.file` has. */
    int64_t most_bytes;
} Sum;

typedef struct {
    Map by_name;
    VECTOR(Sum *) list;
} Sums;

typedef struct {
    Sums sections, symbols, scopes;
} Gathering;

static void add(Sums *sums, Text name, const Job *job, const Measurement *measurement, Side side)
{
    Sum *sum = map_get(&sums->by_name, name, sizeof *sum);
    int64_t value = (int64_t)(measurement->value / AMOUNT_ONE);
    if (!sum->row.name) {
        sum->row = (SizeRow){.name = map_key(sum, name.length), .file = job->file};
        VECTOR_PUSH(sums->list, sum);
    }
    if (measurement->series->measure->unit != UNIT_BYTES) {
        sum->row.copies[side] += value;
        return;
    }
    sum->row.bytes[side] += value;
    if (value > sum->most_bytes) {
        sum->most_bytes = value;
        sum->row.file = job->file;
    }
}

static bool holds_sizes(const Job *job)
{
    return job->status == JOB_RUN_COMMAND && string_is(job->variant, SIZE_VARIANT) &&
           job->measurements.length;
}

/* Every repetition delivers the same, so one is enough. 0 if none has a table. */
static unsigned run_with_sizes(const Repetitions *side)
{
    unsigned run = 0;
    const Jobs *jobs = &side->build->jobs;
    for (const Job *job = jobs->items; job < jobs->items + jobs->count; job++)
        if (holds_sizes(job) && job->run > run && repetitions_have(side, job->run))
            run = job->run;
    return run;
}

static bool gather(Gathering *gathering, const Repetitions *repetitions, Side side, Error *error)
{
    const Build *build = repetitions->build;
    unsigned run = run_with_sizes(repetitions);
    Measurements measurements = {0};
    Buffer scratch = {0};
    bool ok = true;
    for (const Job *job = build->jobs.items; ok && job < build->jobs.items + build->jobs.count;
         job++) {
        if (!holds_sizes(job) || job->run != run)
            continue;
        ok = job_fetch(job, build->spool, build->registry, &measurements, &scratch, error);
        for (size_t i = 0; ok && i < measurements.count; i++) {
            const Measurement *measurement = &measurements.items[i];
            const char *name = measurement->series->entity;
            if (string_is(measurement->series->measure->pass, size_kind_names[SIZE_SECTION])) {
                add(&gathering->sections, text_of(name), job, measurement, side);
            } else {
                add(&gathering->symbols, text_of(name), job, measurement, side);
                add(&gathering->scopes, symbol_scope(name), job, measurement, side);
            }
        }
    }
    free(measurements.items);
    buffer_release(&scratch);
    return ok;
}

static int rise_order(const void *left, const void *right)
{
    const SizeRow *a = left;
    const SizeRow *b = right;
    int order = ORDER(b->bytes[NEW] - b->bytes[OLD], a->bytes[NEW] - a->bytes[OLD]);
    return order ? order : strcmp(a->name, b->name);
}

/* Uses the sums up. */
static SizeRows changed_rows(Sums *sums, Arena *arena)
{
    SizeRow *rows = arena_alloc(arena, (sums->list.count + 1) * sizeof *rows);
    size_t count = 0;
    for (size_t i = 0; i < sums->list.count; i++) {
        SizeRow row = sums->list.items[i]->row;
        if (row.bytes[OLD] == row.bytes[NEW])
            continue;
        row.name = arena_copy(arena, row.name, strlen(row.name));
        rows[count++] = row;
    }
    qsort(rows, count, sizeof *rows, rise_order);
    free(sums->list.items);
    map_release(&sums->by_name);
    return (SizeRows){rows, count};
}

/* The last is the new side. */
static bool make_tables(const Repetitions *sides, size_t count, SizeTables *tables, Arena *arena,
                        Error *error)
{
    const Repetitions *new = &sides[count - 1];
    *tables = (SizeTables){.is_known = run_with_sizes(sides) && run_with_sizes(new)};
    if (!tables->is_known)
        return true;
    Gathering gathering = {0};
    bool ok = gather(&gathering, new, NEW, error) &&
              (count == 1 || gather(&gathering, sides, OLD, error));
    tables->sections = changed_rows(&gathering.sections, arena);
    tables->symbols = changed_rows(&gathering.symbols, arena);
    tables->scopes = changed_rows(&gathering.scopes, arena);
    return ok;
}

bool symbols_compare(const Repetitions sides[SIDE_COUNT], SizeTables *tables, Arena *arena,
                     Error *error)
{
    return make_tables(sides, SIDE_COUNT, tables, arena, error);
}

bool symbols_list(const Repetitions *build, SizeTables *tables, Arena *arena, Error *error)
{
    return make_tables(build, 1, tables, arena, error);
}
