/* Writing any text into a page or a URL so that it stays text. For JSON, see json.h. */
#ifndef BASE_ESCAPE_H
#define BASE_ESCAPE_H

#include "base/text.h"

/* Adds any bytes as UTF-8 with no control characters: what is neither becomes \xNN. */
void escape_unprintable(Buffer *out, const char *string);
/* The same, for HTML or XML, between tags or in a quoted attribute. */
void escape_html(Buffer *out, const char *string);
void escape_put_html(FILE *out, const char *string);
/* Percent-encodes every byte but ASCII letters, digits, "-._~" and those in `kept`. */
void escape_url(Buffer *out, Text text, const char *kept);

#endif
