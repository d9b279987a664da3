/* Records: what stats-collect writes, several such streams in a row, or a plain table of the
 * seven required columns. */
#include <stdlib.h>

#include "base/csv_key.h"
#include "base/csv_similar.h"
#include "model/stored.h"
#include "store/formats.h"
#include "store/include_rows.h"
#include "store/stored_rows.h"

/* What the fields that name a measurement come to. */
typedef struct Meaning {
    const Series *series;
    ScaledUnit unit;
    /* Its pass, metric and unit as a plain line spells them, once one has; and its other fields. */
    Text names, others;
    /* What followed it last time, if that differs only in those names. */
    struct Meaning *next;
} Meaning;

typedef struct {
    Reader *reader;
    int columns[COLUMN_COUNT], setting_columns[SETTING_COUNT];
    size_t width;
    bool has_names_before_value; /* pass, metric, unit and value are neighbours, in that order */
    JobFinder jobs;
    /* Rows repeat their job and their measurement's name, so each spelling is read once. */
    CsvKeyColumns job_columns, meaning_columns;
    Buffer key, job_key;
    Job *job;
    Map meanings;
    Meaning *last_meaning;
    Arena spellings;
    /* Where a header has no row under it yet, and where a stream began that has not ended. */
    size_t bare_header_line, open_stream_line;
    size_t last_line;
    /* Since the last closing row. */
    IncludeRows includes;
} Records;

/* Such a run shows that a row is not a header. */
static bool starts_with_digit(const char *run)
{
    return *run >= '0' && *run <= '9';
}

static bool is_header(const CsvRow *row)
{
    return csv_has_columns(row, record_column_names, REQUIRED_COLUMN_COUNT);
}

static bool identify(Reader *reader)
{
    return csv_find_header(&reader->source, is_header, reader->state);
}

static const char *text(const Records *records, const CsvRow *row, RecordColumn column)
{
    return csv_text(row, records->columns[column]);
}

static bool check_stream_ended(const Records *records, const CsvRow *row)
{
    size_t line = records->open_stream_line ? records->open_stream_line : records->bare_header_line;
    return !line || csv_fail(row,
                             "cut short: the records that begin on line %zu have no closing row; "
                             "did the program that wrote them fail?",
                             line);
}

static void finish_jobs(Records *records)
{
    job_finder_finish(&records->jobs, records->reader);
    buffer_truncate(&records->job_key, 0);
}

static void choose_key_columns(Records *records)
{
    static const RecordColumn of_job[] = {COLUMN_RUN,     COLUMN_MODULE,   COLUMN_FILE,
                                          COLUMN_JOB,     COLUMN_PRODUCER, COLUMN_STATUS,
                                          COLUMN_VARIANT, COLUMN_START,    COLUMN_NOTE};
    static const RecordColumn of_meaning[] = {COLUMN_PASS, COLUMN_METRIC, COLUMN_UNIT,
                                              COLUMN_PRODUCER, COLUMN_MERGE};
    records->job_columns.count = records->meaning_columns.count = 0;
    for (size_t i = 0; i < COUNT_OF(of_job); i++)
        csv_key_add_column(&records->job_columns, records->columns[of_job[i]]);
    for (Setting setting = 0; setting < SETTING_COUNT; setting++)
        csv_key_add_column(&records->job_columns, records->setting_columns[setting]);
    for (size_t i = 0; i < COUNT_OF(of_meaning); i++)
        csv_key_add_column(&records->meaning_columns, records->columns[of_meaning[i]]);
    if (records->reader->wants_details)
        csv_key_add_column(&records->meaning_columns, records->columns[COLUMN_STACK]);
    const int *columns = records->columns;
    records->has_names_before_value = columns[COLUMN_METRIC] == columns[COLUMN_PASS] + 1 &&
                                      columns[COLUMN_UNIT] == columns[COLUMN_PASS] + 2 &&
                                      columns[COLUMN_VALUE] == columns[COLUMN_PASS] + 3;
    /* Under another header, the same key may mean something else. */
    map_release(&records->meanings);
    arena_release(&records->spellings);
    records->last_meaning = NULL;
}

static bool read_header(Records *records, const CsvRow *row)
{
    finish_jobs(records);
    if (!check_stream_ended(records, row) ||
        !csv_columns(row, record_column_names, COLUMN_COUNT, records->columns) ||
        !csv_columns(row, setting_names, SETTING_COUNT, records->setting_columns))
        return false;
    records->width = csv_width(row);
    records->bare_header_line = row->line;
    choose_key_columns(records);
    return true;
}

