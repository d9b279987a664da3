/* The section on links, and on the size of what the build delivers. */
#include "merge/job_facts.h"
#include "write/explain.h"

static void put_link_time(Sheet *sheet, const LinkCosts *costs)
{
    const LinkCost *longest = costs->links.items;
    sheet_words(sheet, "%zu link%s took ", costs->links.count, text_plural(costs->links.count));
    sheet_amount(sheet, costs->cpu, UNIT_SECONDS);
    sheet_words(sheet, " (");
    sheet_share(sheet, costs->cpu, costs->all_cpu);
    sheet_words(sheet, ")");
    if (costs->links.count > 1) {
        sheet_words(sheet, ", ");
        sheet_amount(sheet, longest->cpu, UNIT_SECONDS);
        sheet_words(sheet, " of it");
    }
    sheet_words(sheet, " for ");
    sheet_name(sheet, job_title(longest->job));
    if (longest->optimisation > 0) {
        sheet_words(sheet, ", of which ");
        sheet_share(sheet, longest->optimisation, longest->cpu);
        sheet_words(sheet, " was link-time optimisation");
    }
    sheet_words(sheet, ".");
    sheet_paragraph(sheet);
}

static void put_links(Sheet *sheet, const LinkCosts *costs)
{
    bool has_optimisation = false;
    for (size_t i = 0; i < costs->links.count; i++)
        has_optimisation |= costs->links.items[i].optimisation > 0;
    const SheetColumn columns[] = {{"cpu", "CPU time", .is_number = true},
                                   {"lto", has_optimisation ? "LTO" : NULL, .is_number = true},
                                   {"peak_memory", "peak memory", .is_number = true},
                                   {"code", "code size", .is_number = true},
                                   {"file", "link", .is_number = false}};
    sheet_table(sheet, "links", columns, COUNT_OF(columns));
    for (size_t i = 0; i < sheet_rows(sheet, costs->links.count, 0); i++) {
        const LinkCost *link = &costs->links.items[i];
        sheet_amount_cell(sheet, link->cpu, UNIT_SECONDS);
        sheet_amount_cell(sheet, link->optimisation, UNIT_SECONDS);
        sheet_amount_cell(sheet, link->peak_memory, UNIT_BYTES);
        sheet_amount_cell(sheet, link->code, UNIT_BYTES);
        sheet_name_cell(sheet, job_title(link->job));
    }
    sheet_end_table(sheet);
}

static void put_sizes(Sheet *sheet, const char *key, const char *heading, SizeRows rows)
{
    const SheetColumn columns[] = {{"bytes", "size", .is_number = true},
                                   {"copies", "copies", .is_number = true},
                                   {"name", heading, .is_number = false},
                                   {"file", "most in", .is_number = false}};
    size_t count = sheet_rows(sheet, rows.count, 0);
    if (!count)
        return;
    sheet_table(sheet, key, columns, COUNT_OF(columns));
    for (const SizeRow *row = rows.items; row < rows.items + count; row++) {
        sheet_amount_cell(sheet, row->bytes[NEW] * AMOUNT_ONE, UNIT_BYTES);
        sheet_count_cell(sheet, (size_t)row->copies[NEW]);
        sheet_name_cell(sheet, row->name);
        sheet_name_cell(sheet, row->file);
    }
    sheet_end_table(sheet);
}

static Amount bytes_of(SizeRows rows)
{
    Amount bytes = 0;
    for (size_t i = 0; i < rows.count; i++)
        bytes += rows.items[i].bytes[NEW] * AMOUNT_ONE;
    return bytes;
}

static void put_code_size(Sheet *sheet, const SizeTables *sizes)
{
    sheet_fact(sheet, "code", bytes_of(sizes->sections));
    sheet_words(sheet, "The code size is ");
    sheet_amount(sheet, bytes_of(sizes->sections), UNIT_BYTES);
    if (!sheet->is_brief) {
        sheet_words(sheet, ", of which symbols cover ");
        sheet_share(sheet, bytes_of(sizes->symbols), bytes_of(sizes->sections));
        sheet_words(sheet, ". A template's instances are counted together");
    } else if (sizes->symbols.count) {
        const SizeRow *largest = sizes->symbols.items;
        sheet_words(sheet, ". The largest symbol is ");
        sheet_name(sheet, largest->name);
        sheet_words(sheet, ", ");
        sheet_amount(sheet, largest->bytes[NEW] * AMOUNT_ONE, UNIT_BYTES);
        if (largest->copies[NEW] > 1)
            sheet_words(sheet, " in %jd copies", (intmax_t)largest->copies[NEW]);
    }
    sheet_words(sheet, ".");
    sheet_paragraph(sheet);
}

void explain_write_links(Sheet *sheet, const Explanation *explanation)
{
    const LinkCosts *links = &explanation->links;
    const SizeTables *sizes = &explanation->sizes;
    if (!links->links.count && !sizes->is_known)
        return;
    sheet_section(sheet, "links", "Links and size");
    if (links->links.count) {
        sheet_fact(sheet, "cpu", links->cpu);
        put_link_time(sheet, links);
    }
    if (links->links.count && !sheet->is_brief)
        put_links(sheet, links);
    if (sizes->is_known)
        put_code_size(sheet, sizes);
    if (sheet->is_brief)
        return;
    put_sizes(sheet, "symbols", "symbol", sizes->symbols);
    put_sizes(sheet, "scopes", "class or namespace", sizes->scopes);
    put_sizes(sheet, "sections", "section", sizes->sections);
}
