#include "wrap/census.h"

#include <stdlib.h>
#include <unistd.h>

#include "launch/measure.h"
#include "process/child.h"
#include "store/seal.h"
#include "wrap/code_size.h"
#include "wrap/collection.h"
#include "wrap/dependencies.h"
#include "wrap/fingerprints.h"
#include "wrap/flags.h"
#include "wrap/identities.h"
#include "wrap/include_capture.h"
#include "wrap/own_stats.h"
#include "wrap/unread.h"

enum { MOST_WARNINGS = 10 };

/* A job that is kept. Its manifest has its secrets put back. */
typedef struct {
    const char *place;
    Manifest manifest;
    Secrets secrets;
    /* How many of those were sealed when it ran, and whether they could be opened. */
    size_t sealed;
    bool is_open;
    /* NULL unless it succeeded. */
    const Dependent *dependent;
} Entry;

/* One for all the jobs that have the same problem. */
typedef struct {
    const char *file, *problem;
    size_t others;
} Warning;

typedef struct {
    const EndedRun *run;
    Tally *tally;
    VECTOR(Entry) entries;
    /* Those in our own environment. The build may have hidden them from a compile. */
    Secrets secrets;
    OwnStats own_stats;
    Temporaries temporaries;
    Fingerprints fingerprints;
    Identities identities;
    CodeSize sizes;
    Dependencies dependencies;
    /* The first source of each compile. */
    Words sources;
    VECTOR(Warning) warnings;
    size_t dropped;
    Arena arena;
} Census;

void run_list_jobs(const char *directory, Words *places, Arena *arena)
{
    directory_list(arena_format(arena, "%s/" JOBS_DIRECTORY, directory), "[0-9]*", places, arena);
}

static void warn(Census *census, Entry *entry, const char *problem)
{
    const char *note = entry->manifest.note;
    problem = secrets_mask(&entry->secrets, arena_format(&census->arena, "%s%s%s", problem,
                                                         note ? ": " : "", note ? note : ""));
    for (size_t i = 0; i < census->warnings.count; i++) {
        if (string_is(census->warnings.items[i].problem, problem)) {
            census->warnings.items[i].others++;
            return;
        }
    }
    Buffer name = {0};
    manifest_relative(&name, entry->manifest.file, census->run->root);
    VECTOR_PUSH(census->warnings, (Warning){arena_format(&census->arena, "%s",
                                                         secrets_mask(&entry->secrets, name.bytes)),
                                            problem, 0});
    buffer_release(&name);
}

static void print_warnings(const Census *census)
{
    for (size_t i = 0; i < census->warnings.count && i < MOST_WARNINGS; i++) {
        const Warning *warning = &census->warnings.items[i];
        if (warning->others)
            message_print("warning: %s and %zu more: %s", warning->file, warning->others,
                          warning->problem);
        else
            message_print("warning: %s: %s", warning->file, warning->problem);
    }
    if (census->warnings.count > MOST_WARNINGS)
        message_print("warning: and %zu more like these", census->warnings.count - MOST_WARNINGS);
}

static bool open_entry(Census *census, Entry *entry, Error *error)
{
    if (!manifest_read(entry->place, &entry->manifest, &census->arena, error))
        return false;
    entry->is_open = seal_open(&entry->secrets, entry->place);
    entry->sealed = entry->secrets.list.count;
    secrets_unmask_manifest(&entry->secrets, &entry->manifest);
    secrets_add_all(&entry->secrets, &census->secrets);
    return true;
}

static bool examine(Census *census, Entry *entry, Compile *compile, Error *error)
{
    Manifest *manifest = &entry->manifest;
    temporaries_name_job(&census->temporaries, compile, manifest);
    if (!manifest->has_ended)
        warn(census, entry, "it was stopped, or is still running");
    if (!manifest->has_ended || manifest->exit_status)
        return true;
    if (manifest->owes_stats && !place_has_stats(entry->place))
        warn(census, entry, "the compiler gave no stats");
    bool ok = fingerprints_record(&census->fingerprints, compile, manifest->start, error);
    Identity identity =
        identities_find(&census->identities, &census->temporaries, compile, manifest);
    manifest->settings[SETTING_IDENTITY] = identity_format(&identity, &census->arena);
    manifest->settings[SETTING_FLAGS] =
        flags_describe(compile, manifest, census->run->root, &census->arena);
    if (compile->sources.count && !manifest->is_temporary)
        VECTOR_PUSH(census->sources, arena_format(&census->arena, "%s", compile->sources.items[0]));
    code_size_add(&census->sizes, &census->temporaries, compile, manifest);
    entry->dependent = dependencies_add(&census->dependencies, compile, manifest);
    return ok;
}

/* Takes the place away if the job is not kept. */
static bool count_job(Census *census, Entry *entry, Error *error)
{
    const Manifest *manifest = &entry->manifest;
    Compile compile;
    compile_from_manifest(&compile, manifest, entry->place, &entry->secrets);
    bool is_replaced = own_stats_replace(&census->own_stats, manifest->producer);
    bool is_probe = census->run->has_succeeded && manifest->has_ended && manifest->exit_status &&
                    entry->is_open && temporaries_is_probe(&compile, manifest);
    census->tally->overhead += manifest->overhead;
    if (!is_probe)
        census->tally->jobs_cpu =
            merge_values(MERGE_SUM, census->tally->jobs_cpu, manifest->metrics[JOB_METRIC_CPU]);
    census->dropped += is_replaced;
    census->tally->count += !is_replaced && !is_probe;
    if (is_replaced || is_probe) {
        tree_remove(entry->place);
        entry->place = NULL;
    }
    bool ok = !entry->place || examine(census, entry, &compile, error);
    compile_release(&compile);
    return ok;
}

