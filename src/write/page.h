/* A document for people, written either as GitHub's markdown or as plain text. */
#ifndef WRITE_PAGE_H
#define WRITE_PAGE_H

#include "base/memory.h"
#include "base/text.h"

typedef struct {
    FILE *out;
    bool is_markdown;
    /* Names longer than this many bytes lose their middle; 0 for never. */
    size_t longest_name;
    /* What the next heading, paragraph or cell will say. Add our own words to it directly, and
     * anyone else's with page_add_name. */
    Buffer text;

    bool has_blocks;
    VECTOR(bool) is_right_aligned;
    VECTOR(const char *) cells;
    Arena arena;
} Page;

/* Adds a name so that it stays text: it cannot break a table, become markup, notify anyone or
 * control a terminal. */
void page_add_name(Page *page, const char *name);
/* Adds a link whose text stays text, and whose URL cannot end it early. */
void page_add_link(Page *page, const char *text, const char *url);
/* Keeps a browser from breaking the line within the text that was added since its length was
 * `start`, which holds no name. */
void page_keep_together(Page *page, size_t start);
/* Starts or ends bold text. */
void page_add_bold_mark(Page *page);

/* Each of these uses up the text. */
void page_heading(Page *page, int level);
void page_paragraph(Page *page);
/* Starts a part that is folded away where the medium can. */
void page_begin_fold(Page *page);
void page_end_fold(Page *page);
/* A table is its columns' headings, then its cells row by row, then page_end_table. */
void page_column(Page *page, bool is_right_aligned);
void page_cell(Page *page);
void page_end_table(Page *page);
/* The same, except that a table with no rows is left out. */
void page_end_table_if_any(Page *page);

void page_release(Page *page);

#endif