static bool take_include_row(Records *records, const CsvRow *row)
{
    if (!string_is(text(records, row, COLUMN_VARIANT), INCLUDES_VARIANT) ||
        !string_is(text(records, row, COLUMN_STATUS), job_status_names[JOB_RUN_COMMAND]))
        return false;
    if (records->reader->wants_details)
        include_rows_add(&records->includes, text(records, row, COLUMN_JOB),
                         text(records, row, COLUMN_NOTE));
    return true;
}

static bool read_frame_row(Records *records, const CsvRow *row)
{
    const char *metric = text(records, row, COLUMN_METRIC);
    finish_jobs(records);
    if (string_is(metric, RECORDS_END)) {
        Reader *reader = records->reader;
        bool has_begun = records->open_stream_line;
        records->open_stream_line = 0;
        reader->selection = selections_merged(
            reader->selection, reader_name(reader, text_of(text(records, row, COLUMN_NOTE))));
        return has_begun ? include_rows_read(&records->includes, reader)
                         : csv_fail(row, "these records have a closing row and no opening one, so "
                                         "their beginning is lost");
    }
    if (!string_is(metric, RECORDS_BEGIN))
        return csv_fail(row, "a record has no run; number the repetitions from 1");
    Amount version;
    if (!check_stream_ended(records, row) ||
        !csv_amount(row, text(records, row, COLUMN_VALUE), &version))
        return false;
    if (version != RECORDS_VERSION * AMOUNT_ONE)
        return csv_fail(row,
                        "these records are in format '%.40s', and this release reads format %d; "
                        "upgrade " PACKAGE,
                        text(records, row, COLUMN_VALUE), RECORDS_VERSION);
    records->open_stream_line = row->line;
    return true;
}

/* Any row of a job may describe it. */
static bool read_job_columns(const Records *records, const CsvRow *row, Job *job)
{
    const char *variant = text(records, row, COLUMN_VARIANT);
    const char *note = text(records, row, COLUMN_NOTE);
    const char *started = text(records, row, COLUMN_START);
    int status;
    Amount start = 0;
    if (!csv_choice(row, records->columns[COLUMN_STATUS], job_status_names, JOB_STATUS_COUNT,
                    &status) ||
        (*started && !csv_amount(row, started, &start)))
        return false;
    if (status)
        job->status = (JobStatus)status;
    if (start > 0 && start / AMOUNT_ONE <= INT64_MAX)
        job->start = (int64_t)(start / AMOUNT_ONE);
    if (*variant)
        job->variant = reader_name(records->reader, text_of(variant));
    if (*note)
        job->note = reader_name(records->reader, text_of(note));
    for (Setting setting = 0; setting < SETTING_COUNT; setting++) {
        const char *value = csv_text(row, records->setting_columns[setting]);
        if (*value)
            job->settings[setting] = reader_name(records->reader, text_of(value));
    }
    return true;
}

static bool read_value(const Records *records, const CsvRow *row, ScaledUnit unit, Amount *value)
{
    return stored_value(row, text(records, row, COLUMN_VALUE), unit, value) &&
           (*value != AMOUNT_ABSENT ||
            csv_fail(row, "a record has no value; leave the row out if nothing was measured"));
}

/* Leaves no series for an entity that is not wanted. */
static bool read_meaning(const Records *records, const CsvRow *row, Meaning *meaning)
{
    Reader *reader = records->reader;
    SeriesName name = {
        .producer = text(records, row, COLUMN_PRODUCER),
        .pass = text(records, row, COLUMN_PASS),
        .metric = text(records, row, COLUMN_METRIC),
        .entity = text(records, row, COLUMN_ENTITY),
        .stack = reader->wants_details ? text(records, row, COLUMN_STACK) : NULL,
    };
    int merge;
    if (!stored_unit(row, text(records, row, COLUMN_UNIT), &meaning->unit) ||
        !csv_choice(row, records->columns[COLUMN_MERGE], merge_rule_names, MERGE_RULE_COUNT,
                    &merge))
        return false;
    if (*name.entity && string_starts_with(name.metric, ENTITY_METRIC_PREFIX))
        name.metric += strlen(ENTITY_METRIC_PREFIX);
    name.unit = meaning->unit.base;
    name.merge = (MergeRule)merge;
    if (!*name.entity || reader->wants_details)
        meaning->series = reader_series(reader, &name);
    return true;
}

