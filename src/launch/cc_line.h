/* The command line that gcc, clang and most other C compilers share. */
#ifndef LAUNCH_CC_LINE_H
#define LAUNCH_CC_LINE_H

#include "launch/compile.h"

#define CC_VARIABLES                                                                        \
    "CPATH C_INCLUDE_PATH CPLUS_INCLUDE_PATH OBJC_INCLUDE_PATH LIBRARY_PATH COMPILER_PATH " \
    "GCC_EXEC_PREFIX LD_RUN_PATH CCC_OVERRIDE_OPTIONS NIX_CC* NIX_*FLAGS* NIX_BINTOOLS* "   \
    "NIX_HARDENING_*"

void cc_parse(Compile *compile);
void cc_find_inputs(Compile *compile, bool has_list);
const char *cc_redirect(Compile *compile, const char *scratch);

/* Whether the output will hold the command line, so that our paths must stay off it. */
bool cc_records_command(const Compile *compile);
/* Has the compiler list the headers that it reads, unless the build does so already. */
void cc_ask_for_headers(Compile *compile);
/* Copies the build's own list into the place. */
void cc_gather_headers(Compile *compile);

#endif
