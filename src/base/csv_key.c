#include "base/csv_key.h"

void csv_key_add_column(CsvKeyColumns *columns, int column)
{
    if (column < 0)
        return;
    if (columns->count && columns->items[columns->count - 1].end == (size_t)column)
        columns->items[columns->count - 1].end++;
    else
        VECTOR_PUSH(*columns, (CsvRange){(size_t)column, (size_t)column + 1});
}

/* With the NUL that ends each field. */
static Text spelling_of(const CsvRow *row, CsvRange range)
{
    const char *first = row->fields[range.first];
    return (Text){first, (size_t)(row->fields[range.end] - first)};
}

void csv_key_make(const CsvRow *row, const CsvKeyColumns *columns, Buffer *key)
{
    buffer_truncate(key, 0);
    for (size_t i = 0; i < columns->count; i++)
        buffer_add(key, spelling_of(row, columns->items[i]));
}

bool csv_key_matches(const CsvRow *row, const CsvKeyColumns *columns, Text key)
{
    for (size_t i = 0; i < columns->count; i++) {
        Text part = spelling_of(row, columns->items[i]);
        if (part.length > key.length || memcmp(part.bytes, key.bytes, part.length) != 0)
            return false;
        key = (Text){key.bytes + part.length, key.length - part.length};
    }
    return !key.length;
}
