/* Text with the reports of gcc, rustc and OCaml in it: one compiler's output, or a build's. */
#include "read/log.h"

#include "base/path.h"
#include "compilers/gcc/report.h"
#include "compilers/ocaml/report.h"
#include "compilers/rust/report.h"

/* What CI services put before each line of a log. */
#define TIMESTAMP "\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d(?:\\.\\d+)?Z "
#define FIRST_LINE(choices) "^(?:[ \\t\\r]*\\n)*+(?:" TIMESTAMP ")?(?:" choices ")"

/* A walk goes by the first line alone, so that how far down the reports lie does not matter, and
 * neither a document that quotes one nor configure's log of its probes is taken for stats. */
#define OPENS_WITH_REPORT FIRST_LINE(GCC_REPORT_OPENING "|" RUSTC_OPENING "|" OCAML_OPENING)
#define DIAGNOSTIC                                                                            \
    "(?:[^\\s:][^:\\n]*:(?:\\d+:)* )?(?:warning|note|error)[:\\[]|[^:\\n]+: (?:In|At) [a-z]|" \
    "In file included from |In function |File \"[^\"\\n]+\", line|\\{\"\\$message_type\""
#define BUILD_OUTPUT                                                               \
    "g?make(?:\\[\\d+\\])?: |ninja: |\\[ *\\d+(?:%|/\\d+)\\] | +Compiling \\S+ v|" \
    "\\S*(?:cc|\\+\\+|rustc|ocamlc|ocamlopt|ocamlfind)(?:[-.]\\S{1,64})? (?:\\S+ )?-"
#define OPENS_AS_LOG FIRST_LINE(DIAGNOSTIC "|" BUILD_OUTPUT)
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

static bool identify(Reader *reader)
{
    PatternCache *patterns = reader->state;
    Text opening = without_colours(source_window(&reader->source), &reader->scratch);
    /* cargo keeps a copy of each compile's output there, which may be from any earlier build. */
    if (!reader->file->is_named && strstr(reader->file->path, "/.fingerprint/"))
        return false;
    bool is_binary = memchr(opening.bytes, '\0', opening.length);
    return (reader->file->is_named && !is_binary) ||
           cached_match(patterns, OPENS_WITH_REPORT, opening) ||
           (cached_match(patterns, LOG_NAME, text_of(path_base_name(reader->file->path))) &&
            cached_match(patterns, OPENS_AS_LOG, opening));
}

static Text without_timestamp(Log *log, Text line)
{
    Text stamp;
    if (line.length > 4 && line.bytes[4] == '-' &&
        cached_capture(log->patterns, "^(" TIMESTAMP ")", line, &stamp, 1))
        return (Text){line.bytes + stamp.length, line.length - stamp.length};
    return line;
}

static ReadResult read_file(Reader *reader)
{
    Log log = {.reader = reader, .patterns = reader->state};
    GccReports gcc = {.reports.producer = PRODUCER_GCC};
    RustcReports rustc = {.reports.producer = PRODUCER_RUSTC};
    OcamlReports ocaml = {.tree.reader = reader};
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
        gcc_reports_take(&gcc, &log, line);
        rustc_reports_take(&rustc, &log, line);
        ocaml_reports_take(&ocaml, &log, line);
    }
    buffer_release(&plain);
    bool has_reports = ocaml_reports_finish(&ocaml, &log);
    has_reports |= gcc_reports_finish(&gcc, &log);
    has_reports |= rustc_reports_finish(&rustc, &log);
    if (lines_finish(&log.lines))
        return has_reports ? READ_DONE : READ_NOT_STATS;
    /* What else it held is unknown, so its first job must not stand for it. */
    reader->jobs.count = 0;
    return READ_DAMAGED;
}

const Format log_format = {
    .description = "text with gcc's -ftime-report, rustc's -Ztime-passes or OCaml's -dprofile",
    .state_size = sizeof(PatternCache),
    .identify = identify,
    .read = read_file,
    .release = pattern_cache_release,
};
