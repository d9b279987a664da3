/* The text to post: a marker that the page does not show, then the user's file. */
#ifndef POST_DRAFT_H
#define POST_DRAFT_H

#include "base/error.h"
#include "post/forge.h"

typedef struct {
    /* The marker is the body's first line. */
    Buffer marker, body;
} Draft;

/* Reads `path`, or standard input for "-". Fails on text that the forge could not take whole. */
bool draft_read(Draft *draft, const char *path, const char *key, const Forge *forge, Error *error);
/* Whether a comment's body begins with the same marker. One that quotes it does not. */
bool draft_marks(const Draft *draft, const char *body);
/* Adds the text to the end of a file. */
bool draft_append(const Draft *draft, const char *path, Error *error);
void draft_release(Draft *draft);

#endif
