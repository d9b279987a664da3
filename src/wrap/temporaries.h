/* Giving a job a name that is the same in every run, though its files had temporary ones. */
#ifndef WRAP_TEMPORARIES_H
#define WRAP_TEMPORARIES_H

#include "base/map.h"
#include "compile/compiler.h"

/* For a build that has ended. The caller sets the root, and zeroes the rest. */
typedef struct {
    const char *root;
    /* The directories that have been searched, and the paths of their files by stamp. */
    Map searched, paths;
    Arena arena;
} Temporaries;

/* Where an output is now: its own path, or the one in that directory that the build has renamed it
 * to. NULL if it is neither. */
const char *temporaries_find(Temporaries *temporaries, const Product *product);
/* Sets a manifest's `is_temporary`, and its file and variant, which then last as long as these. */
void temporaries_name_job(Temporaries *temporaries, const Compile *compile, Manifest *manifest);
/* Whether a compile that failed was trying something out: its inputs have gone, or been rewritten.
 */
bool temporaries_is_probe(const Compile *compile, const Manifest *manifest);
void temporaries_release(Temporaries *temporaries);

#endif
