/* The sentences of a report that say how it was measured, and what to do next. */
#ifndef WRITE_REPORT_METHOD_H
#define WRITE_REPORT_METHOD_H

#include "judge/comparison.h"
#include "write/page.h"

/* Each ends its paragraph. The second writes nothing where there is nothing to do. */
void put_method(Page *page, const Comparison *comparison, const Thresholds *thresholds);
void put_advice(Page *page, const Comparison *comparison, const Thresholds *thresholds);

#endif
