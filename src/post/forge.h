/* How the services that host pull requests differ. */
#ifndef POST_FORGE_H
#define POST_FORGE_H

#include "base/text.h"

typedef enum { FORGE_GITHUB, FORGE_GITLAB, FORGE_COUNT } ForgeId;

/* A list of variables ends in NULL, and the first that is set wins. */
typedef struct {
    const char *name, *title;
    const char *default_url, *url_variable;
    /* Outside CI these name the server, as they do for the forge's own command-line tool. */
    const char *host_variables[5];
    /* Where a server of one's own has its API, and the tokens that are only for such a server. */
    const char *api_path, *own_server_tokens[3];
    const char *repository_variables[3], *token_variables[3];
    /* Names a file that the job's page shows; NULL if there is no such thing. */
    const char *summary_variable;

    const char *token_header, *accept_header;
    /* The repository is one part of the path, not an owner and a name. */
    bool encodes_repository;
    /* Paths take the repository and the number. A comment's id follows the second. */
    const char *comments_path, *comment_path, *update_method;
    /* Members of a comment: its author, and that account's name. */
    const char *author_member, *login_member;
    /* Headers of a reply. */
    const char *remaining_header, *reset_header;

    size_t most_bytes;
    /* A line that starts with a slash is run as a command. */
    bool has_quick_actions;
} Forge;

extern const Forge forges[FORGE_COUNT];

#endif
