/* Making a pull request have one comment with the draft's text. */
#ifndef POST_PUBLISH_H
#define POST_PUBLISH_H

#include "post/client.h"
#include "post/draft.h"

/* Creates or updates the comment, and says which. With a token that may not write, it falls back
 * to the job's summary if there is one. `author` is the token's account, or NULL. */
bool publish(Client *client, const Draft *draft, const char *author, Error *error);

#endif
