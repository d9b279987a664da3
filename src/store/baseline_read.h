/* Reading a baseline's rows as they are. As an INPUT, it goes through the table of formats. */
#ifndef STORE_BASELINE_READ_H
#define STORE_BASELINE_READ_H

#include "base/error.h"
#include "store/baseline.h"

/* Adds the rows of a file, and sorts them. It may have none. */
bool baseline_read_file(const char *path, Baseline *baseline, Error *error);
/* The same, for a file that is about to be updated and need not exist. */
bool baseline_read_existing(const char *path, Baseline *baseline, Error *error);

#endif
