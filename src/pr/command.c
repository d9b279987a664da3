#include "pr/command.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/wait.h>

#include "base/files.h"
#include "pr/keeper.h"
#include "process/child.h"
#include "process/signals.h"

enum { WATCH_MILLISECONDS = 50 };

static void carry_on(int signal_number)
{
    (void)signal_number;
}

/* A write that fails must not end us. Commands would inherit SIG_IGN, but not a handler. */
static void survive(int signal_number)
{
    if (signal(signal_number, carry_on) == SIG_IGN)
        signal(signal_number, SIG_IGN);
}

void runner_init(Runner *runner)
{
    *runner = (Runner){.own_lock = -1};
    words_add_all(&runner->environment, (const char *const *)environ);
    survive(SIGPIPE);
    survive(SIGXFSZ);
    /* If our parent ignores it, statuses would be thrown away. */
    signal(SIGCHLD, SIG_DFL);
    signals_hold(NULL);
    signals_pass_to(0);
}

int runner_release(Runner *runner)
{
    free(runner->environment.items);
    arena_release(&runner->arena);
    signals_restore();
    return signals_received();
}

bool runner_is_late(const Runner *runner)
{
    return runner->deadline && clock_now() > runner->deadline;
}

void command_add_words(Command *command, const Words *words)
{
    for (size_t i = 0; i < words->count; i++)
        VECTOR_PUSH(command->words, words->items[i]);
}

static _Noreturn void become_keeper(Command *command, Runner *runner, int output, pid_t parent)
{
    Words *environment = &runner->environment;
    if (runner->own_lock >= 0)
        close(runner->own_lock);
    if (command->input)
        dup2(command->input, STDIN_FILENO);
    if (command->directory)
        words_set_variable(environment, "PWD", command->directory, &runner->arena);
    if (command->variable)
        words_set_variable(environment, command->variable, command->value, &runner->arena);
    char *const *arguments = words_terminated(&command->words);
    Child child = {.program = arguments[0],
                   .directory = command->directory,
                   .arguments = arguments,
                   .environment = words_terminated(environment),
                   .has_no_input = !command->input,
                   .output = command->capture == CAPTURE_NOTHING ? STDERR_FILENO : output,
                   .errors = command->capture == CAPTURE_BOTH ? output : 0};
    _exit(keeper_run(&child, parent));
}

static pid_t start(Command *command, Runner *runner, const int ends[2])
{
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, NULL);
    pid_t parent = getpid();
    pid_t keeper = signals_received() ? -1 : fork();
    if (!keeper) {
        close(ends[0]);
        fcntl(ends[1], F_SETFD, FD_CLOEXEC);
        become_keeper(command, runner, ends[1], parent);
    }
    signals_pass_to(keeper > 0 ? keeper : 0);
    return keeper;
}

/* A server that the command leaves behind may keep the pipe open for ever. */
static void follow(const Command *command, const Runner *runner, pid_t keeper, int output,
                   Buffer *captured)
{
    for (;;) {
        bool has_ended = child_has_ended(keeper);
        struct pollfd waiting = {.fd = output, .events = POLLIN};
        int ready = poll(&waiting, 1, has_ended ? 0 : WATCH_MILLISECONDS);
        if (runner_is_late(runner))
            kill(keeper, SIGTERM);
        if (command->watch)
            command->watch(command->context);
        if (ready > 0) {
            char block[16 * 1024];
            ssize_t count = read(output, block, sizeof block);
            if (count <= 0)
                return;
            buffer_add(captured, (Text){block, (size_t)count});
        } else if (has_ended) {
            return;
        }
    }
}

static int finish(pid_t keeper)
{
    int status = 0;
    while (waitpid(keeper, &status, 0) < 0 && errno == EINTR) {
    }
    signals_pass_to(0);
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

bool command_run(Command *command, Runner *runner)
{
    Buffer captured = {0};
    int ends[2];
    bool has_pipe = pipe(ends) == 0;
    pid_t keeper = has_pipe ? start(command, runner, ends) : -1;
    if (keeper < 0 && !signals_received())
        message_print("cannot run %s: %s", command->words.items[0], strerror(errno));
    if (has_pipe)
        close(ends[1]);
    if (keeper > 0)
        follow(command, runner, keeper, ends[0], &captured);
    if (has_pipe)
        close(ends[0]);
    command->status = keeper > 0 ? finish(keeper) : KEEPER_CANNOT_START;
    command->captured = (Text){
        arena_copy(&runner->arena, buffer_string(&captured), captured.length), captured.length};
    buffer_release(&captured);
    free(command->words.items);
    command->words = (Words){0};
    return !command->status && !signals_received();
}

bool command_feed(Command *command, Text input, Runner *runner)
{
    FILE *file = tmpfile();
    bool ok =
        file && descriptor_write(fileno(file), input) && lseek(fileno(file), 0, SEEK_SET) == 0;
    if (ok) {
        command->input = fileno(file);
        ok = command_run(command, runner);
    } else {
        message_print("cannot write a temporary file: %s", strerror(errno));
        free(command->words.items);
    }
    if (file)
        fclose(file);
    return ok;
}

const char *command_last_line(const Command *command)
{
    Text text = command->captured;
    size_t start = text.length ? text.length - 1 : 0;
    while (start && text.bytes[start - 1] != '\n')
        start--;
    return text.bytes + start;
}

const char *line_copy(const char *text, Arena *arena)
{
    return arena_copy(arena, text, strcspn(text, "\n"));
}
