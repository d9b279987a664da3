/* gcc. */
#ifndef COMPILERS_GCC_GCC_H
#define COMPILERS_GCC_GCC_H

#include "compile/compiler.h"

#define PRODUCER_GCC "gcc"
#define GCC_ROOT_PASS "TOTAL"
/* The first levels of its counters, and of the rows of -ftime-report-details. */
#define GCC_STATISTICS_PASS "statistics"
#define GCC_DETAILS_PASS "details"

extern const Compiler gcc_compiler;
extern const struct CompilerTrial gcc_trial;
extern const Producer gcc_producer;
extern const Format gcc_statistics_format, gcc_sarif_format;
extern const LogFormat gcc_log;

/* Sets `pass` to that of a time variable. `parent` is NULL, or for a row of
 * -ftime-report-details the variable that it is listed under. */
void gcc_pass_name(Buffer *pass, const char *parent, Text name);

#endif
