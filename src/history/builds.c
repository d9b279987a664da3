#include "history/builds.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/statvfs.h>

#include "pr/measure.h"

#define TOOLCHAIN_AREA "toolchain"

/* For the next build, its temporary files, and a replay's. */
enum { BUILDS_OF_ROOM = 3 };

static const char *place_of(const Builds *builds, const char *area, const Built *built)
{
    return attempt_checkout(&(Attempt){.area = area, .name = built->name}, builds->bench);
}

static const char *collection_of(const Builds *builds, const Built *built)
{
    return arena_format(&builds->bench->runner->arena, "%s/%s-%s", builds->bench->data,
                        builds->area, built->name);
}

static void forget(const Builds *builds, Built *built, bool with_toolchain)
{
    built->collection = NULL;
    built->compiler = with_toolchain ? NULL : built->compiler;
    if (builds->bench->workspace->is_kept)
        return;
    tree_remove_by_force(place_of(builds, builds->area, built));
    tree_remove_by_force(collection_of(builds, built));
    if (with_toolchain)
        tree_remove_by_force(place_of(builds, TOOLCHAIN_AREA, built));
}

void builds_use_config(Builds *builds, const Config *config)
{
    for (size_t i = 0; i < builds->list.count; i++)
        forget(builds, builds->list.items[i], false);
    builds->config = config;
    builds->area = arena_format(&builds->bench->runner->arena, "%u", ++builds->config_count);
}

Built *builds_find(Builds *builds, const char *commit)
{
    Built *built = map_get(&builds->by_commit, text_of(commit), sizeof *built);
    if (!built->name) {
        built->name = arena_format(&builds->bench->runner->arena, "%.12s", commit);
        VECTOR_PUSH(builds->list, built);
    }
    if (!built->last_use || built->last_use != builds->uses)
        built->last_use = ++builds->uses;
    return built;
}

static bool has_room(const Builds *builds)
{
    struct statvfs disk;
    return statvfs(builds->bench->workspace->path, &disk) != 0 ||
           (uintmax_t)disk.f_bavail * disk.f_frsize >= BUILDS_OF_ROOM * builds->largest_bytes;
}

static void make_room(const Builds *builds)
{
    while (!builds->bench->workspace->is_kept && !has_room(builds)) {
        Built *oldest = NULL;
        for (size_t i = 0; i < builds->list.count; i++) {
            Built *built = builds->list.items[i];
            if ((built->collection || built->compiler) && built->last_use + 1 < builds->uses &&
                (!oldest || built->last_use < oldest->last_use))
                oldest = built;
        }
        if (!oldest)
            return;
        forget(builds, oldest, true);
    }
}

/* The last line is "KIB\ttotal". */
static void note_size(Builds *builds, const Built *built)
{
    Command command = {.capture = CAPTURE_OUTPUT};
    COMMAND_ADD(&command, "du", "-skc", place_of(builds, builds->area, built), built->collection,
                built->compiler ? place_of(builds, TOOLCHAIN_AREA, built) : NULL);
    command_run(&command, builds->bench->runner);
    uintmax_t bytes = 1024 * strtoumax(command_last_line(&command), NULL, 10);
    builds->largest_bytes = bytes > builds->largest_bytes ? bytes : builds->largest_bytes;
}

Ending builds_make(Builds *builds, const char *commit, Step *failed, Error *error)
{
    Built *built = builds_find(builds, commit);
    Bench bench = *builds->bench;
    Attempt attempt = {.side = NEW,
                       .last_step = STEP_TOOLCHAIN,
                       .area = TOOLCHAIN_AREA,
                       .name = built->name,
                       .collection = collection_of(builds, built),
                       .flags = builds->config->flags,
                       .is_jobs_only = measure_will_replay(&bench),
                       .compiler = built->compiler};
    Ending ending = ENDING_DONE;
    bench.commits[NEW] = commit;
    make_room(builds);
    if (bench.recipe->toolchain && !built->compiler)
        ending = attempt_run(&attempt, &bench, error);
    if (ending == ENDING_DONE) {
        bench.compilers[NEW] = built->compiler = attempt.compiler;
        attempt.last_step = STEP_BUILD;
        attempt.area = builds->area;
        ending = attempt_run(&attempt, &bench, error);
    }
    if (ending == ENDING_DONE) {
        built->collection = attempt.collection;
        note_size(builds, built);
        return ending;
    }
    forget(builds, built, false);
    *failed = attempt.step;
    if (ending == ENDING_TROUBLE || !attempt.complaint)
        return ending;
    error_format(error, "%s failed in %s, but the machine may be at fault: %s",
                 step_name(attempt.step), built->name, attempt.complaint);
    return ENDING_TROUBLE;
}

void builds_release(Builds *builds)
{
    free(builds->list.items);
    map_release(&builds->by_commit);
}
