/* Writing a baseline. */
#ifndef WRITE_BASELINE_H
#define WRITE_BASELINE_H

#include "base/error.h"
#include "model/baseline.h"

/* Replaces a file with the rows in their order, whole or not at all. */
bool baseline_write_file(const char *path, const Baseline *baseline, Error *error);

#endif
