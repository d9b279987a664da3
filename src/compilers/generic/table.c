/* Any compiler's CSV or TSV: a `pass` column, and a column for each metric. */
#include <stdlib.h>
#include <strings.h>

#include "base/csv_reader.h"
#include "base/path.h"
#include "compilers/generic/common.h"
#include "compilers/generic/generic.h"
#include "read/name_budget.h"

/* Cheaper than trying each delimiter on each line of every file in a build tree. */
#define FIELD(names) "(?:^|[,;\\t\\r])[ \"]*(?:" names ")[ \"]*(?:[,;\\t\\r]|$)"
#define HAS_PASS_HEADING "(?im)" FIELD("pass")
/* Nothing but a header of ours looks like this, whatever is above it. */
#define HAS_PLAIN_HEADER                                             \
    "(?im)^(?=[^\\d\\n]{0,500}$)(?=.*" FIELD("pass") ")(?=.*" FIELD( \
        "time|wall|cpu|rss|alloc") ")(?!.*metric)"
#define TABLE_NAME "(?i)\\.[ct]sv$"
#define SUMMARY_NAME "(?i)^[^.]*(?:summary|baseline)[^.]*(?:\\.\\w+)?$"
#define REMARK_HEADING "(?i)^(?:note|comment|remark|description)s?$"
#define NOT_A_PASS "(?i)^(?:[\\d.]*|true|false|yes|no)$"
#define WRAPPERS_ROW "(?m)(?:^|,)" JOB_PASS ","

typedef struct {
    const char *heading;
    const char *metric; /* NULL for a key, a remark, or where there is no heading */
    StatedUnit unit;
    /* The line of a value that had a unit of its own, and of one that needed the column's. */
    size_t suffixed_line, bare_line;
    Unit suffixed_unit;
} Column;

typedef struct {
    Reader *reader;
    int keys[NAMED_KEY_COUNT];
    VECTOR(Column) columns;
    size_t header_line, rows_under_header, value_rows;
    /* It is a summary, or some other program's table. */
    bool is_other;
    Map jobs; /* indices from 1, by module and file */
    size_t job;
    const char *root_spelling;
    NameBudget names;
    Buffer text;
    Arena arena;
} Table;

/* Records, long summaries and comparisons name their metrics in a column. */
static bool is_header(const CsvRow *row)
{
    return csv_width(row) > 1 && csv_column(row, key_names[KEY_PASS]) >= 0 &&
           csv_column(row, "metric") < 0;
}

static Column column_headed(Table *table, const char *heading)
{
    Text name = text_trimmed(text_of(heading));
    Column column = {.heading = arena_copy(&table->arena, name.bytes, name.length)};
    if (!name.length || key_named(name) != KEY_COUNT ||
        cached_match(table->reader->state, REMARK_HEADING, name))
        return column;
    column.unit = generic_split_name(table->reader, &name);
    generic_lower(&table->text, name.length ? name : text_of(column.heading));
    column.metric = arena_copy(&table->arena, table->text.bytes, table->text.length);
    return column;
}

/* Test results have a `pass` column too, of verdicts, after one that names the test. */
static bool is_other_table(const Table *table, const CsvRow *first_row)
{
    Reader *reader = table->reader;
    const Column *first = table->columns.items;
    if (reader->file->is_named || table->value_rows || !first->metric || first->unit.is_known ||
        catalogue_is_common_metric(first->metric))
        return false;
    if (cached_match(reader->state, NOT_A_PASS,
                     text_of(csv_text(first_row, table->keys[KEY_PASS]))))
        return true;
    for (size_t i = 1; i < first_row->count; i++) {
        Text value = text_of(first_row->fields[i]);
        if (generic_split_value(reader, &value).is_known)
            return false;
    }
    return !cached_match(reader->state, "^(?:-?\\d|$)", text_of(first_row->fields[0]));
}

