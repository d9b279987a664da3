/* Digests of what a compile is, which say how it differs from its twin in another checkout. */
#ifndef MODEL_IDENTITY_H
#define MODEL_IDENTITY_H

#include <stdint.h>

#include "model/job.h"

typedef enum {
    /* With its plugins. */
    IDENTITY_COMPILER,
    /* With its environment. */
    IDENTITY_COMMAND,
    /* The files that it is a compile of; 0 for a link. */
    IDENTITY_SOURCES,
    IDENTITY_INPUTS,
    IDENTITY_OUTPUTS,
    IDENTITY_PART_COUNT
} IdentityPart;

/* Zeroed is unknown. */
typedef struct {
    uint64_t parts[IDENTITY_PART_COUNT];
    bool is_known;
    /* The parts cover all that it read. */
    bool is_whole;
} Identity;

/* As SETTING_IDENTITY has it. */
const char *identity_format(const Identity *identity, Arena *arena);
/* The text may be NULL. */
Identity identity_parse(const char *text);
/* Whether the two are proven to be the same work. */
bool identities_are_equal(const Identity *a, const Identity *b);

/* What differs between two builds, as bits. */
enum { DIFFERS_IN_COMPILER = 1, DIFFERS_IN_COMMAND = 2, DIFFERS_IN_INPUTS = 4 };

/* An unknown identity may differ in its compiler. */
unsigned identities_differences(const Identity *a, const Identity *b);
/* Whether the sources changed under the same compiler, given all the differences of two builds. */
bool differences_are_of_sources(unsigned differences);

#endif
