/* A baseline: rows of an epoch, a name and a value, with no header. */
#include "store/baseline_read.h"

#include <ctype.h>
#include <errno.h>
#include <sys/stat.h>

#include "store/formats.h"
#include "store/stored_rows.h"

enum { FIELD_EPOCH, FIELD_NAME, FIELD_VALUE, FIELD_COUNT };

/* A header is not part of the format, but people add one. */
static const char *const field_names[FIELD_COUNT] = {"epoch", "name", "value"};

static bool is_header(const CsvRow *row)
{
    return csv_has_columns(row, field_names, FIELD_COUNT);
}

static bool is_number(const CsvRow *row, const char *field)
{
    Amount number;
    return csv_amount(row, field, &number) && number != AMOUNT_ABSENT;
}

/* One number is enough, so that the other's fault gets a message of its own. */
static bool is_first_row(const CsvRow *row)
{
    if (csv_width(row) != FIELD_COUNT || is_number(row, row->fields[FIELD_NAME]))
        return false;
    return is_header(row) || is_number(row, row->fields[FIELD_EPOCH]) ||
           is_number(row, row->fields[FIELD_VALUE]);
}

/* An update does not write a title back, so a row that has lost a field or its tabs must not pass
 * for one. */
static bool is_title(const CsvRow *row)
{
    for (size_t i = 0; i < row->count; i++)
        if (is_number(row, row->fields[i]))
            return false;
    Text first = text_of(row->fields[0]);
    return first.length && !(isdigit((unsigned char)first.bytes[0]) &&
                             isdigit((unsigned char)first.bytes[first.length - 1]));
}

typedef struct {
    Baseline *baseline;
    size_t first_line;
    int columns[FIELD_COUNT];
} Rows;

static bool read_row(const CsvRow *row, void *context)
{
    Rows *rows = context;
    if (string_starts_with(row->fields[0], "<<<<<<<"))
        return csv_fail(row, "a merge conflict: delete the markers and keep both sides' rows");
    if (row->line < rows->first_line && is_title(row))
        return true;
    if (is_header(row))
        return csv_columns(row, field_names, FIELD_COUNT, rows->columns);
    if (!csv_check_width(row, FIELD_COUNT))
        return false;

    Text name = text_trimmed(text_of(csv_text(row, rows->columns[FIELD_NAME])));
    Amount epoch;
    Amount value;
    if (!csv_amount(row, row->fields[rows->columns[FIELD_EPOCH]], &epoch) ||
        !csv_amount(row, row->fields[rows->columns[FIELD_VALUE]], &value))
        return false;
    if (epoch == AMOUNT_ABSENT || !name.length || value == AMOUNT_ABSENT)
        return csv_fail(row, "expected an epoch, a name and a value; one is empty");
    if (amount_magnitude(epoch / AMOUNT_ONE) > INT64_MAX)
        return csv_fail(row, "the epoch is too large");
    baseline_put(rows->baseline, name, (int64_t)(epoch / AMOUNT_ONE), value);
    return true;
}

static bool read_rows(Source *source, CsvDialect dialect, Baseline *baseline, Error *error)
{
    Rows rows = {baseline, dialect.header_line, {FIELD_EPOCH, FIELD_NAME, FIELD_VALUE}};
    dialect.header_line = 1;
    bool ok = csv_read(source, &dialect, read_row, &rows, error);
    baseline_sort(baseline);
    return ok;
}

bool baseline_read_file(const char *path, Baseline *baseline, Error *error)
{
    Source source = {0};
    CsvDialect dialect;
    bool ok = source_open(&source, path, SOURCE_CAPACITY, error);
    if (ok && csv_find_header(&source, is_first_row, &dialect))
        ok = read_rows(&source, dialect, baseline, error);
    else if (ok && strspn(source.bytes, " \t\r\n") < source.length)
        ok =
            FAIL(error, "%s:1: not a baseline: expected UTF-8 rows of an epoch, a name and a value",
                 source.name);
    ok = ok && source_check(&source, error);
    source_close(&source);
    source_release(&source);
    return ok;
}

bool baseline_read_existing(const char *path, Baseline *baseline, Error *error)
{
    struct stat status;
    if (string_is(path, "-") || !*path)
        return FAIL(error, "a baseline is updated in place, so it must be a file");
    /* A pipe or a terminal is only written to. */
    if (stat(path, &status) == 0 ? S_ISFIFO(status.st_mode) || S_ISCHR(status.st_mode)
                                 : errno == ENOENT)
        return true;
    return baseline_read_file(path, baseline, error);
}

static bool identify(Reader *reader)
{
    return !reader->is_reading_part &&
           csv_find_header(&reader->source, is_first_row, reader->state);
}

/* A file that was set with and without --merge-timers has the same time twice. */
static bool is_in_merged_timer(const Baseline *baseline, const BaselineMeaning *meaning,
                               Arena *arena)
{
    const char *merged = meaning->is_of_one_job
                             ? baseline_name_spell(meaning->module, meaning->pass, meaning->metric,
                                                   meaning->unit.base, arena)
                             : NULL;
    return merged && baseline_find(baseline, merged);
}

static bool add_values(Reader *reader, const Baseline *baseline)
{
    bool is_grouped = baseline_is_grouped(baseline);
    reader->summary_keys = is_grouped ? (Keys){{KEY_MODULE, KEY_PASS}, 2} : (Keys){{KEY_PASS}, 1};
    JobFinder jobs = {0};
    Arena arena = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < baseline->rows.count; i++) {
        const BaselineRow *row = baseline->rows.items[i];
        BaselineMeaning meaning = baseline_name_read(row->name, is_grouped, &arena);
        if (is_in_merged_timer(baseline, &meaning, &arena))
            continue;
        Amount value = row->value;
        ok = unit_convert(meaning.unit, &value) ||
             FAIL(&reader->error, "%s: the value of %s is too large", reader->source.name,
                  row->name);
        SeriesName name = {
            .pass = meaning.pass, .metric = meaning.metric, .unit = meaning.unit.base};
        job_finder_select(&jobs, reader,
                          &(JobName){1, "", "", meaning.module ? meaning.module : "", ""});
        reader_add(reader, reader_series(reader, &name), value);
    }
    job_finder_finish(&jobs, reader);
    arena_release(&arena);
    return ok;
}

static ReadResult read_file(Reader *reader)
{
    const CsvDialect *dialect = reader->state;
    Baseline baseline = {0};
    reader->is_summary = true;
    /* People delete the rows that they do not track, so a missing one is not a zero. */
    reader->selection = BASELINE_SELECTION;
    bool ok = read_rows(&reader->source, *dialect, &baseline, &reader->error) &&
              add_values(reader, &baseline);
    baseline_release(&baseline);
    return ok ? READ_DONE : READ_DAMAGED;
}

const Format baseline_format = {
    .description = "a baseline of epochs, names and values",
    .is_stored = true,
    .state_size = sizeof(CsvDialect),
    .identify = identify,
    .read = read_file,
};
