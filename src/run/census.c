#include "run/census.h"

#include <stdlib.h>
#include <unistd.h>

#include "launch/measure.h"
#include "launch/protocol.h"
#include "run/collection.h"
#include "run/fingerprints.h"

enum { MOST_WARNINGS = 10 };

typedef struct {
    const char *root;
    bool has_own_files;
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

static bool count_job(Census *census, const char *place, const Manifest *manifest, Error *error)
{
    /* The build has put that compile's stats into the directory itself. */
    if (manifest->has_own_stats && census->has_own_files) {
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
    bool ok = fingerprints_record(&census->fingerprints, &compile, error);
    compile_release(&compile);
    return ok;
}

bool census_take(const char *directory, const char *root, size_t *count, Error *error)
{
    Arena arena = {0};
    Words places = {0};
    Census census = {.root = root, .has_own_files = run_directory_has_files(directory)};
    /* Without it, a straggler is no longer measured. */
    tree_remove(arena_format(&arena, "%s/" JOBS_DIRECTORY "/" BANNERS_DIRECTORY, directory));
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
        message_print("the build wrote into $STATS_DIR itself, so those files stand for the %zu "
                      "compile%s that it asked for stats",
                      census.dropped, text_plural(census.dropped));
    rmdir(arena_format(&arena, "%s/" JOBS_DIRECTORY, directory));
    *count = census.count;
    fingerprints_release(&census.fingerprints);
    free(places.items);
    arena_release(&arena);
    return ok;
}
