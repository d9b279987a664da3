/* C++ names as their authors wrote them. */
#ifndef BASE_DEMANGLE_H
#define BASE_DEMANGLE_H

#include "base/memory.h"

/* `name` itself if it is not mangled, or if there is no C++ runtime library. */
const char *demangle(Arena *arena, const char *name);

#endif
