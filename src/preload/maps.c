/* Telling a replay which files the compiler runs from. */
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "preload/guest.h"

/* At the start, since some compilers end without running destructors; at the end, for plugins. */
__attribute__((constructor, destructor)) static void list_mapped_files(void)
{
    const char *path = getenv(GUEST_MAPS);
    if (!path)
        return;
    int maps = open("/proc/self/maps", O_RDONLY | O_CLOEXEC);
    int list = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    char block[4096];
    for (ssize_t count; maps >= 0 && list >= 0 && (count = read(maps, block, sizeof block)) > 0 &&
                        write(list, block, (size_t)count) == count;) {
    }
    if (maps >= 0)
        close(maps);
    if (list >= 0)
        close(list);
}
