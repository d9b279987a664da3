/* The table of input formats, and reading one file with the one that knows it. */
#ifndef LOAD_FORMATS_H
#define LOAD_FORMATS_H

#include "read/reader.h"

/* One thread's state for each format. */
typedef struct FormatStates FormatStates;

/* Readies a reader for every format. */
void formats_attach(Reader *reader);
void formats_detach(Reader *reader);
/* The format that would take a file as one of several that are a job; or NULL. */
const Format *format_with_part(const char *name);

/* Reads the reader's file. `format` gets the one that identified it, or NULL. */
ReadResult formats_read(Reader *reader, const Format **format);
/* Gives the archive that a named file has just proved to be, or NULL. The caller frees it. */
Bundle *formats_take_bundle(Reader *reader);
/* Adds a list of all that can be read. */
void formats_describe(const Reader *reader, Buffer *out);

#endif
