/* Storing the include graphs of a repetition. */
#ifndef STORE_INCLUDES_WRITE_H
#define STORE_INCLUDES_WRITE_H

#include "base/error.h"
#include "model/includes.h"

/* Writes INCLUDES_FILE into a run's directory, and puts the graphs in order. */
bool includes_write(Includes *includes, const char *directory, Error *error);

#endif
