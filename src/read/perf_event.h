/* What perf's script and stat outputs have in common. */
#ifndef READ_PERF_EVENT_H
#define READ_PERF_EVENT_H

#include "base/source.h"

/* An event's name without modifiers such as ":ppp" or ":u", which perf adds as it sees fit. */
Text perf_event_base(Text event);
/* Whether a line is blank or a comment. */
bool perf_is_remark(Text line);
/* Takes the next line that is neither off `text`. Empty if there is none. */
Text perf_next_line(Text *text);

#endif
