#include "compilers/ocaml/tree.h"

#include <stdlib.h>

#include "base/path.h"
#include "compilers/ocaml/cells.h"
#include "compilers/ocaml/ocaml.h"

/* The top-level "other", which is outside every source. */
#define PROCESS_PASS "startup"
#define NO_SOURCE "(no source)"
#define CLOCK_READS "clock-reads"

const char *const cell_names[CELL_COUNT] = {
    [CELL_TIME] = "time",         [CELL_ALLOC] = "alloc",
    [CELL_TOP_HEAP] = "top-heap", [CELL_ABSOLUTE_TOP_HEAP] = "absolute-top-heap",
    [CELL_COUNTERS] = "counters",
};

/* Splits a row's path into its pass, and the function and block that it is about. Gives whether
 * the row is that function or block itself, whose cost its pass has already. */
static bool split_entity(OcamlTree *tree)
{
    bool ends_in_entity = false;
    buffer_truncate(&tree->pass, 0);
    buffer_truncate(&tree->entity, 0);
    for (const char *at = buffer_string(&tree->row.path); *at;) {
        Text level = {at, strcspn(at, "/")};
        at += level.length + (at[level.length] == '/');
        size_t prefix = text_starts_with(level, "function=") ? strlen("function=") : 0;
        ends_in_entity = prefix || text_starts_with(level, "block=");
        Buffer *part = ends_in_entity ? &tree->entity : &tree->pass;
        path_append(part, "");
        buffer_add(part, (Text){level.bytes + prefix, level.length - prefix});
    }
    if (!tree->pass.length)
        buffer_add_string(&tree->pass, ROOT_PASS);
    return ends_in_entity;
}

static const char *stack_of(OcamlTree *tree)
{
    Buffer *stack = &tree->stack;
    buffer_truncate(stack, 0);
    buffer_add_string(stack, tree->row.is_outside    ? ""
                             : tree->row.path.length ? ROOT_PASS "/"
                                                     : ROOT_PASS);
    buffer_add_escaped(stack, buffer_text(&tree->row.path), ';');
    for (char *slash = stack->bytes; (slash = strchr(slash, '/'));)
        *slash = ';';
    return stack->bytes;
}

/* The series of a row's values in the last row that had its path. */
typedef struct {
    const Series *series[16];
} KnownRow;

/* The rest is found only if a value's series is not known. */
typedef struct {
    bool is_leaf;
    KnownRow *known; /* NULL for a function or block, since those seldom come twice */
    bool is_found, ends_in_entity;
    const char *stack; /* NULL unless details are wanted */
} Place;

static KnownRow *known_row(OcamlTree *tree, bool is_leaf)
{
    const OcamlRow *row = &tree->row;
    if (strchr(buffer_string(&row->path), '='))
        return NULL;
    const uintptr_t kind[] = {(uintptr_t)tree->producer, 2U * row->is_outside + is_leaf};
    Buffer *key = &tree->pass;
    buffer_truncate(key, 0);
    buffer_add(key, MAP_KEY(kind));
    buffer_add(key, buffer_text(&row->path));
    return map_get(&tree->known_rows, buffer_text(key), sizeof(KnownRow));
}

/* Counters are not inclusive, so a function's or block's add to their pass. Only a leaf's cost is
 * self cost, which is what a stack stands for. Gives the pass's series, if it has one. */
static const Series *add_unknown_value(OcamlTree *tree, Place *place, const char *metric, Unit unit,
                                       Amount value)
{
    Reader *reader = tree->reader;
    if (!place->is_found) {
        place->is_found = true;
        place->stack = reader->wants_details ? stack_of(tree) : NULL;
        place->ends_in_entity = split_entity(tree);
    }
    SeriesName name = {.producer = tree->producer,
                       .pass = buffer_string(&tree->pass),
                       .metric = metric,
                       .unit = unit};
    bool is_counter = unit == UNIT_COUNT && !string_is(metric, CLOCK_READS);
    bool is_cost = unit != UNIT_COUNT && !string_is(metric, cell_names[CELL_ABSOLUTE_TOP_HEAP]);
    name.stack = is_cost && place->is_leaf ? place->stack : NULL;
    const Series *series =
        is_counter || !place->ends_in_entity ? reader_series(reader, &name) : NULL;
    if (series)
        reader_add(reader, series, value);
    if (place->stack && tree->entity.length) {
        name.entity = tree->entity.bytes;
        name.stack = place->stack;
        reader_add(reader, reader_series(reader, &name), value);
    }
    return series;
}

/* `position` is the value's cell, or follows those for a counter. */
static void add_value(OcamlTree *tree, Place *place, size_t position, const char *metric, Unit unit,
                      Amount value)
{
    const Series *unknown = NULL;
    const Series **series = place->known && position < COUNT_OF(place->known->series)
                                ? &place->known->series[position]
                                : &unknown;
    if (*series && (position < CELL_COUNTERS || string_is((*series)->measure->metric, metric)))
        reader_add(tree->reader, *series, value);
    else
        *series = add_unknown_value(tree, place, metric, unit, value);
}

