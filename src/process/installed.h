/* Finding the programs and libraries that were built or installed with the running one. */
#ifndef PROCESS_INSTALLED_H
#define PROCESS_INSTALLED_H

#include "base/files.h"

/* An absolute path, or NULL if it is nowhere. */
const char *installed_file(const char *name, Arena *arena);
/* The same for a library, by a path that LD_PRELOAD can hold while this process lives. */
const char *installed_library(const char *name, Arena *arena);
/* Adds a library to an environment's LD_PRELOAD. */
void environment_preload(Words *environment, const char *library, Arena *arena);
/* Preloads the guest library, and sets one of its variables. False if it is not installed. */
bool environment_ask_guest(Words *environment, const char *variable, const char *value,
                           Arena *arena);

#endif
