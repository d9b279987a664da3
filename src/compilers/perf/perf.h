/* Linux's perf, which is no compiler but measures them. */
#ifndef COMPILERS_PERF_PERF_H
#define COMPILERS_PERF_PERF_H

#include "compile/compiler.h"

#define PRODUCER_PERF "perf"
#define PRODUCER_PERF_STAT "perf-stat"

extern const Compiler perf_compiler;
extern const Format perf_script_format, perf_stat_format;

#endif
