/* The table of input formats, and reading one file with the one that knows it. */
#ifndef LOAD_FORMATS_H
#define LOAD_FORMATS_H

#include "read/reader.h"

/* One thread's state for each format. */
typedef struct FormatStates FormatStates;

FormatStates *format_states_new(void);
void format_states_free(FormatStates *states);

/* Reads the reader's file. `format` gets the one that identified it, or NULL. */
ReadResult formats_read(Reader *reader, const Format **format);
/* Gives the archive that a named file has just proved to be, or NULL. The caller frees it. */
Bundle *formats_take_bundle(Reader *reader);
/* For a format whose file stands for others: reads one of them into the one job that was begun. */
ReadResult formats_read_part(Reader *reader, const InputFile *part);
/* Adds a list of all that can be read. */
void formats_describe(Buffer *out);

#endif
