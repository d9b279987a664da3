/* OxCaml's -dump-into-csv: one file for each compiler process, a tree of passes for each source. */
#include "base/csv_reader.h"
#include "base/path.h"
#include "compilers/ocaml/ocaml.h"
#include "compilers/ocaml/tree.h"

/* An old summary has the same first line, but then a units row, which starts with a comma. */
#define HEADER                                                                                     \
    "(?i)^(\"?)(?:pass|stage) "                                                                    \
    "name\\1(?:,\\1(?:time|alloc|top-heap|absolute-top-heap|counters)\\1)*+(?:\\r\\n|\\r|\\n|\\z)" \
    "(?!,+\"?\\w)"
#define FILE_NAME "^profile\\.[0-9a-f]{6}\\.csv$"
/* Before September 2024 nothing marked where a source's path ends, if its own row was dropped. */
#define UNMARKED_SOURCE "^(.*?\\.(?:ml|mli|ml-gen|exe))/(.*)$"

typedef struct {
    Pattern *header, *file_name, *unmarked_source;
    bool has_header, is_quoted;
    int columns[CELL_COUNT];
    size_t width;
    bool marks_sources;
    Buffer source;
    OcamlTree tree;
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

static void begin_job(OxcamlState *state, Text source)
{
    buffer_truncate(&state->source, 0);
    buffer_add(&state->source, source);
    ocaml_tree_begin_job(&state->tree, source);
}

/* Splits "file=SOURCE//PASS", or "file=SOURCE/" for the root. */
static const char *split_marked(Text name, Text *source)
{
    const char *start = name.bytes + strlen(OCAML_SOURCE_PREFIX);
    const char *end = name.bytes + name.length;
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

static bool read_header(OxcamlState *state, const CsvRow *csv)
{
    state->width = csv->count;
    if (!csv_columns(csv, cell_names, CELL_COUNT, state->columns))
        return false;
    for (Cell cell = 0; cell < CELL_COUNT; cell++)
        state->tree.has_column[cell] = state->columns[cell] >= 0;
    return csv->ends_in_newline || csv_fail(csv, "cut short in the header");
}

static bool add_row(OxcamlState *state, const CsvRow *csv, const char *path, bool is_outside)
{
    const char *cells[CELL_COUNT];
    for (Cell cell = 0; cell < CELL_COUNT; cell++)
        cells[cell] = state->columns[cell] < 0 ? "" : csv->fields[state->columns[cell]];
    return ocaml_tree_add_row(&state->tree, path, is_outside, cells, csv->error) ||
           csv_fail(csv, "%s", csv->error->text);
}

static bool read_row(const CsvRow *csv, void *context)
{
    OxcamlState *state = context;
    if (!state->width)
        return read_header(state, csv);
    const char *name = csv->fields[0];
    if (!csv_check_width(csv, state->width))
        return false;
    if (!*name)
        return csv_fail(csv, "a row has no pass name");
    /* The compiler ends every line. An editor may not, but the last row is then "other". */
    if (!csv->ends_in_newline && !*csv->fields[state->width - 1] && !string_is(name, OCAML_REST))
        return csv_fail(csv, "cut short: the last line has no end");

    bool is_marked = string_starts_with(name, OCAML_SOURCE_PREFIX);
    state->marks_sources |= is_marked;
    bool is_outside = !is_marked && (state->marks_sources || string_is(name, OCAML_REST));
    Text source = text_of("");
    const char *path = is_marked    ? split_marked((Text){name, csv_length(csv, 0)}, &source)
                       : is_outside ? name
                                    : split_unmarked(state, name, &source);
    if (!state->tree.job ||
        (!is_outside && (!*path || !text_equals(source, buffer_text(&state->source)))))
        begin_job(state, source);
    return add_row(state, csv, path, is_outside);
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
    state->tree.reader = reader;
    state->tree.producer = PRODUCER_OXCAML;
    state->tree.budget = (NameBudget){0};
    state->width = 0;
    state->marks_sources = false;
    buffer_truncate(&state->source, 0);
    CsvDialect dialect = {.delimiter = ',', .unquoted = !state->is_quoted};
    bool ok = csv_read(&reader->source, &dialect, read_row, state, &reader->error);
    if (ok && !state->tree.job)
        begin_job(state, text_of(""));
    ocaml_tree_end_job(&state->tree);
    /* Which other sources a damaged file held is unknown, so the first must not stand for it. */
    if (!ok)
        reader->jobs.count = 0;
    return ok ? READ_DONE : READ_DAMAGED;
}

static void release(void *untyped)
{
    OxcamlState *state = untyped;
    pattern_free(state->header);
    pattern_free(state->file_name);
    pattern_free(state->unmarked_source);
    buffer_release(&state->source);
    ocaml_tree_release(&state->tree);
}

const Format oxcaml_format = {
    .description = "OxCaml's -dump-into-csv",
    .state_size = sizeof(OxcamlState),
    .identify = identify,
    .read = read_file,
    .release = release,
};
