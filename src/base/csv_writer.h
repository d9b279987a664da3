/* CSV and TSV output. libcsv's own writer quotes every field, numbers too. */
#ifndef BASE_CSV_WRITER_H
#define BASE_CSV_WRITER_H

#include "base/amount.h"
#include "base/memory.h"

typedef struct {
    FILE *out;
    char delimiter;
    const char *line_end;
    bool to_terminal;
    bool in_row;
    Buffer row;
} CsvWriter;

void csv_writer_init(CsvWriter *writer, FILE *out, char delimiter);
void csv_writer_release(CsvWriter *writer);

/* Adds a text field; NULL is empty. Text that a spreadsheet would run as a formula gets an
 * apostrophe in front, which csv_unguarded takes off again. */
void csv_put_text(CsvWriter *writer, const char *text);
void csv_put_texts(CsvWriter *writer, const char *const *texts, size_t count);
/* Adds a number, or an empty field if it is absent. */
void csv_put_amount(CsvWriter *writer, Amount amount);
void csv_end_row(CsvWriter *writer);

/* For fields that many rows share: takes back the row so far as text, to be added again later. */
Text csv_take_fields(CsvWriter *writer, Arena *arena);
void csv_put_fields(CsvWriter *writer, Text fields);

/* The text that csv_put_text was given for this field. */
const char *csv_unguarded(const char *field);

#endif
