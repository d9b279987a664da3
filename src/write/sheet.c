#include "write/sheet.h"

#include <stdarg.h>
#include <stdlib.h>

#include "base/escape.h"
#include "base/json.h"
#include "model/human.h"

enum {
    LONGEST_BRIEF_NAME = 52,
    LONGEST_NAME = 120,
    LONGEST_HTML_NAME = 400,
    LONGEST_UNBROKEN = 44
};

#define HTML_HEAD                                                                               \
    "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"                           \
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"                \
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "     \
    "'unsafe-inline'\">\n<style>\n"                                                             \
    ":root { color-scheme: light dark; --rule: #8884; --faint: #8881; }\n"                      \
    "body { font: 15px/1.45 system-ui, sans-serif; max-width: 76rem; margin: 1.5rem auto; "     \
    "padding: 0 1rem; }\n"                                                                      \
    "h1 { font-size: 1.5rem; }\nh2 { font-size: 1.15rem; margin: 2rem 0 .4rem; }\n"             \
    "p { max-width: 52rem; margin: .5rem 0; }\n"                                                \
    "code { font: 13px ui-monospace, monospace; overflow-wrap: anywhere; }\n"                   \
    ".short { white-space: nowrap; }\n"                                                         \
    "table { border-collapse: collapse; margin: .6rem 0; }\n"                                   \
    "th, td { padding: .15rem .6rem; text-align: left; vertical-align: baseline; }\n"           \
    "th { border-bottom: 1px solid var(--rule); font-size: 13px; white-space: nowrap; }\n"      \
    "tbody tr:nth-child(even) { background: var(--faint); }\n"                                  \
    ".number { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; }\n" \
    "</style>\n"

static bool is_page(const Sheet *sheet)
{
    return sheet->format == SHEET_TEXT || sheet->format == SHEET_MARKDOWN;
}

static const char *use_text(Sheet *sheet)
{
    Buffer *text = &sheet->page.text;
    const char *copy = arena_copy(&sheet->arena, buffer_string(text), text->length);
    buffer_truncate(text, 0);
    return copy;
}

static void put_key(FILE *out, bool *has_member, const char *indent, const char *key)
{
    fprintf(out, "%s%s\"%s\": ", *has_member ? "," : "",
            *has_member || *indent == '\n' ? indent : "", key);
    *has_member = true;
}

static void put_strings(FILE *out, const Words *strings)
{
    fputc('[', out);
    for (size_t i = 0; i < strings->count; i++) {
        fputs(i ? ", " : "", out);
        json_put_string(out, strings->items[i]);
    }
    fputc(']', out);
}

static void put_heading(Sheet *sheet, int level, const char *title)
{
    sheet_words(sheet, "%s", title);
    if (is_page(sheet))
        page_heading(&sheet->page, level + 1);
    else
        fprintf(sheet->out, "<h%d>%s</h%d>\n", level, use_text(sheet), level);
}

void sheet_begin(Sheet *sheet, const char *title)
{
    size_t longest = sheet->format == SHEET_JSON   ? 0
                     : sheet->format == SHEET_HTML ? LONGEST_HTML_NAME
                     : sheet->is_brief             ? LONGEST_BRIEF_NAME
                                                   : LONGEST_NAME;
    sheet->page = (Page){
        .out = sheet->out, .is_markdown = sheet->format == SHEET_MARKDOWN, .longest_name = longest};
    if (sheet->format == SHEET_HTML)
        fprintf(sheet->out, "%s<title>%s</title>\n", HTML_HEAD, title);
    if (sheet->format == SHEET_JSON)
        fputs("{\n  \"version\": 1", sheet->out);
    else if (sheet->format != SHEET_TEXT)
        put_heading(sheet, 1, title);
}

static void end_section(Sheet *sheet)
{
    if (sheet->format != SHEET_JSON || !sheet->is_in_section)
        return;
    put_key(sheet->out, &sheet->has_member, "\n    ", "text");
    put_strings(sheet->out, &sheet->paragraphs);
    fputs("\n  }", sheet->out);
    sheet->paragraphs.count = 0;
    sheet->has_member = false;
}

