#include "model/identity.h"

#include <inttypes.h>
#include <stdlib.h>

/* The parts are in hexadecimal, each followed by a hyphen; then comes one of these. */
#define WHOLE "whole"
#define PARTIAL "partial"

const char *identity_format(const Identity *identity, Arena *arena)
{
    const char *text = "";
    for (IdentityPart part = 0; part < IDENTITY_PART_COUNT; part++)
        text = arena_format(arena, "%s%" PRIx64 "-", text, identity->parts[part]);
    return arena_format(arena, "%s%s", text, identity->is_whole ? WHOLE : PARTIAL);
}

Identity identity_parse(const char *text)
{
    Identity identity = {.is_known = text};
    for (IdentityPart part = 0; identity.is_known && part < IDENTITY_PART_COUNT; part++) {
        char *end;
        identity.parts[part] = strtoull(text, &end, 16);
        identity.is_known = end > text && *end == '-';
        text = end + 1;
    }
    identity.is_whole = identity.is_known && string_is(text, WHOLE);
    return identity.is_known ? identity : (Identity){0};
}

bool identities_are_equal(const Identity *a, const Identity *b)
{
    return a->is_whole && b->is_whole && memcmp(a->parts, b->parts, sizeof a->parts) == 0;
}

unsigned identities_differences(const Identity *a, const Identity *b)
{
    if (!a->is_known || !b->is_known)
        return DIFFERS_IN_COMPILER;
    /* A link's inputs are outputs, which flags alone can change. */
    bool has_sources = a->parts[IDENTITY_SOURCES] || b->parts[IDENTITY_SOURCES];
    return (a->parts[IDENTITY_COMPILER] != b->parts[IDENTITY_COMPILER] ? DIFFERS_IN_COMPILER : 0) |
           (a->parts[IDENTITY_COMMAND] != b->parts[IDENTITY_COMMAND] ? DIFFERS_IN_COMMAND : 0) |
           (has_sources && a->parts[IDENTITY_INPUTS] != b->parts[IDENTITY_INPUTS]
                ? DIFFERS_IN_INPUTS
                : 0);
}

bool differences_are_of_sources(unsigned differences)
{
    return !(differences & DIFFERS_IN_COMPILER) && differences & DIFFERS_IN_INPUTS;
}
