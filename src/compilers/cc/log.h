/* The commands of C compilers, as a build's log shows them. */
#ifndef COMPILERS_CC_LOG_H
#define COMPILERS_CC_LOG_H

#include "read/log.h"

/* Zeroed is ready. */
typedef struct {
    bool has_progress_lines;
} CcLog;

/* Announces the compile that a line stands for, if any, and notes an error. */
void cc_log_take(CcLog *state, Reports *reports, Log *log, Text line);

#endif
