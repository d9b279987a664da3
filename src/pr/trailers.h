/* The messages of a pull request's commits, in which stats-compare finds the accepted costs. */
#ifndef PR_TRAILERS_H
#define PR_TRAILERS_H

#include "pr/revisions.h"

#define TRAILERS_FILE "commits.txt"

/* Writes those that may have a trailer to `path`. Fails if one is malformed. */
bool trailers_collect(const char *const commits[SIDE_COUNT], const char *path, Runner *runner,
                      Error *error);

#endif
