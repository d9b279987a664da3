/* Finding our own comment among a pull request's. Anyone can write the marker, and a token that
 * may write can edit other people's comments, so the author is checked too. */
#ifndef POST_SEARCH_H
#define POST_SEARCH_H

#include "post/client.h"
#include "post/draft.h"

/* Set the first three members, and zero the rest. */
typedef struct {
    Client *client;
    const Draft *draft;
    /* The token's account; NULL to ask the forge. */
    const char *author;

    bool has_asked;
    Buffer asked_author;
    /* The result: the comment as the forge gave it, or NULL if there is none. */
    json_t *found;
    /* An array of the later comments that are certainly ours too, and have the same marker. */
    json_t *copies;
} Search;

/* Reads every page, and picks the oldest comment of ours. May be run again. */
CallResult search_run(Search *search, Error *error);
void search_release(Search *search);

json_int_t comment_id(const json_t *comment);
/* A member that is a string, or "". */
const char *comment_text(const json_t *comment, const char *member);

#endif
