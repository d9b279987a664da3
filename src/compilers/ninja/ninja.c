/* A .ninja_log has a line for each output of each step: its start and end in milliseconds since
 * that build began, the output's time and name, and the command's digest. Later builds append. */
#include "compilers/ninja/ninja.h"

#include <stdlib.h>

#include "base/lines.h"
#include "read/pattern_cache.h"
#include "read/reader.h"

#define PRODUCER_NINJA "ninja"
#define HEADER "# ninja log v"
#define ROW "^(\\d{1,12})\\t(\\d{1,12})\\t(-?\\d{1,19})\\t([^\\t]+)\\t(.+)$"
enum { ROW_START, ROW_END, ROW_WRITTEN, ROW_OUTPUT, ROW_COMMAND, ROW_GROUPS };
/* In microseconds since 1970. An output's time that is less than this is in another unit. */
#define EARLIEST_START INT64_C(1000000000000)

typedef struct {
    const char *output, *command;
    int64_t start, end; /* in microseconds */
    int64_t written;    /* in microseconds since 1970 */
    size_t build;
    bool is_replaced;
} Step;

typedef struct {
    VECTOR(Step) steps;
    Map latest; /* by output: an index into the steps, from 1 */
    Arena arena;
} History;

/* A build directory may hold the compilers' own stats of the same work, so a walk passes it by. */
static bool identify(Reader *reader)
{
    return reader->file->is_named && string_starts_with(reader->source.bytes, HEADER);
}

static void add_step(History *history, Lines *lines, const Text row[ROW_GROUPS])
{
    const Step *last =
        history->steps.count ? &history->steps.items[history->steps.count - 1] : NULL;
    Step step = {
        .output = arena_copy(&history->arena, row[ROW_OUTPUT].bytes, row[ROW_OUTPUT].length),
        .command = arena_copy(&history->arena, row[ROW_COMMAND].bytes, row[ROW_COMMAND].length),
        .start = strtoll(row[ROW_START].bytes, NULL, 10) * 1000,
        .end = strtoll(row[ROW_END].bytes, NULL, 10) * 1000,
        .written = strtoll(row[ROW_WRITTEN].bytes, NULL, 10) / 1000};
    if (step.end < step.start)
        lines_fail(lines, "this step ends before it starts");
    size_t *latest = map_get(&history->latest, row[ROW_OUTPUT], sizeof *latest);
    if (last) {
        /* Steps are logged as they end, and a build makes an output once. */
        bool is_again = *latest && history->steps.items[*latest - 1].build == last->build;
        step.build = last->build + (step.end < last->end || is_again);
    }
    if (*latest)
        history->steps.items[*latest - 1].is_replaced = true;
    VECTOR_PUSH(history->steps, step);
    *latest = history->steps.count;
}

/* When the build began that all the steps are of; 0 if they are of several, on as many clocks. */
static int64_t beginning_of(const History *history)
{
    const Step *last = &history->steps.items[history->steps.count - 1];
    for (const Step *step = history->steps.items; step < last; step++)
        if (!step->is_replaced && step->build != last->build)
            return 0;
    int64_t beginning = last->written - last->end;
    return beginning > EARLIEST_START ? beginning : EARLIEST_START;
}

/* Each output counts as it was last built. A step with several is named after its first. */
static void report(History *history, Reader *reader)
{
    SeriesName name = {
        .producer = PRODUCER_NINJA, .pass = JOB_PASS, .metric = "wall", .unit = UNIT_SECONDS};
    int64_t beginning = beginning_of(history);
    Map seen = {0};
    for (size_t i = 0; i < history->steps.count; i++) {
        const Step *step = &history->steps.items[i];
        Text key = text_of(arena_format(&history->arena, "%jd %jd %s", (intmax_t)step->start,
                                        (intmax_t)step->end, step->command));
        if (step->is_replaced || map_find(&seen, key))
            continue;
        map_get(&seen, key, 1);
        Job *job = reader_begin_file_job(reader, PRODUCER_NINJA, step->output);
        job->start = beginning ? beginning + step->start : 0;
        reader_add(reader, reader_series(reader, &name), (Amount)(step->end - step->start) * 1000);
        reader_store(reader, job);
    }
    map_release(&seen);
}

static ReadResult read_file(Reader *reader)
{
    History history = {0};
    Lines lines;
    lines_init(&lines, &reader->source, &reader->error);
    for (Text line, row[ROW_GROUPS]; lines_next(&lines, &line) && lines_refuse_nul(&lines);) {
        line = text_trimmed(line);
        if (!line.length || *line.bytes == '#')
            continue;
        if (cached_capture(reader->state, ROW, line, row, ROW_GROUPS))
            add_step(&history, &lines, row);
        else
            lines_fail(&lines, "expected five fields with tabs between them, found '%.60s'",
                       line.bytes);
    }
    if (!history.steps.count)
        lines_fail(&lines, "no data: it holds no steps");
    bool ok = lines_finish(&lines);
    if (ok && history.steps.count)
        report(&history, reader);
    free(history.steps.items);
    map_release(&history.latest);
    arena_release(&history.arena);
    return ok ? READ_DONE : READ_DAMAGED;
}

static const Format format = {
    .description = ".ninja_log",
    .state_size = sizeof(PatternCache),
    .identify = identify,
    .read = read_file,
    .release = pattern_cache_release,
};

static const Producer producer = {.name = PRODUCER_NINJA};

const Compiler ninja_compiler = {.producers = LIST_OF(Producer, &producer),
                                 .formats = LIST_OF(Format, &format)};
