/* What a change comes down to in its author's terms: lines, headers, functions and symbols. */
#ifndef JUDGE_SOURCE_CAUSE_H
#define JUDGE_SOURCE_CAUSE_H

#include "judge/finding.h"

typedef enum {
    /* Edits. They divide a rise in time. */
    CAUSE_INCLUDE,
    CAUSE_HEADER,
    /* The work that edits led to. It divides the same rise again. */
    CAUSE_TYPE_CHECK,
    CAUSE_COPIES,
    CAUSE_TEMPLATE,
    CAUSE_FUNCTION,
    /* Each of these divides a rise in code size. */
    CAUSE_SYMBOL,
    CAUSE_SCOPE,
    CAUSE_SECTION,
    CAUSE_KIND_COUNT
} CauseKind;

typedef struct {
    const char *name;
    double rise;
} Payer;

typedef struct {
    CauseKind kind;
    /* Where it is, as far as that is known: NULL and 0 otherwise. */
    const char *path;
    unsigned line;
    /* How many more lines include the same file. */
    size_t other_lines;
    /* What is included, or the function, template, symbol or section; or NULL. */
    const char *name;
    /* A header's bytes, or the copies of a function or symbol. */
    int64_t counts[SIDE_COUNT];
    /* In seconds or bytes, and as a part of the whole build's rise. */
    double rise, percent;
    /* It was worked out from sizes, and not timed. */
    bool is_estimate;
    /* The files, or else the modules, that have that rise; the largest first. */
    const Payer *payers;
    size_t payer_count;
    bool are_modules;
} SourceCause;

/* By the groups above, and then the largest first. */
typedef VECTOR(SourceCause) SourceCauses;

static inline bool cause_is_edit(CauseKind kind)
{
    return kind <= CAUSE_HEADER;
}

/* For a name as symbol_family spells it. */
static inline bool family_is_of_template(const char *name)
{
    return strstr(name, "<...>");
}

static inline bool cause_is_of_size(CauseKind kind)
{
    return kind >= CAUSE_SYMBOL;
}

#endif
