#include "base/json.h"
#include "write/summary.h"

static void put_cell(FILE *out, const Summary *summary, const Cell *cell)
{
    const Table *table = summary->table;
    for (size_t i = 0; i < table->keys.count; i++) {
        Key key = table->keys.items[i];
        const char *name = table_key(table, cell, key);
        if (key == KEY_RUN)
            fprintf(out, "%s\"%s\": %s", i ? ", " : "", key_names[key], name);
        else
            json_put_string_member(out, i ? ", " : "", key_names[key], name);
    }
    json_put_string_member(out, ", ", "metric", cell->measure->metric);
    json_put_string_member(out, ", ", "unit", unit_name(cell->measure->unit));
    json_put_amount_member(out, ", ", "value", cell->mean);
    if (!summary->shows_spread)
        return;
    Amount spread[SPREAD_COUNT];
    summary_spread(summary, cell, spread);
    for (int part = 0; part < SPREAD_COUNT; part++)
        json_put_amount_member(out, ", ", spread_names[part], spread[part]);
    json_put_amount_member(out, ", ", "mean", cell->mean);
    fputs(", \"samples\": ", out);
    if (summary->lacks_samples)
        fputs("null", out);
    else
        json_put_amounts(out, cell->samples, table->sample_count);
}

void summary_write_json(FILE *out, const Summary *summary)
{
    const char *separator = "";
    fputs("{\"rows\": [", out);
    for (size_t i = 0; i < summary->rows.count; i++) {
        const SummaryRow *row = &summary->rows.items[i];
        for (const Cell *cell = row->cells; cell < row->cells + row->count; cell++) {
            fprintf(out, "%s\n  {", separator);
            put_cell(out, summary, cell);
            fputc('}', out);
            separator = ",";
        }
    }
    fputs("\n]}\n", out);
}
