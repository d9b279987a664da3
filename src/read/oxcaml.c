/* OxCaml's -dump-into-csv: one file for each compiler process, a tree of passes for each source. */
#include <stdlib.h>

#include "base/csv_reader.h"
#include "base/path.h"
#include "read/oxcaml_cells.h"
#include "read/reader.h"

/* An old summary has the same first line, but then a units row, which starts with a comma. */
#define HEADER                                                                                     \
    "(?i)^(\"?)(?:pass|stage) "                                                                    \
    "name\\1(?:,\\1(?:time|alloc|top-heap|absolute-top-heap|counters)\\1)*+(?:\\r\\n|\\r|\\n|\\z)" \
    "(?!,+\"?\\w)"
#define FILE_NAME "^profile\\.[0-9a-f]{6}\\.csv$"
/* Before September 2024 nothing marked where a source's path ends, if its own row was dropped. */
#define UNMARKED_SOURCE "^(.*?\\.(?:ml|mli|ml-gen|exe))/(.*)$"

#define SOURCE_PREFIX "file="
#define ROOT_PASS "total"
/* The top-level "other", which is outside every source. */
#define PROCESS_PASS "startup"
#define NO_SOURCE "(no source)"

typedef enum {
    CELL_TIME,
    CELL_ALLOC,
    CELL_TOP_HEAP,
    CELL_ABSOLUTE_TOP_HEAP,
    CELL_COUNTERS,
    CELL_COUNT
} Cell;

static const char *const cell_names[CELL_COUNT] = {
    [CELL_TIME] = "time",         [CELL_ALLOC] = "alloc",
    [CELL_TOP_HEAP] = "top-heap", [CELL_ABSOLUTE_TOP_HEAP] = "absolute-top-heap",
    [CELL_COUNTERS] = "counters",
};

typedef struct {
    size_t name; /* an offset into the row's counter names */
    Amount value;
} Counter;

/* A row waits for the next, which shows whether it is a leaf. */
typedef struct {
    bool is_waiting, is_outside;
    Buffer path; /* below the source; empty for the root */
    Amount values[CELL_COUNTERS];
    VECTOR(Counter) counters;
    Buffer counter_names;
} Row;

typedef struct {
    Pattern *header, *file_name, *unmarked_source;
    bool has_header, is_quoted;
    Reader *reader;
    int columns[CELL_COUNT];
    size_t width;
    bool marks_sources;
    Buffer source;
    Row row;
    Buffer pass, entity, stack;
} OxcamlState;

static bool identify(Reader *reader)
{
    OxcamlState *state = reader->state;
    if (!state->header) {
        state->header = pattern_new_builtin(HEADER);
        state->file_name = pattern_new_builtin(FILE_NAME);
        state->unmarked_source = pattern_new_builtin(UNMARKED_SOURCE);
    }
    const char *name = path_base_name(reader->file->path);
    Text quote;
    state->has_header = pattern_capture(state->header, source_window(&reader->source), &quote, 1);
    state->is_quoted = state->has_header && quote.length;
    return state->has_header || pattern_capture(state->file_name, text_of(name), NULL, 0) ||
           (string_is(name, "profile.csv") && !reader->source.length);
}

/* Splits a row's path into its pass, and the function and block that it is about. Gives whether
 * the row is that function or block itself, whose cost its pass has already. */
static bool split_entity(OxcamlState *state)
{
    bool ends_in_entity = false;
    buffer_truncate(&state->pass, 0);
    buffer_truncate(&state->entity, 0);
    for (const char *at = buffer_string(&state->row.path); *at;) {
        Text level = {at, strcspn(at, "/")};
        at += level.length + (at[level.length] == '/');
        size_t prefix = text_starts_with(level, "function=") ? strlen("function=") : 0;
        ends_in_entity = prefix || text_starts_with(level, "block=");
        Buffer *part = ends_in_entity ? &state->entity : &state->pass;
        path_append(part, "");
        buffer_add(part, (Text){level.bytes + prefix, level.length - prefix});
    }
    if (!state->pass.length)
        buffer_add_string(&state->pass, ROOT_PASS);
    return ends_in_entity;
}

static const char *stack_of(OxcamlState *state)
{
    Buffer *stack = &state->stack;
    buffer_truncate(stack, 0);
    buffer_add_string(stack, state->row.is_outside    ? ""
                             : state->row.path.length ? ROOT_PASS "/"
                                                      : ROOT_PASS);
    buffer_add_escaped(stack, buffer_text(&state->row.path), ';');
    for (char *slash = stack->bytes; (slash = strchr(slash, '/'));)
        *slash = ';';
    return stack->bytes;
}

