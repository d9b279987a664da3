/* What Go's compiler appends to the file of -bench: a row for each phase of each package. */
#include "base/lines.h"
#include "compilers/go/go.h"
#include "read/pattern_cache.h"
#include "read/reader.h"

#define ROW_OPENING "BenchmarkCompile:"
#define OPENING "^\\s*commit: .*\\s+goos: .*\\s+goarch: .*\\s+" ROW_OPENING
#define ROW "^" ROW_OPENING "([^:\\s]*):(\\S+)\\s+1\\s+(\\d{1,18}) ns/op\\s+[\\d.]+ %"
#define SUBTOTAL ":subtotal"
enum { ROW_PACKAGE, ROW_PHASE, ROW_NANOSECONDS, ROW_GROUPS };

static bool identify(Reader *reader)
{
    return cached_match(reader->state, OPENING, source_window(&reader->source));
}

/* "fe:parse" is the pass "fe/parse", and "fe:subtotal" is "fe". */
static void add_row(Reader *reader, Buffer *pass, const Text row[ROW_GROUPS])
{
    buffer_truncate(pass, 0);
    buffer_add_escaped(pass, row[ROW_PHASE], '/');
    if (string_ends_with(pass->bytes, SUBTOTAL))
        buffer_truncate(pass, pass->length - strlen(SUBTOTAL));
    for (char *colon = pass->bytes; (colon = strchr(colon, ':'));)
        *colon = '/';
    Amount time;
    amount_scan(row[ROW_NANOSECONDS].bytes, 0, &time);
    SeriesName name = {
        .producer = PRODUCER_GO, .pass = pass->bytes, .metric = "time", .unit = UNIT_SECONDS};
    reader_add(reader, reader_series(reader, &name), time);
}

static ReadResult read_file(Reader *reader)
{
    Lines lines;
    Buffer pass = {0};
    Job *job = NULL;
    lines_init(&lines, &reader->source, &reader->error);
    for (Text line, row[ROW_GROUPS]; lines_next(&lines, &line);) {
        if (!text_trimmed(line).length || word_matches(line.bytes, "commit:* goos:* goarch:*"))
            continue;
        if (!cached_capture(reader->state, ROW, line, row, ROW_GROUPS)) {
            lines_fail(&lines, "expected a row of Go's -bench, found '%.60s'", line.bytes);
            break;
        }
        if (!job)
            job = reader_begin_job(reader, PRODUCER_GO, row[ROW_PACKAGE], row[ROW_PACKAGE]);
        job->settings[SETTING_CLOCK] = reader_name(reader, text_of(BY_WALL_CLOCK));
        add_row(reader, &pass, row);
        if (text_is(row[ROW_PHASE], ROOT_PASS)) {
            reader_store(reader, job);
            job = NULL;
        }
    }
    if (job)
        lines_fail(&lines, "cut short: the last package has no " ROOT_PASS);
    buffer_release(&pass);
    if (lines_finish(&lines))
        return READ_DONE;
    /* What else it held is unknown, so its first job must not stand for it. */
    reader->jobs.count = 0;
    return READ_DAMAGED;
}

const Format go_bench_format = {
    .description = "Go's -bench",
    .state_size = sizeof(PatternCache),
    .identify = identify,
    .read = read_file,
    .release = pattern_cache_release,
};
