/* The report of stats-explain: why one build is slow, and what to change. */
#ifndef WRITE_EXPLAIN_H
#define WRITE_EXPLAIN_H

#include "explain/include_savings.h"
#include "explain/links.h"
#include "explain/symbols.h"
#include "explain/trial.h"
#include "explain/waiting.h"
#include "write/sheet.h"

typedef struct {
    Survey survey;
    IncludeSavings savings;
    Waiting waiting;
    LinkCosts links;
    SizeTables sizes;
    Arena arena;
    /* What was tried, and the name of the file that has its patch. Either may be NULL. */
    const Trial *trial;
    const char *patch;
} Explanation;

void explain_write(Sheet *sheet, const Explanation *explanation);

/* Its sections. One that has nothing to tell writes nothing. */
void explain_write_lines(Sheet *sheet, const Explanation *explanation);
void explain_write_rebuilds(Sheet *sheet, const Explanation *explanation);
void explain_write_headers(Sheet *sheet, const Explanation *explanation);
void explain_write_tree(Sheet *sheet, const Explanation *explanation);
void explain_write_templates(Sheet *sheet, const Explanation *explanation);
void explain_write_functions(Sheet *sheet, const Explanation *explanation);
void explain_write_jobs(Sheet *sheet, const Explanation *explanation);
void explain_write_waits(Sheet *sheet, const Explanation *explanation);
void explain_write_links(Sheet *sheet, const Explanation *explanation);
void explain_write_passes(Sheet *sheet, const Explanation *explanation);
void explain_write_trial(Sheet *sheet, const Explanation *explanation);

/* A time of a survey's, which may be NO_TIME. */
static inline Amount known_time(int64_t time)
{
    return time == NO_TIME ? AMOUNT_ABSENT : time;
}

#endif
