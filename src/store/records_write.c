#include "store/records_write.h"

#include <stdlib.h>

#include "base/csv_writer.h"
#include "base/output.h"
#include "model/stored.h"
#include "store/includes_write.h"

enum { BATCH_SIZE = 256 << 10 };

/* The fields that are the same in every row of a series, on either side of the job's. */
typedef struct {
    Text before_value, after_job;
} SeriesFields;

typedef struct {
    CsvWriter csv;
    SeriesFields *series_fields; /* by series, made when first needed */
    SeriesFields blank_fields;
    Text no_description;
    Arena arena;
    Buffer batch; /* rows that are not written yet */
} RecordWriter;

/* Takes back the fields so far, with the comma after them. */
static Text take_piece(CsvWriter *csv, Arena *arena)
{
    csv_put_text(csv, "");
    return csv_take_fields(csv, arena);
}

static void write_batch(RecordWriter *writer)
{
    fwrite(buffer_string(&writer->batch), 1, writer->batch.length, writer->csv.out);
    buffer_truncate(&writer->batch, 0);
}

static SeriesFields take_series_fields(RecordWriter *writer, const char *const texts[COLUMN_COUNT])
{
    SeriesFields fields;
    csv_put_texts(&writer->csv, texts + COLUMN_PASS, COLUMN_VALUE - COLUMN_PASS);
    fields.before_value = take_piece(&writer->csv, &writer->arena);
    csv_put_texts(&writer->csv, texts + COLUMN_MERGE, COLUMN_VARIANT - COLUMN_MERGE);
    fields.after_job = take_piece(&writer->csv, &writer->arena);
    return fields;
}

static const SeriesFields *fields_of(RecordWriter *writer, const Series *series)
{
    SeriesFields *fields = &writer->series_fields[series->id];
    if (fields->before_value.bytes)
        return fields;
    const Measure *measure = series->measure;
    Buffer metric = {0};
    buffer_add_string(&metric, *series->entity ? ENTITY_METRIC_PREFIX : "");
    buffer_add_string(&metric, measure->metric);
    const char *texts[COLUMN_COUNT] = {
        [COLUMN_PASS] = measure->pass,
        [COLUMN_METRIC] = metric.bytes,
        [COLUMN_UNIT] = unit_name(measure->unit),
        [COLUMN_MERGE] = merge_rule_names[measure->traits.merge],
        [COLUMN_ENTITY] = series->entity,
        [COLUMN_STACK] = series->stack,
    };
    *fields = take_series_fields(writer, texts);
    buffer_release(&metric);
    return fields;
}

static void put_job(RecordWriter *writer, const Job *job, size_t number,
                    const Measurements *measurements)
{
    CsvWriter *csv = &writer->csv;
    Arena arena = {0};
    csv_put_amount(csv, job->run * AMOUNT_ONE);
    csv_put_texts(csv, (const char *[]){job->module, job->file}, 2);
    Text place = take_piece(csv, &arena);
    csv_put_text(csv, ""); /* for the comma after the value */
    csv_put_amount(csv, (Amount)number * AMOUNT_ONE);
    csv_put_texts(csv, (const char *[]){job->producer, job_status_names[job->status]}, 2);
    Text identity = take_piece(csv, &arena);
    csv_put_text(csv, job->variant);
    csv_put_amount(csv, job->start ? job->start * AMOUNT_ONE : AMOUNT_ABSENT);
    csv_put_text(csv, job->note);
    csv_put_texts(csv, job->settings, SETTING_COUNT);
    Text description = csv_take_fields(csv, &arena);

    Buffer *batch = &writer->batch;
    /* A job with no measurement still has a row. Only the first describes it. */
    for (size_t i = 0; !i || i < measurements->count; i++) {
        const Measurement *measurement = measurements->count ? &measurements->items[i] : NULL;
        const SeriesFields *fields =
            measurement ? fields_of(writer, measurement->series) : &writer->blank_fields;
        buffer_add(batch, place);
        buffer_add(batch, fields->before_value);
        buffer_add_amount(batch, measurement ? measurement->value : AMOUNT_ABSENT);
        buffer_add(batch, identity);
        buffer_add(batch, fields->after_job);
        buffer_add(batch, i ? writer->no_description : description);
        buffer_add_char(batch, '\n');
        if (batch->length >= BATCH_SIZE)
            write_batch(writer);
    }
    arena_release(&arena);
}

