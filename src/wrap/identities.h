/* Working out the identity of each compile of a build that has ended. */
#ifndef WRAP_IDENTITIES_H
#define WRAP_IDENTITIES_H

#include "model/identity.h"
#include "wrap/temporaries.h"

/* The caller sets the root, and zeroes the rest. */
typedef struct {
    const char *root;
    /* By path: what is known of each file that has been read. */
    Map files;
    /* Of the project's own text that the compiles read, each file once. */
    intmax_t source_bytes;
} Identities;

/* For a job that succeeded, whose inputs have been listed. */
Identity identities_find(Identities *identities, Temporaries *temporaries, Compile *compile,
                         const Manifest *manifest);
void identities_release(Identities *identities);

#endif
