/* Takes lines that repeat a plain row but for some names and the number after them. Comparing their
 * bytes is several times as quick as splitting them, and shows that they are plain too. */
#ifndef BASE_CSV_SIMILAR_H
#define BASE_CSV_SIMILAR_H

#include "base/csv_reader.h"

/* A row's line, less the names and the number. It lasts until the row's visitor returns. */
typedef struct {
    Text before, after;
    CsvAhead *ahead;
} CsvSimilar;

/* The names are in the columns from `first` up to `number`, and `names` is set to their spelling.
 * False unless the row is a plain line, with commas between its fields. */
bool csv_similar_init(CsvSimilar *similar, const CsvRow *row, size_t first, size_t number,
                      Text *names);
/* Takes the next line, which then is not visited, if it has these names and a number that
 * amount_parse reads. The names must be a spelling that csv_similar_init gave for those columns. */
bool csv_similar_take(const CsvSimilar *similar, Text names, Amount *number);

#endif
