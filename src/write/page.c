#include "write/page.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/escape.h"

static bool continues_character(char byte)
{
    return (byte & 0xc0) == 0x80;
}

/* A code span is the one place where GitHub leaves mentions, references and emoji alone. */
static void add_code_span(Buffer *out, const char *name)
{
    size_t fence = 1;
    for (const char *at = name; (at = strchr(at, '`')); at += strspn(at, "`"))
        fence = strspn(at, "`") < fence ? fence : strspn(at, "`") + 1;
    const char *padding = fence > 1 || (*name == ' ' && name[strspn(name, " ")]) ? " " : "";
    for (size_t i = 0; i < fence; i++)
        buffer_add_char(out, '`');
    buffer_add_string(out, padding);
    buffer_add_string(out, name);
    buffer_add_string(out, padding);
    for (size_t i = 0; i < fence; i++)
        buffer_add_char(out, '`');
}

/* A path says most at its end, and a function at its start. */
static void cut_middle(Buffer *name, size_t length)
{
    size_t head = name->bytes[0] == '/' ? length / 4 : length * 2 / 3;
    size_t tail = name->length - (length - head);
    while (continues_character(name->bytes[head]))
        head--;
    while (continues_character(name->bytes[tail]))
        tail++;
    Buffer cut = {0};
    buffer_format(&cut, "%.*s…%s", (int)head, name->bytes, name->bytes + tail);
    buffer_release(name);
    *name = cut;
}

void page_add_name(Page *page, const char *name)
{
    Buffer visible = {0};
    escape_unprintable(&visible, name);
    if (page->longest_name && visible.length > page->longest_name)
        cut_middle(&visible, page->longest_name);
    if (page->is_markdown && visible.length)
        add_code_span(&page->text, visible.bytes);
    else
        buffer_add(&page->text, buffer_text(&visible));
    buffer_release(&visible);
}

static void add_link_text(Page *page, const char *words)
{
    size_t plain = 0;
    while (isalnum((unsigned char)words[plain]) || (words[plain] && strchr(" ,", words[plain])))
        plain++;
    if (words[plain] || (page->longest_name && plain > page->longest_name))
        page_add_name(page, words);
    else
        buffer_add_string(&page->text, words);
}

void page_add_link(Page *page, const char *text, const char *url)
{
    buffer_add_string(&page->text, page->is_markdown ? "[" : "");
    add_link_text(page, text);
    buffer_add_string(&page->text, page->is_markdown ? "](" : ": ");
    escape_url(&page->text, text_of(url), ":/?#@!$&+,;=%");
    buffer_add_string(&page->text, page->is_markdown ? ")" : "");
}

void page_keep_together(Page *page, size_t start)
{
    if (!page->is_markdown)
        return;
    const char *words =
        arena_copy(&page->arena, buffer_string(&page->text) + start, page->text.length - start);
    buffer_truncate(&page->text, start);
    for (; *words; words++)
        buffer_add(&page->text, *words == ' ' ? text_of("\u00a0") : (Text){words, 1});
}

void page_add_bold_mark(Page *page)
{
    buffer_add_string(&page->text, page->is_markdown ? "**" : "");
}

static void begin_block(Page *page)
{
    if (page->has_blocks)
        fputc('\n', page->out);
    page->has_blocks = true;
}

static void put_block(Page *page, const char *before, const char *after)
{
    begin_block(page);
    fprintf(page->out, "%s%s%s\n", before, buffer_string(&page->text), after);
    buffer_truncate(&page->text, 0);
}

void page_heading(Page *page, int level)
{
    static const char marks[] = "###### ";
    put_block(page, page->is_markdown ? marks + strlen(marks) - 1 - level : "", "");
}

void page_paragraph(Page *page)
{
    put_block(page, "", "");
}

void page_begin_fold(Page *page)
{
    put_block(page, page->is_markdown ? "<details><summary>" : "",
              page->is_markdown ? "</summary>" : "");
}

void page_end_fold(Page *page)
{
    if (page->is_markdown)
        put_block(page, "</details>", "");
}

void page_cell(Page *page)
{
    Buffer escaped = {0};
    /* A pipe ends a cell even inside a code span. */
    buffer_add_escaped(&escaped, buffer_text(&page->text), page->is_markdown ? '|' : '\0');
    VECTOR_PUSH(page->cells, arena_copy(&page->arena, escaped.bytes, escaped.length));
    buffer_release(&escaped);
    buffer_truncate(&page->text, 0);
}

void page_column(Page *page, bool is_right_aligned)
{
    VECTOR_PUSH(page->is_right_aligned, is_right_aligned);
    page_cell(page);
}

static void put_markdown_table(const Page *page, size_t columns)
{
    for (size_t first = 0; first < page->cells.count; first += columns) {
        for (size_t column = 0; column < columns; column++)
            fprintf(page->out, *page->cells.items[first + column] ? "| %s " : "| %s",
                    page->cells.items[first + column]);
        fputs("|\n", page->out);
        for (size_t column = 0; !first && column < columns; column++)
            fputs(page->is_right_aligned.items[column] ? "|--:" : "|---", page->out);
        fputs(first ? "" : "|\n", page->out);
    }
}

static size_t display_width(const char *text)
{
    size_t width = 0;
    for (; *text; text++)
        width += !continues_character(*text);
    return width;
}

static void put_text_table(const Page *page, size_t columns)
{
    /* One long name must not push every other row off the screen. */
    enum { WIDEST_COLUMN = 72 };
    size_t *widths = memory_zeroed(columns, sizeof *widths);
    for (size_t i = 0; i < page->cells.count; i++) {
        size_t width = display_width(page->cells.items[i]);
        if (width > widths[i % columns])
            widths[i % columns] = width < WIDEST_COLUMN ? width : WIDEST_COLUMN;
    }
    for (size_t first = 0; first < page->cells.count; first += columns) {
        /* Spaces are owed until text follows them, so that no line ends in any. */
        size_t owed = 0;
        for (size_t column = 0; column < columns; column++) {
            const char *cell = page->cells.items[first + column];
            size_t padding =
                display_width(cell) < widths[column] ? widths[column] - display_width(cell) : 0;
            bool is_right = page->is_right_aligned.items[column];
            owed += is_right ? padding : 0;
            if (*cell) {
                fprintf(page->out, "%*s%s", (int)owed, "", cell);
                owed = 0;
            }
            owed += 2 + (is_right ? 0 : padding);
        }
        fputc('\n', page->out);
    }
    free(widths);
}

void page_end_table(Page *page)
{
    size_t columns = page->is_right_aligned.count;
    begin_block(page);
    if (columns)
        (page->is_markdown ? put_markdown_table : put_text_table)(page, columns);
    page->cells.count = page->is_right_aligned.count = 0;
    arena_release(&page->arena);
}

void page_end_table_if_any(Page *page)
{
    if (page->cells.count > page->is_right_aligned.count)
        page_end_table(page);
    page->cells.count = page->is_right_aligned.count = 0;
}

void page_release(Page *page)
{
    buffer_release(&page->text);
    free(page->cells.items);
    free(page->is_right_aligned.items);
    arena_release(&page->arena);
}
