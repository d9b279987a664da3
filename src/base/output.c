#include "base/output.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/path.h"

static const int ending_signals[] = {SIGHUP, SIGINT, SIGTERM};
static struct sigaction saved_actions[COUNT_OF(ending_signals)];
static const char *volatile unfinished_file;

static void remove_and_end(int signal_number)
{
    unlink(unfinished_file);
    raise(signal_number);
}

static void guard(const char *path)
{
    struct sigaction action = {.sa_handler = remove_and_end, .sa_flags = (int)SA_RESETHAND};
    unfinished_file = path;
    for (size_t i = 0; i < COUNT_OF(ending_signals); i++) {
        sigaction(ending_signals[i], NULL, &saved_actions[i]);
        if (saved_actions[i].sa_handler == SIG_DFL)
            sigaction(ending_signals[i], &action, NULL);
    }
}

static void unguard(void)
{
    for (size_t i = 0; unfinished_file && i < COUNT_OF(ending_signals); i++)
        sigaction(ending_signals[i], &saved_actions[i], NULL);
    unfinished_file = NULL;
}

static mode_t default_mode(void)
{
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static FILE *open_beside(Output *output, const char *path, mode_t mode)
{
    /* Resolved, so that a symbolic link is written through and not replaced. */
    char *resolved = realpath(path, NULL);
    output->destination = resolved ? resolved : memory_check(strdup(path));
    buffer_add(&output->temporary, path_directory(output->destination));
    path_append(&output->temporary, "." PACKAGE ".XXXXXX");
    int descriptor = mkstemp(output->temporary.bytes);
    if (descriptor < 0)
        return NULL;
    guard(output->temporary.bytes);
    fchmod(descriptor, mode);
    return memory_check(fdopen(descriptor, "w"));
}

/* As /dev/stdout is. Replacing that file would lose what the shell has put in it. */
static bool is_standard_output(const struct stat *file)
{
    struct stat standard;
    return fstat(STDOUT_FILENO, &standard) == 0 && standard.st_dev == file->st_dev &&
           standard.st_ino == file->st_ino;
}

static bool fail_and_discard(Output *output, int cause, Error *error)
{
    /* A reader that has seen enough, as head has, needs no message. */
    if (cause == EPIPE)
        *error->text = '\0';
    else
        error_format(error, "%s: cannot write: %s", output->name, strerror(cause ? cause : EIO));
    output_discard(output);
    return false;
}

bool output_open(Output *output, const char *path, Error *error)
{
    *output = (Output){.stream = stdout, .name = "standard output"};
    if (!path || string_is(path, "-"))
        return true;
    output->name = path;
    struct stat existing;
    if (stat(path, &existing) != 0)
        output->stream = open_beside(output, path, default_mode());
    else if (is_standard_output(&existing))
        output->stream = stdout;
    else if (S_ISREG(existing.st_mode))
        output->stream = open_beside(output, path, existing.st_mode & 0777);
    else
        output->stream = fopen(path, "w");
    return output->stream || fail_and_discard(output, errno, error);
}

bool output_flush(Output *output, Error *error)
{
    /* An earlier write may have failed, and left nothing to flush. */
    int earlier = errno;
    if (fflush(output->stream) != 0)
        return fail_and_discard(output, errno, error);
    return !ferror(output->stream) || fail_and_discard(output, earlier, error);
}

bool output_commit(Output *output, Error *error)
{
    FILE *stream = output->stream;
    if (!output_flush(output, error))
        return false;
    output->stream = NULL;
    if (stream != stdout && fclose(stream) != 0)
        return fail_and_discard(output, errno, error);
    if (output->destination && rename(output->temporary.bytes, output->destination) != 0)
        return fail_and_discard(output, errno, error);
    unguard();
    output_discard(output);
    return true;
}

void output_discard(Output *output)
{
    if (output->stream && output->stream != stdout)
        fclose(output->stream);
    if (unfinished_file)
        unlink(unfinished_file);
    unguard();
    free(output->destination);
    buffer_release(&output->temporary);
    *output = (Output){0};
}
