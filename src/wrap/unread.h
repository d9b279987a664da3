/* Looking through a project, once its build has ended, for the sources that no compile read. */
#ifndef WRAP_UNREAD_H
#define WRAP_UNREAD_H

#include "base/map.h"
#include "base/words.h"

/* Gives the list of model/unread.h. `read` is keyed by absolute path. The project is the git work
 * trees that hold the compiled `sources`; outside git, the root or the source's directory. */
const char *unread_find(const char *root, const Words *sources, const Map *read, Arena *arena);

#endif
