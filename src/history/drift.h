/* The line of a pull request's comment that says how far the build had moved before it. */
#ifndef HISTORY_DRIFT_H
#define HISTORY_DRIFT_H

#include "pr/steps.h"

/* Fetches the history if asked. Gives a paragraph of markdown for each configuration that has one,
 * up to the base. The comment is worth having without, so trouble is only a warning. */
const char *drift_describe(const Request *request, const Bench *bench);

#endif
