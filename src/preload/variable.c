/* A variable that only the compiler's check of its options sees. */
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "preload/guest.h"

/* Not through dlsym, which allocates, because an allocator asks for its settings as it starts. */
static char *look_up(const char *name)
{
    size_t length = strlen(name);
    for (char **entry = environ; entry && *entry; entry++)
        if (strncmp(*entry, name, length) == 0 && (*entry)[length] == '=')
            return *entry + length + 1;
    return NULL;
}

static char *read_variable(const char *name)
{
    static char set[] = "1";
    char *once = look_up(GUEST_SET_ONCE);
    if (!once || !*once || strcmp(once, name) != 0)
        return look_up(name);
    /* Emptied in place, so that what the compiler starts does not see it either. */
    *once = '\0';
    return set;
}

__typeof__(getenv) getenv __attribute__((alias("read_variable"))); /* NOLINT */
