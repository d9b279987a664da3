/* The sections on #include lines and headers. */
#include <stdlib.h>

#include "base/path.h"
#include "write/explain.h"

enum { BRIEF_LINES = 6, BRIEF_HEADERS = 3, MOST_CHAINS = 5, LONGEST_BRIEF_SPELLING = 24 };

/* "FILE:LINE", or the file alone where the line is unknown. */
static const char *place_of(Sheet *sheet, const IncludeLine *line)
{
    return line->number ? arena_format(&sheet->arena, "%s:%u", line->from->path, line->number)
                        : line->from->path;
}

/* The way to the line, in the compile where it saves most. */
static void put_chain(Sheet *sheet, const Survey *survey, const IncludeSaving *saving,
                      IncludeTree *tree)
{
    IncludeChain chain = {0};
    Words places = {0};
    include_tree_build(tree, survey, saving->best.compile);
    include_chain_of(&chain, tree, include_tree_find(tree, saving->line->from));
    for (size_t i = 0; i < chain.count; i++) {
        const IncludeLine *line = chain.items[i];
        VECTOR_PUSH(places,
                    sheet->is_brief ? path_base_name(line->from->path) : place_of(sheet, line));
    }
    if (sheet->is_brief && places.count > 2) {
        words_remove(&places, 1, places.count - 2);
        words_insert(&places, 1, "…");
    }
    sheet_names_cell(sheet, &places, " → ");
    free(places.items);
    free(chain.items);
}

/* The brief screen has no room for a long one's directories. */
static const char *spelling_of(Sheet *sheet, const IncludeLine *line)
{
    const char *slash = strrchr(line->spelling, '/');
    return sheet->is_brief && slash && strlen(line->spelling) > LONGEST_BRIEF_SPELLING
               ? arena_format(&sheet->arena, "%c…%s", *line->spelling, slash)
               : line->spelling;
}

static void put_line(Sheet *sheet, const IncludeSaving *saving, bool has_times)
{
    const IncludeLine *line = saving->line;
    sheet_amount_cell(sheet, has_times ? saving->saved.time : AMOUNT_ABSENT, UNIT_SECONDS);
    sheet_amount_cell(sheet, saving->saved.bytes * AMOUNT_ONE, UNIT_BYTES);
    sheet_name_cell(sheet, saving->is_estimate ? "bytes" : "times");
    sheet_name_cell(sheet, place_of(sheet, line));
    sheet_name_cell(sheet, line->from->path);
    sheet_count_cell(sheet, line->number);
    sheet_name_cell(sheet, spelling_of(sheet, line));
    sheet_name_cell(sheet, line->to->path);
    sheet_count_cell(sheet, saving->savers);
    sheet_count_cell(sheet, saving->uses.count);
}

/* As x.h in x.cc, which nobody would delete. */
static bool is_of_own_header(const IncludeLine *line)
{
    const char *from = path_base_name(line->from->path);
    return strncmp(from, path_base_name(line->to->path), strcspn(from, ".") + 1) == 0;
}

void explain_write_lines(Sheet *sheet, const Explanation *explanation)
{
    const IncludeSavings *savings = &explanation->savings;
    if (!savings->lines.count)
        return;
    bool has_times = savings->lines.items[0].saved.time;
    const SheetColumn columns[] = {
        {"time", has_times ? "saves" : NULL, .is_number = true},
        {"bytes", "text", .is_number = true, .is_detail = has_times},
        {.key = "basis"},
        {.heading = "line"},
        {.key = "file"},
        {.key = "line"},
        {"include", .heading = "includes"},
        {.key = "header"},
        {"compiles", "files", .is_number = true},
        {"compiles_reached", "read by", .is_number = true, .is_detail = true},
        {"chain", .heading = "reached through"},
    };
    sheet_section(sheet, "lines",
                  savings->is_estimate && has_times
                      ? "What deleting an #include line would save, as estimated from bytes"
                      : "What deleting an #include line would save");
    if (!sheet->is_brief) {
        sheet_words(sheet, "A line costs the headers that are reached only through it, so it may "
                           "save time in fewer files than it is read by. The code may still need "
                           "those headers, and deleting one line changes what the others cost.");
        sheet_paragraph(sheet);
    }
    IncludeTree tree = {0};
    sheet_table(sheet, "lines", columns, COUNT_OF(columns));
    size_t room = sheet_rows(sheet, savings->lines.count, BRIEF_LINES);
    for (size_t i = 0; room && i < savings->lines.count; i++) {
        const IncludeSaving *saving = &savings->lines.items[i];
        if (sheet->is_brief && is_of_own_header(saving->line) && savings->lines.count > BRIEF_LINES)
            continue;
        room--;
        put_line(sheet, saving, has_times);
        put_chain(sheet, &explanation->survey, saving, &tree);
    }
    sheet_end_table(sheet);
    include_tree_release(&tree);
}

static int rebuild_order(const void *left, const void *right)
{
    const HeaderCost *a = *(const HeaderCost *const *)left;
    const HeaderCost *b = *(const HeaderCost *const *)right;
    int order = ORDER(b->rebuild_time, a->rebuild_time);
    return order ? order : strcmp(a->file->path, b->file->path);
}

