/* stats-pr --record. */
#ifndef HISTORY_RECORD_H
#define HISTORY_RECORD_H

#include "pr/measure.h"

/* Stores the comparison of each configuration, pairs the head with an anchor if it would be out of
 * reach, and pushes if asked. */
bool record_comparison(const Request *request, const Bench *bench, const Measured *measured,
                       Error *error);

#endif
