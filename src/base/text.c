#include "base/text.h"

#include <stdarg.h>
#include <stdlib.h>
#include <strings.h>

bool string_starts_with(const char *string, const char *prefix)
{
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

bool string_ends_with(const char *string, const char *suffix)
{
    size_t length = strlen(string);
    return length >= strlen(suffix) && string_is(string + length - strlen(suffix), suffix);
}

int string_order(const char *a, const char *b)
{
    if (a == b)
        return 0;
    return a && b ? strcmp(a, b) : a ? 1 : -1;
}

int string_index(const char *string, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (strcasecmp(string, names[i]) == 0)
            return (int)i;
    return -1;
}

static bool is_blank(char byte)
{
    return byte == ' ' || byte == '\t';
}

Text text_trimmed(Text text)
{
    while (text.length && is_blank(text.bytes[0]))
        text = (Text){text.bytes + 1, text.length - 1};
    while (text.length && is_blank(text.bytes[text.length - 1]))
        text.length--;
    return text;
}

bool text_to_unsigned(Text text, unsigned least, unsigned most, unsigned *value)
{
    unsigned long long number = 0;
    for (size_t i = 0; i < text.length; i++) {
        if (text.bytes[i] < '0' || text.bytes[i] > '9')
            return false;
        number = number * 10 + (unsigned)(text.bytes[i] - '0');
        if (number > most)
            return false;
    }
    if (!text.length || number < least)
        return false;
    *value = (unsigned)number;
    return true;
}

const char *text_plural(size_t count)
{
    return count == 1 ? "" : "s";
}

/* How many bytes the control character at `string` has; 0 if it is none. */
static int control_length(const char *string)
{
    const unsigned char *byte = (const unsigned char *)string;
    if (byte[0] == 0xc2 && byte[1] >= 0x80 && byte[1] <= 0x9f)
        return 2;
    return byte[0] < 0x20 || byte[0] == 0x7f;
}

void text_write_visible(FILE *out, const char *string)
{
    while (*string) {
        int length = control_length(string);
        if (!length)
            putc(*string++, out);
        for (; length; length--)
            fprintf(out, "\\x%02x", (unsigned char)*string++);
    }
}

void buffer_add_list(Buffer *buffer, const char *const *names, size_t count)
{
    const char *separator = "";
    for (size_t i = 0; i < count; i++) {
        if (*names[i]) {
            buffer_format(buffer, "%s%s", separator, names[i]);
            separator = ", ";
        }
    }
}

void buffer_add_escaped(Buffer *buffer, Text text, char special)
{
    const char *end = text.bytes + text.length;
    const char *next = text.bytes;
    while (next < end && (next = memchr(next, special, (size_t)(end - next)))) {
        buffer_add(buffer, (Text){text.bytes, (size_t)(next - text.bytes)});
        buffer_add_char(buffer, '\\');
        text.bytes = next++;
    }
    if (text.bytes < end)
        buffer_add(buffer, (Text){text.bytes, (size_t)(end - text.bytes)});
}

void buffer_add_visible(Buffer *buffer, const char *string)
{
    char *visible = NULL;
    size_t length = 0;
    FILE *stream = memory_check(open_memstream(&visible, &length));
    text_write_visible(stream, string);
    fclose(stream);
    buffer_add(buffer, (Text){memory_check(visible), length});
    free(visible);
}

void buffer_format(Buffer *buffer, const char *format, ...)
{
    va_list arguments;
    char *text;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    buffer_add_string(buffer, memory_check(length < 0 ? NULL : text));
    free(text);
}

char *buffer_room(Buffer *buffer, size_t size)
{
    if (size >= buffer->capacity)
        buffer->bytes = memory_grow(buffer->bytes, &buffer->capacity, size + 1, 1);
    buffer_truncate(buffer, 0);
    return buffer->bytes;
}

void buffer_release(Buffer *buffer)
{
    free(buffer->bytes);
    *buffer = (Buffer){0};
}
