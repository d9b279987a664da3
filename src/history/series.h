/* What a history is of. Only measurements of one series are put together. */
#ifndef HISTORY_SERIES_H
#define HISTORY_SERIES_H

#include "pr/request.h"

/* All of it is fit to publish. */
typedef struct {
    const char *id;
    /* The build command; and the options, variables and system that it ran with. */
    const char *build, *setup;
} HistorySeries;

/* `prefix` is the directory of the repository that the build runs in. */
HistorySeries series_of(const Request *request, const Config *config, const char *prefix,
                        Runner *runner);
/* A text from a build, without its secrets or this machine's directories. */
const char *text_for_publishing(const char *text, const Request *request, Runner *runner);

#endif
