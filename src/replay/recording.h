/* The compiles of a collected build: those of its last complete repetition. */
#ifndef REPLAY_RECORDING_H
#define REPLAY_RECORDING_H

#include "launch/compile.h"
#include "model/account.h"

typedef struct {
    /* With its secrets put back, if they can be. */
    Manifest manifest;
    Secrets *secrets;
    bool lacks_secrets;
    const char *place;
    /* As reports give them. */
    const char *module, *file, *variant;
} Recorded;

typedef struct {
    const char *root;
    VECTOR(Recorded) compiles;
    /* Of all its complete repetitions. */
    VECTOR(Account) accounts;
    Arena arena;
} Recording;

/* Release it whether or not this fails. */
bool recording_read(Recording *recording, const char *directory, Error *error);
void recording_release(Recording *recording);

/* Begins the same compile again, in the place where it was recorded. */
void recorded_compile(const Recorded *recorded, Compile *compile);

#endif
