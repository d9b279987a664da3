/* Reading a document with the scanner into jansson's values, to compare with jansson's own. */
#ifndef TESTS_SCANNER_ORACLE_H
#define TESTS_SCANNER_ORACLE_H

#include <jansson.h>
#include <math.h>
#include <stdlib.h>

#include "base/scanner.h"

/* Builds with the scanner what jansson builds itself. true, false and null are only checked. */
static json_t *pull_value(Scanner *scanner)
{
    Text text;
    Amount number;
    char first = scanner_peek(scanner);
    if (first == '"')
        return scanner_string(scanner, &text) ? json_stringn(text.bytes, text.length) : json_null();
    if (first == '-' || (first >= '0' && first <= '9'))
        return scanner_number(scanner, AMOUNT_DECIMALS, &number)
                   ? json_real((double)amount_to_real(number))
                   : json_null();
    if (first != '{' && first != '[') {
        scanner_skip(scanner);
        return first == 'n' ? json_null() : json_boolean(first == 't');
    }
    json_t *container = first == '{' ? json_object() : json_array();
    scanner_enter(scanner, first);
    while (first == '[' && scanner_item(scanner))
        json_array_append_new(container, pull_value(scanner));
    while (first == '{' && scanner_key(scanner, &text)) {
        char *key = strndup(text.bytes, text.length);
        json_object_set_new(container, key, pull_value(scanner));
        free(key);
    }
    return container;
}

static bool are_alike(json_t *expected, json_t *found)
{
    if (!found || json_typeof(expected) != json_typeof(found))
        return false;
    if (json_is_real(expected))
        return fabs(json_real_value(expected) - json_real_value(found)) <=
               1e-9 + 1e-15 * fabs(json_real_value(expected));
    bool alike = json_array_size(expected) == json_array_size(found) &&
                 json_object_size(expected) == json_object_size(found);
    for (size_t i = 0; i < json_array_size(expected); i++)
        alike = alike && are_alike(json_array_get(expected, i), json_array_get(found, i));
    for (void *member = json_object_iter(expected); member;
         member = json_object_iter_next(expected, member))
        alike = alike && are_alike(json_object_iter_value(member),
                                   json_object_get(found, json_object_iter_key(member)));
    return alike && (!json_is_string(expected) || json_equal(expected, found));
}

#endif