void sheet_end(Sheet *sheet)
{
    end_section(sheet);
    fputs(sheet->format == SHEET_JSON   ? "\n}\n"
          : sheet->format == SHEET_HTML ? "</html>\n"
                                        : "",
          sheet->out);
    page_release(&sheet->page);
    free(sheet->paragraphs.items);
    arena_release(&sheet->arena);
}

/* In text, only sections have empty lines between them on the brief screen. */
static void end_block(Sheet *sheet)
{
    sheet->page.has_blocks &= !sheet->is_brief;
}

void sheet_section(Sheet *sheet, const char *key, const char *title)
{
    end_section(sheet);
    sheet->page.has_blocks |= sheet->is_in_section;
    sheet->is_in_section = true;
    if (sheet->format == SHEET_JSON) {
        fprintf(sheet->out, ",\n  \"%s\": {", key);
    } else if (title) {
        put_heading(sheet, 2, title);
        sheet->page.has_blocks = sheet->format != SHEET_TEXT;
    }
}

static void add_plain(Sheet *sheet, const char *text)
{
    (sheet->format == SHEET_HTML ? escape_html : buffer_add_string)(&sheet->page.text, text);
}

void sheet_words(Sheet *sheet, const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    add_plain(sheet, memory_check(vasprintf(&text, format, arguments) < 0 ? NULL : text));
    va_end(arguments);
    free(text);
}

void sheet_name(Sheet *sheet, const char *name)
{
    if (sheet->format != SHEET_HTML) {
        page_add_name(&sheet->page, name);
        return;
    }
    Page plain = {.longest_name = sheet->page.longest_name};
    page_add_name(&plain, name);
    buffer_add_string(&sheet->page.text,
                      plain.text.length <= LONGEST_UNBROKEN ? "<code class=\"short\">" : "<code>");
    add_plain(sheet, buffer_string(&plain.text));
    buffer_add_string(&sheet->page.text, "</code>");
    page_release(&plain);
}

void sheet_amount(Sheet *sheet, Amount amount, Unit unit)
{
    human_amount(&sheet->page.text, amount, unit);
}

void sheet_share(Sheet *sheet, Amount part, Amount whole)
{
    long double percent = whole ? 100 * (long double)part / (long double)whole : 0;
    sheet_words(sheet, "%.*Lf%%", percent < 9.95L, percent);
}

/* A terminal would break a long line in the middle of a word. */
static void wrap_text(Buffer *text)
{
    enum { WIDTH = 100 };
    char *line = text->bytes;
    char *space = NULL;
    for (char *at = line; at && *at; at++) {
        space = *at == ' ' ? at : space;
        if (at - line >= WIDTH && space) {
            *space = '\n';
            line = space + 1;
            space = NULL;
        }
    }
}

void sheet_paragraph(Sheet *sheet)
{
    if (sheet->format == SHEET_TEXT)
        wrap_text(&sheet->page.text);
    if (is_page(sheet))
        page_paragraph(&sheet->page);
    else if (sheet->format == SHEET_HTML)
        fprintf(sheet->out, "<p>%s</p>\n", use_text(sheet));
    else
        VECTOR_PUSH(sheet->paragraphs, use_text(sheet));
    end_block(sheet);
}

/* Markdown takes indented lines as code, whatever they hold. */
void sheet_code(Sheet *sheet, const char *lines)
{
    Words each = {0};
    Buffer block = {0};
    words_split_at(&each, lines, '\n', &sheet->arena);
    for (size_t i = 0; i < each.count; i++) {
        buffer_format(&block, "%s%s", i ? "\n" : "", is_page(sheet) ? "    " : "");
        buffer_add_visible(&block, each.items[i]);
    }
    if (sheet->format != SHEET_JSON)
        add_plain(sheet, buffer_string(&block));
    if (is_page(sheet))
        page_paragraph(&sheet->page);
    else if (sheet->format == SHEET_HTML)
        fprintf(sheet->out, "<pre style=\"white-space: pre-wrap\">%s</pre>\n", use_text(sheet));
    end_block(sheet);
    buffer_release(&block);
    free(each.items);
}

void sheet_gap(Sheet *sheet)
{
    sheet->page.has_blocks = true;
}

