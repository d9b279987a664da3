#include "read/pattern_cache.h"

#include <stdlib.h>

bool cached_capture(PatternCache *cache, const char *expression, Text subject, Text *groups,
                    size_t count)
{
    size_t i = 0;
    while (i < cache->count && cache->items[i].expression != expression)
        i++;
    if (i == cache->count)
        VECTOR_PUSH(*cache, (CachedPattern){expression, pattern_new_builtin(expression)});
    return pattern_capture(cache->items[i].pattern, subject, groups, count);
}

void pattern_cache_release(void *cache)
{
    PatternCache *patterns = cache;
    for (size_t i = 0; i < patterns->count; i++)
        pattern_free(patterns->items[i].pattern);
    free(patterns->items);
    *patterns = (PatternCache){0};
}
