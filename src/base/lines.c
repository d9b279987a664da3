#include "base/lines.h"

#include <stdarg.h>

void lines_init(Lines *lines, Source *source, Error *error)
{
    *lines = (Lines){.source = source, .error = error};
}

/* Whether the window has bytes that were not given yet. */
static bool refill(Lines *lines)
{
    Source *source = lines->source;
    if (lines->offset == source->length && !source->at_end) {
        /* A byte is kept, so that only an empty file ever has an empty window. */
        lines->offset = source->length > 0;
        source_drop(source, source->length - lines->offset);
        source_fill(source, lines->offset + 1);
    }
    return lines->offset < source->length;
}

bool lines_next(Lines *lines, Text *line)
{
    if (lines->failed || !refill(lines))
        return false;
    Buffer *text = &lines->line;
    buffer_truncate(text, 0);
    lines->number++;
    do {
        const char *start = lines->source->bytes + lines->offset;
        size_t left = lines->source->length - lines->offset;
        const char *end = memchr(start, '\n', left);
        size_t length = end ? (size_t)(end - start) : left;
        if (text->length + length > LINES_LONGEST)
            return lines_fail(lines, "a line is longer than %d MiB", LINES_LONGEST >> 20);
        buffer_add(text, (Text){start, length});
        lines->has_ended = end != NULL;
        lines->offset += length + lines->has_ended;
    } while (!lines->has_ended && refill(lines));
    if (text->length && text->bytes[text->length - 1] == '\r')
        buffer_truncate(text, text->length - 1);
    *line = buffer_text(text);
    return true;
}

bool lines_refuse_nul(Lines *lines)
{
    Text line = buffer_text(&lines->line);
    return !memchr(line.bytes, '\0', line.length) ||
           lines_fail(lines, "a NUL byte: the file is damaged");
}

bool lines_fail(Lines *lines, const char *format, ...)
{
    if (lines->failed)
        return false;
    lines->failed = true;
    char problem[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem, sizeof problem, format, arguments);
    va_end(arguments);
    return FAIL(lines->error, "%s:%zu: %s", lines->source->name, lines->number, problem);
}

bool lines_finish(Lines *lines)
{
    buffer_release(&lines->line);
    return source_check(lines->source, lines->error) && !lines->failed;
}
