#include "replay/rerun.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/code_file.h"
#include "compile/table.h"
#include "launch/measure.h"
#include "preload/guest.h"
#include "process/installed.h"
#include "replay/system.h"
#include "wrap/fingerprints.h"

static void set(Compile *compile, const char *name, const char *value)
{
    words_set_variable(&compile->environment, name, value, &compile->arena);
}

static void prepare(Compile *compile, const Rerun *how)
{
    compile_redirect(compile, how->scratch);
    compile_parse(compile);
    compile->place = how->place;
    compile->granularity = how->granularity;
    compile->is_replay = true;
    set(compile, "TMPDIR", how->scratch);
    /* These say where the caches of imported modules are. */
    set(compile, "HOME", getenv("HOME"));
    set(compile, "XDG_CACHE_HOME", getenv("XDG_CACHE_HOME"));
    set(compile, "CCACHE_DISABLE", "1");
    if (compile->compiler->ask_for_inputs && how->kind == RERUN_PLAIN)
        compile->compiler->ask_for_inputs(compile);
    if (how->kind == RERUN_REPORT && compile->compiler->instrument)
        compile->compiler->instrument(compile);
    else if (compile->role == ROLE_COMPILE)
        compile->instrumentation = NO_REPORT;
    bool reads_cpu = how->hosts_guest && compile->compiler->takes_cpu_clock &&
                     string_order(compile->clock, BY_WALL_CLOCK) == 0 && compile->instrumentation;
    if (reads_cpu)
        compile->clock = BY_CPU_CLOCK;
    if (reads_cpu)
        environment_ask_guest(&compile->environment, GUEST_CPU_CLOCK, "1", &compile->arena);
    if (how->maps)
        environment_ask_guest(&compile->environment, GUEST_MAPS, how->maps, &compile->arena);
}

static Words writable_paths(Compile *compile, const Rerun *how)
{
    Words writable = {0};
    words_add_all(&writable, (const char *[]){how->place, how->scratch, NULL});
    if (compile->compiler->add_writable)
        compile->compiler->add_writable(compile, &writable);
    return writable;
}

static void confine(const void *paths)
{
    system_confine_writes(paths);
}

static bool explain_failure(Compile *compile, int status, const char *log, Error *error)
{
    const char *said = file_read(log, &compile->arena);
    said = said ? secrets_mask(compile->secrets, said) : "";
    const char *line = strcasestr(said, "error");
    line = line ? line : said;
    while (line > said && line[-1] != '\n')
        line--;
    /* A message in JSON begins with the words for people. */
    const char *message = *line == '{' ? strstr(line, "\"message\":\"") : NULL;
    line = message ? message + strlen("\"message\":\"") : line;
    size_t length = strcspn(line, message ? "\"\n" : "\n");
    return FAIL(error, "it failed with exit status %d%s%.*s", status, length ? ": " : "",
                (int)(length < 200 ? length : 200), line);
}

bool rerun_compile(Compile *compile, const Rerun *how, Manifest *manifest, Error *error)
{
    const char *log = arena_format(&compile->arena, "%s/" RERUN_LOG, how->scratch);
    int said = mkdir(how->scratch, 0777) == 0 && mkdir(how->place, 0777) == 0
                   ? open(log, O_WRONLY | O_CREAT | O_CLOEXEC, 0666)
                   : -1;
    if (said < 0)
        return FAIL(error, "cannot write into %s: %s", how->scratch, strerror(errno));
    prepare(compile, how);
    Words writable = writable_paths(compile, how);
    Child child = {.directory = compile->directory,
                   .has_no_input = true,
                   .output = said,
                   .errors = said,
                   .prepare = confine,
                   .context = &writable};
    bool ok = measure_run(compile, &child, manifest, error) &&
              (!child.status || explain_failure(compile, child.status, log, error));
    close(said);
    free(writable.items);
    return ok;
}

bool rerun_has_report(const Recorded *recorded)
{
    Compile compile;
    recorded_compile(recorded, &compile);
    prepare(&compile, &(Rerun){.place = "/", .scratch = "/", .kind = RERUN_REPORT});
    bool has_report = compile.instrumentation;
    compile_release(&compile);
    return has_report;
}

static bool check_same_code(const Manifest *collected, const Compile *compile, Error *error)
{
    intmax_t sizes[2] = {0};
    for (size_t i = 0; i < collected->products.count; i++)
        sizes[0] +=
            collected->products.items[i].loaded > 0 ? collected->products.items[i].loaded : 0;
    for (size_t i = 0; sizes[0] && i < compile->outputs.count; i++) {
        intmax_t loaded = code_file_loaded_bytes(compile->outputs.items[i]);
        sizes[1] += loaded > 0 ? loaded : 0;
    }
    return sizes[0] == sizes[1] || compile->may_build_otherwise ||
           FAIL(error, "it builds %jd bytes of code, and built %jd when it was collected", sizes[1],
                sizes[0]);
}

static bool check_same_headers(const Recorded *recorded, Compile *compile, Error *error)
{
    const char *list = compile_in_place(compile, DEPENDENCIES_FILE);
    compile->place = recorded->place;
    const char *newcomer = compile->compiler->ask_for_inputs
                               ? fingerprints_find_newcomer(compile, list, recorded->manifest.start)
                               : NULL;
    unlink(list);
    return !newcomer ||
           FAIL(error, "it reads %s, which it did not when it was collected", newcomer);
}

bool rerun(const Recorded *recorded, const Rerun *how, Amount *cpu, Error *error)
{
    Compile compile;
    Manifest manifest = recorded_for_round(recorded);
    recorded_compile(recorded, &compile);
    bool ok = rerun_compile(&compile, how, &manifest, error) &&
              check_same_headers(recorded, &compile, error) &&
              ((how->kind == RERUN_REPORT && compile.instrumentation) ||
               check_same_code(&recorded->manifest, &compile, error));
    if (how->is_paired)
        manifest.metrics[JOB_METRIC_WALL] = AMOUNT_ABSENT;
    *cpu = manifest.metrics[JOB_METRIC_CPU];
    if (!how->maps)
        secrets_mask_files(recorded->secrets, how->place, true);
    ok = ok && secrets_write_manifest(recorded->secrets, how->place, &manifest, error);
    compile_release(&compile);
    return ok;
}
