/* The directories of Swift's -profile-stats-events and -profile-stats-entities. */
#ifndef COMPILERS_SWIFT_PROFILE_H
#define COMPILERS_SWIFT_PROFILE_H

#include <stdbool.h>

/* Whether a file may be one of such a directory's. They are one job, so a walk lists only one. */
bool swift_profile_has_part(const char *name);

#endif
