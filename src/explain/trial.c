#include "explain/trial.h"

#include <stdlib.h>

#include "base/progress.h"
#include "explain/trial_choose.h"
#include "explain/trial_header.h"
#include "explain/trial_lines.h"

/* For another thread to show. */
typedef struct {
    const Trial *trial;
    size_t header_count;
    /* The lines, then their patch, then the headers. */
    atomic_size_t step;
} Position;

static void describe_progress(void *untyped, Buffer *out)
{
    const Position *position = untyped;
    const Trial *trial = position->trial;
    size_t step = position->step;
    buffer_add_string(out, "stats-explain: ");
    if (step == trial->lines.count)
        buffer_add_string(out, "checking the deletions together");
    else
        buffer_format(out, "trying %zu of %zu, ", step + (step < trial->lines.count),
                      trial->lines.count + position->header_count);
    if (step < trial->lines.count) {
        const IncludeLine *line = trial->lines.items[step].suggestion->line;
        buffer_add_visible(out, line->from->path);
        buffer_format(out, ":%u", line->number);
    } else if (step > trial->lines.count) {
        buffer_add_string(out, "a precompiled header");
    }
    buffer_format(out, "; %zu compiles so far", trial->bench.runs + trial->bench.round.pairs_done);
}

static void keep_headers(Trial *trial, size_t count)
{
    while (trial->headers.count > count)
        tried_header_release(&trial->headers.items[--trial->headers.count]);
}

/* Lines and precompiled headers compete by their estimates. */
static void shortlist(Trial *trial, const IncludeSavings *savings, size_t count)
{
    size_t headers = 0;
    for (size_t next = 0; trial->lines.count + headers < count;) {
        const IncludeSaving *line =
            next < savings->lines.count ? &savings->lines.items[next] : NULL;
        if (headers < trial->headers.count &&
            (!line || trial->headers.items[headers].estimate > line->saved.time)) {
            headers++;
            continue;
        }
        if (!line)
            break;
        if (line->line->number)
            VECTOR_PUSH(trial->lines, (TriedLine){.suggestion = line});
        next++;
    }
    keep_headers(trial, headers);
}

static bool try_all(Trial *trial, const Survey *survey, Position *position, Error *error)
{
    Checker checker = {.bench = &trial->bench};
    Variant patched = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < trial->lines.count; i++, position->step++)
        ok = trial_try_line(trial, &checker, &trial->lines.items[i], error);
    ok = ok && trial_combine_lines(trial, &checker, &patched, error);
    /* What the patch takes out of the build need not be precompiled. */
    if (trial->accepted.count) {
        keep_headers(trial, 0);
        trial_choose_headers(trial, survey);
        keep_headers(trial, position->header_count);
    }
    for (size_t i = 0; ok && i < trial->headers.count; i++) {
        position->step++;
        ok = trial_try_header(trial, &checker, &trial->headers.items[i], &patched, error);
    }
    map_release(&checker.attempts);
    return ok;
}

static bool has_graph(const Survey *survey)
{
    for (size_t i = 0; i < survey->compiles.count; i++)
        if (survey->compiles.items[i].graph && !survey->compiles.items[i].is_graph_partial)
            return true;
    return false;
}

bool trial_run(Trial *trial, const char *collected, const Survey *survey,
               const IncludeSavings *savings, size_t count, Error *error)
{
    *trial = (Trial){0};
    Position position = {.trial = trial};
    Progress progress = {.describe = describe_progress, .context = &position};
    bool ok = bench_open(&trial->bench, collected, error) &&
              (has_graph(survey) ||
               FAIL(error,
                    "%s: no #include lines are recorded, so there is nothing to try; collect a "
                    "build with gcc or clang, and without --jobs-only",
                    collected));
    if (ok) {
        trial_choose_headers(trial, survey);
        shortlist(trial, savings, count);
        position.header_count = trial->headers.count;
        progress_show(&progress);
        /* Someone may edit the tree meanwhile. */
        ok = try_all(trial, survey, &position, error) && bench_check_tree(&trial->bench, error);
        progress_hide(&progress);
    }
    for (size_t i = 0; i < trial->bench.recording.compiles.count; i++)
        trial->build_time +=
            twin_metric((Twin){&trial->bench.recording.compiles.items[i], 1}, JOB_METRIC_CPU);
    bench_close(&trial->bench);
    return ok;
}

void trial_release(Trial *trial)
{
    keep_headers(trial, 0);
    free(trial->headers.items);
    free(trial->lines.items);
    free(trial->accepted.items);
    bench_release(&trial->bench);
    arena_release(&trial->arena);
}