static bool read_header(Table *table, const CsvRow *row)
{
    table->columns.count = table->rows_under_header = 0;
    table->header_line = row->line;
    for (size_t i = 0, width = csv_width(row); i < width; i++)
        VECTOR_PUSH(table->columns, column_headed(table, csv_text(row, (int)i)));
    return csv_columns(row, key_names, NAMED_KEY_COUNT, table->keys);
}

/* This waits until the table is known not to be a summary, which may have a metric in two units. */
static bool check_columns(const Table *table, const CsvRow *first_row)
{
    CsvRow header = *first_row;
    header.line = table->header_line;
    if (table->keys[KEY_RUN] >= 0 || table->keys[KEY_ENTITY] >= 0)
        return csv_fail(&header, "only records and summaries have the columns run and entity; "
                                 "expected a summary's units row under the header");
    Map seen = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < table->columns.count; i++) {
        const char *metric = table->columns.items[i].metric;
        bool *is_seen = metric ? map_get(&seen, text_of(metric), sizeof *is_seen) : NULL;
        if (is_seen && *is_seen)
            ok = csv_fail(&header, "the column '%s' is there twice", metric);
        else if (is_seen)
            *is_seen = true;
    }
    map_release(&seen);
    return ok;
}

/* Whether a summary could have this row of units. What we write has only base units. */
static bool has_summarys_units(const Table *table, const CsvRow *row, bool may_be_scaled)
{
    for (size_t i = 0; i < table->columns.count; i++) {
        const Column *column = &table->columns.items[i];
        ScaledUnit unit;
        /* The columns of --spread have a dot. */
        if (column->metric && !strchr(column->heading, '.') &&
            !(unit_parse(csv_text(row, (int)i), &unit) &&
              (may_be_scaled || unit.size == AMOUNT_ONE)))
            return false;
    }
    return true;
}

/* A summary has the same shape as a compiler's table in base units, so only hints tell them
 * apart. */
static bool is_left_summary(const Table *table, const CsvRow *units)
{
    Reader *reader = table->reader;
    if (reader->file->is_named || table->value_rows || !has_summarys_units(table, units, false))
        return false;
    if (cached_match(reader->state, SUMMARY_NAME, text_of(path_base_name(reader->file->path))) ||
        cached_match(reader->state, WRAPPERS_ROW, source_window(&reader->source)) ||
        table->keys[KEY_RUN] >= 0 || table->keys[KEY_ENTITY] >= 0)
        return true;
    if (table->keys[KEY_MODULE] >= 0)
        message_print("warning: passed over %s: it looks like a summary; if a compiler wrote it, "
                      "move its units into the header, as in 'time (s)'",
                      reader->source.name);
    return table->keys[KEY_MODULE] >= 0;
}

static bool read_units(Table *table, const CsvRow *row)
{
    table->is_other = is_left_summary(table, row);
    for (size_t i = 0; !table->is_other && i < table->columns.count; i++) {
        Column *column = &table->columns.items[i];
        Text name = text_trimmed(text_of(csv_text(row, (int)i)));
        if (!column->metric || !name.length || text_is(name, "-"))
            continue;
        StatedUnit unit = generic_unit(name);
        if (!unit.is_known)
            return csv_fail(row, "a row has no pass, and '%.40s' is not a unit; the units are %s",
                            name.bytes, GENERIC_UNITS);
        if (column->unit.is_known && (column->unit.scale.base != unit.scale.base ||
                                      column->unit.scale.size != unit.scale.size))
            return csv_fail(row, "the unit '%s' contradicts the heading '%s'", name.bytes,
                            column->heading);
        column->unit = unit;
    }
    return !table->is_other;
}

/* Its pass is empty, or a label such as "unit". */
static bool is_units_row(const Table *table, const CsvRow *row)
{
    bool has_unit = false;
    for (size_t i = 0; i < table->columns.count; i++) {
        Text field = text_trimmed(text_of(csv_text(row, (int)i)));
        has_unit |= table->columns.items[i].metric && generic_unit(field).is_known;
    }
    return has_unit || !*csv_text(row, table->keys[KEY_PASS]);
}

