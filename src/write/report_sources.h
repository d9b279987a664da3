/* What a report says of the causes in the sources. */
#ifndef WRITE_REPORT_SOURCES_H
#define WRITE_REPORT_SOURCES_H

#include "judge/comparison.h"
#include "write/page.h"

/* The cause that is large enough to stand for a row of the whole build, or NULL. */
const SourceCause *leading_source_cause(const Comparison *comparison, const Finding *row);
/* For a first line: "`status.h:14` now includes `<regex>`, in 8 files". */
void words_for_leading_cause(Page *page, const SourceCause *cause);
/* How many causes of a rise in time there are. Those of a rise in size follow them. */
size_t count_time_causes(const Comparison *comparison);
/* Each writes nothing for no causes. */
void put_time_causes(Page *page, const SourceCause *causes, size_t count);
void put_size_causes(Page *page, const SourceCause *causes, size_t count);
/* Writes a sentence on what to change, if there is one. The cause may be NULL. */
void put_remedy(Page *page, const SourceCause *cause);

#endif
