/* Listing commits along first parents, so that a merge is one commit with all that it brought. */
#ifndef HISTORY_COMMITS_H
#define HISTORY_COMMITS_H

#include "history/chronicle.h"
#include "pr/command.h"

/* `tip` is a full name. Lists it and all its ancestors that the repository has. */
bool commits_up_to(Commits *commits, const char *tip, const char *root, Runner *runner,
                   Error *error);
/* Reads A..B, in the repository around the working directory. The list has both ends. */
bool commits_of_range(Commits *commits, const char *range, Runner *runner, Error *error);

#endif
