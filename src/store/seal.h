/* What lets a replay put secrets back. A job's place holds them under a one-time pad, and the pad
 * stays on the machine that collected it. Neither tells anything without the other but a length. */
#ifndef STORE_SEAL_H
#define STORE_SEAL_H

#include "store/secrets.h"

/* A new path for a repetition's pad, in the user's state directory; NULL if there is none. */
const char *seal_choose_pad(Arena *arena);
/* Keeps the secrets that are used in a job's place, under a one-time pad that is added to `pad`.
 * That may be NULL, and then the place says only that some are lost. */
void seal_secrets(const Secrets *secrets, const char *place, const char *pad);
/* Adds those that a place keeps. False if it has some, and this machine lacks their pad. */
bool seal_open(Secrets *secrets, const char *place);

#endif
