/* A summary: key columns, a column for each metric, and a second row with the units. */
#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

#include "model/stored.h"
#include "read/name_budget.h"
#include "store/formats.h"
#include "store/stored_rows.h"

/* What OxCaml's script calls the pass. It gives its counters no unit. */
#define OXCAML_PASS_COLUMN "pass name"

/* Each becomes a job in memory. */
enum { MOST_MISSING_JOBS = 2000000 };

typedef struct {
    const char *metric; /* NULL for a key, or a figure of --spread */
    ScaledUnit unit;
    JobStatus counted_status;
} Column;

typedef struct {
    Reader *reader;
    size_t rows_read, header_length;
    int keys[NAMED_KEY_COUNT];
    bool is_oxcaml, is_recased;
    VECTOR(Column) columns;
    Map lower_headings, lines_by_key;
    size_t missing_jobs;
    NameBudget names;
    Buffer key;
    JobFinder jobs;
    Arena arena;
} Summary;

static bool is_key(const char *name)
{
    const char *const alias = OXCAML_PASS_COLUMN;
    return key_named(text_of(name)) != KEY_COUNT || string_index(name, &alias, 1) == 0;
}

static bool is_header(const CsvRow *row)
{
    for (size_t i = 0, width = csv_width(row); width > 1 && i < width; i++)
        if (is_key(row->fields[i]))
            return true;
    return false;
}

static bool identify(Reader *reader)
{
    return csv_find_header(&reader->source, is_header, reader->state);
}

static Text lowered(Summary *summary, Text name)
{
    char *lower = arena_copy(&summary->arena, name.bytes, name.length);
    for (char *at = lower; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return text_of(lower);
}

/* --spread writes NAME.n, NAME.min and so on beside NAME. */
static bool is_spread(Summary *summary, const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot && string_index(dot + 1, spread_names, SPREAD_COUNT) >= 0 &&
           map_find(&summary->lower_headings, lowered(summary, (Text){name, (size_t)(dot - name)}));
}

/* Undoes a change of letter case, where the metric is well known or the keys show the change. */
static const char *metric_named(Summary *summary, const char *heading)
{
    Text name = text_trimmed(text_of(heading));
    char *metric = arena_copy(&summary->arena, name.bytes, name.length);
    char *bracket = strrchr(metric, '[');
    ScaledUnit unit;
    if (bracket && string_ends_with(bracket, "]") &&
        unit_parse(arena_copy(&summary->arena, bracket + 1, strlen(bracket) - 2), &unit))
        *bracket = '\0';
    const char *lower = lowered(summary, text_of(metric)).bytes;
    return summary->is_recased || catalogue_is_common_metric(lower) ? lower : metric;
}

static bool read_header(Summary *summary, const CsvRow *row)
{
    if (!csv_columns(row, key_names, NAMED_KEY_COUNT, summary->keys))
        return false;
    if (csv_column(row, "metric") >= 0 && csv_column(row, "value") >= 0)
        return csv_fail(row, "neither records, which need the columns run, module, file, pass, "
                             "metric, unit and value, nor a summary in --format csv");
    summary->is_oxcaml = summary->keys[KEY_PASS] < 0 && csv_column(row, OXCAML_PASS_COLUMN) >= 0;
    if (summary->is_oxcaml)
        summary->keys[KEY_PASS] = csv_column(row, OXCAML_PASS_COLUMN);
    for (int key = 0; key < NAMED_KEY_COUNT; key++)
        summary->is_recased |= isupper((unsigned char)*csv_text(row, summary->keys[key])) != 0;
    size_t width = csv_width(row);
    for (size_t i = 0; i < width; i++)
        map_get(&summary->lower_headings,
                lowered(summary, text_trimmed(text_of(csv_text(row, (int)i)))), 1);
    for (size_t i = 0; i < width; i++) {
        const char *name = csv_text(row, (int)i);
        summary->header_length += strlen(name) + 1;
        for (int key = 0; key < NAMED_KEY_COUNT; key++)
            if (summary->keys[key] == (int)i)
                keys_add(&summary->reader->summary_keys, (Key)key);
        bool is_metric = *name && !is_key(name) && !is_spread(summary, name);
        VECTOR_PUSH(summary->columns,
                    (Column){.metric = is_metric ? metric_named(summary, name) : NULL});
    }
    return true;
}

static bool read_units(Summary *summary, const CsvRow *row)
{
    for (int key = 0; key < NAMED_KEY_COUNT; key++) {
        const char *field = csv_text(row, summary->keys[key]);
        /* pandas gives an empty heading a name of its own. */
        if (*field && !string_starts_with(field, "Unnamed: "))
            return csv_fail(
                row, "expected a summary's units row, such as ',,s,B,count', under the header%s",
                summary->header_length < SOURCE_CAPACITY
                    ? ""
                    : "; another table's header may have only 128 KiB");
    }
    Map seen = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < summary->columns.count; i++) {
        Column *column = &summary->columns.items[i];
        const char *field = csv_text(row, (int)i);
        if (!column->metric)
            continue;
        ok = stored_unit(row, !*field && summary->is_oxcaml ? "count" : field, &column->unit) ||
             FAIL(row->error, "%s (in the column '%s')", row->error->text, column->metric);
        column->counted_status = gap_metric_status(column->metric);
        unsigned *units = map_get(&seen, text_of(column->metric), sizeof *units);
        if (ok && *units & 1U << column->unit.base)
            ok = csv_fail(row, "the column '%s' is there twice", column->metric);
        *units |= 1U << column->unit.base;
    }
    map_release(&seen);
    return ok;
}

