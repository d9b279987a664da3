/* Passing a compiler's output on, line by line, less the report that we asked it for. */
#ifndef LAUNCH_RELAY_H
#define LAUNCH_RELAY_H

#include <sys/types.h>

#include "compile/compiler.h"
#include "launch/first_error.h"

typedef struct {
    /* `inlet` is for the compiler. It is a terminal if the destination is, so colours stay. */
    int inlet, outlet, destination;
    Buffer pending;
    /* How much of `pending` is a whole line that waits for the next to say what it is. */
    size_t undecided;
    int state;
    FirstError *first_error;
} Relay;

/* False, with errno set, on failure. */
bool relay_open(Relay *relay, int destination, FirstError *first_error);
/* Once the compiler has its inlets: passes everything on until it ends, and closes the relays. */
void relays_run(Relay *relays, size_t count, pid_t compiler, const Compile *compile,
                Buffer *report);

#endif
