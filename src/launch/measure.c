#include "launch/measure.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "launch/relay.h"
#include "run/signals.h"

#define COMMON_VARIABLES \
    "PATH LD_LIBRARY_PATH LANG LC_ALL LC_CTYPE TZ SOURCE_DATE_EPOCH SDKROOT *_DEPLOYMENT_TARGET"
/* In case a pattern above or a compiler's should ever cover one. */
#define SECRETS "*TOKEN* *SECRET* *PASSW* *CREDENTIAL* *KEY*"

void measure_describe(Compile *compile, Manifest *manifest)
{
    manifest_init(manifest);
    manifest->producer = compile->compiler->producer;
    manifest->is_link = compile->role == ROLE_LINK;
    manifest->module = compile->module;
    manifest->file = compile->file;
    manifest->variant = compile->variant;
    manifest->settings[SETTING_COMPILER] = compile->version;
    manifest->program = compile->program;
    manifest->directory = compile->directory;
    manifest->start = microseconds_since_1970();
    words_add_all(&manifest->arguments, (const char *const *)words_terminated(&compile->words));
    const char *own = compile->compiler->variables;
    for (size_t i = 0; i < compile->environment.count; i++) {
        const char *variable = compile->environment.items[i];
        const char *name = arena_copy(&compile->arena, variable, strcspn(variable, "="));
        if ((word_matches(name, COMMON_VARIABLES) || word_matches(name, own ? own : "")) &&
            !word_matches(name, SECRETS))
            VECTOR_PUSH(manifest->environment, variable);
    }
}

static Amount size_of_outputs(const Compile *compile)
{
    Amount size = AMOUNT_ABSENT;
    for (size_t i = 0; i < compile->outputs.count; i++) {
        struct stat status;
        if (compile_wrote(compile, compile->outputs.items[i]) &&
            stat(compile->outputs.items[i], &status) == 0)
            size = merge_values(MERGE_SUM, size, status.st_size * AMOUNT_ONE);
    }
    return size;
}

static bool run(Compile *compile, Child *child, Buffer *report)
{
    Relay relays[2];
    int *streams[] = {&child->errors, &child->output};
    size_t count = !compile->report_name ? 0 : compile->reports_on_standard_output ? 2 : 1;
    for (size_t i = 0; i < count; i++) {
        if (!relay_open(&relays[i], *streams[i] ? *streams[i] : i ? STDOUT_FILENO : STDERR_FILENO))
            return false;
        *streams[i] = relays[i].inlet;
    }
    child->program = compile->program;
    child->arguments = words_terminated(&compile->arguments);
    child->environment = words_terminated(&compile->environment);
    child->counts_instructions = true;
    compile_note_files(compile);
    if (!child_start(child))
        return false;
    signals_pass_to(child->pid);
    relays_run(relays, count, child->pid, compile, report);
    child_wait(child);
    signals_pass_to(0);
    return true;
}

bool place_has_stats(const char *place)
{
    Arena arena = {0};
    Words files = {0};
    bool has_stats = false;
    directory_list(place, "*", &files, &arena);
    for (size_t i = 0; i < files.count; i++) {
        struct stat status;
        has_stats |= !word_matches(files.items[i], "*/" JOB_MANIFEST " *" KEPT_INPUT_SUFFIX) &&
                     stat(files.items[i], &status) == 0 && status.st_size;
    }
    free(files.items);
    arena_release(&arena);
    return has_stats;
}

static void complete(Compile *compile, const Child *child, Manifest *manifest)
{
    manifest->producer = compile->is_oxcaml ? PRODUCER_OXCAML : manifest->producer;
    manifest->start = child->start;
    manifest->has_ended = !signal_asks_to_stop(child->signal);
    manifest->exit_status = child->status;
    memcpy(manifest->metrics, child->metrics, sizeof manifest->metrics);
    if (!child->status)
        manifest->metrics[JOB_METRIC_SIZE] = size_of_outputs(compile);
    manifest->settings[SETTING_INSTRUMENTATION] = compile->instrumentation;
    manifest->settings[SETTING_CLOCK] = compile->clock;
    manifest->settings[SETTING_RACE] = compile->race;
    manifest->owes_stats = compile->owes_stats;

    manifest->note = !compile->note || place_has_stats(compile->place) ? NULL : compile->note;
}

bool measure_run(Compile *compile, Child *child, Manifest *manifest, Error *error)
{
    Buffer report = {0};
    bool ok = run(compile, child, &report) ||
              FAIL(error, "cannot start %s: %s", compile->program, strerror(errno));
    if (ok && report.length) {
        const char *path = compile_in_place(compile, compile->report_name);
        ok = file_write(path, buffer_text(&report)) ||
             FAIL(error, "%s: cannot write: %s", path, strerror(errno));
    }
    if (compile->compiler->gather)
        compile->compiler->gather(compile);
    if (ok)
        complete(compile, child, manifest);
    buffer_release(&report);
    return ok;
}
