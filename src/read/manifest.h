/* A wrapped compile: its manifest, and the files beside it, which together are one job. */
#ifndef READ_MANIFEST_H
#define READ_MANIFEST_H

#include <stdbool.h>

/* Whether a file beside a manifest may hold that job's stats. */
bool manifest_has_part(const char *name);

#endif
