/* A build as records. */
#ifndef STORE_RECORDS_WRITE_H
#define STORE_RECORDS_WRITE_H

#include "model/build.h"

/* Writes the opening. Send it before reading, so that a collector that fails leaves a
 * stream that was cut short, and not nothing at all. */
void records_begin(FILE *out);
/* Writes the rest. The closing row is written only if all else was. */
bool records_write(FILE *out, const Build *build, Error *error);

#endif
