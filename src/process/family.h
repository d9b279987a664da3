/* The processes below one, as Linux shows them. Elsewhere a process has no children. */
#ifndef PROCESS_FAMILY_H
#define PROCESS_FAMILY_H

#include <sys/types.h>

#include "base/amount.h"
#include "base/memory.h"

typedef VECTOR(pid_t) Pids;

typedef struct {
    /* The start of its program's base name. */
    char name[16];
    bool is_running, has_ended;
    /* Its own CPU time, and that of the children that it has waited for. */
    Amount cpu, children_cpu;
} Relative;

void family_add_children(pid_t parent, Pids *pids);
/* Adds the children of those in the list, then theirs, and so on. */
void family_add_descendants(Pids *pids);
/* False if there is no such process. */
bool family_look_at(pid_t pid, Relative *relative);
/* The path of its program; NULL if that cannot be seen. */
const char *family_program(pid_t pid, Arena *arena);

#endif
