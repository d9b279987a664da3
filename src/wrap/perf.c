#include "wrap/perf.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <time.h>

#include "base/files.h"
#include "base/output.h"
#include "model/profile.h"
#include "process/signals.h"
#include "wrap/perf_jit.h"

#define RECORDING "perf.data"
#define INJECTED "injected.data"
#define LOG "perf.log"
#define CACHE "build-ids"

enum { LONGEST_FILE_LIST = 32 * 1024 };

/* With no event named, perf counts cycles, or the CPU clock where it cannot. Frame pointers copy
 * no stack memory, which holds the environment. JIT compilers stamp their code with this clock. */
static void add_record_command(Words *line, const Perf *perf, const char *output)
{
    words_add_all(line, (const char *[]){"record", "-F", "999", "--call-graph", "fp", "-k", "mono",
                                         "--no-buildid-cache", "--no-bpf-event", NULL});
    for (size_t i = 0; i < perf->flags.count; i++)
        VECTOR_PUSH(*line, perf->flags.items[i]);
    words_add_all(line, (const char *[]){"-o", output, NULL});
}

static bool try_recording(Perf *perf, Error *error)
{
    Words line = {0};
    add_record_command(&line, perf, "-");
    words_add_all(&line, (const char *[]){"--no-buildid", "--", "/bin/sh", "-c", "", NULL});
    bool ok =
        perf_run(&perf->command, (const char *const *)words_terminated(&line), NULL, NULL, error);
    free(line.items);
    return ok;
}

static bool is_forbidden(const Error *error)
{
    return word_matches(error->text,
                        "*ermission* *not?permitted* *Access?to?performance* *paranoid*");
}

static bool check_recording(Perf *perf, Error *error)
{
    if (try_recording(perf, error))
        return true;
    /* An ordinary user may not see the kernel's frames, and not every perf allows for that. */
    VECTOR_PUSH(perf->flags, "--user-callchains");
    if (is_forbidden(error) && try_recording(perf, error))
        return true;
    if (!is_forbidden(error))
        return FAIL(error, "--perf: perf cannot record here: %s", error->text);
    return FAIL(error,
                "--perf: perf is not permitted to record. Run `sudo sysctl "
                "kernel.perf_event_paranoid=2` if that is higher; in a container, add --cap-add "
                "PERFMON. (%s)",
                error->text);
}

bool perf_init(Perf *perf, const Words *flags, Error *error)
{
    Arena *arena = &perf->command.arena;
    *perf = (Perf){.command = {.cache = PERF_NO_CACHE}};
    perf->command.program = program_find("perf", getenv("PATH"), arena);
    if (!perf->command.program)
        return FAIL(error, "--perf: perf is not installed; install linux-perf (Debian), "
                           "linux-tools-generic (Ubuntu) or perf (Fedora)");
    for (size_t i = 0; i < flags->count; i++)
        if (!words_split(&perf->flags, flags->items[i], arena))
            return FAIL(error, "--perf-flags: a quote is left open in '%s'", flags->items[i]);
    return check_recording(perf, error);
}

static bool spawn_recorder(Perf *perf, int control, int log, Error *error)
{
    PerfCommand *command = &perf->command;
    Words line = {0};
    add_record_command(&line, perf, perf_path(command, RECORDING));
    words_add_all(&line, (const char *[]){
                             "--delay=-1",
                             arena_format(&command->arena, "--control=fd:%d,%d", control, control),
                             arena_format(&command->arena, "--pid=%ld", (long)getpid()), NULL});
    perf->recorder = (Child){.output = log, .errors = log};
    command->is_sheltered = true;
    bool ok =
        perf_spawn(command, (const char *const *)words_terminated(&line), &perf->recorder, error);
    free(line.items);
    return ok;
}

/* perf answers each command once it has carried it out. */
static bool tell_recorder(const Perf *perf, const char *order)
{
    char answer[16];
    return send(perf->control, order, strlen(order), MSG_NOSIGNAL) > 0 &&
           read(perf->control, answer, sizeof answer) > 0;
}

/* Fails unless the recorder was still running, and has now written everything. */
static bool stop_recorder(Perf *perf, Error *error)
{
    bool was_running = tell_recorder(perf, "disable\n");
    kill(perf->recorder.pid, SIGINT);
    child_wait(&perf->recorder);
    close(perf->control);
    const char *path = perf_path(&perf->command, LOG);
    const char *log = file_read(path, &perf->command.arena);
    if (log && (strstr(log, " lost ") || strstr(log, "Lost ")))
        message_print("warning: perf lost samples, so the profile is too small; lower the rate, "
                      "as with --perf-flags '-F 250'");
    if (was_running && (!perf->recorder.status || perf->recorder.signal == SIGINT))
        return unlink(path) == 0 || FAIL(error, "%s: %s", path, strerror(errno));
    return FAIL(error, "perf record ended early, with status %d; %s says why",
                perf->recorder.status, path);
}

