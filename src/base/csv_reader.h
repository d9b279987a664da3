/* CSV and TSV input, through libcsv: rows with their line numbers, as programs write them and as
 * spreadsheets save them. */
#ifndef BASE_CSV_READER_H
#define BASE_CSV_READER_H

#include "base/amount.h"
#include "base/csv_writer.h"
#include "base/source.h"

typedef struct {
    char delimiter;
    bool unquoted;      /* a double quote is an ordinary character */
    char decimal_mark;  /* '.' or ',' where the file shows which it uses, otherwise 0 */
    size_t header_line; /* lines before this one are a title */
} CsvDialect;

/* A plain line as it is in the window, and the rest of the window: see csv_similar.h. */
typedef struct {
    Text line;
    const char *next, *end;
    size_t lines_taken;
} CsvAhead;

/* Fields are terminated and trimmed, and last until the visitor returns. They follow one another
 * in memory, and fields[count] is where they end. */
typedef struct {
    const char *const *fields;
    size_t count;
    size_t line;
    bool ends_in_newline;
    CsvAhead *ahead; /* NULL unless the row is a plain line */
    const CsvDialect *dialect;
    const char *source_name;
    Error *error;
} CsvRow;

/* Gets each row that is not blank. Gives false, having set the row's error, to stop. */
typedef bool CsvVisitor(const CsvRow *row, void *context);

/* Looks in the first lines of the window for a row that `is_header` accepts, with commas,
 * semicolons or tabs between its fields. Consumes nothing. */
bool csv_find_header(Source *source, bool (*is_header)(const CsvRow *), CsvDialect *dialect);
/* Reads from the header line to the end. A visitor that stops within the window has consumed
 * nothing. */
bool csv_read(Source *source, const CsvDialect *dialect, CsvVisitor *visit, void *context,
              Error *error);

/* Sets the row's error to "name:line: problem", and gives false. */
bool csv_fail(const CsvRow *row, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Where a header has `name`, in any letter case; -1 if nowhere. */
int csv_column(const CsvRow *header, const char *name);
bool csv_has_columns(const CsvRow *header, const char *const *names, size_t count);
/* Finds each name's column, or -1. Fails if one is there twice. */
bool csv_columns(const CsvRow *header, const char *const *names, size_t count, int *columns);
/* How many fields a row has, less the empty ones at its end. */
size_t csv_width(const CsvRow *row);
/* Fails unless the row has `width` fields, or more that are empty. */
bool csv_check_width(const CsvRow *row, size_t width);
/* Reads a column that holds one of `names`, as its index. */
bool csv_choice(const CsvRow *row, int column, const char *const *names, size_t count, int *index);
/* Reads a field as a number in the file's notation. An empty one is absent. */
bool csv_amount(const CsvRow *row, const char *field, Amount *amount);

/* The length of fields[column]. */
static inline size_t csv_length(const CsvRow *row, size_t column)
{
    return (size_t)(row->fields[column + 1] - row->fields[column]) - 1;
}

/* A field as it was before csv_put_text wrote it; "" for a column that is not there. */
static inline const char *csv_text(const CsvRow *row, int column)
{
    const char *field = column >= 0 && (size_t)column < row->count ? row->fields[column] : "";
    return *field == '\'' ? csv_unguarded(field) : field;
}

#endif
