#include "wrap/perf_jit.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/files.h"
#include "base/path.h"

#define FORK "PERF_RECORD_FORK("
#define DUMP_PREFIX "jit-"

/* An older file of the same name is from another process that had the same number. */
static void add_if_fresh(JitFiles *files, Words *list, const char *path)
{
    size_t known = files->seen.count;
    const char *kept = map_intern(&files->seen, text_of(path));
    struct stat status;
    if (files->seen.count > known && lstat(path, &status) == 0 && S_ISREG(status.st_mode) &&
        status.st_mtime >= files->since)
        VECTOR_PUSH(*list, kept);
}

static void read_event(const char *line, void *context)
{
    JitFiles *files = context;
    const char *fork = strstr(line, FORK);
    const char *mapping = strstr(line, "PERF_RECORD_MMAP");
    const char *path =
        mapping && strstr(mapping, "]: ") ? strstr(strstr(mapping, "]: "), " /") : NULL;
    if (fork) {
        /* perf looks for maps there and nowhere else. */
        long pid = strtol(fork + strlen(FORK), NULL, 10);
        add_if_fresh(files, &files->maps, arena_format(&files->arena, "/tmp/perf-%ld.map", pid));
    } else if (path && fnmatch(DUMP_PREFIX "[0-9]*.dump\n", path_base_name(path), 0) == 0) {
        add_if_fresh(files, &files->dumps, arena_copy(&files->arena, path + 1, strlen(path) - 2));
    }
}

bool jit_files_find(JitFiles *files, PerfCommand *command, const char *recording, time_t since,
                    Error *error)
{
    files->since = since;
    return perf_run(command,
                    (const char *[]){"script", "-i", recording, "-F", "pid", "--show-task-events",
                                     "--show-mmap-events", NULL},
                    read_event, files, error);
}

void jit_files_remove(JitFiles *files)
{
    Arena *arena = &files->arena;
    Words paths = {0};
    for (size_t i = 0; i < files->dumps.count; i++) {
        const char *dump = files->dumps.items[i];
        Text directory = path_directory(dump);
        long pid = strtol(path_base_name(dump) + strlen(DUMP_PREFIX), NULL, 10);
        directory_list(arena_copy(arena, directory.bytes, directory.length),
                       arena_format(arena, "jitted-%ld-*.so", pid), &paths, arena);
    }
    Words *lists[] = {&paths, &files->dumps, &files->maps};
    for (size_t list = 0; list < COUNT_OF(lists); list++) {
        for (size_t i = 0; i < lists[list]->count; i++)
            unlink(lists[list]->items[i]);
        free(lists[list]->items);
    }
    map_release(&files->seen);
    arena_release(arena);
}
