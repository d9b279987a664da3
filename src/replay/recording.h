/* The compiles of a collected build: those of its last complete repetition. */
#ifndef REPLAY_RECORDING_H
#define REPLAY_RECORDING_H

#include "launch/compile.h"

typedef struct {
    Manifest manifest;
    const char *place;
    /* As reports give them. */
    const char *module, *file, *variant;
} Recorded;

typedef struct {
    const char *root;
    VECTOR(Recorded) compiles;
    Arena arena;
} Recording;

/* Release it whether or not this fails. */
bool recording_read(Recording *recording, const char *directory, Error *error);
void recording_release(Recording *recording);

/* Begins the same compile again, in the place where it was recorded. */
void recorded_compile(const Recorded *recorded, Compile *compile);

#endif
