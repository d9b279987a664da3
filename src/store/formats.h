/* The readers of our own files. */
#ifndef STORE_FORMATS_H
#define STORE_FORMATS_H

#include "read/reader.h"

extern const Format includes_format;
extern const Format manifest_format, size_table_format, folded_format, records_format,
    summary_format, baseline_format;

/* Adds the graphs of an INCLUDES_FILE to the reader's build, or sets its error. */
bool includes_read(Reader *reader, Source *source);

#endif
