#include "load/log.h"

#include <stdlib.h>

#include "base/path.h"
#include "compile/table.h"

#define DIAGNOSTIC "(?:[^\\s:][^:\\n]*:(?:\\d+:)* )?(?:warning|note|error)[:\\[]"
#define BUILD_OUTPUT "g?make(?:\\[\\d+\\])?: |ninja: |\\[ *\\d+(?:%|/\\d+)\\] "
#define OPENS_AS_LOG LOG_FIRST_LINE(DIAGNOSTIC "|" BUILD_OUTPUT)
#define LOG_NAME "(?i)^[^.]*$|\\.(?:log|txt|out|err|stdout|stderr)$"
#define FIGURE "\\d\\.\\d"

/* The result is in `plain` if there were any. */
static Text without_colours(Text text, Buffer *plain)
{
    if (!memchr(text.bytes, '\033', text.length))
        return text;
    buffer_truncate(plain, 0);
    for (const char *at = text.bytes; at < text.bytes + text.length; at++) {
        size_t length = string_starts_with(at, "\033[") ? 2 + strspn(at + 2, "0123456789;") : 0;
        if (length && (at[length] == 'm' || at[length] == 'K'))
            at += length;
        else
            buffer_add_char(plain, *at);
    }
    return buffer_text(plain);
}

/* A walk goes by the first line alone, so that how far down the reports lie does not matter, and
 * neither a document that quotes one nor configure's log of its probes is taken for stats. */
static bool identify(Reader *reader)
{
    PatternCache *patterns = reader->state;
    const InputFile *file = reader->file;
    Text opening = without_colours(source_window(&reader->source), &reader->scratch);
    bool has_name = cached_match(patterns, LOG_NAME, text_of(path_base_name(file->path)));
    bool is_log = (file->is_named && !memchr(opening.bytes, '\0', opening.length)) ||
                  (has_name && cached_match(patterns, OPENS_AS_LOG, opening));
    for (const Compiler *const *compiler = compilers_all(); *compiler; compiler++) {
        const LogFormat *format = (*compiler)->log;
        if (!format)
            continue;
        if (!file->is_named && format->stale_path && strstr(file->path, format->stale_path))
            return false;
        is_log = is_log || cached_match(patterns, format->opening, opening) ||
                 (has_name && format->other_output &&
                  cached_match(patterns, format->other_output, opening));
    }
    return is_log;
}

static Text without_timestamp(Log *log, Text line)
{
    Text stamp;
    if (line.length > 4 && line.bytes[4] == '-' &&
        cached_capture(log->patterns, "^(" LOG_TIMESTAMP ")", line, &stamp, 1))
        return (Text){line.bytes + stamp.length, line.length - stamp.length};
    return line;
}

typedef struct {
    const LogFormat *format;
    void *state;
} Listener;

static ReadResult read_file(Reader *reader)
{
    Log log = {.reader = reader, .patterns = reader->state};
    VECTOR(Listener) listeners = {0};
    for (const Compiler *const *compiler = compilers_all(); *compiler; compiler++)
        if ((*compiler)->log)
            VECTOR_PUSH(listeners, (Listener){(*compiler)->log,
                                              memory_zeroed(1, (*compiler)->log->state_size)});
    Buffer plain = {0};
    lines_init(&log.lines, &reader->source, &reader->error);
    for (Text line; lines_next(&log.lines, &line);) {
        line = without_timestamp(&log, without_colours(line, &plain));
        if (!text_trimmed(line).length)
            continue;
        /* A build may print any bytes, but not among a report's figures. */
        if (strlen(line.bytes) < line.length && cached_match(log.patterns, FIGURE, line) &&
            !lines_refuse_nul(&log.lines))
            break;
        for (size_t i = 0; i < listeners.count; i++)
            listeners.items[i].format->take(listeners.items[i].state, &log, line);
    }
    buffer_release(&plain);
    bool has_reports = false;
    for (size_t i = 0; i < listeners.count; i++) {
        has_reports |= listeners.items[i].format->finish(listeners.items[i].state, &log);
        free(listeners.items[i].state);
    }
    free(listeners.items);
    if (lines_finish(&log.lines))
        return has_reports ? READ_DONE : READ_NOT_STATS;
    /* What else it held is unknown, so its first job must not stand for it. */
    reader->jobs.count = 0;
    return READ_DAMAGED;
}

const Format log_format = {
    .description = "text with",
    .state_size = sizeof(PatternCache),
    .identify = identify,
    .read = read_file,
    .release = pattern_cache_release,
};

void log_describe(Buffer *out)
{
    const char *separator = " ";
    for (const Compiler *const *compiler = compilers_all(); *compiler; compiler++) {
        if ((*compiler)->log) {
            buffer_format(out, "%s%s", separator, (*compiler)->log->description);
            separator = " or ";
        }
    }
}
