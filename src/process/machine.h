/* Saying what kind of machine this is, without saying which. */
#ifndef PROCESS_MACHINE_H
#define PROCESS_MACHINE_H

#include "base/memory.h"

/* "Linux x86_64, AMD EPYC 7763, 4 cores" */
const char *machine_describe(Arena *arena);
/* The cores that such a description gives; 0 for NULL or any other text. */
unsigned machine_cores(const char *description);

#endif
