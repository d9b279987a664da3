/* Text with compilers' reports in it: one compiler's output, or a whole build's. */
#ifndef LOAD_LOG_H
#define LOAD_LOG_H

#include "read/log.h"

extern const Format log_format;

/* Ends its description with a list of the reports that are known. */
void log_describe(Buffer *out);

#endif
