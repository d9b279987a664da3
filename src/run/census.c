#include "run/census.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/parallel.h"
#include "launch/measure.h"
#include "launch/protocol.h"
#include "read/load.h"
#include "run/collection.h"
#include "run/fingerprints.h"

enum { MOST_WARNINGS = 10 };

typedef struct {
    const char *root;
    /* The compilers whose stats the build put into the directory itself. */
    Words own_producers;
    Fingerprints fingerprints;
    size_t count, lacking, dropped;
} Census;

void run_list_jobs(const char *directory, Words *places, Arena *arena)
{
    directory_list(arena_format(arena, "%s/" JOBS_DIRECTORY, directory), "[0-9]*", places, arena);
}

static void warn(Census *census, const Manifest *manifest, const char *problem)
{
    Buffer name = {0};
    manifest_relative(&name, manifest->file, census->root);
    if (census->lacking++ < MOST_WARNINGS)
        message_print("warning: %s: %s%s%s", name.bytes, problem, manifest->note ? ": " : "",
                      manifest->note ? manifest->note : "");
    buffer_release(&name);
}

/* Those files would count the same compiles again. OxCaml's and other compilers' cannot, since a
 * compile that we catch writes into its own directory. Gives whether any holds stats. */
static bool find_own_producers(Census *census, const char *directory, Arena *arena)
{
    Policy policy = {0};
    Registry *registry = registry_new(&policy);
    Build build;
    Error error;
    bool has_stats = false;
    build_init(&build, registry);
    build_load(&build, &(Inputs){.paths = &directory, .count = 1},
               &(LoadOptions){.threads = parallel_cores(), .keeps_going = true}, &error);
    for (const Job *job = build.jobs.items; job < build.jobs.items + build.jobs.count; job++) {
        const char *producer =
            string_is(job->producer, PRODUCER_LLVM) ? PRODUCER_CLANG : job->producer;
        has_stats |= job_is_compile(job);
        if (!job->settings[SETTING_COMPILER] &&
            !word_matches(producer, PRODUCER_OXCAML " " PRODUCER_GENERIC) &&
            !words_have(&census->own_producers, producer))
            VECTOR_PUSH(census->own_producers, arena_format(arena, "%s", producer));
    }
    build_release(&build);
    registry_free(registry);
    return has_stats;
}

static bool count_job(Census *census, const char *place, const Manifest *manifest, Error *error)
{
    if (words_have(&census->own_producers, manifest->producer)) {
        tree_remove(place);
        census->dropped++;
        return true;
    }
    census->count++;
    if (!manifest->has_ended)
        warn(census, manifest, "it was stopped, or is still running");
    if (!manifest->has_ended || manifest->exit_status)
        return true;
    if (manifest->owes_stats && !place_has_stats(place))
        warn(census, manifest, "the compiler gave no stats");
    Compile compile;
    compile_from_manifest(&compile, manifest);
    compile.place = place;
    bool ok = fingerprints_record(&census->fingerprints, &compile, manifest->start, error);
    compile_release(&compile);
    return ok;
}

bool census_take(const char *directory, const char *root, size_t *count, Error *error)
{
    Arena arena = {0};
    Words places = {0};
    Census census = {.root = root};
    /* Without it, a straggler is no longer measured. */
    tree_remove(arena_format(&arena, "%s/" JOBS_DIRECTORY "/" BANNERS_DIRECTORY, directory));
    if (run_directory_has_files(directory) && !find_own_producers(&census, directory, &arena))
        message_print("warning: nothing that the build wrote into $STATS_DIR is stats; name a file "
                      "to stats-merge to see why");
    run_list_jobs(directory, &places, &arena);
    bool ok = true;
    for (size_t i = 0; ok && i < places.count; i++) {
        Manifest manifest;
        Arena strings = {0};
        /* One that is empty was killed before its compiler started. */
        if (rmdir(places.items[i]) == 0)
            continue;
        ok = manifest_read(places.items[i], &manifest, &strings, error) &&
             count_job(&census, places.items[i], &manifest, error);
        manifest_release(&manifest);
        arena_release(&strings);
    }
    if (census.lacking > MOST_WARNINGS)
        message_print("warning: and %zu more like these", census.lacking - MOST_WARNINGS);
    if (census.dropped)
        message_print("the build put its compiler's stats into $STATS_DIR itself, so only those "
                      "count, and not our %zu job%s",
                      census.dropped, text_plural(census.dropped));
    rmdir(arena_format(&arena, "%s/" JOBS_DIRECTORY, directory));
    *count = census.count;
    fingerprints_release(&census.fingerprints);
    free(places.items);
    free(census.own_producers.items);
    arena_release(&arena);
    return ok;
}
