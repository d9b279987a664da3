#include "swift-script/layout.h"

#include <math.h>
#include <stdlib.h>

#include "base/escape.h"
#include "store/counter_key.h"
#include "write/page.h"

/* What markdown leaves alone in the names that Swift writes. */
#define PLAIN_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.,-+/() "

RealText layout_real(double value)
{
    RealText real;
    int decimals = -1;
    do
        snprintf(real.text, sizeof real.text, "%.*e", ++decimals, value);
    while (decimals < 16 && strtod(real.text, NULL) != value);
    const char *mark = strchr(real.text, 'e');
    int exponent = mark ? (int)strtol(mark + 1, NULL, 10) : 0;
    if (mark && exponent >= -4 && exponent < 16)
        snprintf(real.text, sizeof real.text, "%.*f", decimals > exponent ? decimals - exponent : 1,
                 value);
    return real;
}

void layout_begin_tsv(CsvWriter *tsv, FILE *out, const char *const *headings, size_t count)
{
    csv_writer_init(tsv, out, '\t');
    tsv->line_end = "\r\n";
    csv_put_texts(tsv, headings, count);
    csv_end_row(tsv);
}

void layout_put_real(CsvWriter *tsv, double value)
{
    RealText real = layout_real(value);
    csv_put_fields(tsv, text_of(real.text));
}

static void write_tsv(FILE *out, const Changes *changes)
{
    static const char *const headings[] = {"name", "old", "new", "delta", "delta_pct"};
    CsvWriter tsv;
    layout_begin_tsv(&tsv, out, headings, COUNT_OF(headings));
    for (size_t i = 0; i < changes->rows.count; i++) {
        const Change *row = &changes->rows.items[i];
        if (row->verdict == ROW_UNCHANGED)
            continue;
        csv_put_text(&tsv, row->stat->name);
        csv_put_amount(&tsv, row->old);
        csv_put_amount(&tsv, row->new);
        csv_put_amount(&tsv, row->delta);
        layout_put_real(&tsv, row->percent);
        csv_end_row(&tsv);
    }
    csv_writer_release(&tsv);
}

static int by_name(const void *left, const void *right)
{
    return strcmp(((const Change *)left)->stat->name, ((const Change *)right)->stat->name);
}

static int by_name_descending(const void *left, const void *right)
{
    return -by_name(left, right);
}

static int by_percent(const void *left, const void *right)
{
    int order = ORDER(((const Change *)left)->percent, ((const Change *)right)->percent);
    return order ? order : by_name(left, right);
}

/* Ties stay in ascending order of name. */
static int by_percent_descending(const void *left, const void *right)
{
    int order = ORDER(((const Change *)right)->percent, ((const Change *)left)->percent);
    return order ? order : by_name(left, right);
}

static int by_verdict(const void *left, const void *right)
{
    int order = ORDER(((const Change *)left)->verdict, ((const Change *)right)->verdict);
    return order ? order : by_name(left, right);
}

typedef struct {
    Change *items;
    size_t count;
} Rows;

static void sort_as_asked(Rows rows, const Request *request)
{
    if (request->sorts_by_percent)
        VECTOR_SORT(rows, request->sorts_descending ? by_percent_descending : by_percent);
    else
        VECTOR_SORT(rows, request->sorts_descending ? by_name_descending : by_name);
}

typedef struct {
    FILE *out;
    const Request *request;
    /* Modules have blocks of their own, and names are written without them. */
    bool nests;
} Markdown;

static void put_name(FILE *out, const char *name)
{
    if (!name[strspn(name, PLAIN_CHARACTERS)]) {
        fputs(name, out);
        return;
    }
    Page page = {.is_markdown = true};
    Buffer cell = {0};
    page_add_name(&page, name);
    buffer_add_escaped(&cell, buffer_text(&page.text), '|');
    fputs(buffer_string(&cell), out);
    buffer_release(&cell);
    page_release(&page);
}

static RealText time_text(Amount microseconds)
{
    double value = (double)amount_to_real(microseconds);
    double scale = fabs(value) > 1e6 ? 1e6 : fabs(value) > 1e3 ? 1e3 : 1;
    RealText real;
    snprintf(real.text, sizeof real.text, "%.1f%s", value / scale,
             scale == 1e6   ? "s"
             : scale == 1e3 ? "ms"
                            : "us");
    return real;
}

