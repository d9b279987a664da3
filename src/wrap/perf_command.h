/* Running perf's subcommands so that they neither read nor write the user's own settings. */
#ifndef WRAP_PERF_COMMAND_H
#define WRAP_PERF_COMMAND_H

#include "base/error.h"
#include "base/words.h"
#include "process/child.h"

/* As a build-id cache, this is none. */
#define PERF_NO_CACHE "/dev/null"

typedef struct {
    const char *program;
    /* Where a recording's files go. */
    const char *directory;
    const char *cache;
    /* Ctrl-C does not reach it. */
    bool is_sheltered;
    Arena arena;
} PerfCommand;

const char *perf_path(PerfCommand *command, const char *name);
/* `child` says where its output goes. `arguments` end in NULL. */
bool perf_spawn(PerfCommand *command, const char *const *arguments, Child *child, Error *error);

/* Gets each line, with its newline. */
typedef void PerfLineVisitor(const char *line, void *context);
/* Runs one to its end. `visit` may be NULL. If it fails, the error has what it said. */
bool perf_run(PerfCommand *command, const char *const *arguments, PerfLineVisitor *visit,
              void *context, Error *error);
/* The beginning of what a subcommand wrote to a file, on one line. */
const char *perf_complaint(PerfCommand *command, int descriptor);

#endif
