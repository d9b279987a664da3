/* Small JSON documents and JSON output, through jansson. */
#ifndef BASE_JSON_H
#define BASE_JSON_H

#include <jansson.h>

#include "base/amount.h"
#include "base/source.h"

/* Reads a whole file. NULL on failure; the caller owns the result. */
json_t *json_read_source(Source *source, Error *error);
/* The same, but these refuse a key that is repeated. */
json_t *json_read_strictly(Source *source, Error *error);
json_t *json_read_file(const char *path, Error *error);
/* Replaces a file with `document`, whole or not at all. Takes the reference. */
bool json_write_file(const char *path, json_t *document, Error *error);

/* Adds `string` if it is UTF-8, and otherwise with its bytes from 0x80 up as \xNN. */
void buffer_add_utf8(Buffer *buffer, const char *string);
/* A JSON string made as by buffer_add_utf8. */
json_t *json_text(const char *string);

/* Output is streamed, because jansson has no number that holds an Amount exactly. */
/* Writes a string, or null for NULL. */
void json_put_string(FILE *out, const char *string);
/* These write no '<', so nothing can end the <script> that holds them. The first takes the
 * reference. The second writes a string to be shown, as escape_unprintable makes it. */
void json_put_script_value(FILE *out, json_t *value);
void json_put_script_string(FILE *out, const char *string);
/* Writes a number, or null for an absent one. */
void json_put_amount(FILE *out, Amount amount);
void json_put_amounts(FILE *out, const Amount *amounts, size_t count);
/* These write `"key": value`, after `before`. */
void json_put_string_member(FILE *out, const char *before, const char *key, const char *string);
void json_put_amount_member(FILE *out, const char *before, const char *key, Amount amount);

#endif
