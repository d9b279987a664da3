/* Splits the lines of CSV that need no parser, which is nearly all that programs write. Any other
 * line is left to libcsv, and tests/base/csv_test.c holds the two to the same result. */
#ifndef BASE_CSV_PLAIN_H
#define BASE_CSV_PLAIN_H

#include <stddef.h>

enum { CSV_PLAIN_LONGEST = 2048 };

/* The fields are terminated, and follow one another in `bytes`. fields[count] is where they end. */
typedef struct {
    char bytes[CSV_PLAIN_LONGEST];
    const char *fields[CSV_PLAIN_LONGEST + 1];
    size_t count;
} PlainRow;

/* Splits the line that begins at `line`, in a Source's window, and gives its length with its LF or
 * CRLF. Gives 0 if it has no such ending, is too long, or holds a double quote, a control
 * character or a space to trim. */
size_t csv_plain_split(const char *line, char delimiter, PlainRow *row);

#endif