/* Decides the unit of a value that may have one of its own. Zero is the same in every unit. */
static bool choose_unit(Column *column, const CsvRow *row, Amount value, StatedUnit *unit)
{
    Unit usual = catalogue_metric_unit(column->metric);
    if (unit->is_known) {
        bool has_kind = column->unit.is_known || column->suffixed_line;
        Unit kind = column->unit.is_known ? column->unit.scale.base : column->suffixed_unit;
        if (has_kind && kind != unit->scale.base)
            return csv_fail(row, "the column '%s' mixes %s and %s", column->heading,
                            unit_name(kind), unit_name(unit->scale.base));
        column->suffixed_line = row->line;
        column->suffixed_unit = unit->scale.base;
    } else if (column->unit.is_known) {
        *unit = column->unit;
    } else if (value && usual == UNIT_SECONDS) {
        return csv_fail(row,
                        "a time in the column '%s' has no unit; expected a summary's units row "
                        "such as ',ms' under the header, a heading such as 'time (ms)', or '12ms'",
                        column->heading);
    } else {
        unit->scale =
            (ScaledUnit){column->suffixed_line ? column->suffixed_unit : usual, AMOUNT_ONE};
        if (value || (!column->suffixed_line && usual == UNIT_COUNT))
            column->bare_line = row->line;
    }
    return !column->suffixed_line || !column->bare_line ||
           csv_fail(row, "in the column '%s', line %zu has a unit and line %zu has none",
                    column->heading, column->suffixed_line, column->bare_line);
}

static bool read_value(Table *table, const CsvRow *row, Column *column, const char *field)
{
    Reader *reader = table->reader;
    Text number = text_of(field);
    StatedUnit unit = generic_split_value(reader, &number);
    buffer_truncate(&table->text, 0);
    buffer_add(&table->text, number);
    Amount value;
    if (!csv_amount(row, table->text.bytes, &value))
        return FAIL(row->error, "%s (in the column '%s')", row->error->text, column->heading);
    if (value == AMOUNT_ABSENT)
        return true;
    if (!choose_unit(column, row, value, &unit))
        return false;
    if (!unit_convert(unit.scale, &value))
        return csv_fail(row, "'%.40s' is too large", field);
    const char *pass = csv_text(row, table->keys[KEY_PASS]);
    if (!name_budget_spend(&table->names, strlen(pass) + strlen(column->metric), 1))
        return csv_fail(row, NAME_BUDGET_PROBLEM);
    generic_add(reader, pass, column->metric, unit.scale.base, value);
    return true;
}

static void store_job(const Table *table)
{
    if (table->job)
        reader_store(table->reader, &table->reader->jobs.items[table->job - 1]);
}

static void select_job(Table *table, const CsvRow *row)
{
    const char *module = csv_text(row, table->keys[KEY_MODULE]);
    const char *file = csv_text(row, table->keys[KEY_FILE]);
    buffer_truncate(&table->text, 0);
    buffer_add(&table->text, (Text){module, strlen(module) + 1});
    buffer_add_string(&table->text, file);
    size_t *job = map_get(&table->jobs, buffer_text(&table->text), sizeof *job);
    if (*job != table->job || !*job)
        store_job(table);
    if (!*job) {
        generic_begin_job(table->reader, module, file);
        *job = table->reader->jobs.count;
    }
    table->job = *job;
}

static bool check_pass(Table *table, const CsvRow *row)
{
    const char *pass = csv_text(row, table->keys[KEY_PASS]);
    if (strcasecmp(pass, ROOT_PASS) != 0)
        return *pass || csv_fail(row, "a row has no pass");
    if (!table->root_spelling)
        table->root_spelling = arena_copy(&table->arena, pass, strlen(pass));
    return string_is(pass, table->root_spelling) ||
           csv_fail(row, "there is both '%s' and '%s'; remove the one that a spreadsheet added",
                    table->root_spelling, pass);
}

