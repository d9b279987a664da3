/* Giving the compiler another file than the one that it opens, to write or to read. */
/* This would make one function of the two below. */
#undef _FILE_OFFSET_BITS
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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

static void note_read(const struct stat *status)
{
    const char *path = getenv(GUEST_READS);
    int list = path ? openat(AT_FDCWD, path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666) : -1;
    if (list < 0)
        return;
    dprintf(list, OVERLAY_NAME " %jd\n", (intmax_t)status->st_dev, (intmax_t)status->st_ino,
            (intmax_t)status->st_size);
    close(list);
}

/* A file has many paths and one inode. */
static int overlaid(int descriptor, int flags)
{
    const char *overlay = getenv(GUEST_OVERLAY);
    struct stat status;
    char path[PATH_MAX];
    if (!overlay || descriptor < 0 || fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode))
        return descriptor;
    note_read(&status);
    snprintf(path, sizeof path, "%s/" OVERLAY_NAME, overlay, (intmax_t)status.st_dev,
             (intmax_t)status.st_ino);
    if (access(path, F_OK) != 0)
        return descriptor;
    close(descriptor);
    return openat(AT_FDCWD, path, O_RDONLY | (flags & O_CLOEXEC));
}

static int open_file(const char *path, int flags, ...)
{
    char diverted[PATH_MAX];
    va_list rest;
    va_start(rest, flags);
    mode_t mode = flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    int descriptor =
        openat(AT_FDCWD, flags & O_CREAT ? destination_of(path, diverted) : path, flags, mode);
    return (flags & O_ACCMODE) == O_RDONLY ? overlaid(descriptor, flags) : descriptor;
}

__typeof__(open) open __attribute__((alias("open_file")));   /* NOLINT */
__typeof__(open) open64 __attribute__((alias("open_file"))); /* NOLINT */