void sheet_fact(Sheet *sheet, const char *key, Amount amount)
{
    if (sheet->format != SHEET_JSON)
        return;
    put_key(sheet->out, &sheet->has_member, "\n    ", key);
    json_put_amount(sheet->out, amount);
}

FILE *sheet_picture(const Sheet *sheet)
{
    return sheet->format == SHEET_HTML ? sheet->out : NULL;
}

static bool is_shown(const Sheet *sheet, const SheetColumn *column)
{
    if (sheet->format == SHEET_JSON)
        return column->key;
    return column->heading && !(column->is_detail && sheet->is_brief);
}

static void put_html_cell(Sheet *sheet, const char *tag, const SheetColumn *column)
{
    fprintf(sheet->out, "<%s%s>%s</%s>", tag, column->is_number ? " class=\"number\"" : "",
            use_text(sheet), tag);
}

void sheet_table(Sheet *sheet, const char *key, const SheetColumn *columns, size_t count)
{
    sheet->columns = columns;
    sheet->column_count = count;
    sheet->cells = 0;
    if (sheet->format == SHEET_JSON) {
        put_key(sheet->out, &sheet->has_member, "\n    ", key);
        fputc('[', sheet->out);
        return;
    }
    fputs(is_page(sheet) ? "" : "<table><thead><tr>", sheet->out);
    for (const SheetColumn *column = columns; column < columns + count; column++) {
        if (!is_shown(sheet, column))
            continue;
        sheet_words(sheet, "%s", column->heading);
        if (is_page(sheet))
            page_column(&sheet->page, column->is_number);
        else
            put_html_cell(sheet, "th", column);
    }
    fputs(is_page(sheet) ? "" : "</tr></thead><tbody>", sheet->out);
}

/* Uses up the text, unless it gives true: then the caller writes a JSON value. */
static bool put_cell(Sheet *sheet)
{
    const SheetColumn *column = &sheet->columns[sheet->cells % sheet->column_count];
    if (column == sheet->columns && !is_page(sheet))
        fputs(sheet->format == SHEET_HTML ? "\n<tr>"
              : sheet->cells              ? "},\n      {"
                                          : "\n      {",
              sheet->out);
    sheet->row_has_member &= column != sheet->columns;
    sheet->cells++;
    if (!is_shown(sheet, column))
        buffer_truncate(&sheet->page.text, 0);
    else if (is_page(sheet))
        page_cell(&sheet->page);
    else if (sheet->format == SHEET_HTML)
        put_html_cell(sheet, "td", column);
    else
        put_key(sheet->out, &sheet->row_has_member, " ", column->key);
    return sheet->format == SHEET_JSON && column->key;
}

void sheet_cell(Sheet *sheet)
{
    if (put_cell(sheet))
        json_put_string(sheet->out, use_text(sheet));
}

void sheet_amount_cell(Sheet *sheet, Amount amount, Unit unit)
{
    if (sheet->format != SHEET_JSON)
        sheet_amount(sheet, amount, unit);
    if (put_cell(sheet))
        json_put_amount(sheet->out, amount);
}

void sheet_count_cell(Sheet *sheet, size_t count)
{
    sheet_amount_cell(sheet, (Amount)count * AMOUNT_ONE, UNIT_COUNT);
}

void sheet_name_cell(Sheet *sheet, const char *name)
{
    if (sheet->format != SHEET_JSON)
        sheet_name(sheet, name);
    if (put_cell(sheet))
        json_put_string(sheet->out, name);
}

void sheet_names_cell(Sheet *sheet, const Words *names, const char *separator)
{
    for (size_t i = 0; sheet->format != SHEET_JSON && i < names->count; i++) {
        sheet_words(sheet, "%s", i ? separator : "");
        sheet_name(sheet, names->items[i]);
    }
    if (put_cell(sheet))
        put_strings(sheet->out, names);
}

void sheet_end_table(Sheet *sheet)
{
    if (is_page(sheet))
        page_end_table(&sheet->page);
    else
        fputs(sheet->format == SHEET_HTML ? "\n</tbody></table>\n"
              : sheet->cells              ? "}\n    ]"
                                          : "]",
              sheet->out);
    end_block(sheet);
}
