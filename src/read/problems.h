/* What was wrong with the files of a build, told in an order that no thread decides. */
#ifndef READ_PROBLEMS_H
#define READ_PROBLEMS_H

#include "base/error.h"
#include "base/memory.h"

typedef enum { PROBLEM_WARNING, PROBLEM_DAMAGE, PROBLEM_FATAL } Severity;

typedef struct {
    size_t file;
    Severity severity;
    const char *text;
} Problem;

typedef VECTOR(Problem) Problems;

/* Fails with the first that is fatal. Otherwise prints them, and fails on damage unless
 * `keeps_going`. Warnings alone are not printed again if `has_warned`. */
bool problems_report(Problems *problems, bool keeps_going, bool has_warned, Error *error);

#endif
