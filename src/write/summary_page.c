/* A summary for people, as markdown or plain text. */
#include <stdlib.h>

#include "model/human.h"
#include "write/page.h"
#include "write/summary.h"

static void put_headings(Page *page, const Summary *summary)
{
    const Keys *keys = &summary->table->keys;
    for (size_t i = 0; i < keys->count; i++) {
        buffer_add_string(&page->text, key_names[keys->items[i]]);
        page_column(page, false);
    }
    for (size_t i = 0; i < summary->columns.count; i++) {
        page_add_name(page, summary->columns.items[i].heading);
        page_column(page, true);
        for (int part = 0; summary->shows_spread && part < SPREAD_COUNT; part++) {
            buffer_add_string(&page->text, spread_names[part]);
            page_column(page, true);
        }
    }
}

static void put_row(Page *page, const Summary *summary, const SummaryRow *row)
{
    const Table *table = summary->table;
    for (size_t i = 0; i < table->keys.count; i++) {
        page_add_name(page, table_key(table, row->cells, table->keys.items[i]));
        page_cell(page);
    }
    for (size_t i = 0; i < summary->columns.count; i++) {
        const SummaryColumn *column = &summary->columns.items[i];
        const Cell *cell = summary_cell(row, column);
        human_amount(&page->text, cell ? cell->mean : AMOUNT_ABSENT, column->unit);
        page_cell(page);
        Amount spread[SPREAD_COUNT];
        summary_spread(summary, cell, spread);
        for (int part = 0; summary->shows_spread && part < SPREAD_COUNT; part++) {
            human_amount(&page->text, spread[part], part == SPREAD_N ? UNIT_COUNT : column->unit);
            page_cell(page);
        }
    }
}

static bool has_values(const Summary *summary, const SummaryColumn *column)
{
    for (size_t i = 0; i < summary->rows.count; i++)
        if (summary_cell(&summary->rows.items[i], column))
            return true;
    return false;
}

static void write_page(FILE *out, const Summary *whole, bool is_markdown)
{
    /* --top can leave columns with nothing in them, which only a program wants. */
    Summary shown = {
        .table = whole->table, .rows = whole->rows, .shows_spread = whole->shows_spread};
    for (size_t i = 0; i < whole->columns.count; i++)
        if (has_values(whole, &whole->columns.items[i]))
            VECTOR_PUSH(shown.columns, whole->columns.items[i]);
    const Summary *summary = &shown;

    Page page = {.out = out, .is_markdown = is_markdown};
    put_headings(&page, summary);
    for (size_t i = 0; i < summary->rows.count; i++)
        put_row(&page, summary, &summary->rows.items[i]);
    page_end_table(&page);
    page_release(&page);
    free(shown.columns.items);
}

void summary_write_markdown(FILE *out, const Summary *summary)
{
    write_page(out, summary, true);
}

void summary_write_text(FILE *out, const Summary *summary)
{
    write_page(out, summary, false);
}
