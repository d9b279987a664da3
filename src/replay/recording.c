#include "replay/recording.h"

#include <stdlib.h>

#include "base/path.h"
#include "launch/seal.h"
#include "model/run_marker.h"
#include "run/census.h"

/* `last` stays NULL if no repetition is complete. */
static bool find_last_run(Recording *recording, const char *directory, const char **last,
                          Error *error)
{
    Arena *arena = &recording->arena;
    Words runs = {0};
    unsigned highest = 0;
    bool ok = true;
    directory_list(directory, RUN_PREFIX "*", &runs, arena);
    for (size_t i = 0; ok && i < runs.count; i++) {
        const char *path = arena_format(arena, "%s/" RUN_MARKER, runs.items[i]);
        RunMarker marker;
        unsigned number;
        if (!run_number(text_of(path_base_name(runs.items[i])), &number) || !file_is_regular(path))
            continue;
        ok = run_marker_read(path, &marker, arena, error) &&
             (!marker.settings[SETTING_PAIRING] ||
              FAIL(error, "%s is a replay already; name the directories that it was made from",
                   directory));
        if (ok && marker.account.start)
            VECTOR_PUSH(recording->accounts, marker.account);
        if (ok && marker.state == RUN_COMPLETE && number >= highest) {
            highest = number;
            *last = runs.items[i];
            recording->root = marker.root;
        }
    }
    free(runs.items);
    return ok;
}

static const char *relative(Recording *recording, const char *path)
{
    Buffer name = {0};
    manifest_relative(&name, path ? path : "", recording->root);
    const char *copy = arena_copy(&recording->arena, name.bytes, name.length);
    buffer_release(&name);
    return copy;
}

static bool add_compile(Recording *recording, const char *place, Error *error)
{
    VECTOR_PUSH(
        recording->compiles,
        (Recorded){.place = place, .secrets = arena_alloc(&recording->arena, sizeof(Secrets))});
    Recorded *recorded = &recording->compiles.items[recording->compiles.count - 1];
    const Manifest *manifest = &recorded->manifest;
    if (!manifest_read(place, &recorded->manifest, &recording->arena, error))
        return false;
    recorded->file = relative(recording, manifest->file);
    recorded->variant = relative(recording, manifest->variant);
    Text module = manifest_module(manifest, recorded->file);
    recorded->module = arena_copy(&recording->arena, module.bytes, module.length);
    recorded->lacks_secrets = !seal_open(recorded->secrets, place);
    secrets_unmask_manifest(recorded->secrets, &recorded->manifest);
    return true;
}

bool recording_read(Recording *recording, const char *directory, Error *error)
{
    *recording = (Recording){0};
    const char *run = NULL;
    if (file_is_regular(directory))
        return FAIL(error, "%s: a replay needs the directory itself; unpack an archive first",
                    directory);
    if (!file_is_regular(arena_format(&recording->arena, "%s/" COLLECTION_MARKER, directory)))
        return FAIL(error, "%s: not a directory that `stats-collect -o DIR -- BUILD...` made",
                    directory);
    if (!find_last_run(recording, directory, &run, error))
        return false;
    if (!run)
        return FAIL(error, "%s: no repetition is complete", directory);
    Words places = {0};
    run_list_jobs(run, &places, &recording->arena);
    bool ok = places.count || FAIL(error,
                                   "%s: holds no commands to replay: the build wrote its stats "
                                   "itself, or an earlier release collected it",
                                   run);
    for (size_t i = 0; ok && i < places.count; i++)
        ok = add_compile(recording, places.items[i], error);
    free(places.items);
    return ok;
}

void recording_release(Recording *recording)
{
    for (size_t i = 0; i < recording->compiles.count; i++) {
        manifest_release(&recording->compiles.items[i].manifest);
        secrets_release(recording->compiles.items[i].secrets);
    }
    free(recording->accounts.items);
    free(recording->compiles.items);
    arena_release(&recording->arena);
}

void recorded_compile(const Recorded *recorded, Compile *compile)
{
    compile_from_manifest(compile, &recorded->manifest, recorded->place, recorded->secrets);
}
