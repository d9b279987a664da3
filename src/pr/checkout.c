#include "pr/checkout.h"

#include <unistd.h>

#include "base/files.h"
#include "pr/git.h"

/* Builds take their version from `git describe`. */
static bool copy_tags(const char *source, const char *destination, Runner *runner)
{
    Command list = GIT_COMMAND(source, "for-each-ref", "--format=create %(refname) %(objectname)",
                               "refs/tags");
    if (!command_run(&list, runner))
        return false;
    if (!list.captured.length)
        return true;
    Command update = GIT_COMMAND(destination, "update-ref", "--stdin");
    return command_feed(&update, list.captured, runner);
}

static bool share_objects(const char *source, const char *destination, Runner *runner)
{
    Arena *arena = &runner->arena;
    const char *common = GIT(runner, source, "rev-parse", "--git-common-dir");
    if (!common)
        return false;
    common = path_absolute(source, common, arena);
    const char *shallow = arena_format(arena, "%s/shallow", common);
    return file_write(arena_format(arena, "%s/.git/objects/info/alternates", destination),
                      text_of(arena_format(arena, "%s/objects\n", common))) &&
           (!file_is_regular(shallow) ||
            file_copy(shallow, arena_format(arena, "%s/.git/shallow", destination)));
}

/* A new repository that reads the source's objects. A worktree would be registered in the source,
 * and a clone has only what its branches reach. */
static bool borrow(const char *source, const char *destination, Runner *runner)
{
    const char *format = GIT(runner, source, "rev-parse", "--show-object-format");
    /* Submodules' URLs may be relative to this one. */
    const char *origin = GIT(runner, source, "config", "remote.origin.url");
    return format &&
           GIT(runner, NULL, "init", "--quiet",
               "--template=", arena_format(&runner->arena, "--object-format=%s", format),
               destination) &&
           share_objects(source, destination, runner) && copy_tags(source, destination, runner) &&
           GIT(runner, destination, "config", "remote.origin.url", origin ? origin : source);
}

/* A partial clone fetches the files that it lacks when they are read. */
static bool fetch_missing(const char *source, const char *commit, Runner *runner)
{
    return !GIT(runner, source, "config", "--get-regexp", "^remote\\..*\\.promisor$") ||
           GIT(runner, source, "archive", "--format=tar", "--output=/dev/null", commit);
}

static bool has_commit(const char *repository, const char *commit, Runner *runner)
{
    if (access(arena_format(&runner->arena, "%s/.git", repository), F_OK) != 0)
        return false;
    Command command = GIT_COMMAND(repository, "cat-file", "-e", commit);
    command.capture = CAPTURE_BOTH;
    return command_run(&command, runner);
}

static bool add_submodule(const char *source, const char *destination, const char *path,
                          const char *commit, Runner *runner, Error *error)
{
    const char *own_copy = arena_format(&runner->arena, "%s/%s", source, path);
    if (has_commit(own_copy, commit, runner))
        return checkout_make(own_copy, commit,
                             arena_format(&runner->arena, "%s/%s", destination, path), true, runner,
                             error);
    return GIT(runner, destination, "submodule", "--quiet", "update", "--init", "--recursive", "--",
               path) ||
           FAIL(error, "cannot get the submodule %s; if the build needs none, give --no-submodules",
                path);
}

/* Each entry is "MODE OBJECT STAGE\tPATH". */
static bool add_submodules(const char *source, const char *destination, Runner *runner,
                           Error *error)
{
    static const char mode[] = "160000 ";
    Command list = GIT_COMMAND(destination, "ls-files", "--stage", "-z");
    if (!command_run(&list, runner))
        return FAIL(error, "cannot list the submodules");
    const char *end = list.captured.bytes + list.captured.length;
    for (const char *entry = list.captured.bytes; entry < end; entry += strlen(entry) + 1) {
        const char *tab = strchr(entry, '\t');
        if (!tab || !string_starts_with(entry, mode))
            continue;
        const char *object = entry + strlen(mode);
        if (!add_submodule(source, destination, tab + 1,
                           arena_copy(&runner->arena, object, strcspn(object, " ")), runner, error))
            return false;
    }
    return true;
}

bool checkout_make(const char *source, const char *commit, const char *destination,
                   bool wants_submodules, Runner *runner, Error *error)
{
    if (!fetch_missing(source, commit, runner) || !borrow(source, destination, runner) ||
        !GIT(runner, destination, "checkout", "--quiet", "--no-recurse-submodules", "--detach",
             commit))
        return FAIL(error, "cannot check out %s", commit);
    return !wants_submodules || add_submodules(source, destination, runner, error);
}
