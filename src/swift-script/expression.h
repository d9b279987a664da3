/* The conditions of --evaluate: Python's arithmetic, comparisons and logic, and nothing else. */
#ifndef SWIFT_SCRIPT_EXPRESSION_H
#define SWIFT_SCRIPT_EXPRESSION_H

#include "base/error.h"
#include "base/text.h"

/* Gives a name's value, or fails. */
typedef bool Lookup(const char *name, long double *value, void *context, Error *error);

/* Every name is looked up, even where `and` or `or` has no need of its value. */
bool expression_evaluate(const char *text, Lookup *lookup, void *context, long double *value,
                         Error *error);

#endif
