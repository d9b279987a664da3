/* --incrementality: the share of its jobs that the driver ran, and did not skip. */
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/files.h"
#include "base/output.h"
#include "base/path.h"
#include "swift-script/layout.h"

#define JOBS_RUN "Driver.NumDriverJobsRun"
#define JOBS_SKIPPED "Driver.NumDriverJobsSkipped"

enum { MOST_FIGURES = 6 };

/* A figure that does not exist is NaN, and is written as an empty field. */
typedef struct {
    double figures[MOST_FIGURES];
    const char *name;
} Line;

typedef struct {
    const Request *request;
    VECTOR(Line) lines;
    Arena arena;
    Error *error;
} Sheet;

static bool is_driver(const Job *job)
{
    return string_starts_with(job->variant, "driver-") && job->status != JOB_SKIPPED;
}

static double share_run(double run, double skipped)
{
    return run + skipped > 0 ? round_to_hundredths(run / (run + skipped) * 100) : (double)NAN;
}

static double measured(const Measurements *measurements, const char *key)
{
    for (size_t i = 0; i < measurements->count; i++)
        if (string_is(measurement_key(&measurements->items[i]), key))
            return (double)amount_to_real(measurements->items[i].value);
    return 0;
}

static bool add_drivers(Sheet *sheet, size_t index)
{
    const char *path = sheet->request->directories.items[index];
    size_t length = strlen(path);
    while (length > 1 && path[length - 1] == '/')
        length--;
    const char *name = path_base_name(arena_copy(&sheet->arena, path, length));
    Directory directory;
    const Measurements *values = &directory.measurements;
    bool ok = directory_load(&directory, sheet->request, directory_at(sheet->request, index),
                             sheet->error);
    for (size_t i = 0; ok && i < directory.build.jobs.count; i++) {
        const Job *job = &directory.build.jobs.items[i];
        if (is_driver(job) && (ok = directory_fetch(&directory, job, sheet->error)))
            VECTOR_PUSH(sheet->lines, (Line){{share_run(measured(values, JOBS_RUN),
                                                        measured(values, JOBS_SKIPPED))},
                                             name});
    }
    directory_release(&directory);
    return ok;
}

static double merged(const Stats *stats, const char *key)
{
    const Stat *stat = stats_find(stats, key);
    return stat ? quotient_real(stat->value) : 0;
}

/* Sets the share and the number skipped, of all the drivers in a directory. With none, it leaves
 * them as they are. */
static bool merge_drivers(Sheet *sheet, const char *path, double figures[2])
{
    Request request = *sheet->request;
    request.selection = (Selection){0};
    Directory directory;
    Stats stats = {0};
    Jobs *jobs = &directory.build.jobs;
    bool is_loaded = directory_load(&directory, &request, (Strings){&path, 1}, sheet->error);
    if (!is_loaded && !jobs->count)
        message_print("warning: passed over %s", sheet->error->text);
    bool ok = is_loaded ? directory_settle(&directory, &request, sheet->error) : !jobs->count;
    bool *are_drivers = arena_alloc(&sheet->arena, jobs->count + 1);
    for (size_t i = 0; i < jobs->count; i++)
        are_drivers[i] = is_driver(&jobs->items[i]);
    if (ok && is_loaded)
        ok = stats_merge(&stats, &directory, &request, are_drivers, sheet->error);
    if (ok && stats.has_jobs) {
        figures[1] = merged(&stats, JOBS_SKIPPED);
        figures[0] = share_run(merged(&stats, JOBS_RUN), figures[1]);
    }
    stats_release(&stats);
    directory_release(&directory);
    return ok;
}

static bool add_pair(Sheet *sheet, const char *name)
{
    const char *paths[SIDE_COUNT];
    for (Side side = OLD; side < SIDE_COUNT; side++) {
        struct stat status;
        paths[side] =
            arena_format(&sheet->arena, "%s/%s", sheet->request->directories.items[side], name);
        if (stat(paths[side], &status) != 0 || !S_ISDIR(status.st_mode))
            return true;
    }
    double old[2] = {NAN, NAN};
    double new[2] = {NAN, NAN};
    if (!merge_drivers(sheet, paths[OLD], old) || !merge_drivers(sheet, paths[NEW], new))
        return false;
    if (!isnan(old[1]) && !isnan(new[1]))
        VECTOR_PUSH(sheet->lines,
                    (Line){{old[0], old[1], new[0], new[1], new[0] - old[0], new[1] - old[1]},
                           arena_copy(&sheet->arena, name, strlen(name))});
    return true;
}

static bool add_pairs(Sheet *sheet)
{
    const char *const *paths = sheet->request->directories.items;
    struct stat status;
    if (stat(paths[NEW], &status) != 0)
        return FAIL(sheet->error, "%s: %s", paths[NEW], strerror(errno));
    Listing listing = {0};
    bool ok = directory_read(paths[OLD], &listing, sheet->error);
    for (size_t i = 0; ok && i < listing.entries.count; i++)
        ok = add_pair(sheet, listing.entries.items[i].name);
    listing_release(&listing);
    return ok;
}

static bool write_sheet(const Sheet *sheet)
{
    static const char *const single[] = {"incrementality", "name"};
    static const char *const paired[MOST_FIGURES + 1] = {
        "old_pct", "old_skip", "new_pct", "new_skip", "delta_pct", "delta_skip", "name"};
    bool is_paired = sheet->request->is_paired;
    size_t figures = is_paired ? MOST_FIGURES : 1;
    Output output;
    if (!output_open(&output, sheet->request->output, sheet->error))
        return false;
    CsvWriter tsv;
    layout_begin_tsv(&tsv, output.stream, is_paired ? paired : single, figures + 1);
    for (const Line *line = sheet->lines.items; line < sheet->lines.items + sheet->lines.count;
         line++) {
        for (size_t i = 0; i < figures; i++) {
            if (isnan(line->figures[i]))
                csv_put_text(&tsv, NULL);
            else
                layout_put_real(&tsv, line->figures[i]);
        }
        csv_put_text(&tsv, line->name);
        csv_end_row(&tsv);
    }
    csv_writer_release(&tsv);
    return output_commit(&output, sheet->error);
}

int mode_incrementality(const Request *request, Error *error)
{
    Sheet sheet = {.request = request, .error = error};
    bool ok = !request->is_paired || add_pairs(&sheet);
    for (size_t i = 0; ok && !request->is_paired && i < request->directories.count; i++)
        ok = add_drivers(&sheet, i);
    ok = ok &&
         (sheet.lines.count ||
          FAIL(error,
               "no stats of the driver's were found%s; only the old driver writes them "
               "(swiftc -disallow-use-new-driver)",
               request->is_paired ? " in a subdirectory that both sides have" : "")) &&
         write_sheet(&sheet);
    free(sheet.lines.items);
    arena_release(&sheet.arena);
    return ok ? STATUS_OK : STATUS_TROUBLE;
}
