#include "process/family.h"

#include <limits.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "base/files.h"

/* Files in /proc have no size to read by. The caller frees the line. */
static char *read_line(const char *path)
{
    char *line = NULL;
    size_t capacity = 0;
    FILE *file = fopen(path, "re");
    if (file && getdelim(&line, &capacity, '\0', file) < 0) {
        free(line);
        line = NULL;
    }
    if (file)
        fclose(file);
    return line;
}

void family_add_children(pid_t parent, Pids *pids)
{
    Arena arena = {0};
    Words threads = {0};
    directory_list(arena_format(&arena, "/proc/%jd/task", (intmax_t)parent), "*", &threads, &arena);
    for (size_t i = 0; i < threads.count; i++) {
        char *line = read_line(arena_format(&arena, "%s/children", threads.items[i]));
        char *at = line;
        for (long child; at && (child = strtol(at, &at, 10)) > 0;)
            VECTOR_PUSH(*pids, (pid_t)child);
        free(line);
    }
    free(threads.items);
    arena_release(&arena);
}

void family_add_descendants(Pids *pids)
{
    for (size_t i = 0; i < pids->count; i++)
        family_add_children(pids->items[i], pids);
}

static Amount own_cpu(pid_t pid)
{
    struct timespec time = {0};
#ifdef __linux__
    clockid_t clock;
    if (clock_getcpuclockid(pid, &clock) == 0)
        clock_gettime(clock, &time);
#else
    (void)pid;
#endif
    return time.tv_sec * AMOUNT_ONE + time.tv_nsec;
}

/* The line is "PID (NAME) STATE", and numbers, of which the 13th and 14th are the children's. */
bool family_look_at(pid_t pid, Relative *relative)
{
    enum { FIELDS_BEFORE_CHILDREN = 12 };
    char path[64];
    snprintf(path, sizeof path, "/proc/%jd/stat", (intmax_t)pid);
    char *line = read_line(path);
    const char *name = line ? strchr(line, '(') : NULL;
    char *at = name ? strrchr(line, ')') : NULL;
    bool is_there = at && strlen(at) > strlen(") R");
    if (is_there) {
        *relative =
            (Relative){.is_running = at[2] == 'R', .has_ended = at[2] == 'Z', .cpu = own_cpu(pid)};
        snprintf(relative->name, sizeof relative->name, "%.*s", (int)(at - name - 1), name + 1);
        at += strlen(") R");
        for (int field = 0; field < FIELDS_BEFORE_CHILDREN + 2; field++) {
            Amount ticks = strtoll(at, &at, 10);
            if (field >= FIELDS_BEFORE_CHILDREN)
                relative->children_cpu += ticks * AMOUNT_ONE / sysconf(_SC_CLK_TCK);
        }
    }
    free(line);
    return is_there;
}

const char *family_program(pid_t pid, Arena *arena)
{
    char target[PATH_MAX];
    ssize_t length =
        readlink(arena_format(arena, "/proc/%jd/exe", (intmax_t)pid), target, sizeof target - 1);
    if (length <= 0)
        return NULL;
    target[length] = '\0';
    if (string_ends_with(target, " (deleted)"))
        length -= (ssize_t)strlen(" (deleted)");
    return arena_copy(arena, target, (size_t)length);
}
