/* The times that Swift prints for checking the types of each function body and expression.
 * A line is "12.34ms<tab>FILE:LINE:COLUMN", and then for a body a tab and its declaration. Each is
 * printed as its check ends, so a body comes after the expressions in it. */
#include <stdlib.h>

#include "base/lines.h"
#include "base/path.h"
#include "compilers/swift/swift.h"
#include "model/manifest.h"
#include "read/pattern_cache.h"
#include "read/reader.h"

#define ROW \
    "^(\\d{1,9}\\.\\d+)ms\\t([^\\t]+):(\\d{1,9}):\\d+(?:\\t([^@]*?)\\.\\(file\\)\\.([^@]+)@.*)?$"
enum { ROW_TIME, ROW_FILE, ROW_LINE, ROW_KIND, ROW_NAME, ROW_GROUPS };

/* Most are far quicker, and would only fill the records. */
#define SHORTEST (AMOUNT_ONE / 1000)

typedef struct {
    const char *file;
    unsigned line;
    Amount time;
} Check;

typedef struct {
    Reader *reader;
    /* The expressions since the last body. */
    VECTOR(Check) pending;
    /* One is reported however quick it is, which tells a job from one that was not timed. */
    bool has_reported;
    Buffer name;
    Arena arena;
} Checks;

static bool identify(Reader *reader)
{
    return reader->is_reading_part &&
           string_is(path_base_name(reader->file->path), SWIFT_TYPE_CHECKS);
}

/* "Type extension.name.getter" is "Type.name" to its author. */
static void add_function_name(Buffer *out, Text name)
{
    static const char *const extras[] = {" extension", ".getter"};
    for (size_t at = 0; at < name.length;) {
        size_t skipped = 0;
        for (size_t i = 0; i < COUNT_OF(extras); i++) {
            size_t end = at + strlen(extras[i]);
            if (text_starts_with((Text){name.bytes + at, name.length - at}, extras[i]) &&
                (end == name.length || name.bytes[end] == '.'))
                skipped = end - at;
        }
        if (!skipped)
            buffer_add_char(out, name.bytes[at++]);
        at += skipped;
    }
}

static void report(Checks *checks, Check check, Text function)
{
    Reader *reader = checks->reader;
    if (check.time < SHORTEST && (checks->has_reported || !check.line))
        return;
    checks->has_reported = true;
    manifest_relative(&checks->name, check.file, reader->root);
    buffer_format(&checks->name, ":%u%s", check.line, function.length ? " " : "");
    add_function_name(&checks->name, function);
    SeriesName name = {.producer = PRODUCER_SWIFT,
                       .pass = "type-check",
                       .metric = "time",
                       .entity = checks->name.bytes,
                       .unit = UNIT_SECONDS};
    reader_add(reader, reader_series(reader, &name), check.time);
}

static bool lies_in(const Check *expression, const Check *body)
{
    return string_is(expression->file, body->file) && expression->line >= body->line &&
           expression->time <= body->time;
}

/* A body is named by the line of the expression that has most of its time, if one has. It is not
 * charged for those elsewhere, such as initial values, which it may have been the first to need. */
static void end_body(Checks *checks, Check body, Text name)
{
    Check own = body;
    bool has_line = false;
    for (size_t i = 0; i < checks->pending.count; i++) {
        const Check *expression = &checks->pending.items[i];
        if (!lies_in(expression, &body)) {
            report(checks, *expression, text_of(""));
            own.time -= expression->time <= own.time ? expression->time : 0;
        } else if (!has_line && 2 * expression->time > body.time) {
            own.line = expression->line;
            has_line = true;
        }
    }
    report(checks, own, name);
    checks->pending.count = 0;
    arena_release(&checks->arena);
}

static void take_row(Checks *checks, const Text row[ROW_GROUPS])
{
    Check check = {arena_copy(&checks->arena, row[ROW_FILE].bytes, row[ROW_FILE].length),
                   (unsigned)strtoul(row[ROW_LINE].bytes, NULL, 10), 0};
    amount_scan(row[ROW_TIME].bytes, AMOUNT_DECIMALS - 3, &check.time);
    /* A local function's time is in that of the one around it. */
    if (!row[ROW_NAME].length)
        VECTOR_PUSH(checks->pending, check);
    else if (!text_starts_with(row[ROW_KIND], "local "))
        end_body(checks, check, row[ROW_NAME]);
}

/* These only break the job down, so it has no stats if it has no others. Lines of other shapes are
 * for code that has no place, or for closures. */
static ReadResult read_file(Reader *reader)
{
    if (!reader->wants_details)
        return READ_NOT_STATS;
    Checks checks = {.reader = reader};
    Lines lines;
    lines_init(&lines, &reader->source, &reader->error);
    for (Text line, row[ROW_GROUPS]; lines_next(&lines, &line);)
        if (cached_capture(reader->state, ROW, line, row, ROW_GROUPS))
            take_row(&checks, row);
    end_body(&checks, (Check){.file = ""}, text_of(""));
    reader_store(reader, reader->jobs.items);
    free(checks.pending.items);
    buffer_release(&checks.name);
    return lines_finish(&lines) ? READ_NOT_STATS : READ_DAMAGED;
}

const Format swift_type_checks_format = {
    .description = "a wrapped Swift compile's " SWIFT_TYPE_CHECKS,
    .state_size = sizeof(PatternCache),
    .identify = identify,
    .read = read_file,
    .release = pattern_cache_release,
};
