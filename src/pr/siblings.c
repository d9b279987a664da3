#include "pr/siblings.h"

#include <stdlib.h>

#include "cli/options.h"
#include "process/installed.h"

static const char *find(const char *name, Arena *arena)
{
    const char *path = installed_file(name, arena);
    if (path || !(path = program_find(name, getenv("PATH"), arena)))
        return path;
    char *resolved = realpath(path, NULL);
    path = resolved ? arena_format(arena, "%s", resolved) : NULL;
    free(resolved);
    return path;
}

static bool require(const char *name, const char **path, Arena *arena, Error *error)
{
    return (*path = find(name, arena)) ||
           FAIL(error, "%s is neither beside this program nor on PATH", name);
}

bool siblings_find(Siblings *siblings, Arena *arena, Error *error)
{
    *siblings = (Siblings){.flame = find("stats-flame", arena)};
#ifdef __linux__
    siblings->replay = find("stats-replay", arena);
#endif
    return require("stats-collect", &siblings->collect, arena, error) &&
           require("stats-compare", &siblings->compare, arena, error);
}

bool sibling_check(Command *command, Runner *runner, Error *error)
{
    const char *tool = command->words.items[0];
    words_insert(&command->words, 1, ONLY_CHECK_WORD);
    command->capture = CAPTURE_BOTH;
    if (command_run(command, runner))
        return true;
    if (!command->captured.length)
        return FAIL(error, "%s failed with exit status %d", tool, command->status);
    return FAIL(error, "%s", line_copy(command_last_line(command), &runner->arena));
}
