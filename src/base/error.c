#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/text.h"

static const char *tool_name = PACKAGE;
static bool mutes_warnings;

void error_format(Error *error, const char *format, ...)
{
    /* Through a copy, so that an error can be reworded around its own text. */
    Error worded;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(worded.text, sizeof worded.text, format, arguments);
    va_end(arguments);
    *error = worded;
}

void message_set_tool(const char *name)
{
    tool_name = name;
}

void message_mute_warnings(bool is_muted)
{
    mutes_warnings = is_muted;
}

void message_print(const char *format, ...)
{
    if (mutes_warnings && string_starts_with(format, "warning"))
        return;
    char line[2 * sizeof(Error)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);

    flockfile(stderr);
    fprintf(stderr, "%s: ", tool_name);
    text_write_visible(stderr, line);
    fputc('\n', stderr);
    funlockfile(stderr);
}
