/* A Source, line by line:
 *
 *     lines_init(&lines, source, error);
 *     while (lines_next(&lines, &line))
 *         if (!is_good(line))
 *             lines_fail(&lines, "expected ...");
 *     ok = lines_finish(&lines);
 *
 * The first error sticks and ends the loop. */
#ifndef BASE_LINES_H
#define BASE_LINES_H

#include "base/source.h"

/* A longer line is an error. */
enum { LINES_LONGEST = 64 << 20 };

typedef struct {
    /* Of the line last given: its number, from 1, and whether a newline ended it. */
    size_t number;
    bool has_ended;
    bool failed;
    Source *source;
    Error *error;
    size_t offset; /* of the next line, in the window */
    Buffer line;
} Lines;

/* Begins at the start of the source's window. */
void lines_init(Lines *lines, Source *source, Error *error);
/* Gives the next line without its LF or CRLF. It is terminated, may hold NULs, and lasts until the
 * next call. False at the end, or after an error. */
bool lines_next(Lines *lines, Text *line);
/* Fails if the line last given holds a NUL, which would cut a name short. */
bool lines_refuse_nul(Lines *lines);
/* Sets the error to "name:line: problem" for the line last given, and gives false. */
bool lines_fail(Lines *lines, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Releases the reader, and gives false if anything failed, a read included. */
bool lines_finish(Lines *lines);

#endif
