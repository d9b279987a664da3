/* 64-bit digests. They guard against accidents, and not against forgery. Collected directories hold
 * them, so the function is fixed. */
#ifndef BASE_DIGEST_H
#define BASE_DIGEST_H

#include <stdint.h>

#include "base/text.h"

uint64_t digest_add_number(uint64_t digest, uint64_t number);
uint64_t digest_add_text(uint64_t digest, Text text);
/* 0 for a file that cannot be read. */
uint64_t digest_file(const char *path);

#endif
