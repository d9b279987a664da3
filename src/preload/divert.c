/* Sending a file that the compiler insists on writing beside its output somewhere else. */
/* This would make one function of the two below. */
#undef _FILE_OFFSET_BITS
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "preload/guest.h"

static const char *destination_of(const char *path, char diverted[PATH_MAX])
{
    const char *base = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    for (const char *name = getenv(GUEST_DIVERT); name && *name;) {
        const char *to = strchr(name, DIVERT_SEPARATOR);
        const char *end = to ? strchr(++to, DIVERT_SEPARATOR) : NULL;
        if (!end)
            break;
        size_t length = strlen(base);
        if (name + length + 1 == to && memcmp(name, base, length) == 0 && end - to < PATH_MAX) {
            *(char *)mempcpy(diverted, to, (size_t)(end - to)) = '\0';
            return diverted;
        }
        name = end + 1;
    }
    return path;
}

static int open_file(const char *path, int flags, ...)
{
    char diverted[PATH_MAX];
    va_list rest;
    va_start(rest, flags);
    mode_t mode = flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    return openat(AT_FDCWD, flags & O_CREAT ? destination_of(path, diverted) : path, flags, mode);
}

__typeof__(open) open __attribute__((alias("open_file")));   /* NOLINT */
__typeof__(open) open64 __attribute__((alias("open_file"))); /* NOLINT */
