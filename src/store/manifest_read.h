/* A wrapped compile: its manifest, and the files beside it, which together are one job. */
#ifndef STORE_MANIFEST_READ_H
#define STORE_MANIFEST_READ_H

#include <stdbool.h>

/* Whether a file beside a manifest may hold that job's stats. */
bool manifest_has_part(const char *name);

#endif
