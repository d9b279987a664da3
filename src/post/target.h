/* Which pull request to post to, and with what token: from options, or else from CI's variables. */
#ifndef POST_TARGET_H
#define POST_TARGET_H

#include "base/json.h"
#include "post/forge.h"

/* What the user gave; NULL or 0 for the rest. */
typedef struct {
    const Forge *forge;
    const char *url, *repository, *token_file, *token_variable;
    unsigned number;
} TargetOptions;

typedef struct {
    const Forge *forge;
    /* The API's root, and the repository as a path has it. */
    Buffer api_url, repository;
    /* A host variable named a server that is not the forge's public one. */
    bool is_own_server;
    /* The workflow run whose pull request must be looked up, or NULL. */
    json_t *run;
    /* Once the number is known: the list of comments, and what a comment's id is added to. */
    Buffer comments_url, comment_url;
    Buffer token;
} Target;

/* Fills in all but the token. */
bool target_locate(Target *target, const TargetOptions *options, Error *error);
/* Gives it the number that was looked up. */
void target_aim(Target *target, unsigned number);
bool target_read_token(Target *target, const TargetOptions *options, Error *error);
/* The file that the job's page shows, or NULL. */
const char *target_summary_path(const Target *target);
void target_release(Target *target);

#endif
