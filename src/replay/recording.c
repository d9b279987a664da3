#include "replay/recording.h"

#include <stdlib.h>

#include "base/path.h"
#include "model/run_marker.h"
#include "store/seal.h"
#include "wrap/census.h"

/* `last` stays NULL if no repetition is complete. */
static bool find_last_run(RecordedBuild *recording, const char *directory, const char **last,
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
            recording->unread = marker.unread;
            recording->source_bytes = marker.settings[SETTING_SOURCE_BYTES];
        }
    }
    free(runs.items);
    return ok;
}

static const char *relative(RecordedBuild *recording, const char *path)
{
    Buffer name = {0};
    manifest_relative(&name, path, recording->root);
    const char *copy = arena_copy(&recording->arena, name.bytes, name.length);
    buffer_release(&name);
    return copy;
}

static void name_compile(RecordedBuild *recording, Recorded *recorded)
{
    const Manifest *manifest = &recorded->manifest;
    Secrets *secrets = recorded->secrets;
    recorded->file = relative(recording, secrets_mask(secrets, manifest->file));
    recorded->variant =
        relative(recording, secrets_mask(secrets, manifest->variant ? manifest->variant : ""));
    Text module = manifest_module(manifest, recorded->file);
    recorded->module = arena_copy(&recording->arena, module.bytes, module.length);
}

/* What was collected of the whole command is shared out evenly, and its sizes go with the first. */
static void narrow_to_source(Manifest *manifest, Compile *compile, size_t index, Arena *arena)
{
    const char *source = compile->sources.items[index];
    const char *output = compile->outputs.items[index];
    for (size_t i = manifest->arguments.count; i-- > 1;) {
        const char *path = compile_path(compile, manifest->arguments.items[i]);
        if (!string_is(path, source) && words_have(&compile->sources, path))
            words_remove(&manifest->arguments, i, 1);
    }
    size_t kept = 0;
    for (size_t i = 0; i < manifest->products.count; i++)
        if (string_is(manifest->products.items[i].path, output))
            manifest->products.items[kept++] = manifest->products.items[i];
    manifest->products.count = kept;
    manifest->file = arena_format(arena, "%s", source);
    manifest->variant = arena_format(arena, "%s", output);
    for (JobMetric metric = 0; metric < JOB_METRIC_COUNT; metric++) {
        Amount *value = &manifest->metrics[metric];
        if (*value != AMOUNT_ABSENT && (metric == JOB_METRIC_CODE || metric == JOB_METRIC_SIZE))
            *value = index ? 0 : *value;
        else if (*value != AMOUNT_ABSENT && metric != JOB_METRIC_RSS)
            *value /= (Amount)compile->sources.count;
    }
}

/* A command that writes an object for each of several sources can be told where only one at a
 * time. So it becomes a compile for each. */
static bool add_each_source(RecordedBuild *recording, const Recorded *whole)
{
    const Manifest *manifest = &whole->manifest;
    Compile compile;
    recorded_compile(whole, &compile);
    bool is_split = manifest->has_ended && !manifest->exit_status && !manifest->is_temporary &&
                    !compile.links_too && compile.sources.count > 1 &&
                    compile.outputs.count == compile.sources.count &&
                    compile_redirect(&compile, "/");
    for (size_t i = 0; is_split && i < compile.sources.count; i++) {
        Recorded part = *whole;
        manifest_copy(&part.manifest, manifest);
        narrow_to_source(&part.manifest, &compile, i, &recording->arena);
        name_compile(recording, &part);
        VECTOR_PUSH(recording->compiles, part);
    }
    compile_release(&compile);
    return is_split;
}

static bool add_compile(RecordedBuild *recording, const char *place, Error *error)
{
    Recorded recorded = {.place = place,
                         .secrets = arena_alloc(&recording->arena, sizeof(Secrets))};
    bool ok = manifest_read(place, &recorded.manifest, &recording->arena, error);
    if (ok) {
        recorded.identity = identity_parse(recorded.manifest.settings[SETTING_IDENTITY]);
        recorded.lacks_secrets = !seal_open(recorded.secrets, place);
        secrets_unmask_manifest(recorded.secrets, &recorded.manifest);
        name_compile(recording, &recorded);
    }
    if (ok && !add_each_source(recording, &recorded))
        VECTOR_PUSH(recording->compiles, recorded);
    else
        manifest_release(&recorded.manifest);
    return ok;
}

bool recording_read(RecordedBuild *recording, const char *directory, Error *error)
{
    *recording = (RecordedBuild){0};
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
    recording->symbols = arena_format(&recording->arena, "%s/" SYMBOLS_FILE, run);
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

void recording_release(RecordedBuild *recording)
{
    for (size_t i = 0; i < recording->compiles.count; i++) {
        manifest_release(&recording->compiles.items[i].manifest);
        secrets_release(recording->compiles.items[i].secrets);
    }
    free(recording->accounts.items);
    free(recording->compiles.items);
    arena_release(&recording->arena);
}

Manifest recorded_for_round(const Recorded *recorded)
{
    const Manifest *whole = &recorded->manifest;
    Manifest manifest = {.producer = whole->producer,
                         .is_link = whole->is_link,
                         .module = whole->module,
                         .file = whole->file,
                         .variant = whole->variant,
                         .start = whole->start,
                         .has_ended = whole->has_ended,
                         .exit_status = whole->exit_status};
    manifest.settings[SETTING_COMPILER] = whole->settings[SETTING_COMPILER];
    manifest.settings[SETTING_IDENTITY] = whole->settings[SETTING_IDENTITY];
    manifest.settings[SETTING_NEEDS] = whole->settings[SETTING_NEEDS];
    manifest.settings[SETTING_FLAGS] = whole->settings[SETTING_FLAGS];
    manifest.settings[SETTING_STAGE] = whole->settings[SETTING_STAGE];
    memcpy(manifest.metrics, whole->metrics, sizeof manifest.metrics);
    return manifest;
}

void recorded_compile(const Recorded *recorded, Compile *compile)
{
    compile_from_manifest(compile, &recorded->manifest, recorded->place, recorded->secrets);
}
