/* What was wrong with the files of a build, told in an order that no thread decides. */
#ifndef LOAD_PROBLEMS_H
#define LOAD_PROBLEMS_H

#include "load/walk.h"
#include "read/reader.h"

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

/* For a file that could not be opened, by its name. */
bool may_be_stats(const InputFile *file);
/* Sets the reader's error to why its file is in no format. */
void explain_unknown(Reader *reader);
/* Says why an INPUT, so named, may have given nothing. Gives false. */
bool explain_no_data(const Walk *walk, size_t input, const char *name, Error *error);

#endif
