/* One thread's builtin patterns, each compiled when it is first needed. */
#ifndef READ_PATTERN_CACHE_H
#define READ_PATTERN_CACHE_H

#include "base/pattern.h"

typedef struct {
    const char *expression;
    Pattern *pattern;
} CachedPattern;

/* Zeroed is empty. */
typedef VECTOR(CachedPattern) PatternCache;

/* As pattern_capture. The expression is known by its address, so it must be a constant. */
bool cached_capture(PatternCache *cache, const char *expression, Text subject, Text *groups,
                    size_t count);
/* Fits a Format whose state is a PatternCache. */
void pattern_cache_release(void *cache);

static inline bool cached_match(PatternCache *cache, const char *expression, Text subject)
{
    return cached_capture(cache, expression, subject, NULL, 0);
}

#endif