/* Two rows with one key would be added up, as when two summaries were pasted together. */
static bool check_unique(Summary *summary, const CsvRow *row)
{
    buffer_truncate(&summary->key, 0);
    for (int key = 0; key < NAMED_KEY_COUNT; key++) {
        buffer_add_string(&summary->key, csv_text(row, summary->keys[key]));
        buffer_add_char(&summary->key, '\0');
    }
    size_t *line = map_get(&summary->lines_by_key, buffer_text(&summary->key), sizeof *line);
    if (*line && !summary->is_oxcaml)
        return csv_fail(row, "the same key as line %zu; summaries cannot be combined", *line);
    *line = row->line;
    return true;
}

/* Turns a count of failed or missing jobs back into jobs. */
static bool read_gap(Summary *summary, const CsvRow *row, const JobName *name, JobStatus status,
                     Amount count)
{
    if (count < 0)
        return csv_fail(row, "expected a number of jobs, found %s", amount_format(count).text);
    if (count > (Amount)(MOST_MISSING_JOBS - summary->missing_jobs) * AMOUNT_ONE)
        return csv_fail(row, "more than 2,000,000 jobs are counted as failed or missing");
    Jobs *jobs = &summary->reader->jobs;
    size_t first = jobs->count;
    for (; count > 0; count -= AMOUNT_ONE, summary->missing_jobs++) {
        if (jobs->count == first)
            reader_begin_job(summary->reader, "", text_of(name->module), text_of(name->file));
        else
            VECTOR_PUSH(*jobs, jobs->items[first]);
        Job *job = &jobs->items[jobs->count - 1];
        /* A failed repetition is none of those that were averaged. */
        job->run = status == JOB_RUN_FAILED ? MOST_RUNS + 1 : name->run;
        job->status = status;
        job->ordinal = (uint32_t)jobs->count - 1;
    }
    return true;
}

static bool read_values(Summary *summary, const CsvRow *row)
{
    Reader *reader = summary->reader;
    const int *keys = summary->keys;
    JobName job = {1, "", "", csv_text(row, keys[KEY_MODULE]), csv_text(row, keys[KEY_FILE])};
    if (!check_unique(summary, row) ||
        (keys[KEY_RUN] >= 0 && !stored_run(row, csv_text(row, keys[KEY_RUN]), &job.run)))
        return false;
    /* A row that was merged over passes is about whole jobs. */
    const char *pass = keys[KEY_PASS] < 0 ? GAP_PASS : csv_text(row, keys[KEY_PASS]);
    for (size_t i = 0; i < summary->columns.count; i++) {
        const Column *column = &summary->columns.items[i];
        Amount value = AMOUNT_ABSENT;
        if (column->metric && !stored_value(row, row->fields[i], column->unit, &value))
            return false;
        if (value == AMOUNT_ABSENT)
            continue;
        if (!name_budget_spend(&summary->names, summary->key.length + strlen(column->metric), 1))
            return csv_fail(row, NAME_BUDGET_PROBLEM);
        if (column->counted_status && strcasecmp(pass, GAP_PASS) == 0) {
            if (!read_gap(summary, row, &job, column->counted_status, value))
                return false;
            continue;
        }
        SeriesName name = {.pass = pass,
                           .metric = column->metric,
                           .entity = csv_text(row, keys[KEY_ENTITY]),
                           .unit = column->unit.base};
        job_finder_select(&summary->jobs, reader, &job);
        reader_add(reader, reader_series(reader, &name), value);
    }
    return true;
}

static bool read_row(const CsvRow *row, void *context)
{
    Summary *summary = context;
    if (summary->rows_read++ == 0)
        return read_header(summary, row);
    if (!csv_check_width(row, summary->columns.count))
        return false;
    return summary->rows_read == 2 ? read_units(summary, row) : read_values(summary, row);
}

static ReadResult read_file(Reader *reader)
{
    /* It is a job's digest, and must not turn the whole build into a summary. */
    if (reader->is_reading_part) {
        error_format(&reader->error, "%s:1: expected the header of records", reader->source.name);
        return READ_DAMAGED;
    }
    Summary summary = {.reader = reader};
    reader->is_summary = true;
    reader->summary_keys = (Keys){0};
    bool ok = csv_read(&reader->source, reader->state, read_row, &summary, &reader->error);
    job_finder_finish(&summary.jobs, reader);
    free(summary.columns.items);
    map_release(&summary.lower_headings);
    map_release(&summary.lines_by_key);
    buffer_release(&summary.key);
    arena_release(&summary.arena);
    return ok ? READ_DONE : READ_DAMAGED;
}

const Format summary_format = {
    .description = "a summary with its units row",
    .is_stored = true,
    .state_size = sizeof(CsvDialect),
    .identify = identify,
    .read = read_file,
};
