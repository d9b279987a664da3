/* The table of input formats, and reading one file with the one that knows it. */
#ifndef READ_FORMATS_H
#define READ_FORMATS_H

#include "read/reader.h"

/* One thread's state for each format. */
typedef struct FormatStates FormatStates;

FormatStates *format_states_new(void);
void format_states_free(FormatStates *states);

/* Reads the reader's file. `format` gets the one that identified it, or NULL. */
ReadResult formats_read(Reader *reader, FormatStates *states, const Format **format);
/* Adds a list of all that can be read. */
void formats_describe(Buffer *out);

#endif
