/* Views of bytes, and strings that grow. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"

/* Borrowed bytes, not always terminated. */
typedef struct {
    const char *bytes;
    size_t length;
} Text;

static inline Text text_of(const char *string)
{
    return (Text){string, strlen(string)};
}

static inline bool text_starts_with(Text text, const char *prefix)
{
    return text.length >= strlen(prefix) && memcmp(text.bytes, prefix, strlen(prefix)) == 0;
}

static inline bool text_is(Text text, const char *string)
{
    return text.length == strlen(string) && text_starts_with(text, string);
}

static inline bool text_equals(Text a, Text b)
{
    return a.length == b.length && memcmp(a.bytes, b.bytes, a.length) == 0;
}

static inline bool string_is(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

bool string_starts_with(const char *string, const char *prefix);
bool string_ends_with(const char *string, const char *suffix);
/* strcmp, with NULL before everything. */
int string_order(const char *a, const char *b);
/* Which of `names` equals `string`, in any letter case; -1 if none. */
int string_index(const char *string, const char *const *names, size_t count);
/* Without the spaces and tabs at either end. */
Text text_trimmed(Text text);
/* Reads a string of decimal digits whose value lies in [least, most]. */
bool text_to_unsigned(Text text, unsigned least, unsigned most, unsigned *value);
/* "s" unless the count is one. */
const char *text_plural(size_t count);

/* Writes `string` with each byte of a control character as \xNN. */
void text_write_visible(FILE *out, const char *string);

/* Zeroed is empty. `bytes` is terminated once anything was added. */
typedef struct {
    char *bytes;
    size_t length, capacity;
} Buffer;

static inline void buffer_add(Buffer *buffer, Text text)
{
    size_t length = buffer->length + text.length;
    if (!buffer->bytes || length >= buffer->capacity)
        buffer->bytes = memory_grow(buffer->bytes, &buffer->capacity, length + 1, 1);
    char *end = buffer->bytes + length;
    buffer->length = length;
    memcpy(end - text.length, text.bytes, text.length);
    *end = '\0';
}

static inline void buffer_add_char(Buffer *buffer, char byte)
{
    buffer_add(buffer, (Text){&byte, 1});
}

static inline void buffer_add_string(Buffer *buffer, const char *string)
{
    buffer_add(buffer, text_of(string));
}

/* Keeps the first `length` bytes. */
static inline void buffer_truncate(Buffer *buffer, size_t length)
{
    buffer->length = length;
    if (buffer->bytes)
        buffer->bytes[length] = '\0';
}

/* Adds the names that are not empty, between commas. */
void buffer_add_list(Buffer *buffer, const char *const *names, size_t count);
/* Puts a backslash before each `special`. */
void buffer_add_escaped(Buffer *buffer, Text text, char special);
/* As text_write_visible. */
void buffer_add_visible(Buffer *buffer, const char *string);
void buffer_format(Buffer *buffer, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Empties the buffer and lends `size` bytes of it as scratch space. */
char *buffer_room(Buffer *buffer, size_t size);
void buffer_release(Buffer *buffer);

static inline const char *buffer_string(const Buffer *buffer)
{
    return buffer->bytes ? buffer->bytes : "";
}

static inline Text buffer_text(const Buffer *buffer)
{
    return (Text){buffer_string(buffer), buffer->length};
}

#endif
