/* A build as records. */
#ifndef WRITE_RECORDS_H
#define WRITE_RECORDS_H

#include "model/build.h"

/* The closing row is written only if all else was. */
bool records_write(FILE *out, const Build *build, Error *error);

#endif
