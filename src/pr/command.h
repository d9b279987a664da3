/* Running the commands of a long job, so that none outlives it, however it ends. */
#ifndef PR_COMMAND_H
#define PR_COMMAND_H

#include "base/amount.h"
#include "base/error.h"
#include "base/words.h"

/* What a job's commands share. */
typedef struct {
    Words environment;
    /* A lock that must be free as soon as we are killed, or -1. Any other is held until the
     * command has ended too. */
    int own_lock;
    /* A command that is running at this time of clock_now is ended. 0 for never. */
    Amount deadline;
    /* For every string that the job makes. */
    Arena arena;
} Runner;

/* What is not captured goes to our standard error. */
typedef enum { CAPTURE_NOTHING, CAPTURE_OUTPUT, CAPTURE_BOTH } Capture;

/* The caller sets the first group; zero is "as ours", or no input. */
typedef struct {
    Words words;
    const char *directory;
    /* One more NAME=VALUE for its environment. */
    const char *variable, *value;
    int input;
    Capture capture;
    /* Called now and then while it runs. */
    void (*watch)(void *context);
    void *context;

    /* As a shell gives it. */
    int status;
    /* Terminated, in the runner's arena. */
    Text captured;
} Command;

/* From here on, a request to stop ends the running command and fails every later one. */
void runner_init(Runner *runner);
/* Gives the signal that asked us to stop, or 0. */
int runner_release(Runner *runner);
bool runner_is_late(const Runner *runner);

/* Adds words to a command: COMMAND_ADD(&command, "-o", path). */
#define COMMAND_ADD(command, ...) \
    words_add_all(&(command)->words, (const char *const[]){__VA_ARGS__, NULL})
void command_add_words(Command *command, const Words *words);
/* Whether it ran and gave 0. Frees its words. */
bool command_run(Command *command, Runner *runner);
/* The same, with that text as its input. */
bool command_feed(Command *command, Text input, Runner *runner);
/* Where the last line of what was captured starts. */
const char *command_last_line(const Command *command);
/* The first line of a text. */
const char *line_copy(const char *text, Arena *arena);

#endif
