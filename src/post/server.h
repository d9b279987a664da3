/* Which server gets the token: the one that an option names, or CI's, or that of gh and glab. */
#ifndef POST_SERVER_H
#define POST_SERVER_H

#include "post/target.h"

/* Sets the target's forge, the root of its API, and whether that is the user's own server. */
bool server_choose(Target *target, const TargetOptions *options, Error *error);

#endif