void explain_write_rebuilds(Sheet *sheet, const Explanation *explanation)
{
    static const SheetColumn columns[] = {{"time", "rebuilds", .is_number = true},
                                          {NULL, "share", .is_number = true},
                                          {"compiles", "files", .is_number = true},
                                          {"header", .heading = "header"}};
    const IncludeSavings *savings = &explanation->savings;
    VECTOR(const HeaderCost *) own = {0};
    for (size_t i = 0; i < savings->headers.count; i++)
        if (savings->headers.items[i].file->is_own && savings->headers.items[i].rebuilt)
            VECTOR_PUSH(own, &savings->headers.items[i]);
    if (!own.count)
        return;
    VECTOR_SORT(own, rebuild_order);
    sheet_section(sheet, "rebuilds", "What editing a header rebuilds");
    sheet_table(sheet, "headers", columns, COUNT_OF(columns));
    for (size_t i = 0; i < sheet_rows(sheet, own.count, BRIEF_HEADERS); i++) {
        sheet_amount_cell(sheet, own.items[i]->rebuild_time, UNIT_SECONDS);
        sheet_share(sheet, own.items[i]->rebuild_time, explanation->survey.time);
        sheet_cell(sheet);
        sheet_count_cell(sheet, own.items[i]->rebuilt);
        sheet_name_cell(sheet, own.items[i]->file->path);
    }
    sheet_end_table(sheet);
    free(own.items);
}

/* The headers through which some compiles first came to another. */
typedef struct {
    const char *text;
    size_t count;
} Way;

typedef struct {
    const HeaderCost *header;
    VECTOR(Way *) ways;
    Map by_text;
} ShownHeader;

static void count_way(ShownHeader *shown, const IncludeChain *chain)
{
    Buffer text = {0};
    for (size_t i = 1; i < chain->count; i++)
        buffer_format(&text, "%s%s", i > 1 ? " → " : "",
                      path_base_name(chain->items[i]->from->path));
    if (!text.length)
        buffer_add_string(&text, "directly");
    Way *way = map_get(&shown->by_text, buffer_text(&text), sizeof *way);
    if (!way->count++)
        VECTOR_PUSH(shown->ways, way);
    way->text = map_key(way, text.length);
    buffer_release(&text);
}

static void find_ways(const Survey *survey, ShownHeader *shown, size_t count)
{
    IncludeTree tree = {0};
    IncludeChain chain = {0};
    for (size_t i = 0; i < survey->compiles.count; i++) {
        if (!survey->compiles.items[i].graph)
            continue;
        include_tree_build(&tree, survey, &survey->compiles.items[i]);
        for (size_t k = 0; k < count; k++) {
            const IncludeNode *node = include_tree_find(&tree, shown[k].header->file);
            if (node && node->line) {
                include_chain_of(&chain, &tree, node);
                count_way(&shown[k], &chain);
            }
        }
    }
    free(chain.items);
    include_tree_release(&tree);
}

static int way_order(const void *left, const void *right)
{
    const Way *a = *(Way *const *)left;
    const Way *b = *(Way *const *)right;
    return a->count != b->count ? ORDER(b->count, a->count) : strcmp(a->text, b->text);
}

static void put_header(Sheet *sheet, ShownHeader *shown)
{
    const HeaderCost *header = shown->header;
    Words ways = {0};
    VECTOR_SORT(shown->ways, way_order);
    for (size_t i = 0; i < shown->ways.count && i < (sheet->is_brief ? 1 : MOST_CHAINS); i++)
        VECTOR_PUSH(ways, arena_format(&sheet->arena, "%zu× %s", shown->ways.items[i]->count,
                                       shown->ways.items[i]->text));
    sheet_amount_cell(sheet, header->total.time, UNIT_SECONDS);
    sheet_amount_cell(sheet, header->self.time, UNIT_SECONDS);
    sheet_count_cell(sheet, header->compiles);
    sheet_name_cell(sheet, header->file->path);
    sheet_names_cell(sheet, &ways, "; ");
    free(ways.items);
    free(shown->ways.items);
    map_release(&shown->by_text);
}

void explain_write_headers(Sheet *sheet, const Explanation *explanation)
{
    static const SheetColumn columns[] = {{"time", "time", .is_number = true},
                                          {"self", "self", .is_number = true, .is_detail = true},
                                          {"compiles", "files", .is_number = true},
                                          {"header", .heading = "header"},
                                          {"ways", .heading = "first included"}};
    const IncludeSavings *savings = &explanation->savings;
    if (!savings->total.time || (sheet->is_brief && savings->lines.count))
        return;
    size_t most = sheet_rows(sheet, savings->headers.count, BRIEF_LINES);
    ShownHeader *shown = memory_zeroed(most, sizeof *shown);
    size_t count = 0;
    for (size_t i = 0; count < most && i < savings->headers.count; i++)
        if (savings->headers.items[i].is_direct && savings->headers.items[i].total.time)
            shown[count++].header = &savings->headers.items[i];
    find_ways(&explanation->survey, shown, count);
    sheet_section(sheet, "headers",
                  savings->is_estimate ? "Headers that sources include, as estimated from bytes"
                                       : "Headers that sources include");
    if (!sheet->is_brief) {
        sheet_words(sheet, "A header's time holds the headers that it was the first to include, so "
                           "the rows overlap.");
        sheet_paragraph(sheet);
    }
    sheet_table(sheet, "headers", columns, COUNT_OF(columns));
    for (size_t i = 0; i < count; i++)
        put_header(sheet, &shown[i]);
    sheet_end_table(sheet);
    free(shown);
}
