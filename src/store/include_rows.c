#include "store/include_rows.h"

#include <stdlib.h>

#include "model/stored.h"
#include "store/formats.h"

typedef struct IncludeRow {
    size_t number;
    const char *text;
} IncludeRow;

void include_rows_add(IncludeRows *rows, const char *number, const char *text)
{
    VECTOR_PUSH(rows->list, (IncludeRow){strtoul(number, NULL, 10),
                                         arena_copy(&rows->arena, text, strlen(text))});
}

static int row_order(const void *left, const void *right)
{
    return ORDER(((const IncludeRow *)left)->number, ((const IncludeRow *)right)->number);
}

/* False if someone has filtered the records. A part of a graph would mislead, so there is none. */
static bool join(IncludeRows *rows, Buffer *text)
{
    VECTOR_SORT(rows->list, row_order);
    for (size_t i = 0; i < rows->list.count; i++) {
        if (rows->list.items[i].number != i + 1)
            return false;
        buffer_format(text, "%s\n", rows->list.items[i].text);
    }
    return string_ends_with(text->bytes, "\nend\n");
}

bool include_rows_read(IncludeRows *rows, Reader *reader)
{
    if (!rows->list.count)
        return true;
    const char *name =
        arena_format(&rows->arena, "%s, in its " INCLUDES_VARIANT, reader->source.name);
    Buffer text = {0};
    Source source = {0};
    bool ok = true;
    if (join(rows, &text))
        ok = source_open_stream(&source, name, stream_of_bytes(buffer_text(&text)), 1,
                                &reader->error) &&
             includes_read(reader, &source);
    else
        message_print("%s: some rows are missing or repeated, so no #include line can be named",
                      name);
    source_release(&source);
    buffer_release(&text);
    include_rows_release(rows);
    return ok;
}

void include_rows_release(IncludeRows *rows)
{
    free(rows->list.items);
    arena_release(&rows->arena);
    *rows = (IncludeRows){0};
}
