/* The files that JIT compilers write for perf, outside the directory that we were given. */
#ifndef WRAP_PERF_JIT_H
#define WRAP_PERF_JIT_H

#include "base/map.h"
#include "wrap/perf_command.h"

/* Zeroed is empty. */
typedef struct {
    /* Those of recorded processes: perf-PID.map, and jit-PID.dump wherever it was mapped from. */
    Words maps, dumps;
    time_t since;
    Map seen;
    Arena arena;
} JitFiles;

/* Finds the files that were written since a recording began. */
bool jit_files_find(JitFiles *files, PerfCommand *command, const char *recording, time_t since,
                    Error *error);
/* Deletes them, and what `perf inject` made of them. Releases the list. */
void jit_files_remove(JitFiles *files);

#endif
