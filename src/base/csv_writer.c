#include "base/csv_writer.h"

#include <unistd.h>

void csv_writer_init(CsvWriter *writer, FILE *out, char delimiter)
{
    *writer = (CsvWriter){
        .out = out, .delimiter = delimiter, .line_end = "\n", .to_terminal = isatty(fileno(out))};
}

void csv_writer_release(CsvWriter *writer)
{
    buffer_release(&writer->row);
}

/* Leading apostrophes are looked past, so that guarding can always be undone. */
static bool needs_guard(const char *text)
{
    while (*text == '\'')
        text++;
    return *text && strchr("=+-@\t\r", *text);
}

const char *csv_unguarded(const char *field)
{
    return field + (*field == '\'' && needs_guard(field));
}

/* Outer spaces are quoted because readers trim them. */
static bool needs_quotes(const CsvWriter *writer, Text text)
{
    const char special[] = {writer->delimiter, '"', '\n', '\r', '\0'};
    return text.bytes[strcspn(text.bytes, special)] || text_trimmed(text).length != text.length;
}

static void begin_field(CsvWriter *writer)
{
    if (writer->in_row)
        buffer_add_char(&writer->row, writer->delimiter);
    writer->in_row = true;
}

static void add_text(CsvWriter *writer, Text text)
{
    Buffer *row = &writer->row;
    bool quoted = needs_quotes(writer, text);
    if (quoted)
        buffer_add_char(row, '"');
    if (needs_guard(text.bytes))
        buffer_add_char(row, '\'');
    if (!quoted) {
        buffer_add(row, text);
        return;
    }
    for (size_t i = 0; i < text.length; i++) {
        if (text.bytes[i] == '"')
            buffer_add_char(row, '"');
        buffer_add_char(row, text.bytes[i]);
    }
    buffer_add_char(row, '"');
}

void csv_put_text(CsvWriter *writer, const char *text)
{
    begin_field(writer);
    if (!text || !*text)
        return;
    if (!writer->to_terminal) {
        add_text(writer, text_of(text));
        return;
    }
    Buffer visible = {0};
    buffer_add_visible(&visible, text);
    add_text(writer, buffer_text(&visible));
    buffer_release(&visible);
}

void csv_put_texts(CsvWriter *writer, const char *const *texts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        csv_put_text(writer, texts[i]);
}

void csv_put_amount(CsvWriter *writer, Amount amount)
{
    begin_field(writer);
    buffer_add_amount(&writer->row, amount);
}

void csv_end_row(CsvWriter *writer)
{
    buffer_add_string(&writer->row, writer->line_end);
    fwrite(writer->row.bytes, 1, writer->row.length, writer->out);
    buffer_truncate(&writer->row, 0);
    writer->in_row = false;
}

Text csv_take_fields(CsvWriter *writer, Arena *arena)
{
    Text fields = {arena_copy(arena, writer->row.bytes, writer->row.length), writer->row.length};
    buffer_truncate(&writer->row, 0);
    writer->in_row = false;
    return fields;
}

void csv_put_fields(CsvWriter *writer, Text fields)
{
    begin_field(writer);
    buffer_add(&writer->row, fields);
}
