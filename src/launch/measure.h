/* Running one compile with its compiler's instrumentation on, into a directory of its own. */
#ifndef LAUNCH_MEASURE_H
#define LAUNCH_MEASURE_H

#include "compile/compiler.h"
#include "process/child.h"

/* Describes a parsed and identified compile, before it is instrumented. The manifest borrows
 * from the compile. */
void measure_describe(Compile *compile, Manifest *manifest);

/* Runs the compile, whose place is set and which may have been instrumented, and completes the
 * manifest. The caller may have set the child's streams and preparation. It holds the signals, so
 * that a request to stop is passed on, and leaves the manifest unended. */
bool measure_run(Compile *compile, Child *child, Manifest *manifest, Error *error);

/* Whether the compiler left anything beside the manifest. */
bool place_has_stats(const char *place);

#endif