bool perf_start(Perf *perf, const char *run_directory, Words *environment, Error *error)
{
    PerfCommand *command = &perf->command;
    command->directory = arena_format(&command->arena, "%s/" PERF_DIRECTORY, run_directory);
    /* Without it, some write below ~/.debug. */
    words_set_variable(environment, "JITDUMPDIR", command->directory, &command->arena);
    mkdir(command->directory, 0777);
    const char *path = perf_path(command, LOG);
    int log = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    int ends[2];
    if (log < 0 || socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0) {
        error_format(error, "%s: %s", path, strerror(errno));
        if (log >= 0)
            close(log);
        return false;
    }
    perf->control = ends[0];
    fcntl(perf->control, F_SETFD, FD_CLOEXEC);
    perf->began = time(NULL);
    bool ok = spawn_recorder(perf, ends[1], log, error);
    close(ends[1]);
    close(log);
    if (!ok)
        close(perf->control);
    else if (!(ok = tell_recorder(perf, "enable\n")))
        stop_recorder(perf, error);
    return ok;
}

static bool inject(PerfCommand *command, Error *error)
{
    const char *recording = perf_path(command, RECORDING);
    const char *injected = perf_path(command, INJECTED);
    return perf_run(command,
                    (const char *[]){"inject", "-j", "-i", recording, "-o", injected, NULL}, NULL,
                    NULL, error) &&
           (rename(injected, recording) == 0 || FAIL(error, "%s: %s", injected, strerror(errno)));
}

typedef struct {
    FILE *out;
    bool is_ours;
    size_t samples;
} Copy;

/* Our own processes are no part of the build. */
static void copy_line(const char *line, void *context)
{
    Copy *copy = context;
    if (*line != '\t' && *line != '\n') {
        const char *program = line + strspn(line, " ");
        copy->is_ours = string_starts_with(program, "stats-collect ") ||
                        string_starts_with(program, "stats-launch ");
        copy->samples += !copy->is_ours;
    }
    if (!copy->is_ours)
        fputs(line, copy->out);
}

static bool write_stacks(PerfCommand *command, Error *error)
{
    Output output;
    if (!output_open(&output, perf_path(command, PERF_SCRIPT_FILE), error))
        return false;
    Copy copy = {.out = output.stream};
    if (perf_run(command,
                 (const char *[]){"script", "-i", perf_path(command, RECORDING), "--no-inline",
                                  "-F", "comm,tid,time,period,event,ip,sym,dso", NULL},
                 copy_line, &copy, error) &&
        (copy.samples || FAIL(error, "the build ended before perf took a sample; if it was up to "
                                     "date, clean it with --prepare")))
        return output_commit(&output, error);
    output_discard(&output);
    return false;
}

typedef struct {
    PerfCommand *command;
    Buffer files;
} Cache;

/* A program that is missing from the cache can still be annotated where it lies. */
static void flush_cache(Cache *cache)
{
    Error ignored;
    PerfCommand *command = cache->command;
    command->cache = perf_path(command, CACHE);
    if (cache->files.length)
        perf_run(command, (const char *[]){"buildid-cache", "--add", cache->files.bytes, NULL},
                 NULL, NULL, &ignored);
    command->cache = PERF_NO_CACHE;
    buffer_truncate(&cache->files, 0);
}

static void cache_program(const char *line, void *context)
{
    Cache *cache = context;
    const char *path = line + strcspn(line, " ");
    path += strspn(path, " ");
    /* The system's are large and stay put, and perf would hard-link them into the user's tree. */
    if (*path != '/' || strchr(path, ',') || word_matches(path, "/usr/* /lib* /bin/* /sbin/*"))
        return;
    buffer_format(&cache->files, "%s%.*s", cache->files.length ? "," : "", (int)strcspn(path, "\n"),
                  path);
    if (cache->files.length > LONGEST_FILE_LIST)
        flush_cache(cache);
}

/* Only those that were sampled: a JIT makes a file of every function. */
static bool keep_programs(PerfCommand *command, Error *error)
{
    Cache cache = {.command = command};
    bool ok = perf_run(
        command,
        (const char *[]){"buildid-list", "--with-hits", "-i", perf_path(command, RECORDING), NULL},
        cache_program, &cache, error);
    flush_cache(&cache);
    buffer_release(&cache.files);
    return ok;
}

bool perf_finish(Perf *perf, PerfKeeping keeping, Error *error)
{
    PerfCommand *command = &perf->command;
    const char *recording = perf_path(command, RECORDING);
    JitFiles files = {0};
    /* Ctrl-C ends the slow steps at once, and us once the tidying is done. */
    signals_hold(NULL);
    bool ok = stop_recorder(perf, error) &&
              jit_files_find(&files, command, recording, perf->began, error);
    command->is_sheltered = false;
    if (ok && keeping != PERF_KEEP_NOTHING)
        ok = (!files.dumps.count || inject(command, error)) && write_stacks(command, error) &&
             (keeping != PERF_KEEP_ALL || keep_programs(command, error));
    jit_files_remove(&files);
    if (keeping != PERF_KEEP_ALL)
        unlink(recording);
    signals_restore();
    return ok;
}

void perf_release(Perf *perf)
{
    free(perf->flags.items);
    arena_release(&perf->command.arena);
}
