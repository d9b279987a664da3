/* What the events of one clang trace mean: passes, backend passes, entities and totals. */
#ifndef COMPILERS_LLVM_TRACE_PROFILE_H
#define COMPILERS_LLVM_TRACE_PROFILE_H

#include "compilers/llvm/trace_entities.h"
#include "read/reader.h"

/* An event's name, as one thread remembers it. */
typedef struct TraceName TraceName;

enum { TRACE_FAMILY_COUNT = 2 };

/* Set `producer`, and zero the rest. Names are kept from trace to trace, and their tallies are
 * cleared. */
typedef struct {
    const char *producer;
    Map names, headers;
    Map members[TRACE_FAMILY_COUNT];
    VECTOR(TraceName *) used;
    TraceEntities entities;
    Timeline timeline;
    /* It has totals or ExecuteCompiler, which other programs' Chrome traces lack. */
    bool is_from_llvm;
    /* A job's traces each have a clock of their own, so their spans are laid end to end. */
    int64_t span_offset;
    /* The names of the spans that have none yet, and their bytes. */
    VECTOR(Text) span_names;
    Buffer span_text;
    Buffer text;
} TraceProfile;

/* One complete event. Times are in nanoseconds. */
typedef struct {
    TraceName *name;
    Text detail;
    int64_t thread, start, duration;
    int64_t count; /* of a total; 0 if it has none */
    /* Written as a beginning and an end, as includes are, which need not nest with the rest. */
    bool is_pair;
} TraceEvent;

/* Begins a trace, whose paths are made relative to the reader's root. */
void trace_profile_clear(TraceProfile *profile, const Reader *reader);
TraceName *trace_profile_name(TraceProfile *profile, Text text);
void trace_profile_add(TraceProfile *profile, Reader *reader, const TraceEvent *event);
/* Adds the measurements to the reader, or sets its error. */
bool trace_profile_report(TraceProfile *profile, Reader *reader);
void trace_profile_release(TraceProfile *profile);

#endif
