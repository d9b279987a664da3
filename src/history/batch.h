/* Having stats-compare read two measured sides, and taking a batch from its JSON. */
#ifndef HISTORY_BATCH_H
#define HISTORY_BATCH_H

#include "history/chronicle.h"
#include "pr/measure.h"

/* Release the batch whether or not this fails. Its strings are the runner's. */
bool batch_read(Batch *batch, const Measured *measured, bool wants_cause, const Request *request,
                const Bench *bench, Error *error);
/* Has stats-compare check the options that it will get. */
bool batch_check_options(const Request *request, const Bench *bench, Error *error);

#endif
