/* The compiles of a collected build: those of its last complete repetition. */
#ifndef REPLAY_RECORDING_H
#define REPLAY_RECORDING_H

#include "compile/compile.h"
#include "model/account.h"
#include "model/identity.h"

typedef struct {
    /* With its secrets put back, if they can be. */
    Manifest manifest;
    Secrets *secrets;
    bool lacks_secrets;
    const char *place;
    /* As reports give them. */
    const char *module, *file, *variant;
    Identity identity;
} Recorded;

typedef struct {
    const char *root, *source_bytes, *unread;
    /* The path of its table of symbols, which may not be there. */
    const char *symbols;
    VECTOR(Recorded) compiles;
    /* Of all its complete repetitions. */
    VECTOR(Account) accounts;
    Arena arena;
} RecordedBuild;

/* Release it whether or not this fails. */
bool recording_read(RecordedBuild *recording, const char *directory, Error *error);
void recording_release(RecordedBuild *recording);

/* Its manifest as a round has it: without the command, which would be most of its bytes, or a
 * report. It borrows all that it has. */
Manifest recorded_for_round(const Recorded *recorded);
/* Begins the same compile again, in the place where it was recorded. */
void recorded_compile(const Recorded *recorded, Compile *compile);

#endif
