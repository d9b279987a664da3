/* Each process that loads the library logs itself. */
#include "preload/command_log.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "preload/protocol.h"

/* Mapped from the log, so that a program which has since entered a sandbox makes no call for it. */
static int64_t *end_in_log;

static int64_t nanoseconds(struct timespec time)
{
    return time.tv_sec * 1000000000LL + time.tv_nsec;
}

static int64_t now(void)
{
    struct timespec time = {0};
    clock_gettime(CLOCK_REALTIME, &time);
    return nanoseconds(time) / 1000;
}

static LoggedFile describe(const char *word)
{
    struct stat status;
    LoggedFile file = {.stem = command_log_stem(word)};
    const char *path = strchr(word, '=') ? strchr(word, '=') + 1 : word;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return file;
    return (LoggedFile){file.stem, (int64_t)status.st_ino, status.st_size,
                        nanoseconds(status.st_ctim), nanoseconds(status.st_mtim)};
}

static LoggedFile describe_stream(const char *link)
{
    char path[PATH_MAX];
    ssize_t length = readlink(link, path, sizeof path - 1);
    path[length > 0 ? length : 0] = '\0';
    return describe(path);
}

/* In another namespace the path may lead to any file. Writing past a limit on the size of files
 * would kill the program. */
static bool may_write(const char *path)
{
    static const char wanted[] = "/memfd:" COMMAND_LOG_NAME;
    char target[sizeof wanted] = "";
    struct rlimit limit;
    return readlink(path, target, sizeof target - 1) > 0 && strcmp(target, wanted) == 0 &&
           getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur == RLIM_INFINITY;
}

static void append(const char *path, const void *record, size_t size)
{
    int log = open(path, O_RDWR | O_APPEND | O_CLOEXEC);
    if (log < 0)
        return;
    bool is_written =
        lseek(log, 0, SEEK_END) < MOST_LOGGED_BYTES && write(log, record, size) == (ssize_t)size;
    off_t at = is_written ? lseek(log, 0, SEEK_CUR) : -1;
    at += (off_t)offsetof(LoggedCommand, end) - (off_t)size;
    off_t within = at % (off_t)getauxval(AT_PAGESZ);
    char *page = at > 0 && at % 8 == 0 ? mmap(NULL, (size_t)within + sizeof *end_in_log, PROT_WRITE,
                                              MAP_SHARED, log, at - within)
                                       : MAP_FAILED;
    end_in_log = page == MAP_FAILED ? NULL : (int64_t *)(page + within);
    close(log);
}

static void log_command(const char *log, const char *program, int count, char **arguments)
{
    struct {
        LoggedCommand command;
        LoggedFile files[MOST_LOGGED_FILES];
    } record;
    record.command = (LoggedCommand){.start = now()};
    LoggedFile *file = record.files;
    *file++ = describe(program);
    *file++ = describe_stream("/proc/self/fd/0");
    *file++ = (LoggedFile){.stem = describe_stream("/proc/self/fd/1").stem};
    for (int i = 1; i < count && file < record.files + MOST_LOGGED_FILES; i++)
        *file++ = describe(arguments[i]);
    record.command.file_count = (uint64_t)(file - record.files);

    size_t script =
        program_interpreted(program, (const char *const *)arguments, getenv(VARIABLE_RUNTIMES));
    program = script ? arguments[script] : program;
    snprintf(record.command.program, sizeof record.command.program, "%s",
             strrchr(program, '/') ? strrchr(program, '/') + 1 : program);
    append(log, &record, (size_t)((char *)file - (char *)&record));
}

/* Only glibc gives a constructor the arguments. */
__attribute__((constructor)) static void log_start(int count, char **arguments)
{
    int saved_errno = errno;
    const char *log = getenv(VARIABLE_COMMAND_LOG);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    const char *program = (const char *)getauxval(AT_EXECFN);
    if (log && program && dlsym(RTLD_DEFAULT, "gnu_get_libc_version") && count > 0 &&
        !program_has_name(program, "stats-launch") && may_write(log))
        log_command(log, program, count, arguments);
    errno = saved_errno;
}

__attribute__((destructor)) static void log_end(void)
{
    if (end_in_log)
        *end_in_log = now();
}