/* The launcher of one that has not ended may still write its own manifest. */
static bool close_entry(Census *census, Entry *entry, Error *error)
{
    Manifest *manifest = &entry->manifest;
    if (!entry->place || !manifest->has_ended)
        return true;
    manifest->metrics[JOB_METRIC_CODE] = code_size_of(
        &census->sizes, &census->temporaries, &(EndedJob){entry->place, manifest, &entry->secrets});
    unlink(arena_format(&census->arena, "%s/" JOB_OUTPUT, entry->place));
    if (entry->dependent)
        manifest->settings[SETTING_NEEDS] = secrets_mask(
            &entry->secrets, dependencies_describe(&census->dependencies, entry->dependent));
    if (!secrets_write_manifest(&entry->secrets, entry->place, manifest, error))
        return false;
    bool has_new_secret = false;
    for (size_t i = entry->sealed; i < entry->secrets.list.count; i++)
        has_new_secret |= entry->secrets.list.items[i].is_used;
    if (has_new_secret)
        secrets_mask_files(&entry->secrets, entry->place, true);
    if (has_new_secret && entry->is_open)
        seal_secrets(&entry->secrets, entry->place, census->run->pad);
    return true;
}

static bool count_jobs(Census *census, Error *error)
{
    Words places = {0};
    run_list_jobs(census->run->directory, &places, &census->arena);
    bool ok = true;
    for (size_t i = 0; ok && i < places.count; i++) {
        /* One that is empty was killed before its compiler started. */
        if (rmdir(places.items[i]) == 0)
            continue;
        VECTOR_PUSH(census->entries, (Entry){.place = places.items[i]});
        Entry *entry = &census->entries.items[census->entries.count - 1];
        ok = open_entry(census, entry, error) && count_job(census, entry, error);
    }
    for (size_t i = 0; ok && i < census->entries.count; i++)
        ok = close_entry(census, &census->entries.items[i], error);
    free(places.items);
    return ok;
}

static bool capture_includes(Census *census, Error *error)
{
    EndedCompiles compiles = {0};
    for (size_t i = 0; i < census->entries.count; i++) {
        Entry *entry = &census->entries.items[i];
        const Manifest *manifest = &entry->manifest;
        if (entry->place && manifest->has_ended && !manifest->exit_status && entry->is_open)
            VECTOR_PUSH(compiles, (EndedJob){entry->place, manifest, &entry->secrets});
    }
    bool ok = include_capture(&compiles, census->run->root, census->run->directory, error);
    free(compiles.items);
    return ok;
}

static void read_own_stats(Census *census)
{
    const char *directory = census->run->directory;
    if (!run_directory_has_files(directory))
        return;
    secrets_mask_files(&census->secrets, directory, true);
    if (!own_stats_read(&census->own_stats, directory))
        message_print("warning: nothing that the build wrote into $STATS_DIR is stats; name a file "
                      "to stats-merge to see why");
}

static void census_release(Census *census)
{
    for (size_t i = 0; i < census->entries.count; i++) {
        manifest_release(&census->entries.items[i].manifest);
        secrets_release(&census->entries.items[i].secrets);
    }
    free(census->entries.items);
    free(census->sources.items);
    free(census->warnings.items);
    secrets_release(&census->secrets);
    own_stats_release(&census->own_stats);
    temporaries_release(&census->temporaries);
    fingerprints_release(&census->fingerprints);
    identities_release(&census->identities);
    dependencies_release(&census->dependencies);
    code_size_release(&census->sizes);
    arena_release(&census->arena);
}

bool census_take(const EndedRun *run, Tally *tally, Error *error)
{
    Census census = {.run = run,
                     .tally = tally,
                     .temporaries = {.root = run->root},
                     .identities = {.root = run->root},
                     .dependencies = {.build_start = run->start, .commands = run->commands}};
    *tally = (Tally){0};
    secrets_add_variables(&census.secrets, (const char *const *)environ);
    read_own_stats(&census);
    bool ok = count_jobs(&census, error) &&
              size_table_write(&census.sizes.delivered.table, run->directory, error) &&
              (!run->wants_includes || capture_includes(&census, error));
    tally->reported_time = own_stats_uncaught_time(&census.own_stats);
    tally->source_bytes = census.identities.source_bytes;
    tally->unread = unread_find(run->root, &census.sources, &census.identities.files, run->arena);
    print_warnings(&census);
    if (census.dropped)
        message_print("the build put its compiler's stats into $STATS_DIR itself, so only those "
                      "count, and not our %zu job%s",
                      census.dropped, text_plural(census.dropped));
    rmdir(arena_format(&census.arena, "%s/" JOBS_DIRECTORY, run->directory));
    census_release(&census);
    return ok;
}