static Meaning *find_meaning(Records *records, const CsvRow *row)
{
    csv_key_make(row, &records->meaning_columns, &records->key);
    return map_get(&records->meanings, buffer_text(&records->key), sizeof(Meaning));
}

/* For the meaning that was just found. */
static void learn_order(Records *records, Meaning *meaning, Text names)
{
    if (!meaning->names.bytes) {
        /* The key begins with the names. */
        size_t length = records->key.length;
        meaning->names =
            (Text){arena_copy(&records->spellings, names.bytes, names.length), names.length};
        meaning->others = (Text){map_key(meaning, length) + names.length, length - names.length};
    }
    Meaning *last = records->last_meaning;
    if (last && text_equals(last->others, meaning->others))
        last->next = meaning;
}

/* Jobs mostly list the same measurements in the same order, so the rows that follow can be foretold
 * but for their values. Any that turns out otherwise is read in the usual way. */
static void read_foretold_rows(Records *records, const CsvRow *row, Meaning *meaning)
{
    CsvSimilar similar;
    Text names;
    if (!records->has_names_before_value || meaning->unit.size != AMOUNT_ONE ||
        !starts_with_digit(text(records, row, COLUMN_RUN)) ||
        !csv_similar_init(&similar, row, (size_t)records->columns[COLUMN_PASS],
                          (size_t)records->columns[COLUMN_VALUE], &names)) {
        records->last_meaning = NULL;
        return;
    }
    learn_order(records, meaning, names);
    for (Amount value; meaning->next && csv_similar_take(&similar, meaning->next->names, &value);) {
        meaning = meaning->next;
        reader_add(records->reader, meaning->series, value);
        records->last_line++;
    }
    records->last_meaning = meaning;
}

static bool read_measurement(Records *records, const CsvRow *row)
{
    /* A job with nothing to report has one row with no measurement. */
    if (!*text(records, row, COLUMN_METRIC))
        return !*text(records, row, COLUMN_VALUE) || csv_fail(row, "a value has no metric");
    Meaning unshared = {0};
    Meaning *meaning = *text(records, row, COLUMN_ENTITY) ? &unshared : find_meaning(records, row);
    Amount value;
    if ((!meaning->series && !read_meaning(records, row, meaning)) ||
        !read_value(records, row, meaning->unit, &value))
        return false;
    if (meaning->series)
        reader_add(records->reader, meaning->series, value);
    if (meaning != &unshared)
        read_foretold_rows(records, row, meaning);
    return true;
}

static bool read_job(Records *records, const CsvRow *row)
{
    if (csv_key_matches(row, &records->job_columns, buffer_text(&records->job_key)))
        return true;
    JobName name = {0, text(records, row, COLUMN_JOB), text(records, row, COLUMN_PRODUCER),
                    text(records, row, COLUMN_MODULE), text(records, row, COLUMN_FILE)};
    if (!stored_run(row, text(records, row, COLUMN_RUN), &name.run))
        return false;
    records->job = job_finder_select(&records->jobs, records->reader, &name);
    csv_key_make(row, &records->job_columns, &records->job_key);
    return read_job_columns(records, row, records->job);
}

static bool read_row(const CsvRow *row, void *context)
{
    Records *records = context;
    records->last_line = row->line;
    const char *run = records->width ? text(records, row, COLUMN_RUN) : "";
    if (!starts_with_digit(run) && is_header(row))
        return read_header(records, row);
    records->bare_header_line = 0;
    if (!csv_check_width(row, records->width))
        return false;
    if (!*run)
        return read_frame_row(records, row);
    return take_include_row(records, row) ||
           (read_job(records, row) && read_measurement(records, row));
}

static ReadResult read_file(Reader *reader)
{
    Records records = {.reader = reader};
    bool ok = csv_read(&reader->source, reader->state, read_row, &records, &reader->error);
    finish_jobs(&records);
    buffer_release(&records.key);
    include_rows_release(&records.includes);
    buffer_release(&records.job_key);
    map_release(&records.meanings);
    arena_release(&records.spellings);
    free(records.job_columns.items);
    free(records.meaning_columns.items);
    CsvRow end = {
        .line = records.last_line, .source_name = reader->source.name, .error = &reader->error};
    return ok && check_stream_ended(&records, &end) ? READ_DONE : READ_DAMAGED;
}

const Format records_format = {
    .description = "records with the columns run, module, file, pass, metric, unit and value",
    .is_stored = true,
    .state_size = sizeof(CsvDialect),
    .identify = identify,
    .read = read_file,
};
