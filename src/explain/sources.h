/* Finding what a change's author did to make the build slower or bigger. */
#ifndef EXPLAIN_SOURCES_H
#define EXPLAIN_SOURCES_H

#include "judge/judging.h"

/* Whether the builds' details could name any cause in the sources. */
bool sources_want_details(const Comparison *comparison);
/* Gives the comparison its sides' own flags and, with the details, its causes in the sources. */
bool explain_sources(const Judging *judging, bool has_details, Comparison *comparison,
                     Error *error);

#endif
