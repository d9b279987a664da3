/* gcc's -fdump-statistics-stats, and -fdump-statistics, which has a line for each function. */
#include "base/lines.h"
#include "base/path.h"
#include "compilers/gcc/gcc.h"
#include "read/pattern_cache.h"
#include "read/reader.h"

#define LINE "^-?\\d+ ([^\"\\n]+) \"([^\"\\n]+)\"(?: \"(.*)\")? (-?\\d{1,20}) *\\r?(?:\\n|\\z)"
/* The number is gcc's for the dump, and changes from one version to the next. */
#define DUMP_NAME "^(.+)\\.\\d+t\\.statistics$"
/* Other programs' logs can have such lines, so a walk wants one of gcc's commonest counters. */
#define KNOWN_COUNTER                                                                         \
    " \"(?:unused VAR_DECLs removed|Symbol to SSA rewrite|Statements deleted|RPO [a-z ]+ == " \
    "\\d+|(?:Copies|Constants) propagated|two-insn combine|Incremental SSA update)\" "

enum { FIELD_PASS, FIELD_COUNTER, FIELD_FUNCTION, FIELD_VALUE, FIELD_COUNT };

static bool identify(Reader *reader)
{
    PatternCache *patterns = reader->state;
    const char *name = path_base_name(reader->file->path);
    Text opening = source_window(&reader->source);
    if (string_ends_with(name, ".statistics") && cached_match(patterns, DUMP_NAME, text_of(name)))
        return true;
    if (reader->is_reading_part && string_is(name, "statistics.txt"))
        return opening.length;
    return cached_match(patterns, LINE, opening) &&
           (reader->file->is_named || cached_match(patterns, KNOWN_COUNTER, opening));
}

/* A pass that runs several times has a number for each, which shifts when gcc gains a pass. */
static void add_counter(Reader *reader, const Text fields[FIELD_COUNT], Buffer *pass)
{
    buffer_truncate(pass, 0);
    buffer_add_string(pass, GCC_STATISTICS_PASS);
    for (int field = FIELD_PASS; field <= FIELD_COUNTER; field++) {
        buffer_add_char(pass, '/');
        buffer_add_escaped(pass, fields[field], '/');
    }
    Amount value;
    amount_scan(fields[FIELD_VALUE].bytes, AMOUNT_DECIMALS, &value);
    SeriesName name = {
        .producer = PRODUCER_GCC, .pass = pass->bytes, .metric = "count", .unit = UNIT_COUNT};
    reader_add(reader, reader_series(reader, &name), value);
    if (reader->wants_details && fields[FIELD_FUNCTION].length) {
        name.entity = reader_name(reader, fields[FIELD_FUNCTION]);
        reader_add(reader, reader_series(reader, &name), value);
    }
}

static Job *begin_job(Reader *reader)
{
    const char *path = reader->file->relative;
    Text file;
    if (!cached_capture(reader->state, DUMP_NAME, text_of(path), &file, 1))
        file = text_of(path);
    Job *job = reader_begin_job(reader, PRODUCER_GCC, path_directory(path), file);
    job->variant = reader_name(reader, text_of(GCC_STATISTICS_PASS));
    return job;
}

static ReadResult read_file(Reader *reader)
{
    Job *job = begin_job(reader);
    Buffer pass = {0};
    Lines lines;
    lines_init(&lines, &reader->source, &reader->error);
    for (Text line; lines_next(&lines, &line);) {
        Text fields[FIELD_COUNT];
        if (!text_trimmed(line).length)
            continue;
        if (!lines.has_ended)
            lines_fail(&lines, "cut short: the last line has no end");
        else if (!lines_refuse_nul(&lines))
            break;
        else if (cached_capture(reader->state, LINE, line, fields, FIELD_COUNT))
            add_counter(reader, fields, &pass);
        else
            lines_fail(&lines,
                       "expected a counter such as 39 ccp \"Statements deleted\" 7, found '%.80s'",
                       line.bytes);
    }
    buffer_release(&pass);
    if (!lines_finish(&lines))
        return READ_DAMAGED;
    reader_store(reader, job);
    return READ_DONE;
}

const Format gcc_statistics_format = {
    .description = "gcc's -fdump-statistics",
    .state_size = sizeof(PatternCache),
    .identify = identify,
    .read = read_file,
    .release = pattern_cache_release,
};