static bool read_values(Table *table, const CsvRow *row)
{
    if (!check_pass(table, row))
        return false;
    if (table->value_rows++ == 0 && !check_columns(table, row))
        return false;
    select_job(table, row);
    for (size_t i = 0; i < table->columns.count; i++) {
        Column *column = &table->columns.items[i];
        if (column->metric && !read_value(table, row, column, row->fields[i]))
            return false;
    }
    return true;
}

/* Compiles that append to one file may each write the header. */
static bool repeats_header(const Table *table, const CsvRow *row)
{
    for (size_t i = 0; i < table->columns.count; i++)
        if (string_index(csv_text(row, (int)i), &table->columns.items[i].heading, 1) != 0)
            return false;
    return true;
}

static bool read_row(const CsvRow *row, void *context)
{
    Table *table = context;
    if (!table->header_line || repeats_header(table, row))
        return read_header(table, row);
    bool is_units = table->rows_under_header++ == 0 && is_units_row(table, row);
    table->is_other = !is_units && is_other_table(table, row);
    if (table->is_other || !csv_check_width(row, table->columns.count))
        return false;
    return is_units ? read_units(table, row) : read_values(table, row);
}

static void release_table(Table *table)
{
    free(table->columns.items);
    map_release(&table->jobs);
    buffer_release(&table->text);
    arena_release(&table->arena);
}

/* Reads the header and what the window has of one row. Whatever could be a summary is one, when it
 * is named. */
static bool look_for_summary(const CsvRow *row, void *context)
{
    Table *table = context;
    if (!table->header_line) {
        bool ok = read_header(table, row);
        table->is_other = true;
        return ok;
    }
    if (!row->ends_in_newline && !table->reader->source.at_end &&
        row->count <= table->columns.count)
        table->columns.count = row->count - 1;
    table->is_other = is_units_row(table, row) && has_summarys_units(table, row, true);
    return false;
}

static bool identify(Reader *reader)
{
    CsvDialect dialect;
    if (!generic_is_expected(reader) ||
        !cached_match(reader->state, HAS_PASS_HEADING, source_window(&reader->source)))
        return false;
    if (!csv_find_header(&reader->source, is_header, &dialect))
        return cached_match(reader->state, TABLE_NAME, text_of(reader->file->path)) &&
               cached_match(reader->state, HAS_PLAIN_HEADER, source_window(&reader->source));
    Table table = {.reader = reader};
    /* To read on would lose the window, which the reader is yet to see. */
    Source opening = reader->source;
    opening.at_end = true;
    if (reader->file->is_named)
        csv_read(&opening, &dialect, look_for_summary, &table, &reader->error);
    release_table(&table);
    return !table.is_other;
}

static ReadResult read_file(Reader *reader)
{
    Table table = {.reader = reader};
    CsvDialect dialect;
    if (!csv_find_header(&reader->source, is_header, &dialect)) {
        error_format(
            &reader->error,
            "%s:1: what is above the header is too wide or too long to be a title; remove it",
            reader->source.name);
        return READ_DAMAGED;
    }
    bool ok = csv_read(&reader->source, &dialect, read_row, &table, &reader->error) &&
              (table.value_rows ||
               FAIL(&reader->error, "%s:%zu: cut short: the header has no rows under it",
                    reader->source.name, table.header_line));
    store_job(&table);
    if (!ok)
        reader->jobs.count = 0;
    release_table(&table);
    return ok ? READ_DONE : table.is_other ? READ_NOT_STATS : READ_DAMAGED;
}

const Format generic_table_format = {
    .is_fallback = true,
    .description = "CSV or TSV with a pass column",
    .state_size = sizeof(PatternCache),
    .identify = identify,
    .read = read_file,
    .release = pattern_cache_release,
};
