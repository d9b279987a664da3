#include "write/web_page.h"

#include <string.h>

#define STYLE_MARK "/* page.css */"
#define DATA_MARK "\"the data\": null"
#define SCRIPT_MARK "/* page.js */"

/* Writes the HTML up to a mark, and gives what follows that. */
static const char *put_until(FILE *out, const char *html, const char *mark)
{
    const char *at = strstr(html, mark);
    fwrite(html, 1, (size_t)(at - html), out);
    return at + strlen(mark);
}

void web_page_begin(FILE *out, const WebPage *page)
{
    const char *rest = put_until(out, (const char *)page->html, STYLE_MARK);
    fputs((const char *)page->css, out);
    put_until(out, rest, DATA_MARK);
}

void web_page_end(FILE *out, const WebPage *page)
{
    const char *rest = strstr((const char *)page->html, DATA_MARK) + strlen(DATA_MARK);
    rest = put_until(out, rest, SCRIPT_MARK);
    fputs((const char *)page->js, out);
    fputs(rest, out);
}
