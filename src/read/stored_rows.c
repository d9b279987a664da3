#include "read/stored_rows.h"

#include "model/stored.h"

static void store_current(JobFinder *finder, Reader *reader)
{
    if (finder->current)
        reader_store(reader, &reader->jobs.items[finder->current - 1]);
}

Job *job_finder_select(JobFinder *finder, Reader *reader, const JobName *name)
{
    const char *parts[] = {name->id, name->producer, name->module, name->file};
    Buffer *key = &finder->key;
    buffer_truncate(key, 0);
    buffer_add(key, MAP_KEY(name->run));
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        buffer_add(key, (Text){parts[i], strlen(parts[i]) + 1});

    size_t *position = map_get(&finder->index, buffer_text(key), sizeof *position);
    if (!*position || *position != finder->current)
        store_current(finder, reader);
    if (!*position) {
        reader_begin_job(reader, name->producer, text_of(name->module), text_of(name->file))->run =
            name->run;
        *position = reader->jobs.count;
    }
    finder->current = *position;
    return &reader->jobs.items[*position - 1];
}

void job_finder_finish(JobFinder *finder, Reader *reader)
{
    store_current(finder, reader);
    map_release(&finder->index);
    buffer_release(&finder->key);
    finder->current = 0;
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
