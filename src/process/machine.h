/* Saying what kind of machine this is, without saying which. */
#ifndef PROCESS_MACHINE_H
#define PROCESS_MACHINE_H

#include "base/memory.h"

/* "Linux x86_64, AMD EPYC 7763, 4 cores" */
const char *machine_describe(Arena *arena);

#endif
