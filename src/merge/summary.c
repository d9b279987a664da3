#include "merge/summary.h"

#include <math.h>
#include <stdlib.h>

#include "base/map.h"
#include "model/job.h"

static int column_order(const void *left, const void *right)
{
    const SummaryColumn *a = left;
    const SummaryColumn *b = right;
    int order = catalogue_metric_order(a->metric, b->metric);
    return order ? order : ORDER(a->unit, b->unit);
}

/* Whether a reader would take this heading for something other than a metric of this name. */
static bool is_reserved(const char *metric)
{
    static const char *const reserved[] = {"metric", "pass name"};
    const char *dot = strrchr(metric, '.');
    return key_named(text_of(metric)) != KEY_COUNT ||
           string_index(metric, reserved, COUNT_OF(reserved)) >= 0 ||
           string_ends_with(metric, "]") ||
           (dot && string_index(dot + 1, spread_names, SPREAD_COUNT) >= 0);
}

static void name_columns(Summary *summary)
{
    SummaryColumn *columns = summary->columns.items;
    for (size_t i = 0; i < summary->columns.count; i++) {
        const char *metric = columns[i].metric;
        bool has_twin = (i > 0 && columns[i - 1].metric == metric) ||
                        (i + 1 < summary->columns.count && columns[i + 1].metric == metric);
        columns[i].heading =
            has_twin || is_reserved(metric)
                ? arena_format(&summary->arena, "%s[%s]", metric, unit_name(columns[i].unit))
                : metric;
    }
}

void summary_init(Summary *summary, const Table *table)
{
    *summary = (Summary){.table = table};
    Map units_by_metric = {0};
    for (size_t i = 0; i < table->cells.count; i++) {
        const Cell *cell = &table->cells.items[i];
        const Measure *measure = cell->measure;
        unsigned *units = map_get(&units_by_metric, MAP_KEY(measure->metric), sizeof *units);
        if (!(*units & 1U << measure->unit))
            VECTOR_PUSH(summary->columns,
                        (SummaryColumn){.metric = measure->metric, .unit = measure->unit});
        *units |= 1U << measure->unit;
        if (!i || !cells_share_row(cell - 1, cell))
            VECTOR_PUSH(summary->rows, (SummaryRow){.cells = cell});
        summary->rows.items[summary->rows.count - 1].count++;
    }
    map_release(&units_by_metric);
    VECTOR_SORT(summary->columns, column_order);
    name_columns(summary);
}

static int cell_column_order(const void *column, const void *cell)
{
    const Measure *measure = ((const Cell *)cell)->measure;
    return column_order(column, &(SummaryColumn){.metric = measure->metric, .unit = measure->unit});
}

const Cell *summary_cell(const SummaryRow *row, const SummaryColumn *column)
{
    /* Comparing names is slow beside comparing pointers, and pays only in a very wide row. */
    enum { MOST_SCANNED = 256 };
    if (row->count > MOST_SCANNED)
        return bsearch(column, row->cells, row->count, sizeof *row->cells, cell_column_order);
    for (const Cell *cell = row->cells; cell < row->cells + row->count; cell++)
        if (cell->measure->metric == column->metric && cell->measure->unit == column->unit)
            return cell;
    return NULL;
}

static const SummaryColumn *find_column(const Summary *summary, const char *heading, Error *error)
{
    for (size_t i = 0; i < summary->columns.count; i++)
        if (string_is(heading, summary->columns.items[i].heading))
            return &summary->columns.items[i];
    error_format(error, "cannot sort by '%s'; the metrics are", heading);
    for (size_t i = 0; i < summary->columns.count; i++)
        error_format(error, "%s%s %s", error->text, i ? "," : "",
                     summary->columns.items[i].heading);
    return NULL;
}

static int row_order(const void *left, const void *right)
{
    const SummaryRow *a = left;
    const SummaryRow *b = right;
    return a->sort_value == b->sort_value ? ORDER(a->cells, b->cells)
                                          : ORDER(b->sort_value, a->sort_value);
}

/* Compilers call their times by different names, so those rank together, and before all else. */
static int first_metric_order(const void *left, const void *right)
{
    const Measure *a = ((const SummaryRow *)left)->cells->measure;
    const Measure *b = ((const SummaryRow *)right)->cells->measure;
    int order = ORDER(b->unit == UNIT_SECONDS, a->unit == UNIT_SECONDS);
    if (!order && a->unit != UNIT_SECONDS)
        order = column_order(&(SummaryColumn){.metric = a->metric, .unit = a->unit},
                             &(SummaryColumn){.metric = b->metric, .unit = b->unit});
    return order ? order : row_order(left, right);
}

static bool counts_gaps(const SummaryRow *row)
{
    for (const Cell *cell = row->cells; cell < row->cells + row->count; cell++)
        if (gap_metric_status(cell->measure->metric))
            return true;
    return false;
}

bool summary_sort(Summary *summary, const char *heading, size_t top, Error *error)
{
    const SummaryColumn *column = heading ? find_column(summary, heading, error) : NULL;
    if (heading && !column)
        return false;
    SummaryRow *rows = summary->rows.items;
    for (size_t i = 0; i < summary->rows.count; i++) {
        const Cell *cell = column ? summary_cell(&rows[i], column) : rows[i].cells;
        rows[i].sort_value = cell ? cell->mean : AMOUNT_ABSENT;
    }
    VECTOR_SORT(summary->rows, column ? row_order : first_metric_order);
    size_t kept = 0;
    for (size_t i = 0; i < summary->rows.count; i++)
        if (!top || i < top || counts_gaps(&rows[i]))
            rows[kept++] = rows[i];
    summary->rows.count = kept;
    return true;
}

void summary_spread(const Summary *summary, const Cell *cell, Amount spread[SPREAD_COUNT])
{
    for (int part = 0; part < SPREAD_COUNT; part++)
        spread[part] = AMOUNT_ABSENT;
    if (!cell || summary->lacks_samples)
        return;
    size_t count = 0;
    long double squares = 0;
    for (size_t i = 0; i < summary->table->sample_count; i++) {
        Amount sample = cell->samples[i];
        if (sample == AMOUNT_ABSENT)
            continue;
        count++;
        spread[SPREAD_MIN] = merge_values(MERGE_MIN, spread[SPREAD_MIN], sample);
        spread[SPREAD_MAX] = merge_values(MERGE_MAX, spread[SPREAD_MAX], sample);
        squares += (long double)(sample - cell->mean) * (long double)(sample - cell->mean);
    }
    spread[SPREAD_N] = (Amount)count * AMOUNT_ONE;
    if (count > 1)
        spread[SPREAD_SD] = (Amount)roundl(sqrtl(squares / (long double)(count - 1)));
}

void summary_release(Summary *summary)
{
    free(summary->columns.items);
    free(summary->rows.items);
    arena_release(&summary->arena);
}
