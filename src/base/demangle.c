#include "base/demangle.h"

#include <stdlib.h>

#include "base/text.h"

#ifdef HAVE_CXA_DEMANGLE
/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl*): its header is for C++ only. */
char *__cxa_demangle(const char *mangled, char *buffer, size_t *length, int *status);

const char *demangle(Arena *arena, const char *name)
{
    /* Without the prefix, a function called "f" would be read as the type float. */
    char *plain = string_starts_with(name, "_Z") ? __cxa_demangle(name, NULL, NULL, NULL) : NULL;
    const char *result = plain ? arena_copy(arena, plain, strlen(plain)) : name;
    free(plain);
    return result;
}
#else
const char *demangle(Arena *arena, const char *name)
{
    (void)arena;
    return name;
}
#endif
