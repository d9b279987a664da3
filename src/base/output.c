#include "base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdint.h>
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

typedef struct {
    char text[32];
} DescriptorPath;

static DescriptorPath path_of(int descriptor)
{
    DescriptorPath path;
    snprintf(path.text, sizeof path.text, "/proc/self/fd/%d", descriptor);
    return path;
}

/* A file with no name leaves nothing behind, even after SIGKILL. -1 where there is no such thing.
 */
static int open_unnamed(const char *directory)
{
#ifdef O_TMPFILE
    int descriptor = open(directory, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600);
    if (descriptor < 0 || access(path_of(descriptor).text, F_OK) == 0)
        return descriptor;
    close(descriptor);
#endif
    (void)directory;
    return -1;
}

/* Linking cannot replace a file, so it needs a name of its own for a moment. */
static bool give_name(Output *output)
{
    struct stat status;
    int descriptor = fileno(output->stream);
    if (fstat(descriptor, &status) != 0)
        return false;
    path_append(&output->temporary, "");
    buffer_format(&output->temporary, "." PACKAGE ".%ld.%ju", (long)getpid(),
                  (uintmax_t)status.st_ino);
    guard(output->temporary.bytes);
    return linkat(AT_FDCWD, path_of(descriptor).text, AT_FDCWD, output->temporary.bytes,
                  AT_SYMLINK_FOLLOW) == 0;
}

static FILE *open_beside(Output *output, const char *path, mode_t mode)
{
    /* Resolved, so that a symbolic link is written through and not replaced. */
    char *resolved = realpath(path, NULL);
    output->destination = resolved ? resolved : memory_check(strdup(path));
    buffer_add(&output->temporary, path_directory(output->destination));
    int descriptor = open_unnamed(output->temporary.bytes);
    output->is_unnamed = descriptor >= 0;
    if (!output->is_unnamed) {
        path_append(&output->temporary, "." PACKAGE ".XXXXXX");
        if ((descriptor = mkstemp(output->temporary.bytes)) < 0)
            return NULL;
        guard(output->temporary.bytes);
    }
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
    if (output->is_unnamed && !give_name(output))
        return fail_and_discard(output, errno, error);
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

void output_widen_pipe(FILE *stream)
{
#ifdef F_SETPIPE_SZ
    /* The most that Linux allows by default. A refusal costs only time. */
    enum { PIPE_SIZE = 1 << 20 };
    int size = fcntl(fileno(stream), F_GETPIPE_SZ);
    if (size > 0 && size < PIPE_SIZE)
        fcntl(fileno(stream), F_SETPIPE_SZ, PIPE_SIZE);
#endif
    (void)stream;
}
