#include "store/stored_rows.h"

#include <stdlib.h>

#include "model/stored.h"

/* Where jobs take turns, as in records sorted by pass, rows wait until each job has several. */
enum { FEWEST_STORED_AT_ONCE = 16, MOST_WAITING = 1 << 19 };

typedef struct WaitingRow {
    const Series *series;
    /* Of the same job, from 1. */
    size_t next;
    Amount value;
} WaitingRow;

typedef struct JobRows {
    size_t job; /* an index into the reader's jobs, from 1 */
    size_t first_waiting, last_waiting;
} JobRows;

static void store_waiting(JobFinder *finder, Reader *reader)
{
    for (size_t i = 0; i < finder->jobs_waiting.count; i++) {
        JobRows *rows = finder->jobs_waiting.items[i];
        for (size_t next = rows->first_waiting; next;) {
            const WaitingRow *row = &finder->waiting.items[next - 1];
            reader_add(reader, row->series, row->value);
            next = row->next;
        }
        rows->first_waiting = 0;
        reader_store(reader, &reader->jobs.items[rows->job - 1]);
    }
    finder->waiting.count = finder->jobs_waiting.count = 0;
}

static void put_aside(JobFinder *finder, Reader *reader)
{
    JobRows *rows = finder->current;
    Measurements *draft = &reader->draft;
    if (rows && !rows->first_waiting && draft->count >= FEWEST_STORED_AT_ONCE)
        reader_store(reader, &reader->jobs.items[rows->job - 1]);
    for (size_t i = 0; rows && i < draft->count; i++) {
        VECTOR_PUSH(finder->waiting,
                    (WaitingRow){draft->items[i].series, 0, draft->items[i].value});
        if (rows->first_waiting) {
            finder->waiting.items[rows->last_waiting - 1].next = finder->waiting.count;
        } else {
            rows->first_waiting = finder->waiting.count;
            VECTOR_PUSH(finder->jobs_waiting, rows);
        }
        rows->last_waiting = finder->waiting.count;
    }
    draft->count = 0;
    if (finder->waiting.count >= MOST_WAITING)
        store_waiting(finder, reader);
}

Job *job_finder_select(JobFinder *finder, Reader *reader, const JobName *name)
{
    const char *parts[] = {name->id, name->producer, name->module, name->file};
    Buffer *key = &finder->key;
    buffer_truncate(key, 0);
    buffer_add(key, MAP_KEY(name->run));
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        buffer_add(key, (Text){parts[i], strlen(parts[i]) + 1});

    JobRows *rows = map_get(&finder->index, buffer_text(key), sizeof *rows);
    if (rows != finder->current)
        put_aside(finder, reader);
    if (!rows->job) {
        reader_begin_job(reader, name->producer, text_of(name->module), text_of(name->file))->run =
            name->run;
        rows->job = reader->jobs.count;
    }
    finder->current = rows;
    return &reader->jobs.items[rows->job - 1];
}

void job_finder_finish(JobFinder *finder, Reader *reader)
{
    put_aside(finder, reader);
    store_waiting(finder, reader);
    map_release(&finder->index);
    buffer_release(&finder->key);
    free(finder->waiting.items);
    free(finder->jobs_waiting.items);
    *finder = (JobFinder){0};
}

bool stored_run(const CsvRow *row, const char *field, unsigned *run)
{
    /* As a number, because a column with gaps comes back from pandas as 1.0. */
    Amount number;
    if (!amount_parse(field, &number) || number < 0 || number > MOST_RUNS * AMOUNT_ONE ||
        (int64_t)number % (int64_t)AMOUNT_ONE)
        return csv_fail(row, "expected the number of a run, found '%.40s'", field);
    *run = (unsigned)((int64_t)number / (int64_t)AMOUNT_ONE);
    return true;
}

bool stored_unit(const CsvRow *row, const char *field, ScaledUnit *unit)
{
    if (unit_parse(field, unit))
        return true;
    Buffer known = {0};
    unit_list(&known);
    csv_fail(row, "'%.40s' is not a unit; the units are %s", field, buffer_string(&known));
    buffer_release(&known);
    return false;
}

bool stored_value(const CsvRow *row, const char *field, ScaledUnit unit, Amount *value)
{
    return csv_amount(row, field, value) &&
           (unit_convert(unit, value) || csv_fail(row, "'%.40s' is too large", field));
}
