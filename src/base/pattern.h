/* Regular expressions, through PCRE2. A compiled pattern may be shared by threads. */
#ifndef BASE_PATTERN_H
#define BASE_PATTERN_H

#include "base/error.h"
#include "base/text.h"

typedef struct Pattern Pattern;

/* A user's pattern, over UTF-8. NULL if it does not compile. */
Pattern *pattern_new(const char *expression, Error *error);
/* One of our own, over bytes. It must compile, and take time in step with its subject, since a
 * search with it never gives up. It is compiled once, and pattern_free leaves it alone. */
Pattern *pattern_new_builtin(const char *expression);
void pattern_free(Pattern *pattern);
const char *pattern_expression(const Pattern *pattern);

/* Searches `subject`. False if the search could not be finished, which is not "no match". */
bool pattern_search(const Pattern *pattern, Text subject, bool *found, Error *error);
/* Searches with a builtin pattern. `groups` gets the first `count` captures, empty if unset. */
bool pattern_capture(const Pattern *pattern, Text subject, Text *groups, size_t count);

#endif
