/* The commands of a build that are no job, as the preloaded library logged them. */
#ifndef WRAP_COMMANDS_H
#define WRAP_COMMANDS_H

#include "base/map.h"
#include "preload/command_log.h"

/* The clock of files' times is behind by up to this many microseconds. */
enum { FILE_CLOCK_TICK = 10000 };

typedef struct CommandList {
    const LoggedCommand *command;
    const struct CommandList *next;
} CommandList;

/* Zeroed is empty. */
typedef struct {
    Map by_stem;
    /* Those whose program was itself written during the build. */
    const CommandList *own_tools;
    Arena arena;
} Commands;

/* Makes an empty log, and gives its path; NULL where there can be none. Close the descriptor. */
const char *commands_begin_log(int *descriptor, Arena *arena);
/* `path` may be NULL. Times are microseconds since 1970. */
void commands_read(Commands *commands, const char *path, int64_t build_start);
/* The command that wrote a file, and ended by `deadline`: the last to start of those that were
 * running when it changed, and named it or were built by the build. NULL if there is none. */
const LoggedCommand *commands_find_writer(const Commands *commands, const LoggedFile *file,
                                          int64_t deadline);
void commands_release(Commands *commands);

static inline const LoggedFile *command_files(const LoggedCommand *command)
{
    return (const LoggedFile *)(command + 1);
}

#endif
