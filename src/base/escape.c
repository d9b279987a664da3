#include "base/escape.h"

#include <ctype.h>

#include "base/json.h"

void escape_unprintable(Buffer *out, const char *string)
{
    const char *at = string;
    while (*at >= ' ' && *at <= '~')
        at++;
    if (!*at) {
        buffer_add_string(out, string);
        return;
    }
    Buffer visible = {0};
    buffer_add_visible(&visible, string);
    buffer_add_utf8(out, buffer_string(&visible));
    buffer_release(&visible);
}

void escape_html(Buffer *out, const char *string)
{
    Buffer text = {0};
    escape_unprintable(&text, string);
    for (const char *at = buffer_string(&text); *at; at++) {
        /* XML forbids U+FFFE and U+FFFF. */
        if (string_starts_with(at, "\xef\xbf\xbe") || string_starts_with(at, "\xef\xbf\xbf")) {
            buffer_add_string(out, "&#xfffd;");
            at += 2;
        } else if (strchr("<>&\"'", *at)) {
            buffer_format(out, "&#%d;", *at);
        } else {
            buffer_add_char(out, *at);
        }
    }
    buffer_release(&text);
}

void escape_put_html(FILE *out, const char *string)
{
    Buffer text = {0};
    escape_html(&text, string);
    fputs(buffer_string(&text), out);
    buffer_release(&text);
}

void escape_url(Buffer *out, Text text, const char *kept)
{
    for (size_t i = 0; i < text.length; i++) {
        unsigned char byte = (unsigned char)text.bytes[i];
        bool is_kept = byte && (isalnum(byte) || strchr("-._~", byte) || strchr(kept, byte));
        buffer_format(out, is_kept ? "%c" : "%%%02X", byte);
    }
}