static void put_frame_row(CsvWriter *csv, const char *metric, const char *note)
{
    AmountText version = amount_format(RECORDS_VERSION * AMOUNT_ONE);
    const char *texts[(size_t)COLUMN_COUNT + SETTING_COUNT] = {
        [COLUMN_METRIC] = metric, [COLUMN_VALUE] = version.text, [COLUMN_NOTE] = note};
    csv_put_texts(csv, texts, COUNT_OF(texts));
    csv_end_row(csv);
}

void records_begin(FILE *out)
{
    CsvWriter csv;
    csv_writer_init(&csv, out, ',');
    csv_put_texts(&csv, record_column_names, COLUMN_COUNT);
    csv_put_texts(&csv, setting_names, SETTING_COUNT);
    csv_end_row(&csv);
    put_frame_row(&csv, RECORDS_BEGIN, NULL);
    csv_writer_release(&csv);
}

static void put_closing_row(CsvWriter *csv, const Build *build)
{
    Buffer selection = {0};
    buffer_add_string(&selection, build->selection ? build->selection : "");
    policy_describe(registry_policy(build->registry), &selection);
    put_frame_row(csv, RECORDS_END, selection.bytes);
    buffer_release(&selection);
}

static void put_includes(CsvWriter *csv, const Includes *includes)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = memory_check(open_memstream(&text, &size));
    includes_put(out, includes, true);
    memory_check(fclose(out) == 0 ? text : NULL);
    const char *texts[(size_t)COLUMN_COUNT + SETTING_COUNT] = {
        [COLUMN_RUN] = "1",
        [COLUMN_STATUS] = job_status_names[JOB_RUN_COMMAND],
        [COLUMN_VARIANT] = INCLUDES_VARIANT};
    Amount count = 0;
    for (char *rest = text; *(texts[COLUMN_NOTE] = strsep(&rest, "\n"));) {
        AmountText number = amount_format(++count * AMOUNT_ONE);
        texts[COLUMN_JOB] = number.text;
        csv_put_texts(csv, texts, COUNT_OF(texts));
        csv_end_row(csv);
    }
    free(text);
}

bool records_write(FILE *out, const Build *build, Error *error)
{
    static const char *const blanks[COLUMN_COUNT];
    RecordWriter writer = {.series_fields = memory_zeroed(registry_series_count(build->registry),
                                                          sizeof(SeriesFields))};
    CsvWriter *csv = &writer.csv;
    csv_writer_init(csv, out, ',');
    output_widen_pipe(out);
    writer.blank_fields = take_series_fields(&writer, blanks);
    csv_put_texts(csv, blanks, COLUMN_COUNT - COLUMN_VARIANT + SETTING_COUNT);
    writer.no_description = csv_take_fields(csv, &writer.arena);

    Measurements measurements = {0};
    Buffer scratch = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < build->jobs.count && !ferror(out); i++) {
        ok = job_fetch(&build->jobs.items[i], build->spool, build->registry, &measurements,
                       &scratch, error);
        if (ok)
            put_job(&writer, &build->jobs.items[i], i + 1, &measurements);
    }
    if (!ferror(out))
        write_batch(&writer);
    if (ok && !ferror(out) && build->includes.graphs.count)
        put_includes(csv, &build->includes);
    if (ok && !ferror(out))
        put_closing_row(csv, build);
    free(measurements.items);
    free(writer.series_fields);
    arena_release(&writer.arena);
    buffer_release(&writer.batch);
    buffer_release(&scratch);
    csv_writer_release(csv);
    return ok;
}
