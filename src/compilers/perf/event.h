/* What perf's script and stat outputs have in common. */
#ifndef COMPILERS_PERF_EVENT_H
#define COMPILERS_PERF_EVENT_H

#include "base/source.h"

/* Each is a metric, and so a column of every row. */
enum { PERF_MOST_EVENTS = 20000 };
#define PERF_TOO_MANY_EVENTS "there are more than 20,000 events"

/* An event's name without modifiers such as ":ppp" or ":u", which perf adds as it sees fit. */
Text perf_event_base(Text event);
/* Whether a line is blank or a comment. */
bool perf_is_remark(Text line);
/* Takes the next line that is neither off `text`. Empty if there is none. */
Text perf_next_line(Text *text);

#endif
