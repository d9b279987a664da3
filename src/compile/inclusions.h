/* What one compile includes, as its compiler tells it. */
#ifndef COMPILE_INCLUSIONS_H
#define COMPILE_INCLUSIONS_H

#include "compile/compile.h"

/* The members mean what those of model/includes.h do. */
typedef struct {
    /* A place among the files. */
    size_t to;
    unsigned number;
    const char *spelling;
} Inclusion;

typedef struct {
    const char *path; /* absolute */
    size_t bytes;
    uint64_t digest;
    bool is_system;
    VECTOR(Inclusion) lines;
} IncludedFile;

/* The source is the first. The strings are in the compile's arena. */
typedef struct {
    VECTOR(IncludedFile) files;
} Inclusions;

#endif