typedef struct {
    const char *stack; /* NULL unless details are wanted */
    bool is_leaf, ends_in_entity;
} Place;

/* Counters are not inclusive, so a function's or block's add to their pass. Only a leaf's cost is
 * self cost, which is what a stack stands for. */
static void add_value(OxcamlState *state, const Place *place, const char *metric, Unit unit,
                      Amount value)
{
    Reader *reader = state->reader;
    SeriesName name = {.producer = PRODUCER_OXCAML,
                       .pass = buffer_string(&state->pass),
                       .metric = metric,
                       .unit = unit};
    bool is_counter = unit == UNIT_COUNT && !string_is(metric, "clock-reads");
    bool is_cost = unit != UNIT_COUNT && !string_is(metric, cell_names[CELL_ABSOLUTE_TOP_HEAP]);
    name.stack = is_cost && place->is_leaf ? place->stack : NULL;
    if (is_counter || !place->ends_in_entity)
        reader_add(reader, reader_series(reader, &name), value);
    if (place->stack && state->entity.length) {
        name.entity = state->entity.bytes;
        name.stack = place->stack;
        reader_add(reader, reader_series(reader, &name), value);
    }
}

static void flush_row(OxcamlState *state, bool is_leaf)
{
    Row *row = &state->row;
    if (!row->is_waiting)
        return;
    row->is_waiting = false;
    Place place = {state->reader->wants_details ? stack_of(state) : NULL, is_leaf,
                   split_entity(state)};
    for (Cell cell = 0; cell < CELL_COUNTERS; cell++)
        if (row->values[cell] != AMOUNT_ABSENT)
            add_value(state, &place, cell_names[cell],
                      cell == CELL_TIME ? UNIT_SECONDS : UNIT_BYTES, row->values[cell]);
    for (size_t i = 0; i < row->counters.count; i++)
        add_value(state, &place, row->counter_names.bytes + row->counters.items[i].name, UNIT_COUNT,
                  row->counters.items[i].value);
}

static void add_counter(Row *row, Text name, Amount value)
{
    VECTOR_PUSH(row->counters, (Counter){row->counter_names.length, value});
    buffer_add(&row->counter_names, name);
    buffer_add_char(&row->counter_names, '\0');
}

static const char *cell_text(const OxcamlState *state, const CsvRow *csv, Cell cell)
{
    return state->columns[cell] < 0 ? "" : csv->fields[state->columns[cell]];
}

static bool read_cells(OxcamlState *state, const CsvRow *csv)
{
    Row *row = &state->row;
    row->counters.count = 0;
    buffer_truncate(&row->counter_names, 0);
    Amount value;
    if (!oxcaml_parse_time(cell_text(state, csv, CELL_TIME), &row->values[CELL_TIME], &value))
        return csv_fail(csv, "expected a time such as 0.012s, found '%.40s'",
                        cell_text(state, csv, CELL_TIME));
    if (value != AMOUNT_ABSENT)
        add_counter(row, text_of("clock-reads"), value);
    for (Cell cell = CELL_ALLOC; cell < CELL_COUNTERS; cell++)
        if (!oxcaml_parse_memory(cell_text(state, csv, cell), &row->values[cell]))
            return csv_fail(csv, "expected a size such as 1.05MB, found '%.40s'",
                            cell_text(state, csv, cell));

    const char *counters = cell_text(state, csv, CELL_COUNTERS);
    for (const char *at = counters;;) {
        Text name;
        if (!oxcaml_next_counter(&at, &name, &value) || (*counters && *counters != '['))
            return csv_fail(csv,
                            "expected counters such as [reload = 22; spill = 18], found '%.80s'",
                            counters);
        if (value == AMOUNT_ABSENT)
            return true;
        add_counter(row, name, value);
    }
}

static void end_job(OxcamlState *state)
{
    Reader *reader = state->reader;
    flush_row(state, true);
    if (reader->jobs.count)
        reader_store(reader, &reader->jobs.items[reader->jobs.count - 1]);
}

static void begin_job(OxcamlState *state, Text source)
{
    Reader *reader = state->reader;
    end_job(state);
    buffer_truncate(&state->source, 0);
    buffer_add(&state->source, source);
    path_relative(&state->pass, source, reader->root);
    Job *job = source.length ? reader_begin_file_job(reader, PRODUCER_OXCAML, state->pass.bytes)
                             : reader_begin_job(reader, PRODUCER_OXCAML, text_of(NO_SOURCE),
                                                text_of(NO_SOURCE));
    /* The dialects without heap columns read the wall clock, and count allocation differently. */
    if (state->columns[CELL_ALLOC] >= 0 && state->columns[CELL_TOP_HEAP] < 0)
        job->variant = reader_name(reader, text_of("wall-clock"));
}

