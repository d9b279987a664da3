#include "pr/workspace.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "base/files.h"
#include "base/path.h"
#include "pr/keeper.h"

#define NAME_PREFIX "stats-pr."
#define UNRECORDED_PREFIX "stats-history."
/* Only a directory that holds this file is ever deleted by a later run. */
#define DISPOSABLE "stats-pr-may-delete-this"

bool lock_take(int descriptor, unsigned milliseconds)
{
    enum { PAUSE_MILLISECONDS = 10 };
    for (unsigned waited = 0; waited <= milliseconds; waited += PAUSE_MILLISECONDS) {
        if (flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
            return true;
        poll(NULL, 0, PAUSE_MILLISECONDS);
    }
    return false;
}

static void open_up(const char *path, dev_t device)
{
    struct stat status;
    if (lstat(path, &status) != 0 || !S_ISDIR(status.st_mode) || status.st_dev != device)
        return;
    chmod(path, S_IRWXU);
    Arena arena = {0};
    Words entries = {0};
    directory_list(path, "*", &entries, &arena);
    for (size_t i = 0; i < entries.count; i++)
        open_up(entries.items[i], device);
    free(entries.items);
    arena_release(&arena);
}

bool tree_remove_by_force(const char *path)
{
    struct stat status;
    if (tree_remove(path))
        return true;
    if (lstat(path, &status) == 0)
        open_up(path, status.st_dev);
    return tree_remove(path);
}

/* The mark goes last, so that the next run can finish what a kill cuts short. */
static bool remove_workspace(const char *path)
{
    Arena arena = {0};
    Words entries = {0};
    bool ok = true;
    directory_list(path, "*", &entries, &arena);
    for (size_t i = 0; i < entries.count; i++)
        if (!string_is(path_base_name(entries.items[i]), DISPOSABLE))
            ok &= tree_remove_by_force(entries.items[i]);
    ok = ok && tree_remove(path);
    if (!ok)
        message_print("warning: cannot delete all of %s", path);
    free(entries.items);
    arena_release(&arena);
    return ok;
}

static int open_directory(const char *path)
{
    return open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

/* The record may be a copy, or another machine's, so the directory must vouch for itself. */
static void clear(const char *path, unsigned milliseconds)
{
    struct stat status;
    int directory = open_directory(path);
    if (directory < 0)
        return;
    if (fstat(directory, &status) == 0 && status.st_uid == geteuid() &&
        lock_take(directory, milliseconds)) {
        if (faccessat(directory, DISPOSABLE, F_OK, 0) != 0)
            message_print("an earlier run was killed; %s is left in place", path);
        else if (remove_workspace(path))
            message_print("deleted the checkouts of an earlier run, which was killed");
    }
    close(directory);
}

/* A workspace is locked before it is marked, and until its commands have ended. */
static void clear_unrecorded(const char *parent, Arena *arena)
{
    Words paths = {0};
    directory_list(parent, UNRECORDED_PREFIX "??????", &paths, arena);
    for (size_t i = 0; i < paths.count; i++)
        if (file_is_regular(arena_format(arena, "%s/" DISPOSABLE, paths.items[i])))
            clear(paths.items[i], 0);
    free(paths.items);
}

bool workspace_open(Workspace *workspace, const char *record, bool is_kept, Arena *arena,
                    Error *error)
{
    /* Outside the user's tree, where a build that looks upward for its project would find theirs.
     */
    const char *parent = getenv("TMPDIR");
    parent = parent && *parent ? parent : "/tmp";
    if (!record)
        clear_unrecorded(parent, arena);
    const char *name = record ? NAME_PREFIX "XXXXXX" : UNRECORDED_PREFIX "XXXXXX";
    char *resolved = realpath(parent, NULL);
    const char *path = resolved ? mkdtemp((char *)path_absolute(resolved, name, arena)) : NULL;
    int failure = errno;
    free(resolved);
    if (!path)
        return FAIL(error, "cannot make a temporary directory in %s: %s", parent,
                    strerror(failure));
    *workspace = (Workspace){path, record, open_directory(path), is_kept};
    return (workspace->lock >= 0 && lock_take(workspace->lock, 0) &&
            (is_kept || file_write(arena_format(arena, "%s/" DISPOSABLE, path), text_of(""))) &&
            (!record || file_write(record, text_of(path)))) ||
           FAIL(error, "cannot set up the temporary directory: %s", strerror(errno));
}

void workspace_close(Workspace *workspace)
{
    if (!workspace->path)
        return;
    if (workspace->is_kept)
        message_print("the checkouts are in %s", workspace->path);
    if ((workspace->is_kept || remove_workspace(workspace->path)) && workspace->record)
        unlink(workspace->record);
    if (workspace->lock >= 0)
        close(workspace->lock);
}

void workspace_clear_abandoned(const char *record)
{
    Arena arena = {0};
    const char *path = file_read(record, &arena);
    if (path && *path == '/' && string_starts_with(path_base_name(path), NAME_PREFIX))
        clear(path, (KEEPER_GRACE_SECONDS + 1) * 1000);
    unlink(record);
    arena_release(&arena);
}

/* Drops as much of `parent` as ends the text. A table may have escaped it, or cut its start. */
static void drop_parent(Buffer *out, Text parent)
{
    size_t length = out->length;
    while (length && parent.length) {
        if (out->bytes[length - 1] == parent.bytes[parent.length - 1])
            parent.length--;
        else if (out->bytes[length - 1] != '\\')
            break;
        length--;
    }
    buffer_truncate(out, length);
}

void workspace_hide(const Workspace *workspace, const char *text, Buffer *out)
{
    const char *name = workspace->path ? path_base_name(workspace->path) : NULL;
    for (const char *found; name && (found = strstr(text, name));) {
        buffer_add(out, (Text){text, (size_t)(found - text)});
        drop_parent(out, (Text){workspace->path, (size_t)(name - workspace->path)});
        text = found + strlen(name);
        for (int level = 0; level < 2 && *text == '/'; level++)
            text += 1 + strspn(text + 1, "abcdefghijklmnopqrstuvwxyz0123456789");
        if (*text == '/')
            text++;
        else
            buffer_add_char(out, '.');
    }
    buffer_add_string(out, text);
}
