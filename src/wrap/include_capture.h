/* Finding and storing the include graphs of compiles that are over. Nothing is being timed then, so
 * this bends no figure. */
#ifndef WRAP_INCLUDE_CAPTURE_H
#define WRAP_INCLUDE_CAPTURE_H

#include "wrap/ended_job.h"

typedef VECTOR(EndedJob) EndedCompiles;

/* Takes compiles that succeeded, works on every core, and writes into a run's directory. A compile
 * gets no graph if its compiler cannot tell, or if what it read has changed or gone. */
bool include_capture(const EndedCompiles *compiles, const char *root, const char *directory,
                     Error *error);

#endif
