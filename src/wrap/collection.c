#include "wrap/collection.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/json.h"
#include "model/run_marker.h"
#include "model/stored.h"

static bool is_build_output(const char *path, int type, const struct FTW *place)
{
    return type != FTW_DP && !(place->level == 1 && string_is(path + place->base, RUN_MARKER));
}

static int remove_output(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status;
    return is_build_output(path, type, place) ? remove(path) : 0;
}

static int find_output(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status;
    return is_build_output(path, type, place) && !strstr(path, "/" JOBS_DIRECTORY "/");
}

bool run_directory_clear(const char *directory, Error *error)
{
    return tree_walk(directory, remove_output) == 0 ||
           FAIL(error, "%s: cannot empty: %s", directory, strerror(errno));
}

bool run_directory_has_files(const char *directory)
{
    return tree_walk(directory, find_output) == 1;
}

bool directory_make_afresh(const char *path, Error *error)
{
    return (tree_remove(path) && mkdir(path, 0777) == 0) ||
           FAIL(error, "%s: cannot make the directory: %s", path, strerror(errno));
}

typedef struct {
    bool is_empty, is_ours;
    VECTOR(const char *) runs;
    const char *foreign_run;
    unsigned last_run;
    Arena arena;
} Contents;

static bool is_our_run(const char *path, Arena *arena)
{
    struct stat status;
    return lstat(path, &status) == 0 && S_ISDIR(status.st_mode) &&
           access(arena_format(arena, "%s/" RUN_MARKER, path), F_OK) == 0;
}

static bool list_contents(const char *path, Contents *contents, Error *error)
{
    Listing listing = {0};
    bool ok = directory_read(path, &listing, error);
    contents->is_empty = !listing.entries.count;
    for (size_t i = 0; ok && i < listing.entries.count; i++) {
        const char *name = listing.entries.items[i].name;
        unsigned number;
        contents->is_ours |= string_is(name, COLLECTION_MARKER);
        if (!run_number(text_of(name), &number))
            continue;
        const char *run = arena_format(&contents->arena, "%s/%s", path, name);
        contents->last_run = number > contents->last_run ? number : contents->last_run;
        if (is_our_run(run, &contents->arena))
            VECTOR_PUSH(contents->runs, run);
        else
            contents->foreign_run = run;
    }
    listing_release(&listing);
    return ok;
}

static bool check_marker(const char *path, Error *error)
{
    json_t *marker = json_read_file(path, error);
    if (!marker)
        return false;
    const char *tool = "";
    int version = 0;
    json_unpack(marker, "{s:s, s:i}", "tool", &tool, "format", &version);
    bool is_known = string_is(tool, PACKAGE) && version >= 1 && version <= COLLECTION_VERSION;
    json_decref(marker);
    return is_known ||
           FAIL(error, "%s: not written by this release of " PACKAGE " or an earlier one", path);
}

static bool remove_runs(const Contents *contents, Error *error)
{
    if (contents->foreign_run)
        return FAIL(error,
                    "%s: stats-collect did not make it, and will not delete it; move it away",
                    contents->foreign_run);
    /* Marked first, so that a half-deleted repetition is never taken for a whole one. */
    for (size_t i = 0; i < contents->runs.count; i++)
        if (!run_marker_write(contents->runs.items[i],
                              &(RunMarker){.state = RUN_UNFINISHED, .root = ""}, error))
            return false;
    for (size_t i = 0; i < contents->runs.count; i++) {
        const char *run = contents->runs.items[i];
        if (!run_directory_clear(run, error))
            return false;
        if (!tree_remove(run))
            return FAIL(error, "%s: cannot delete: %s", run, strerror(errno));
    }
    return true;
}

static bool take_over(Collection *collection, const char *path, CollectMode mode,
                      Contents *contents, Error *error)
{
    const char *marker = arena_format(&contents->arena, "%s/" COLLECTION_MARKER, path);
    collection->next_run = mode == COLLECT_APPEND ? contents->last_run + 1 : 1;
    if (contents->is_empty)
        return json_write_file(
            marker, json_pack("{s:s, s:i}", "tool", PACKAGE, "format", COLLECTION_VERSION), error);
    if (!contents->is_ours)
        return FAIL(
            error,
            "%s is not empty, and stats-collect did not make it; name a new or empty directory",
            path);
    if (mode == COLLECT_FRESH)
        return FAIL(error,
                    "%s is not empty; --append adds repetitions to it, and --replace starts again",
                    path);
    return check_marker(marker, error) && (mode == COLLECT_APPEND || remove_runs(contents, error));
}

/* The build of a collection that was just killed takes a moment to end. */
static bool take_lock(int directory)
{
    enum { TRIES = 50, PAUSE_MILLISECONDS = 10 };
    for (int tries = 0; tries < TRIES; tries++) {
        if (flock(directory, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
            return true;
        poll(NULL, 0, PAUSE_MILLISECONDS);
    }
    return false;
}

bool collection_open(Collection *collection, const char *path, CollectMode mode, Error *error)
{
    *collection = (Collection){.lock = -1};
    if (!directories_make(path))
        return FAIL(error, "%s: cannot make the directory: %s", path, strerror(errno));
    collection->lock = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    collection->path = collection->lock < 0 ? NULL : realpath(path, NULL);
    if (!collection->path)
        return FAIL(error, "%s: cannot open as a directory: %s", path, strerror(errno));
    if (!take_lock(collection->lock))
        return FAIL(error, "%s: another stats-collect is writing there", path);

    Contents contents = {0};
    bool ok = list_contents(path, &contents, error) &&
              take_over(collection, path, mode, &contents, error);
    free(contents.runs.items);
    arena_release(&contents.arena);
    return ok;
}

bool collection_add_run(Collection *collection, Buffer *directory, Error *error)
{
    buffer_truncate(directory, 0);
    buffer_format(directory, "%s/" RUN_PREFIX "%u", collection->path, collection->next_run);
    if (collection->next_run++ > MOST_RUNS)
        return FAIL(error, "%s: a directory holds at most %d repetitions", collection->path,
                    MOST_RUNS);
    return mkdir(directory->bytes, 0777) == 0 ||
           FAIL(error, "%s: cannot make the directory: %s", directory->bytes, strerror(errno));
}

void collection_close(Collection *collection)
{
    if (collection->lock >= 0)
        close(collection->lock);
    free(collection->path);
}
