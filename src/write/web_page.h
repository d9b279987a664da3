/* A self-contained page: HTML, a style and a script, around JSON that the script draws. */
#ifndef WRITE_WEB_PAGE_H
#define WRITE_WEB_PAGE_H

#include <stdio.h>

/* scripts/embed-page makes one from a folder's page.html, page.css and page.js. The HTML marks
 * the places of the style, the data and the script, in that order, as flame/page.html does. */
typedef struct {
    const unsigned char *html, *css, *js;
} WebPage;

/* Between these the caller writes the members of one JSON object, with json_put_script_string. */
void web_page_begin(FILE *out, const WebPage *page);
void web_page_end(FILE *out, const WebPage *page);

#endif
