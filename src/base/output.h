/* Writing a result whole or not at all. */
#ifndef BASE_OUTPUT_H
#define BASE_OUTPUT_H

#include "base/error.h"
#include "base/text.h"

/* One may be open at a time. */
typedef struct {
    FILE *stream;
    const char *name;
    char *destination; /* NULL when written in place: standard output, a device or a pipe */
    Buffer temporary;
    bool is_unnamed; /* `temporary` is only its directory so far */
} Output;

/* Opens a file beside `path`, or standard output for NULL and "-". A signal leaves none. */
bool output_open(Output *output, const char *path, Error *error);
/* Checks every write so far. On failure the output is discarded. */
bool output_flush(Output *output, Error *error);
/* Checks every write, then moves the file into place. On failure the old one is untouched. */
bool output_commit(Output *output, Error *error);
void output_discard(Output *output);

/* For bulk output: if `stream` is a pipe, makes it hold more, so that its two ends seldom wait for
 * each other. */
void output_widen_pipe(FILE *stream);

#endif
