/* The script's layouts, to the byte. */
#ifndef SWIFT_SCRIPT_LAYOUT_H
#define SWIFT_SCRIPT_LAYOUT_H

#include "base/csv_writer.h"
#include "swift-script/changes.h"

typedef struct {
    char text[48];
} RealText;

/* As Python prints a float: the fewest digits that give it back, and "2.0" for two. */
RealText layout_real(double value);

/* Begins a table with tabs and CRLF, and writes its header. */
void layout_begin_tsv(CsvWriter *tsv, FILE *out, const char *const *headings, size_t count);
void layout_put_real(CsvWriter *tsv, double value);

/* Sorts the rows, and writes them as TSV or markdown. */
void layout_changes(FILE *out, Changes *changes, const Request *request);

#endif
