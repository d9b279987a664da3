#include "post/draft.h"

#include <ctype.h>
#include <errno.h>

#include "base/escape.h"
#include "base/http.h"
#include "base/json.h"

/* What stats-compare leaves free below its --max-bytes. */
enum { MOST_MARKER_BYTES = 256 };

static bool make_marker(Buffer *marker, const char *key, Error *error)
{
    buffer_add_string(marker, "<!-- " PACKAGE ": ");
    escape_url(marker, text_of(key), "");
    buffer_add_string(marker, " -->");
    return marker->length < MOST_MARKER_BYTES ||
           FAIL(error, "--key is %zu bytes too long", marker->length + 1 - MOST_MARKER_BYTES);
}

static bool is_utf8(Text line)
{
    json_t *string = json_stringn(line.bytes, line.length);
    bool is_valid = string && !memchr(line.bytes, '\0', line.length);
    json_decref(string);
    return is_valid;
}

/* A lone CR ends a line too, as in Markdown; GitLab would drop it, and find a command behind. */
static Text next_line(Text *rest)
{
    Text line = {rest->bytes, 0};
    while (line.length < rest->length && line.bytes[line.length] != '\n' &&
           line.bytes[line.length] != '\r')
        line.length++;
    Text end = {line.bytes + line.length, rest->length - line.length};
    size_t skipped = text_starts_with(end, "\r\n") ? 2 : end.length > 0;
    *rest = (Text){end.bytes + skipped, end.length - skipped};
    return line;
}

static bool add_lines(Buffer *body, Text text, const char *name, const Forge *forge, Error *error)
{
    for (size_t number = 1; text.length; number++) {
        Text line = next_line(&text);
        if (!is_utf8(line))
            return FAIL(error, "%s:%zu: not UTF-8 text; save the file as UTF-8", name, number);
        bool is_command = forge->has_quick_actions && text_starts_with(line, "/");
        buffer_add_string(body, is_command ? "\n " : "\n");
        buffer_add(body, line);
    }
    /* As the forge would, so that an unchanged comment compares equal. */
    while (isspace((unsigned char)body->bytes[body->length - 1]))
        buffer_truncate(body, body->length - 1);
    return true;
}

static bool fail_too_long(const char *name, const Forge *forge, Error *error)
{
    return FAIL(error,
                "%s: too long for %s, which takes %zu bytes with the marker; write it with "
                "stats-compare --max-bytes %zu",
                name, forge->title, forge->most_bytes, forge->most_bytes);
}

static bool read_text(Source *source, Buffer *text, const Forge *forge, Error *error)
{
    for (source_fill(source, 1); source->length; source_fill(source, 1)) {
        buffer_add(text, source_window(source));
        source_drop(source, source->length);
        /* Line ends may shrink by half. */
        if (text->length > 2 * forge->most_bytes)
            return fail_too_long(source->name, forge, error);
    }
    return source_check(source, error);
}

static bool check_size(const Draft *draft, const char *name, const Forge *forge, Error *error)
{
    if (draft->body.length == draft->marker.length)
        return FAIL(error, "%s is empty, so nothing was posted; did the step that writes it fail?",
                    name);
    return draft->body.length <= forge->most_bytes || fail_too_long(name, forge, error);
}

bool draft_read(Draft *draft, const char *path, const char *key, const Forge *forge, Error *error)
{
    *draft = (Draft){0};
    if (!make_marker(&draft->marker, key, error))
        return false;
    buffer_add(&draft->body, buffer_text(&draft->marker));
    Source source = {0};
    Buffer text = {0};
    bool ok = source_open(&source, path, SOURCE_CAPACITY, error) &&
              read_text(&source, &text, forge, error) &&
              add_lines(&draft->body, buffer_text(&text), source.name, forge, error) &&
              check_size(draft, source.name, forge, error);
    buffer_release(&text);
    source_release(&source);
    return ok;
}

bool draft_marks(const Draft *draft, const char *body)
{
    return string_starts_with(body, draft->marker.bytes);
}

bool draft_append(const Draft *draft, const char *path, Error *error)
{
    FILE *file = fopen(path, "a");
    if (!file)
        return FAIL(error, "%s: cannot open: %s", path, strerror(errno));
    /* The blank lines keep a table from running into another step's text. */
    bool ok = fprintf(file, "\n%s\n\n", draft->body.bytes) > 0;
    return (fclose(file) == 0 && ok) || FAIL(error, "%s: cannot write: %s", path, strerror(errno));
}

void draft_release(Draft *draft)
{
    buffer_release(&draft->marker);
    buffer_release(&draft->body);
}
