#include "base/csv_similar.h"

/* A plain line's fields lie where they did before it was split. */
static size_t offset_of(const CsvRow *row, size_t column)
{
    return (size_t)(row->fields[column] - row->fields[0]);
}

bool csv_similar_init(CsvSimilar *similar, const CsvRow *row, size_t first, size_t number,
                      Text *names)
{
    if (!row->ahead || row->dialect->delimiter != ',' || row->dialect->decimal_mark != '.')
        return false;
    Text line = row->ahead->line;
    size_t start = offset_of(row, first);
    size_t end = offset_of(row, number + 1) - 1;
    *names = (Text){line.bytes + start, offset_of(row, number) - start};
    *similar = (CsvSimilar){{line.bytes, start}, {line.bytes + end, line.length - end}, row->ahead};
    return true;
}

/* Where `text` ends, if it is at `at`; otherwise NULL. */
static const char *skip(const char *at, const char *end, Text text)
{
    bool is_there =
        at && (size_t)(end - at) >= text.length && memcmp(at, text.bytes, text.length) == 0;
    return is_there ? at + text.length : NULL;
}

bool csv_similar_take(const CsvSimilar *similar, Text names, Amount *number)
{
    CsvAhead *ahead = similar->ahead;
    const char *at = skip(ahead->next, ahead->end, similar->before);
    at = skip(at, ahead->end, names);
    at = at ? amount_scan(at, AMOUNT_DECIMALS, number) : NULL;
    at = skip(at, ahead->end, similar->after);
    if (!at || *number == AMOUNT_ABSENT)
        return false;
    ahead->next = at;
    ahead->lines_taken++;
    return true;
}
