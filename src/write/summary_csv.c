/* The two CSV layouts: a column for each metric under a units row, or a row for each metric. */
#include "base/csv_writer.h"
#include "write/summary.h"

static void put_key_headings(CsvWriter *csv, const Table *table, bool are_blank)
{
    for (size_t i = 0; i < table->keys.count; i++)
        csv_put_text(csv, are_blank ? "" : key_names[table->keys.items[i]]);
}

static void put_keys(CsvWriter *csv, const Table *table, const Cell *cell)
{
    for (size_t i = 0; i < table->keys.count; i++)
        csv_put_text(csv, table_key(table, cell, table->keys.items[i]));
}

static void put_values(CsvWriter *csv, const Summary *summary, const Cell *cell)
{
    csv_put_amount(csv, cell ? cell->mean : AMOUNT_ABSENT);
    if (!summary->shows_spread)
        return;
    Amount spread[SPREAD_COUNT];
    summary_spread(summary, cell, spread);
    for (int part = 0; part < SPREAD_COUNT; part++)
        csv_put_amount(csv, spread[part]);
}

static void put_headings(CsvWriter *csv, const Summary *summary)
{
    int parts = summary->shows_spread ? SPREAD_COUNT : 0;
    Arena arena = {0};
    put_key_headings(csv, summary->table, false);
    for (size_t i = 0; i < summary->columns.count; i++) {
        const char *heading = summary->columns.items[i].heading;
        csv_put_text(csv, heading);
        for (int part = 0; part < parts; part++)
            csv_put_text(csv, arena_format(&arena, "%s.%s", heading, spread_names[part]));
    }
    csv_end_row(csv);
    arena_release(&arena);

    put_key_headings(csv, summary->table, true);
    for (size_t i = 0; i < summary->columns.count; i++) {
        Unit unit = summary->columns.items[i].unit;
        csv_put_text(csv, unit_name(unit));
        for (int part = 0; part < parts; part++)
            csv_put_text(csv, unit_name(part == SPREAD_N ? UNIT_COUNT : unit));
    }
    csv_end_row(csv);
}

void summary_write_csv(FILE *out, const Summary *summary)
{
    CsvWriter csv;
    csv_writer_init(&csv, out, ',');
    put_headings(&csv, summary);
    for (size_t i = 0; i < summary->rows.count; i++) {
        const SummaryRow *row = &summary->rows.items[i];
        put_keys(&csv, summary->table, row->cells);
        for (size_t column = 0; column < summary->columns.count; column++)
            put_values(&csv, summary, summary_cell(row, &summary->columns.items[column]));
        csv_end_row(&csv);
    }
    csv_writer_release(&csv);
}

void summary_write_long(FILE *out, const Summary *summary)
{
    CsvWriter csv;
    csv_writer_init(&csv, out, ',');
    put_key_headings(&csv, summary->table, false);
    csv_put_texts(&csv, record_column_names + COLUMN_METRIC, COLUMN_VALUE - COLUMN_METRIC + 1);
    csv_put_texts(&csv, spread_names, summary->shows_spread ? SPREAD_COUNT : 0);
    csv_end_row(&csv);
    for (size_t i = 0; i < summary->rows.count; i++) {
        const SummaryRow *row = &summary->rows.items[i];
        for (const Cell *cell = row->cells; cell < row->cells + row->count; cell++) {
            put_keys(&csv, summary->table, cell);
            csv_put_text(&csv, cell->measure->metric);
            csv_put_text(&csv, unit_name(cell->measure->unit));
            put_values(&csv, summary, cell);
            csv_end_row(&csv);
        }
    }
    csv_writer_release(&csv);
}
