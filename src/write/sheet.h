/* A report that is written once, and comes out as text, markdown, JSON or HTML.
 *
 * It is sections, which hold paragraphs and tables. Words, names and amounts gather until a
 * paragraph or a cell uses them up. In JSON a section is an object, a table is an array of objects
 * in it, and its paragraphs are the array "text". */
#ifndef WRITE_SHEET_H
#define WRITE_SHEET_H

#include "base/words.h"
#include "model/unit.h"
#include "write/page.h"

typedef enum { SHEET_TEXT, SHEET_MARKDOWN, SHEET_JSON, SHEET_HTML } SheetFormat;

typedef struct {
    /* For JSON and for people. Where one is NULL, the column is left out. */
    const char *key, *heading;
    bool is_number;
    /* It is left out of the brief screen. */
    bool is_detail;
} SheetColumn;

/* The caller sets the first group, and zeroes the rest. */
typedef struct {
    FILE *out;
    SheetFormat format;
    /* It is text that must fit one screen. */
    bool is_brief;
    /* The most rows of a table, unless it is brief. */
    size_t top;

    Page page;
    bool is_in_section;
    const SheetColumn *columns;
    size_t column_count, cells;
    /* In JSON: a section's paragraphs, and whether the section or the row has a member yet. */
    Words paragraphs;
    bool has_member, row_has_member;
    Arena arena;
} Sheet;

void sheet_begin(Sheet *sheet, const char *title);
/* Also releases it. */
void sheet_end(Sheet *sheet);
/* Ends any section before it. Without a title, it has no heading. */
void sheet_section(Sheet *sheet, const char *key, const char *title);

/* Our own words. */
void sheet_words(Sheet *sheet, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Anyone else's, which stay text. A long one may lose its middle. */
void sheet_name(Sheet *sheet, const char *name);
void sheet_amount(Sheet *sheet, Amount amount, Unit unit);
/* "12%" */
void sheet_share(Sheet *sheet, Amount part, Amount whole);
void sheet_paragraph(Sheet *sheet);
/* Lines to be copied as they are. JSON leaves them out. */
void sheet_code(Sheet *sheet, const char *lines);
/* Puts an empty line before the next paragraph or table, on the brief screen too. */
void sheet_gap(Sheet *sheet);
/* A member of the section that only JSON has. An absent amount is null. */
void sheet_fact(Sheet *sheet, const char *key, Amount amount);
/* Where to write a picture's markup; NULL unless it is HTML. */
FILE *sheet_picture(const Sheet *sheet);

/* How many of `count` rows to show. The brief screen has room for `brief`. */
static inline size_t sheet_rows(const Sheet *sheet, size_t count, size_t brief)
{
    size_t most = sheet->is_brief ? brief : sheet->top;
    return count < most ? count : most;
}

/* The cells follow row by row, one for every column. */
void sheet_table(Sheet *sheet, const char *key, const SheetColumn *columns, size_t count);
/* In JSON this is a string, and the others are a number or null, a string, and an array. */
void sheet_cell(Sheet *sheet);
void sheet_amount_cell(Sheet *sheet, Amount amount, Unit unit);
void sheet_count_cell(Sheet *sheet, size_t count);
void sheet_name_cell(Sheet *sheet, const char *name);
void sheet_names_cell(Sheet *sheet, const Words *names, const char *separator);
void sheet_end_table(Sheet *sheet);

#endif
