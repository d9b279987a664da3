#include "launch/first_error.h"

#include <fnmatch.h>

#include "base/json.h"
#include "base/words.h"

enum { LONGEST_ERROR = 1000 };

static void add_without_colours(Buffer *out, Text line)
{
    for (size_t i = 0; i < line.length && out->length < LONGEST_ERROR; i++) {
        if (line.bytes[i] != '\033')
            buffer_add_char(out, line.bytes[i]);
        else if (line.bytes[i + 1] == '[')
            i += 2 + strspn(line.bytes + i + 2, "0123456789;");
    }
}

static bool is_error(const char *line)
{
    static const char *const forms[] = {
        "*: error: *", "*: fatal error: *",       "error: *", "error\\[*", "Error*: *",
        "*: Error: *", "*: undefined reference *"};
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        if (fnmatch(forms[i], line, 0) == 0)
            return true;
    return false;
}

static void set_text(FirstError *first, const char *place, const char *message)
{
    Buffer text = {0};
    buffer_format(&text, "%s%s%s", place, *place ? " " : "", message);
    buffer_release(&first->text);
    first->text = text;
}

static void take_plain_line(FirstError *first, Text coloured)
{
    Buffer plain = {0};
    add_without_colours(&plain, coloured);
    const char *line = buffer_string(&plain);
    const char *arrow = strstr(line, "--> ");
    bool awaited_place = first->awaits_place;
    first->awaits_place = false;
    first->awaits_rest &= *line == ' ' && first->text.length < LONGEST_ERROR;
    if (first->awaits_rest) {
        buffer_format(&first->text, " %s", line + strspn(line, " "));
    } else if (awaited_place && arrow) {
        buffer_format(&first->place, "%s:", arrow + strlen("--> "));
        set_text(first, first->place.bytes, first->text.bytes);
    } else if (!first->text.length && string_starts_with(line, "File \"")) {
        buffer_truncate(&first->place, 0);
        buffer_add_string(&first->place, line);
    } else if (!first->text.length && is_error(line)) {
        set_text(first, buffer_string(&first->place), line);
        first->awaits_place = string_starts_with(line, "error");
        first->awaits_rest = string_starts_with(line, "Error");
    }
    buffer_release(&plain);
}

/* Under cargo and SwiftPM, the messages are strings in JSON. */
static json_t *parse_message(const char *line)
{
    line += strspn(line, " ");
    if (*line == '{')
        return json_loads(line, 0, NULL);
    if (!string_starts_with(line, "\"output\""))
        return NULL;
    line += strlen("\"output\"");
    return json_loads(line + strspn(line, " :"), JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, NULL);
}

void first_error_take_line(FirstError *first, const char *line)
{
    if (first->text.length && !first->awaits_place && !first->awaits_rest)
        return;
    json_t *message = strstr(line, "error") ? parse_message(line) : NULL;
    const char *rendered =
        json_string_value(json_is_object(message) ? json_object_get(message, "rendered") : message);
    for (const char *rest = rendered ? rendered : line; *rest;) {
        Text own = {rest, strcspn(rest, "\r\n")};
        take_plain_line(first, own);
        rest += own.length + (rest[own.length] != '\0');
    }
    json_decref(message);
}

bool first_error_is_of_linker(const FirstError *first)
{
    return word_matches(buffer_string(&first->text),
                        "*:?undefined?reference?* *:?undefined?symbol:* *:?ld?returned?* "
                        "*:?linker?command?failed* error:?linking?with?*");
}

void first_error_release(FirstError *first)
{
    buffer_release(&first->text);
    buffer_release(&first->place);
}
