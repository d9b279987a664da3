#include "replay/digest.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/files.h"
#include "base/map.h"
#include "base/output.h"
#include "launch/measure.h"
#include "read/load.h"
#include "write/records.h"

#define SHORTEST_ENTITY (AMOUNT_ONE / 2000)

static bool is_kept(const Job *job, const Measurement *measurement, const Map *long_entities,
                    bool is_paired)
{
    const Series *series = measurement->series;
    const char *entity[] = {series->measure->pass, series->entity};
    bool reads_wall = string_order(job->settings[SETTING_CLOCK], "cpu") != 0;
    if (string_is(series->measure->pass, JOB_PASS) ||
        (is_paired && reads_wall && string_is(series->measure->metric, "wall")))
        return false;
    return !*series->entity || map_find(long_entities, MAP_KEY(entity));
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

static bool write_digest(Build *build, const char *path, bool is_paired, Error *error)
{
    Job *job = build->jobs.items;
    Measurements measurements = {0};
    Buffer scratch = {0};
    Output output;
    bool ok = job_fetch(job, build->spool, build->registry, &measurements, &scratch, error) &&
              output_open(&output, path, error);
    if (ok) {
        thin_out(job, &measurements, is_paired);
        /* The manifest names the job, so its rows need not. */
        job->module = job->file = "";
        job->measurements = (SpoolSpan){0};
        job_store(job, &measurements, build->spool, &scratch);
        records_begin(output.stream);
        ok = records_write(output.stream, build, error);
        if (ok)
            ok = output_commit(&output, error);
        else
            output_discard(&output);
    }
    free(measurements.items);
    buffer_release(&scratch);
    return ok;
}

bool digest_place(const char *place, bool is_paired, Error *error)
{
    if (!place_has_stats(place))
        return true;
    Arena arena = {0};
    Words files = {0};
    Policy policy = {0};
    Registry *registry = registry_new(&policy);
    Build build;
    build_init(&build, registry);
    directory_list(place, "*", &files, &arena);
    const char *manifest = arena_format(&arena, "%s/" JOB_MANIFEST, place);
    bool ok = build_load(&build, &(Inputs){.paths = &manifest, .count = 1},
                         &(LoadOptions){.threads = 1, .wants_details = true}, error) &&
              write_digest(&build, arena_format(&arena, "%s/" JOB_DIGEST, place), is_paired, error);
    for (size_t i = 0; ok && i < files.count; i++)
        if (!string_is(files.items[i], manifest))
            tree_remove(files.items[i]);
    build_release(&build);
    registry_free(registry);
    free(files.items);
    arena_release(&arena);
    return ok;
}
