/* The pull request that a GitHub workflow ran for. The event does not name one that comes from a
 * fork, and the run's artifacts are the fork's to forge, so it is found by the run's head commit.
 */
#ifndef POST_WORKFLOW_RUN_H
#define POST_WORKFLOW_RUN_H

#include "post/client.h"

/* For the run of the client's target. Gives 0, and says so, if the pull request has since been
 * closed or has a newer commit. */
bool workflow_run_find_pull_request(Client *client, unsigned *number, Error *error);

#endif
