/* How gcc, clang and clang-cl spell their options. */
#ifndef COMPILERS_CC_SPELLING_H
#define COMPILERS_CC_SPELLING_H

#include "base/text.h"

/* Who reads a word. Each has options of its own. */
typedef enum {
    CC_DRIVER,
    /* What -Wp, and -Xpreprocessor hand on. */
    CC_PREPROCESSOR,
    /* clang -cc1, and what -Xclang hands on. */
    CC_FRONTEND,
    CC_CL,
    CC_READER_COUNT,
} CcReader;

typedef struct {
    /* The usual spelling: "-o" for --output=a and -oa. One whose value nobody needs apart, such
     * as -std=c11, is its own name. Those that only clang-cl has begin with a slash. */
    const char *name;
    /* What is joined on, or NULL. */
    const char *value;
    /* How many of the next words belong to it. */
    unsigned following;
} CcSpelling;

CcSpelling cc_spelling(const char *word, CcReader reader, Arena *arena);

#endif
