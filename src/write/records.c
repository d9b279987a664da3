#include "write/records.h"

#include <stdlib.h>

#include "base/csv_writer.h"
#include "model/stored.h"

typedef struct {
    const char *texts[COLUMN_COUNT];
    Amount value;
} Record;

static void put_record(CsvWriter *csv, const Record *record)
{
    csv_put_texts(csv, record->texts, COLUMN_VALUE);
    csv_put_amount(csv, record->value);
    csv_put_texts(csv, record->texts + COLUMN_VALUE + 1, COLUMN_COUNT - COLUMN_VALUE - 1);
    csv_end_row(csv);
}

static void set_measurement(Record *record, const Measurement *measurement, Buffer *metric)
{
    const Series *series = measurement->series;
    buffer_truncate(metric, 0);
    buffer_add_string(metric, *series->entity ? ENTITY_METRIC_PREFIX : "");
    buffer_add_string(metric, series->measure->metric);
    record->texts[COLUMN_PASS] = series->measure->pass;
    record->texts[COLUMN_METRIC] = metric->bytes;
    record->texts[COLUMN_UNIT] = unit_name(series->measure->unit);
    record->texts[COLUMN_MERGE] = merge_rule_names[series->merge];
    record->texts[COLUMN_ENTITY] = series->entity;
    record->texts[COLUMN_STACK] = series->stack;
    record->value = measurement->value;
}

static void put_job(CsvWriter *csv, const Job *job, size_t number, const Measurements *measurements,
                    Buffer *scratch)
{
    AmountText run = amount_format(job->run * AMOUNT_ONE);
    AmountText id = amount_format((Amount)number * AMOUNT_ONE);
    AmountText start = amount_format(job->start ? job->start * AMOUNT_ONE : AMOUNT_ABSENT);
    Record record = {
        .texts = {[COLUMN_RUN] = run.text,
                  [COLUMN_MODULE] = job->module,
                  [COLUMN_FILE] = job->file,
                  [COLUMN_JOB] = id.text,
                  [COLUMN_PRODUCER] = job->producer,
                  [COLUMN_STATUS] = job_status_names[job->status],
                  [COLUMN_VARIANT] = job->variant,
                  [COLUMN_START] = start.text,
                  [COLUMN_NOTE] = job->note},
        .value = AMOUNT_ABSENT,
    };
    if (!measurements->count)
        put_record(csv, &record);
    for (size_t i = 0; i < measurements->count; i++) {
        set_measurement(&record, &measurements->items[i], scratch);
        put_record(csv, &record);
        record.texts[COLUMN_VARIANT] = record.texts[COLUMN_START] = record.texts[COLUMN_NOTE] =
            NULL;
    }
}

bool records_write(FILE *out, const Build *build, Error *error)
{
    CsvWriter csv;
    csv_writer_init(&csv, out, ',');
    csv_put_texts(&csv, record_column_names, COLUMN_COUNT);
    csv_end_row(&csv);
    bool is_filtered =
        build->is_filtered || policy_filters_metrics(registry_policy(build->registry));
    put_record(&csv, &(Record){{[COLUMN_METRIC] = RECORDS_BEGIN,
                                [COLUMN_NOTE] = is_filtered ? RECORDS_FILTERED : NULL},
                               RECORDS_VERSION * AMOUNT_ONE});

    Measurements measurements = {0};
    Buffer scratch = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < build->jobs.count && !ferror(out); i++) {
        ok = job_fetch(&build->jobs.items[i], build->spool, build->registry, &measurements,
                       &scratch, error);
        put_job(&csv, &build->jobs.items[i], i + 1, &measurements, &scratch);
    }
    if (ok && !ferror(out))
        put_record(&csv, &(Record){{[COLUMN_METRIC] = RECORDS_END}, RECORDS_VERSION * AMOUNT_ONE});
    free(measurements.items);
    buffer_release(&scratch);
    csv_writer_release(&csv);
    return ok;
}
