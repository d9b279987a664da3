/* Storing the include graphs of a repetition. */
#ifndef STORE_INCLUDES_WRITE_H
#define STORE_INCLUDES_WRITE_H

#include "base/error.h"
#include "model/includes.h"

/* Writes INCLUDES_FILE into a run's directory. */
bool includes_write(const Includes *includes, const char *directory, Error *error);
/* Writes the rows of that file. Records have no marker, so there the rows give the roots too. */
void includes_put(FILE *out, const Includes *includes, bool has_roots);

#endif
