/* The flat JSON objects of counters and timers that Swift and LLVM both write. */
#ifndef COMPILERS_LLVM_COUNTERS_H
#define COMPILERS_LLVM_COUNTERS_H

#include "read/reader.h"

enum { MOST_WATCHED_KEYS = 5 };

/* One thread's memory of the keys that it has seen. Set `producer` and `watched`; zero the rest. */
typedef struct {
    const char *producer;
    /* Keys whose values the caller needs whatever the selection; NULL ends the list. */
    const char *watched[MOST_WATCHED_KEYS];
    Map keys;
    Buffer name;
} Counters;

/* Adds every key of the reader's file. `watched` gets the total of each watched key, or absent. */
bool counters_read(Counters *counters, Reader *reader, Amount watched[MOST_WATCHED_KEYS]);
void counters_release(Counters *counters);

#endif
