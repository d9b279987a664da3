/* The headers, templates and functions that a clang trace names in its events' details. */
#ifndef COMPILERS_LLVM_TRACE_ENTITIES_H
#define COMPILERS_LLVM_TRACE_ENTITIES_H

#include "compilers/llvm/timeline.h"
#include "read/reader.h"

typedef enum { METRIC_TIME, METRIC_SELF, METRIC_CALLS, METRIC_COUNT } TraceMetric;

/* The entities of one pass. */
typedef struct {
    const Measure *measures[METRIC_COUNT];
    bool are_paths;
    Map by_text;
} EntityKind;

/* Zeroed is ready. One thread's, which remembers the entities that it met lately. */
typedef struct {
    Buffer root, text;
    VECTOR(EntityKind *) kinds;
    /* Those that this trace is the first to name. They are registered together, under one lock. */
    VECTOR(SeriesRequest) fresh;
    size_t details_remembered;
    VECTOR(struct TraceEntity *) used;
} TraceEntities;

/* Begins a trace whose paths are made relative to `root`, which may be NULL. */
void trace_entities_clear(TraceEntities *entities, const char *root);
/* The tally, in this trace, of the entity that a detail names. */
Tally *trace_entities_tally(TraceEntities *entities, EntityKind *kind, Text detail);
void trace_entities_report(TraceEntities *entities, Reader *reader);
/* Before the kinds are freed. */
void trace_entities_release(TraceEntities *entities);

#endif