/* Splits "file=SOURCE//PASS", or "file=SOURCE/" for the root. */
static const char *split_marked(const char *name, Text *source)
{
    const char *start = name + strlen(SOURCE_PREFIX);
    const char *end = start + strlen(start);
    const char *split = NULL;
    for (const char *at = start; end[-1] != '/' && (at = strstr(at, "//")); at++)
        split = at;
    *source =
        (Text){start, (size_t)((split ? split : end - (end > start && end[-1] == '/')) - start)};
    return split ? split + 2 : end;
}

static const char *split_unmarked(const OxcamlState *state, const char *name, Text *source)
{
    const char *rest = path_below(name, buffer_string(&state->source));
    Text parts[2];
    if (rest)
        parts[0] = (Text){name, state->source.length};
    else if (pattern_capture(state->unmarked_source, text_of(name), parts, 2))
        rest = parts[1].bytes;
    else
        parts[0] = text_of(name);
    *source = parts[0];
    return rest ? rest : "";
}

static bool read_row(const CsvRow *csv, void *context)
{
    OxcamlState *state = context;
    if (!state->width) {
        state->width = csv->count;
        return csv_columns(csv, cell_names, CELL_COUNT, state->columns) &&
               (csv->ends_in_newline || csv_fail(csv, "cut short in the header"));
    }
    const char *name = csv->fields[0];
    if (!csv_check_width(csv, state->width))
        return false;
    if (!*name)
        return csv_fail(csv, "a row has no pass name");
    /* The compiler ends every line. An editor may not, but the last row is then "other". */
    if (!csv->ends_in_newline && !*csv->fields[state->width - 1] && !string_is(name, "other"))
        return csv_fail(csv, "cut short: the last line has no end");

    bool is_marked = string_starts_with(name, SOURCE_PREFIX);
    state->marks_sources |= is_marked;
    bool is_outside = !is_marked && (state->marks_sources || string_is(name, "other"));
    Text source = text_of("");
    const char *path = is_marked    ? split_marked(name, &source)
                       : is_outside ? name
                                    : split_unmarked(state, name, &source);
    if (!state->reader->jobs.count ||
        (!is_outside && (!*path || !text_is(source, buffer_string(&state->source)))))
        begin_job(state, source);

    Row *row = &state->row;
    const char *below = row->path.length ? path_below(path, row->path.bytes) : path;
    flush_row(state, is_outside != row->is_outside || !below || !*below);
    buffer_truncate(&row->path, 0);
    buffer_add_string(&row->path, is_outside && string_is(path, "other") ? PROCESS_PASS : path);
    row->is_outside = is_outside;
    row->is_waiting = true;
    return read_cells(state, csv);
}

static ReadResult read_file(Reader *reader)
{
    OxcamlState *state = reader->state;
    if (!state->has_header) {
        error_format(&reader->error, "%s:1: %s", reader->source.name,
                     reader->source.length
                         ? "expected OxCaml's header, such as 'pass name,time,counters'"
                         : "cut short: it is empty");
        return READ_DAMAGED;
    }
    state->reader = reader;
    state->width = 0;
    state->marks_sources = state->row.is_waiting = false;
    buffer_truncate(&state->source, 0);
    CsvDialect dialect = {.delimiter = ',', .unquoted = !state->is_quoted};
    if (!csv_read(&reader->source, &dialect, read_row, state, &reader->error)) {
        /* Which other sources it held is unknown, so the first must not stand for it. */
        reader->jobs.count = 0;
        return READ_DAMAGED;
    }
    if (!reader->jobs.count)
        begin_job(state, text_of(""));
    end_job(state);
    return READ_DONE;
}

static void release(void *untyped)
{
    OxcamlState *state = untyped;
    pattern_free(state->header);
    pattern_free(state->file_name);
    pattern_free(state->unmarked_source);
    Buffer *buffers[] = {&state->source, &state->row.path, &state->row.counter_names,
                         &state->pass,   &state->entity,   &state->stack};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        buffer_release(buffers[i]);
    free(state->row.counters.items);
}

const Format oxcaml_format = {
    .description = "OxCaml's -dump-into-csv",
    .state_size = sizeof(OxcamlState),
    .identify = identify,
    .read = read_file,
    .release = release,
};
