/* Which pull request to post to, and with what token: from options, or else from CI's variables. */
#ifndef POST_TARGET_H
#define POST_TARGET_H

#include "base/error.h"
#include "post/forge.h"

/* What the user gave; NULL or 0 for the rest. */
typedef struct {
    const Forge *forge;
    const char *url, *repository, *token_file, *token_variable;
    unsigned number;
} TargetOptions;

typedef struct {
    const Forge *forge;
    /* The API's root, the list of comments, and what a comment's id is added to. */
    Buffer api_url, comments_url, comment_url;
    Buffer token;
} Target;

/* Fills in all but the token. */
bool target_locate(Target *target, const TargetOptions *options, Error *error);
bool target_read_token(Target *target, const TargetOptions *options, Error *error);
/* The file that the job's page shows, or NULL. */
const char *target_summary_path(const Target *target);
void target_release(Target *target);

#endif
