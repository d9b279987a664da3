/* The command line that gcc, clang and most other C compilers share. */
#ifndef COMPILERS_CC_LINE_H
#define COMPILERS_CC_LINE_H

#include "compile/compiler.h"
#include "compilers/cc/options.h"

#define CC_VARIABLES                                                                        \
    "CPATH C_INCLUDE_PATH CPLUS_INCLUDE_PATH OBJC_INCLUDE_PATH LIBRARY_PATH COMPILER_PATH " \
    "GCC_EXEC_PREFIX LD_RUN_PATH CCC_OVERRIDE_OPTIONS NIX_CC* NIX_*FLAGS* NIX_BINTOOLS* "   \
    "NIX_HARDENING_*"

/* Ends the note of a compile whose report is left off for the sake of its outputs. */
#define CC_REPLAY_HINT "; a replay gives the passes"
/* Such a note, with a place for what cc_recorder gives. */
#define CC_RECORDED_NOTE "%s would copy our options into the build's output" CC_REPLAY_HINT

/* A Compiler's `dialect`. */
enum { CC_OTHER, CC_GCC, CC_CLANG };

/* What a source can be, as bits. */
enum {
    CC_SOURCE = 1 << 0,
    CC_HEADER = 1 << 1,
    /* It includes nothing: it is preprocessed, or past that. */
    CC_PREPROCESSED = 1 << 2,
    /* The interface of a C++20 module. */
    CC_MODULE = 1 << 3,
    /* CUDA or HIP. */
    CC_OFFLOADED = 1 << 4,
    /* Fortran, Ada and the others that the driver passes to another compiler. */
    CC_OTHER_LANGUAGE = 1 << 5,
};

/* Also sets the compile's `cc`, which all the rest need. */
void cc_parse(Compile *compile);
/* The name of the last option that matches, as for word_matches; NULL if none does. */
const char *cc_find(const Compile *compile, const char *patterns);
/* The value of that option, or NULL. */
const char *cc_value(const Compile *compile, const char *patterns);
/* Whether the last option that matches either is one of `on`. */
bool cc_is_on(const Compile *compile, const char *on, const char *off);
/* CC_DRIVER for a compiler that has no such command line, too. */
CcReader cc_reader(const Compile *compile);
/* A path of the command's, made absolute. */
const char *cc_path(Compile *compile, const char *path);
/* Adds options of ours, from a list that ends in NULL, so that none draws a warning if it goes
 * unused. They are spelled as for the driver, or for -cc1 if that is what runs. */
void cc_add(Compile *compile, const char *const *arguments);
/* These fit a Compiler. */
void cc_add_flags(Compile *compile, Words *flags);
bool cc_hand_over(Compile *compile, const Compiler *chosen);
/* The option that copies the command line into an output that is kept, so that nothing may be
 * added to it; or NULL. gcc's debug information does not count. */
const char *cc_recorder(const Compile *compile);
/* gcc's SARIF holds the whole command line, and any report. */
bool cc_writes_sarif(const Compile *compile);

/* Has the compiler list the headers that it reads, unless the build does so already. */
void cc_ask_for_headers(Compile *compile);
/* Copies the build's own list into the place. */
void cc_gather_headers(Compile *compile);
void cc_find_inputs(Compile *compile, bool has_list);

bool cc_list_inclusions(Compile *compile, const char *scratch, Inclusions *inclusions);
const char *cc_redirect(Compile *compile, const char *scratch);

#endif
