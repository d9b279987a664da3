/* Telling whether two objects hold the same code. */
#ifndef BASE_CODE_DIGEST_H
#define BASE_CODE_DIGEST_H

#include "base/digest.h"

/* A digest of an ELF object's code, data, relocations and public symbols. It does not depend on the
 * order of sections, on the numbers in local names, or on debug information. Any other file is
 * taken byte for byte. */
uint64_t code_digest(Text file);

#endif
