#include "wrap/commands.h"

#include <sys/mman.h>
#include <unistd.h>

#include "compile/compile.h"

const char *commands_begin_log(int *descriptor, Arena *arena)
{
#ifdef MFD_CLOEXEC
    *descriptor = memfd_create(COMMAND_LOG_NAME, MFD_CLOEXEC);
#else
    *descriptor = -1;
#endif
    return *descriptor < 0
               ? NULL
               : arena_format(arena, "/proc/%jd/fd/%d", (intmax_t)getpid(), *descriptor);
}

static void add(Commands *commands, const CommandList **list, const LoggedCommand *command)
{
    CommandList *item = arena_alloc(&commands->arena, sizeof *item);
    *item = (CommandList){command, *list};
    *list = item;
}

void commands_read(Commands *commands, const char *path, int64_t build_start)
{
    size_t left = path ? (size_t)file_stamp(path).size : 0;
    const char *at = left ? file_read(path, &commands->arena) : NULL;
    while (at && left >= sizeof(LoggedCommand)) {
        const LoggedCommand *command = (const LoggedCommand *)at;
        const LoggedFile *files = command_files(command);
        size_t size = sizeof *command + command->file_count * sizeof *files;
        /* Lack of memory leaves a part of a record. */
        if (!command->file_count || command->file_count > MOST_LOGGED_FILES || size > left)
            break;
        at += size;
        left -= size;
        if (!command->end)
            continue;
        if (files->written / 1000 >= build_start)
            add(commands, &commands->own_tools, command);
        for (size_t i = 1; i < command->file_count; i++)
            add(commands, map_get(&commands->by_stem, MAP_KEY(files[i].stem), sizeof(void *)),
                command);
    }
}

/* One that found the file as it is now only read it. */
static bool has_read(const LoggedCommand *command, const LoggedFile *file)
{
    const LoggedFile *files = command_files(command);
    for (size_t i = 0; i < command->file_count; i++)
        if (files[i].inode == file->inode && files[i].changed == file->changed &&
            files[i].size == file->size)
            return true;
    return false;
}

/* A program flushes its last output just after its end is logged. */
static const LoggedCommand *last_running(const CommandList *list, const LoggedFile *file,
                                         int64_t deadline)
{
    const LoggedCommand *last = NULL;
    int64_t changed = file->changed / 1000;
    for (; list; list = list->next) {
        const LoggedCommand *command = list->command;
        if (command->start <= changed + FILE_CLOCK_TICK &&
            changed <= command->end + FILE_CLOCK_TICK && command->start < deadline &&
            command->end <= deadline && (!last || command->start > last->start) &&
            !has_read(command, file))
            last = command;
    }
    return last;
}

const LoggedCommand *commands_find_writer(const Commands *commands, const LoggedFile *file,
                                          int64_t deadline)
{
    const CommandList *const *namers = map_find(&commands->by_stem, MAP_KEY(file->stem));
    const LoggedCommand *writer = namers ? last_running(*namers, file, deadline) : NULL;
    return writer ? writer : last_running(commands->own_tools, file, deadline);
}

void commands_release(Commands *commands)
{
    map_release(&commands->by_stem);
    arena_release(&commands->arena);
}
