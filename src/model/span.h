/* A stretch of a compile that went on one header, template or function. Unlike entities, spans show
 * what lay inside what. */
#ifndef MODEL_SPAN_H
#define MODEL_SPAN_H

#include <stdint.h>

#include "model/catalogue.h"

typedef struct {
    /* In nanoseconds. */
    int64_t start, end;
    /* Interned, and spelled as its entity would be, but for the paths in a template's name. */
    const char *name;
    Subject subject;
} Span;

typedef VECTOR(Span) Spans;

#endif
