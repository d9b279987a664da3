/* The words of a C compiler's command as a list of options, however they were spelled. */
#ifndef COMPILERS_CC_OPTIONS_H
#define COMPILERS_CC_OPTIONS_H

#include "base/words.h"
#include "compilers/cc/spelling.h"

typedef struct {
    /* As in a CcSpelling. An input has an empty name, and its path as the value. */
    const char *name, *value;
    /* It came through -Wp, or the like, so the driver does not act on it. */
    bool is_handed_on;
    /* For cc_options_write: it is left out, or this word stands for it. */
    bool is_dropped;
    const char *replacement;
} CcOption;

/* A word, or a part of a -Wp, list, with the option that it belongs to and what hands it on. */
typedef struct {
    const char *text, *carrier;
    size_t word, option;
} CcPiece;

typedef struct CcOptions {
    /* CC_DRIVER, CC_FRONTEND or CC_CL. */
    CcReader reader;
    CcOption *items;
    size_t count;
    CcPiece *pieces;
    size_t piece_count;
} CcOptions;

/* The words begin with the program's name, and outlive the result, which is in the arena. */
CcOptions *cc_options_read(const Words *words, Arena *arena);
/* Adds the words that give these options. */
void cc_options_write(const CcOptions *options, Words *words, Arena *arena);

/* The last option whose name matches, as for word_matches; NULL if none does. */
const CcOption *cc_options_find(const CcOptions *options, const char *patterns);
size_t cc_options_count(const CcOptions *options, const char *patterns);
/* Adds the value of each option that matches. */
void cc_options_values(const CcOptions *options, const char *patterns, Words *values);

#endif
