/* Writing a baseline. */
#ifndef STORE_BASELINE_WRITE_H
#define STORE_BASELINE_WRITE_H

#include "base/error.h"
#include "store/baseline.h"

/* Replaces a file with the rows in their order, whole or not at all. */
bool baseline_write_file(const char *path, const Baseline *baseline, Error *error);

#endif
