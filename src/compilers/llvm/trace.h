/* The JSON of LLVM's time traces. trace_profile.c gives the events their meaning. */
#ifndef COMPILERS_LLVM_TRACE_H
#define COMPILERS_LLVM_TRACE_H

#include "read/reader.h"

/* What one thread remembers from trace to trace. */
typedef struct TraceState TraceState;

TraceState *trace_new(const char *producer);
ReadResult trace_read(TraceState *state, Reader *reader);
void trace_free(TraceState *state);

/* For every producer whose jobs can have a trace. */
extern const TraitRules trace_rules;

#endif
