#include "pr/directory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/files.h"
#include "base/output.h"
#include "pr/workspace.h"

/* A run that was just killed takes a moment to end. */
enum { LOCK_MILLISECONDS = 200, LONGEST_REASON = 2000 };

const char *directory_file(Directory *directory, const char *name)
{
    return arena_format(&directory->arena, "%s/%s", directory->path, name);
}

bool directory_is_ours(const char *name)
{
    Arena arena = {0};
    bool is_ours = file_is_regular(arena_format(&arena, "%s/" RESULTS_MARKER, name));
    arena_release(&arena);
    return is_ours;
}

static bool claim(Directory *directory, Error *error)
{
    const char *name = directory->name;
    if (directory_is_ours(name))
        return true;
    Listing listing;
    bool ok =
        directory_read(name, &listing, error) &&
        (!listing.entries.count ||
         FAIL(error, "%s is not empty, and stats-pr did not make it; name a new directory", name));
    listing_release(&listing);
    return ok &&
           (file_write(arena_format(&directory->arena, "%s/" RESULTS_MARKER, name), text_of("")) ||
            FAIL(error, "%s: cannot write there: %s", name, strerror(errno)));
}

bool directory_open(Directory *directory, const char *name, Error *error)
{
    *directory = (Directory){.name = name, .lock = -1};
    if (!directories_make(name) ||
        (directory->lock = open(name, O_RDONLY | O_DIRECTORY | O_CLOEXEC)) < 0)
        return FAIL(error, "%s: cannot make the directory: %s", name, strerror(errno));
    if (!lock_take(directory->lock, LOCK_MILLISECONDS))
        return FAIL(error, "%s: another stats-pr is writing there", name);
    if (!claim(directory, error))
        return false;
    char *resolved = realpath(name, NULL);
    if (!resolved)
        return FAIL(error, "%s: %s", name, strerror(errno));
    directory->path = arena_format(&directory->arena, "%s", resolved);
    free(resolved);

    static const char *const reason = "stats-pr did not finish: it was stopped, or ran out of time";
    bool is_written = directory_write_failure(directory, false, reason, error);
    /* This may be what fills the disk. */
    workspace_clear_abandoned(directory_file(directory, WORKSPACE_RECORD));
    return is_written || directory_write_failure(directory, false, reason, error);
}

void directory_close(Directory *directory)
{
    if (directory->lock >= 0)
        close(directory->lock);
    arena_release(&directory->arena);
}

/* A run that stopped before its first build has left nothing to lose. */
bool directory_check_unused(Directory *directory, Error *error)
{
    Listing listing;
    directory_read(directory_file(directory, DATA_DIRECTORY), &listing, error);
    bool is_unused = !listing.entries.count;
    listing_release(&listing);
    return is_unused || FAIL(error, "%s is not empty; --replace starts again", directory->name);
}

bool directory_start_afresh(Directory *directory, const char *const commits[SIDE_COUNT],
                            Error *error)
{
    Words earlier = {0};
    bool ok = directory_list(directory->path, DATA_DIRECTORY " flame.html flame-[0-9]*.html",
                             &earlier, &directory->arena);
    for (size_t i = 0; ok && i < earlier.count; i++)
        ok = tree_remove_by_force(earlier.items[i]);
    ok = (ok && directories_make(directory_file(directory, DATA_DIRECTORY)) &&
          file_write(directory_file(directory, RESULTS_MARKER),
                     text_of(arena_format(&directory->arena, "base %s\nhead %s\n", commits[OLD],
                                          commits[NEW])))) ||
         FAIL(error, "%s: cannot write there: %s", directory->name, strerror(errno));
    free(earlier.items);
    return ok;
}

static bool write_whole(const char *path, Text text, Error *error)
{
    Output output;
    if (!output_open(&output, path, error))
        return false;
    fwrite(text.bytes, 1, text.length, output.stream);
    return output_commit(&output, error);
}

bool directory_write_comment(Directory *directory, Text text, Error *error)
{
    const char *path = directory_file(directory, COMMENT_FILE);
    if (write_whole(path, text, error))
        return true;
    /* The old one must go in any case, and on a full disk that makes room. */
    if (unlink(path) != 0 && errno != ENOENT)
        file_write(path, text_of(""));
    return write_whole(path, text, error);
}

/* The reason may hold the user's words, so it is a code block of one line. */
bool directory_write_failure(Directory *directory, bool is_regression, const char *reason,
                             Error *error)
{
    char *line = arena_format(&directory->arena, "%.*s", LONGEST_REASON, reason);
    for (char *at = line; *at; at++)
        if (*at < ' ' || *at > '~')
            *at = '?';
    const char *text = arena_format(
        &directory->arena, "### %s\n\n    %s\n\nThe job's log has the details.\n",
        is_regression ? "Regression: the head fails to build" : "The comparison failed", line);
    return directory_write_comment(directory, text_of(text), error);
}
