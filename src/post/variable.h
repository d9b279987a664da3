/* Environment variables. CI sets one that has no value to the empty string, which counts as unset.
 */
#ifndef POST_VARIABLE_H
#define POST_VARIABLE_H

#include <stdlib.h>

/* Its value, or NULL. The name may be NULL too. */
static inline const char *variable(const char *name)
{
    const char *value = name ? getenv(name) : NULL;
    return value && *value ? value : NULL;
}

/* The name of the first that is set, from a list that ends in NULL; or NULL. */
static inline const char *first_set(const char *const *names)
{
    while (*names && !variable(*names))
        names++;
    return *names;
}

#endif