static void flush_row(OcamlTree *tree, bool is_leaf)
{
    OcamlRow *row = &tree->row;
    if (!row->is_waiting)
        return;
    row->is_waiting = false;
    Place place = {.is_leaf = is_leaf, .known = known_row(tree, is_leaf)};
    for (Cell cell = 0; cell < CELL_COUNTERS; cell++)
        if (row->values[cell] != AMOUNT_ABSENT)
            add_value(tree, &place, cell, cell_names[cell],
                      cell == CELL_TIME ? UNIT_SECONDS : UNIT_BYTES, row->values[cell]);
    for (size_t i = 0; i < row->counters.count; i++)
        add_value(tree, &place, CELL_COUNTERS + i,
                  row->counter_names.bytes + row->counters.items[i].name, UNIT_COUNT,
                  row->counters.items[i].value);
}

static void add_counter(OcamlRow *row, Text name, Amount value)
{
    VECTOR_PUSH(row->counters, (OcamlCounter){row->counter_names.length, value});
    buffer_add(&row->counter_names, name);
    buffer_add_char(&row->counter_names, '\0');
}

static bool read_counters(OcamlRow *row, const char *counters, Error *problem)
{
    for (const char *at = counters;;) {
        Text name;
        Amount value;
        if (!oxcaml_next_counter(&at, &name, &value) || (*counters && *counters != '['))
            return FAIL(problem,
                        "expected counters such as [reload = 22; spill = 18], found '%.80s'",
                        counters);
        if (value == AMOUNT_ABSENT)
            return true;
        add_counter(row, name, value);
    }
}

static void set_clock(OcamlTree *tree, const char *clock)
{
    tree->job->settings[SETTING_CLOCK] = reader_name(tree->reader, text_of(clock));
}

static bool read_cells(OcamlTree *tree, const char *const cells[CELL_COUNT], Error *problem)
{
    OcamlRow *row = &tree->row;
    row->counters.count = 0;
    buffer_truncate(&row->counter_names, 0);
    Amount clock_reads;
    if (!oxcaml_parse_time(cells[CELL_TIME], &row->values[CELL_TIME], &clock_reads))
        return FAIL(problem, "expected a time such as 0.012s, found '%.40s'", cells[CELL_TIME]);
    if (clock_reads != AMOUNT_ABSENT) {
        add_counter(row, text_of(CLOCK_READS), clock_reads);
        if (!tree->job->settings[SETTING_CLOCK])
            set_clock(tree, "wall");
    }
    for (Cell cell = CELL_ALLOC; cell < CELL_COUNTERS; cell++)
        if (!oxcaml_parse_memory(cells[cell], &row->values[cell]))
            return FAIL(problem, "expected a size such as 1.05MB, found '%.40s'", cells[cell]);
    return read_counters(row, cells[CELL_COUNTERS], problem);
}

bool ocaml_tree_add_row(OcamlTree *tree, const char *path, bool is_outside,
                        const char *const cells[CELL_COUNT], Error *problem)
{
    OcamlRow *row = &tree->row;
    const char *below = path_below(path, buffer_string(&row->path));
    bool is_child = row->path.length ? below && *below : *path != '\0';
    flush_row(tree, is_outside != row->is_outside || !is_child);
    buffer_truncate(&row->path, 0);
    buffer_add_string(&row->path, is_outside && string_is(path, OCAML_REST) ? PROCESS_PASS : path);
    row->is_outside = is_outside;
    row->is_waiting = read_cells(tree, cells, problem) &&
                      (name_budget_spend(&tree->budget, row->path.length + strlen(tree->job->file),
                                         CELL_COUNTERS + row->counters.count) ||
                       FAIL(problem, NAME_BUDGET_PROBLEM));
    return row->is_waiting;
}

void ocaml_tree_end_job(OcamlTree *tree)
{
    flush_row(tree, true);
    if (tree->job)
        reader_store(tree->reader, tree->job);
    tree->job = NULL;
}

void ocaml_tree_begin_job(OcamlTree *tree, Text source)
{
    Reader *reader = tree->reader;
    ocaml_tree_end_job(tree);
    path_relative(&tree->pass, source, reader->root);
    tree->job = source.length ? reader_begin_file_job(reader, tree->producer, tree->pass.bytes)
                              : reader_begin_job(reader, tree->producer, text_of(NO_SOURCE),
                                                 text_of(NO_SOURCE));
    /* The dialects without heap columns read the wall clock, and count allocation differently. */
    if (tree->has_column[CELL_ALLOC] && !tree->has_column[CELL_TOP_HEAP]) {
        tree->job->variant = reader_name(reader, text_of("wall-clock"));
        set_clock(tree, "wall");
    } else if (tree->has_column[CELL_TOP_HEAP] ||
               (source.length && string_is(tree->producer, PRODUCER_OCAML))) {
        set_clock(tree, "cpu");
    }
}

void ocaml_tree_release(OcamlTree *tree)
{
    Buffer *buffers[] = {&tree->row.path, &tree->row.counter_names, &tree->pass, &tree->entity,
                         &tree->stack};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        buffer_release(buffers[i]);
    free(tree->row.counters.items);
    map_release(&tree->known_rows);
}
