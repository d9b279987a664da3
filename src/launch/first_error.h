/* Picking a compiler's first error out of what it prints. */
#ifndef LAUNCH_FIRST_ERROR_H
#define LAUNCH_FIRST_ERROR_H

#include "base/memory.h"
#include "base/text.h"

/* Zeroed has seen nothing. */
typedef struct {
    /* One line without colours, which begins with its place if it has one. Empty if none. */
    Buffer text;
    /* OCaml gives an error's place on an earlier line, and rustc on the next. */
    Buffer place;
    bool awaits_place;
    /* OCaml breaks a long message into indented lines. */
    bool awaits_rest;
} FirstError;

void first_error_take_line(FirstError *first, const char *line);
/* For a command that compiles and then links. */
bool first_error_is_of_linker(const FirstError *first);
void first_error_release(FirstError *first);

#endif
