#include "pr/trailers.h"

#include <errno.h>

#include "base/files.h"
#include "judge/trailer.h"
#include "pr/git.h"
#include "pr/revisions.h"

static bool answer_is(const char *answer, const char *expected)
{
    return string_order(answer, expected) == 0;
}

/* Such a range may lack the change's own commits, and hold older ones of the main branch. */
static bool is_cut_off(const char *range, Runner *runner)
{
    return repository_is_shallow(NULL, runner) &&
           !answer_is(GIT(runner, NULL, "rev-list", "--max-parents=0", range, "--"), "");
}

/* A forge tests a merge whose first parent is the base, and whose second is the change. */
static void add_newest(Command *command, const char *const commits[SIDE_COUNT], Runner *runner)
{
    Arena *arena = &runner->arena;
    const char *first_parent = arena_format(arena, "%s^1", commits[NEW]);
    message_print("warning: this clone is shallow, so only the newest commit can accept a cost "
                  "with " TRAILER_KEY "; fetch its history to have all of them read");
    COMMAND_ADD(command, "--no-walk", "--ignore-missing", commits[NEW]);
    if (answer_is(GIT(runner, NULL, "rev-parse", "--quiet", "--verify", first_parent),
                  commits[OLD]))
        COMMAND_ADD(command, arena_format(arena, "%s^2", commits[NEW]));
}

bool trailers_collect(const char *const commits[SIDE_COUNT], const char *path, Runner *runner,
                      Error *error)
{
    const char *range = arena_format(&runner->arena, "%s..%s", commits[OLD], commits[NEW]);
    /* Unlike git log, this is not changed by the user's configuration. */
    Command command = GIT_COMMAND(NULL, "rev-list", "--encoding=UTF-8", "--regexp-ignore-case",
                                  "--grep=build.*cost", "--format=Author: %aN%n%n%w(0,4,4)%B");
    if (is_cut_off(range, runner))
        add_newest(&command, commits, runner);
    else
        COMMAND_ADD(&command, range);
    COMMAND_ADD(&command, "--");
    if (!command_run(&command, runner))
        return FAIL(error, "git cannot list the commits of %s", range);
    if (!file_write(path, command.captured))
        return FAIL(error, "%s: cannot write: %s", path, strerror(errno));
    Trailers trailers = {0};
    /* stats-compare will give the warnings. */
    message_mute_warnings(true);
    bool ok = trailers_read(&trailers, path, error);
    message_mute_warnings(false);
    trailers_release(&trailers);
    return ok;
}