static void put_value(FILE *out, const Stat *stat, Amount value)
{
    fputs(" | ", out);
    if (stat->unit == UNIT_SECONDS && string_starts_with(stat->key, TIMER_PREFIX) &&
        stat->key == stat->name) {
        fputs(time_text(value).text, out);
        return;
    }
    AmountText digits = amount_format(value);
    for (const char *at = digits.text; *at; at++) {
        putc(*at, out);
        if (*at != '-' && at[1] && strlen(at + 1) % 3 == 0)
            putc(',', out);
    }
}

static void put_table(const Markdown *markdown, Rows rows)
{
    static const char *const emoji[] = {[ROW_REGRESSED] = " :no_entry:",
                                        [ROW_IMPROVED] = " :white_check_mark:",
                                        [ROW_UNCHANGED] = ""};
    FILE *out = markdown->out;
    sort_as_asked(rows, markdown->request);
    fputs("\nname | old | new | delta | delta_pct\n---: | ---: | ---: | ---: | ---:\n", out);
    for (size_t i = 0; i < rows.count; i++) {
        const Change *row = &rows.items[i];
        put_name(out, markdown->nests ? row->stat->key : row->stat->name);
        put_value(out, row->stat, row->old);
        put_value(out, row->stat, row->new);
        put_value(out, row->stat, row->delta);
        fprintf(out, " | %s%%%s\n", layout_real(row->percent).text,
                markdown->request->has_emoji ? emoji[row->verdict] : "");
    }
}

static void begin_block(FILE *out, bool is_open, const char *title, const char *module,
                        size_t count)
{
    fprintf(out, "<details%s>\n<summary>%s%s", is_open ? " open" : "", title,
            *module ? " in " : "");
    escape_put_html(out, module);
    fprintf(out, " (%zu)</summary>\n", count);
}

/* The rows are in order of name. */
static void put_block(const Markdown *markdown, const char *title, bool is_open, Rows rows)
{
    FILE *out = markdown->out;
    begin_block(out, is_open, title, "", rows.count);
    if (!markdown->nests)
        put_table(markdown, rows);
    for (size_t first = 0, end = 0; markdown->nests && first < rows.count; first = end) {
        const char *module = rows.items[first].stat->module;
        while (end < rows.count && rows.items[end].stat->module == module)
            end++;
        begin_block(out, is_open, title, module, end - first);
        put_table(markdown, (Rows){rows.items + first, end - first});
        fputs("</details>\n", out);
    }
    fputs("</details>\n", out);
}

static void put_omissions(FILE *out, const Changes *changes)
{
    begin_block(out, changes->has_new_failure, "Not compared", "", changes->omissions.count);
    fputs("\nname | reason\n---: | :---\n", out);
    for (size_t i = 0; i < changes->omissions.count; i++) {
        put_name(out, changes->omissions.items[i].name);
        fprintf(out, " | %s\n", changes->omissions.items[i].reason);
    }
    fputs("</details>\n", out);
}

static void write_markdown(FILE *out, Changes *changes, const Request *request)
{
    Markdown markdown = {out, request, request->groups_by_module && changes->sides[NEW].is_grouped};
    char unchanged[160];
    snprintf(unchanged, sizeof unchanged, "Unchanged (delta < %s%% or delta < %s)",
             layout_real(request->percent_threshold).text,
             time_text(request->microsecond_threshold * AMOUNT_ONE).text);
    const struct {
        RowVerdict verdict;
        const char *title;
    } blocks[] = {
        {ROW_REGRESSED, "Regressed"}, {ROW_IMPROVED, "Improved"}, {ROW_UNCHANGED, unchanged}};
    VECTOR_SORT(changes->rows, by_verdict);
    size_t end = 0;
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        RowVerdict verdict = blocks[i].verdict;
        Rows rows = {0};
        for (; end < changes->rows.count && changes->rows.items[end].verdict == verdict; end++)
            if (!rows.count++)
                rows.items = &changes->rows.items[end];
        put_block(&markdown, blocks[i].title,
                  verdict == ROW_REGRESSED && rows.count && !request->closes_regressions, rows);
    }
    if (changes->omissions.count)
        put_omissions(out, changes);
}

void layout_changes(FILE *out, Changes *changes, const Request *request)
{
    if (request->is_markdown) {
        write_markdown(out, changes, request);
        return;
    }
    sort_as_asked((Rows){changes->rows.items, changes->rows.count}, request);
    write_tsv(out, changes);
}
