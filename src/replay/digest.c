#include "replay/digest.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/files.h"
#include "base/gzip.h"
#include "base/map.h"
#include "launch/measure.h"
#include "load/load.h"
#include "load/notices.h"
#include "store/records_write.h"

#define SHORTEST_ENTITY (AMOUNT_ONE / 2000)

#ifdef HAVE_LIBARCHIVE
#define DIGEST_FILE JOB_DIGEST ".gz"
#else
#define DIGEST_FILE JOB_DIGEST
#endif

static bool reads_cpu(const Job *job)
{
    return string_order(job->settings[SETTING_CLOCK], BY_CPU_CLOCK) == 0;
}

static bool is_kept(const Job *job, const Measurement *measurement, const Map *long_entities,
                    bool is_paired)
{
    const Series *series = measurement->series;
    const char *entity[] = {series->measure->pass, series->entity};
    if (string_is(series->measure->pass, JOB_PASS) ||
        (is_paired && !reads_cpu(job) && series->measure->traits.kind == KIND_WALL))
        return false;
    return !*series->entity || map_find(long_entities, MAP_KEY(entity)) ||
           series->measure->traits.subject >= SUBJECT_TYPE_CHECK;
}

static void thin_out(const Job *job, Measurements *measurements, bool is_paired)
{
    Map long_entities = {0};
    for (size_t i = 0; i < measurements->count; i++) {
        const Series *series = measurements->items[i].series;
        const char *entity[] = {series->measure->pass, series->entity};
        if (*series->entity && series->measure->unit == UNIT_SECONDS &&
            measurements->items[i].value >= SHORTEST_ENTITY)
            map_get(&long_entities, MAP_KEY(entity), 1);
    }
    size_t kept = 0;
    for (size_t i = 0; i < measurements->count; i++)
        if (is_kept(job, &measurements->items[i], &long_entities, is_paired))
            measurements->items[kept++] = measurements->items[i];
    measurements->count = kept;
    map_release(&long_entities);
}

/* What a compiler calls its wall time is not that, once its clock reads CPU time. */
static void rename_wall_times(Registry *registry, Measurements *measurements)
{
    for (size_t i = 0; i < measurements->count; i++) {
        const Series *series = measurements->items[i].series;
        const Measure *measure = series->measure;
        if (measure->traits.kind == KIND_WALL)
            measurements->items[i].series = registry_series(
                registry,
                &(SeriesName){measure->producer, measure->pass, metric_name(KIND_TIME),
                              series->entity, series->stack, UNIT_SECONDS, MERGE_DEFAULT});
    }
}

static bool write_records(const Build *build, const char *place, Arena *arena, Error *error)
{
    const char *path = arena_format(arena, "%s/" DIGEST_FILE, place);
    char *bytes = NULL;
    size_t size = 0;
    FILE *out = memory_check(open_memstream(&bytes, &size));
    records_begin(out);
    bool ok = records_write(out, build, error);
    memory_check(fclose(out) == 0 ? bytes : NULL);
#ifdef HAVE_LIBARCHIVE
    bool is_written = ok && gzip_write_file(path, (Text){bytes, size});
#else
    bool is_written = ok && file_write(path, (Text){bytes, size});
#endif
    free(bytes);
    return ok && (is_written || FAIL(error, "%s: cannot write: %s", path, strerror(errno)));
}

/* The manifest beside the records names the job, so its rows need not. */
static bool reduce(Build *build, bool is_paired, Error *error)
{
    Job *job = build->jobs.items;
    Measurements measurements = {0};
    Buffer scratch = {0};
    bool ok = job_fetch(job, build->spool, build->registry, &measurements, &scratch, error);
    thin_out(job, &measurements, is_paired);
    if (reads_cpu(job))
        rename_wall_times(build->registry, &measurements);
    job->module = job->file = job->variant = "";
    job->settings[SETTING_IDENTITY] = job->settings[SETTING_FLAGS] = NULL;
    job->measurements = (SpoolSpan){0};
    job_store(job, &measurements, build->spool, &scratch);
    free(measurements.items);
    buffer_release(&scratch);
    return ok;
}

bool digest_report(const Digest *digest, Error *error)
{
    if (string_is(digest->from, digest->to) && !place_has_stats(digest->from))
        return true;
    Arena arena = {0};
    Words files = {0};
    Policy policy = {0};
    Registry *registry = registry_new(&policy);
    Build build;
    build_init(&build, registry);
    secrets_mask_files(digest->renames, digest->from, false);
    directory_list(digest->from, "*", &files, &arena);
    const char *manifest = arena_format(&arena, "%s/" JOB_MANIFEST, digest->from);
    bool ok = build_load(&build, &(Inputs){.paths = &manifest, .count = 1},
                         &(LoadOptions){.threads = 1, .wants_details = true}, error) &&
              reduce(&build, digest->is_paired, error);
    for (size_t i = 0; ok && i < files.count; i++)
        if (!string_is(files.items[i], manifest))
            tree_remove(files.items[i]);
    ok = ok && write_records(&build, digest->to, &arena, error);
    build_release(&build);
    registry_free(registry);
    free(files.items);
    arena_release(&arena);
    return ok;
}

bool digest_absence(const char *place, const char *producer, const char *note, Error *error)
{
    Arena arena = {0};
    Policy policy = {0};
    Registry *registry = registry_new(&policy);
    Build build;
    build_init(&build, registry);
    Job *job = notice_add(&build, 1, JOB_NO_STATS, note);
    job->producer = producer;
    job->settings[SETTING_INSTRUMENTATION] = "failed";
    bool ok = write_records(&build, place, &arena, error);
    build_release(&build);
    registry_free(registry);
    arena_release(&arena);
    return ok;
}

void digest_move(const char *from, const char *to)
{
    Arena arena = {0};
    rename(arena_format(&arena, "%s/" DIGEST_FILE, from),
           arena_format(&arena, "%s/" DIGEST_FILE, to));
    arena_release(&arena);
}
