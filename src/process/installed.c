#include "process/installed.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/path.h"
#include "preload/guest.h"
#include "preload/protocol.h"

const char *installed_file(const char *name, Arena *arena)
{
    char *self = realpath("/proc/self/exe", NULL);
    Text own = path_directory(self ? self : INSTALLED_PROGRAMS "/.");
    const char *beside = arena_copy(arena, own.bytes, own.length);
    free(self);
    /* The second serves an installation that was moved whole. */
    const char *places[] = {beside, path_absolute(beside, "../libexec/" PACKAGE, arena),
                            INSTALLED_LIBRARIES};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        const char *path = arena_format(arena, "%s/%s", places[i], name);
        if (file_is_regular(path))
            return path;
    }
    return NULL;
}

const char *installed_library(const char *name, Arena *arena)
{
    const char *path = installed_file(name, arena);
    if (!path || !strpbrk(path, " :"))
        return path;
    /* LD_PRELOAD cannot quote those. */
    int held = open(path, O_RDONLY | O_CLOEXEC);
    return held < 0 ? NULL : arena_format(arena, "/proc/%ld/fd/%d", (long)getpid(), held);
}

static void add_to_list(Words *environment, const char *name, const char *item, Arena *arena)
{
    const char *own = words_variable(environment, name);
    words_set_variable(environment, name,
                       own && *own ? arena_format(arena, "%s:%s", own, item) : item, arena);
}

void environment_preload(Words *environment, const char *library, Arena *arena)
{
    add_to_list(environment, "LD_PRELOAD", library, arena);
    add_to_list(environment, SANITIZER_VARIABLE, SANITIZER_OPTION, arena);
}

bool environment_ask_guest(Words *environment, const char *variable, const char *value,
                           Arena *arena)
{
    const char *guest = installed_library(GUEST_LIBRARY, arena);
    const char *preloaded = words_variable(environment, "LD_PRELOAD");
    if (!guest)
        return false;
    if (!preloaded || !strstr(preloaded, guest))
        environment_preload(environment, guest, arena);
    words_set_variable(environment, variable, value, arena);
    return true;
}
