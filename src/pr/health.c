#include "pr/health.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/files.h"

enum { FEWEST_BYTES = 64 * 1024, FEWEST_INODES = 4, AMPLE_FACTOR = 16 * 1024 };

static intmax_t read_kills(const char *path)
{
    static const char key[] = "\noom_kill ";
    char text[1024];
    file_read_opening(path, text, sizeof text);
    const char *line = strstr(text, key);
    return line ? strtoimax(line + strlen(key), NULL, 10) : -1;
}

/* A container sees its own group at the top, and a group may leave the counting to its parent. */
static intmax_t kills_in_group(const char *top, char *group, const char *file, Arena *arena)
{
    for (;;) {
        intmax_t kills = read_kills(arena_format(arena, "%s%s/%s", top, group, file));
        char *slash = strrchr(group, '/');
        if (kills >= 0 || !slash)
            return kills > 0 ? kills : 0;
        *slash = '\0';
    }
}

/* Each line is "ID:CONTROLLERS:PATH", with no controllers in version 2. */
static intmax_t count_memory_kills(void)
{
    char text[8192];
    Arena arena = {0};
    intmax_t kills = 0;
    file_read_opening("/proc/self/cgroup", text, sizeof text);
    char *rest = NULL;
    for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        char *first = strstr(line, ":memory:");
        if (first)
            kills += kills_in_group("/sys/fs/cgroup/memory", first + strlen(":memory:"),
                                    "memory.oom_control", &arena);
        else if (string_starts_with(line, "0::"))
            kills +=
                kills_in_group("/sys/fs/cgroup", line + strlen("0::"), "memory.events", &arena);
    }
    arena_release(&arena);
    return kills;
}

/* How many times over it has the least room that will do. A total of zero means no limit. */
static uintmax_t room_in(const char *path)
{
    struct statvfs system;
    if (statvfs(path, &system) != 0)
        return UINTMAX_MAX;
    /* Blocks that are reserved for root are there for root's builds. */
    uintmax_t blocks = geteuid() ? system.f_bavail : system.f_bfree;
    uintmax_t by_bytes = system.f_blocks ? blocks * system.f_frsize / FEWEST_BYTES : UINTMAX_MAX;
    uintmax_t by_inodes = system.f_files ? system.f_favail / FEWEST_INODES : UINTMAX_MAX;
    return by_bytes < by_inodes ? by_bytes : by_inodes;
}

void health_begin(Health *health, const char *checkouts, const char *measurements)
{
    *health = (Health){
        .checkouts = checkouts, .measurements = measurements, .memory_kills = count_memory_kills()};
}

void health_sample(void *untyped)
{
    Health *health = untyped;
    if (!health->shortage && !room_in(health->checkouts))
        health->shortage = "the file system of TMPDIR ran out of space or inodes";
    if (!health->shortage && !room_in(health->measurements))
        health->shortage = "the file system of the output ran out of space or inodes";
}

bool health_is_cramped(const char *path, const char *other)
{
    uintmax_t room = room_in(path);
    return room < AMPLE_FACTOR && room < room_in(other) / 2;
}

const char *health_complaint(Health *health)
{
    health_sample(health);
    if (!health->shortage && count_memory_kills() > health->memory_kills)
        return "a process was killed for lack of memory";
    return health->shortage;
}
