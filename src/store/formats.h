/* The readers of our own files. */
#ifndef STORE_FORMATS_H
#define STORE_FORMATS_H

#include "read/reader.h"

extern const Format includes_format;
extern const Format manifest_format, size_table_format, folded_format, records_format,
    summary_format, baseline_format;

#endif
