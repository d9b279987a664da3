#include "replay/memory.h"

#include <stdlib.h>

#include "model/job.h"

/* The number after `key` at the start of a line; absent if there is none, as for "max". */
static Amount read_number(const char *path, const char *key)
{
    Amount number = AMOUNT_ABSENT;
    char line[256];
    FILE *file = fopen(path, "re");
    while (file && number == AMOUNT_ABSENT && fgets(line, sizeof line, file)) {
        char *end = line;
        unsigned long long value =
            string_starts_with(line, key) ? strtoull(line + strlen(key), &end, 10) : 0;
        number = end > line + strlen(key) ? (Amount)value : AMOUNT_ABSENT;
    }
    if (file)
        fclose(file);
    return number;
}

/* The two versions of cgroups have their own names. Cached files give way when there is need. */
static const struct {
    const char *controller, *mount, *limit, *usage, *cached;
} versions[] = {
    {"::", "", "memory.max", "memory.current", "file "},
    {":memory:", "/memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_cache "},
};

static Amount room_in_group(const char *group, size_t version, Arena *arena)
{
    Amount limit = read_number(arena_format(arena, "%s/%s", group, versions[version].limit), "");
    Amount usage = read_number(arena_format(arena, "%s/%s", group, versions[version].usage), "");
    Amount cached =
        read_number(arena_format(arena, "%s/memory.stat", group), versions[version].cached);
    if (limit == AMOUNT_ABSENT)
        return AMOUNT_ABSENT;
    return limit - (usage == AMOUNT_ABSENT ? 0 : usage) + (cached == AMOUNT_ABSENT ? 0 : cached);
}

/* A line of /proc/self/cgroup is "NUMBER:CONTROLLER:PATH". */
static Amount room_in_groups(const char *top, char *line, Arena *arena)
{
    Amount room = AMOUNT_ABSENT;
    line[strcspn(line, "\n")] = '\0';
    for (size_t version = 0; version < COUNT_OF(versions); version++) {
        char *path = strstr(line, versions[version].controller);
        path = path ? path + strlen(versions[version].controller) : NULL;
        for (char *end = path ? path + strlen(path) : NULL; end; end = strrchr(path, '/')) {
            *end = '\0';
            const char *group =
                arena_format(arena, "%s/sys/fs/cgroup%s%s", top, versions[version].mount, path);
            room = merge_values(MERGE_MIN, room, room_in_group(group, version, arena));
        }
    }
    return room;
}

Amount memory_available_below(const char *top)
{
    Arena arena = {0};
    Amount room = read_number(arena_format(&arena, "%s/proc/meminfo", top), "MemAvailable:");
    room = room == AMOUNT_ABSENT ? room : room * 1024;
    char line[4096];
    FILE *groups = fopen(arena_format(&arena, "%s/proc/self/cgroup", top), "re");
    while (groups && fgets(line, sizeof line, groups))
        room = merge_values(MERGE_MIN, room, room_in_groups(top, line, &arena));
    if (groups)
        fclose(groups);
    arena_release(&arena);
    return room == AMOUNT_ABSENT ? AMOUNT_LIMIT : room * AMOUNT_ONE;
}

Amount memory_available(void)
{
    return memory_available_below("");
}
