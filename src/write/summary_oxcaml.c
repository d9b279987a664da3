#include <stdlib.h>

#include "base/csv_writer.h"
#include "base/map.h"
#include "compilers/ocaml/ocaml.h"
#include "write/summary.h"

const Keys oxcaml_summary_keys = {{KEY_FILE, KEY_PASS, KEY_ENTITY, KEY_STACK}, 4};

static bool is_counter(const char *metric, Unit unit)
{
    return unit == UNIT_COUNT && !string_is(metric, "clock-reads");
}

/* A wrapped build also holds the wrapper's measurements and the C compiler's reports. Records that
 * name no producer may be OxCaml's. */
static bool is_shown(const Measure *measure)
{
    if (string_is(measure->pass, JOB_PASS))
        return gap_metric_status(measure->metric) != JOB_OK;
    return (!*measure->producer || string_is(measure->producer, PRODUCER_OXCAML)) &&
           (measure->unit == UNIT_SECONDS || is_counter(measure->metric, measure->unit));
}

/* Most rows have no counter and are not shown, so their passes need not be merged at all. */
bool *summary_mark_series_for_oxcaml(const Registry *registry)
{
    size_t count = registry_series_count(registry);
    const Series *const *all = registry_all_series(registry);
    Map counted_passes = {0};
    Map their_metrics = {0};
    for (size_t id = 0; id < count; id++)
        if (is_shown(all[id]->measure) && all[id]->measure->unit == UNIT_COUNT)
            map_get(&counted_passes, MAP_KEY(all[id]->measure->pass), 1);
    for (size_t id = 0; id < count; id++)
        if (all[id]->is_selected && map_find(&counted_passes, MAP_KEY(all[id]->measure->pass)))
            map_get(&their_metrics, MAP_KEY(all[id]->measure->metric), 1);
    bool *marks = memory_zeroed(count, sizeof *marks);
    for (size_t id = 0; id < count; id++) {
        const Measure *measure = all[id]->measure;
        /* A metric has its column even if no row that is shown has a value for it. */
        bool is_needed = map_find(&counted_passes, MAP_KEY(measure->pass)) ||
                         !map_find(&their_metrics, MAP_KEY(measure->metric));
        marks[id] = *all[id]->entity || !counted_passes.count || (is_shown(measure) && is_needed);
    }
    map_release(&counted_passes);
    map_release(&their_metrics);
    return marks;
}

static bool has_counter(const SummaryRow *row)
{
    for (const Cell *cell = row->cells; cell < row->cells + row->count; cell++)
        if (is_shown(cell->measure) && cell->measure->unit == UNIT_COUNT)
            return true;
    return false;
}

static bool is_column_shown(const Table *table, const SummaryColumn *column)
{
    for (size_t i = 0; i < table->cells.count; i++) {
        const Measure *measure = table->cells.items[i].measure;
        if (measure->metric == column->metric && measure->unit == column->unit && is_shown(measure))
            return true;
    }
    return false;
}

/* Times, then counters, each in the order of their bytes. */
static int column_order(const void *left, const void *right)
{
    const SummaryColumn *a = left;
    const SummaryColumn *b = right;
    return a->unit == b->unit ? strcmp(a->metric, b->metric) : ORDER(a->unit, b->unit);
}

/* A pass's total over its functions, which the script has no row for. Its functions come next. */
static bool is_total_of_functions(const Summary *summary, size_t index)
{
    const Table *table = summary->table;
    const Cell *cell = summary->rows.items[index].cells;
    const Cell *next =
        index + 1 < summary->rows.count ? summary->rows.items[index + 1].cells : NULL;
    return next && !*table_key(table, cell, KEY_ENTITY) &&
           table_key(table, cell, KEY_FILE) == table_key(table, next, KEY_FILE) &&
           table_key(table, cell, KEY_PASS) == table_key(table, next, KEY_PASS);
}

bool summary_reduce_for_oxcaml(Summary *summary, Error *error)
{
    size_t kept = 0;
    for (size_t i = 0; i < summary->rows.count; i++)
        if (has_counter(&summary->rows.items[i]) && !is_total_of_functions(summary, i))
            summary->rows.items[kept++] = summary->rows.items[i];
    summary->rows.count = kept;

    kept = 0;
    for (size_t i = 0; i < summary->columns.count; i++) {
        const SummaryColumn *column = &summary->columns.items[i];
        if (is_column_shown(summary->table, column))
            summary->columns.items[kept++] = *column;
    }
    summary->columns.count = kept;
    VECTOR_SORT(summary->columns, column_order);
    return summary->rows.count || FAIL(error, "--format oxcaml lists the rows that have counters, "
                                              "and there are none; --format csv lists every row");
}

/* A function's row has its path as the compiler wrote it, which is its stack below the root. */
static void put_pass(CsvWriter *csv, const Table *table, const Cell *cell)
{
    const char *below_root = strchr(table_key(table, cell, KEY_STACK), ';');
    Buffer path = {0};
    buffer_add_string(&path, below_root ? "" : table_key(table, cell, KEY_PASS));
    for (const char *at = below_root ? below_root + 1 : ""; *at; at++) {
        bool is_escaped = at[0] == '\\' && at[1] == ';';
        at += is_escaped;
        buffer_add(&path, *at == ';' && !is_escaped ? text_of("/") : (Text){at, 1});
    }
    csv_put_text(csv, path.bytes);
    buffer_release(&path);
}

void summary_write_oxcaml(FILE *out, const Summary *summary)
{
    static const char *const headings[] = {"file", "pass name"};
    static const char *const blanks[COUNT_OF(headings)] = {0};
    const SummaryColumn *columns = summary->columns.items;
    CsvWriter csv;
    csv_writer_init(&csv, out, ',');
    csv.line_end = "\r\n";
    csv_put_texts(&csv, headings, COUNT_OF(headings));
    for (size_t i = 0; i < summary->columns.count; i++)
        csv_put_text(&csv, columns[i].heading);
    csv_end_row(&csv);
    csv_put_texts(&csv, blanks, COUNT_OF(blanks));
    for (size_t i = 0; i < summary->columns.count; i++)
        csv_put_text(&csv, columns[i].unit == UNIT_COUNT ? "" : unit_name(columns[i].unit));
    csv_end_row(&csv);

    for (const SummaryRow *row = summary->rows.items;
         row < summary->rows.items + summary->rows.count; row++) {
        csv_put_text(&csv, table_key(summary->table, row->cells, KEY_FILE));
        put_pass(&csv, summary->table, row->cells);
        for (size_t i = 0; i < summary->columns.count; i++) {
            const Cell *cell = summary_cell(row, &columns[i]);
            csv_put_amount(&csv, cell ? cell->mean : AMOUNT_ABSENT);
        }
        csv_end_row(&csv);
    }
    csv_writer_release(&csv);
}
