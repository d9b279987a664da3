#include "launch/measure.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/code_file.h"
#include "launch/relay.h"
#include "process/signals.h"

#define COMMON_VARIABLES \
    "PATH LD_LIBRARY_PATH LANG LC_ALL LC_CTYPE TZ SOURCE_DATE_EPOCH SDKROOT *_DEPLOYMENT_TARGET"

void measure_describe(Compile *compile, Manifest *manifest)
{
    manifest_init(manifest);
    manifest->producer = compiler_name(compile->compiler);
    manifest->is_link = compile->role == ROLE_LINK;
    manifest->module = compile->module;
    manifest->file = compile->file;
    manifest->variant = compile->variant;
    manifest->settings[SETTING_COMPILER] = compile->version;
    manifest->program = compile->program;
    manifest->directory = compile->directory;
    manifest->start = microseconds_since_1970();
    manifest->arguments = words_copy(&compile->words);
    manifest->interpreter = words_copy(&compile->interpreter);
    manifest->inputs_found = compile_count_inputs(compile);
    const char *own = compile->compiler->variables;
    for (size_t i = 0; i < compile->environment.count; i++) {
        const char *variable = compile->environment.items[i];
        const char *name = arena_copy(&compile->arena, variable, strcspn(variable, "="));
        if ((word_matches(name, COMMON_VARIABLES) || word_matches(name, own ? own : "")) &&
            !secret_is_name(name))
            VECTOR_PUSH(manifest->environment, variable);
    }
}

/* Now, since the build may go on to move, strip or delete them. */
static void note_products(const Compile *compile, Manifest *manifest)
{
    Amount *size = &manifest->metrics[JOB_METRIC_SIZE];
    for (size_t i = 0; i < compile->outputs.count; i++) {
        const char *path = compile->outputs.items[i];
        if (!compile_wrote(compile, path))
            continue;
        FileStamp stamp = file_stamp(path);
        *size = merge_values(MERGE_SUM, *size, stamp.size * AMOUNT_ONE);
        if (compile->is_replay)
            continue;
        intmax_t loaded = code_file_loaded_bytes(path);
        VECTOR_PUSH(manifest->products, (Product){path, stamp.inode, stamp.size, stamp.written,
                                                  compile->makes_tool && loaded > 0 ? 0 : loaded});
    }
}

static bool run(Compile *compile, Child *child, Buffer *report, FirstError *first_error)
{
    Relay relays[2];
    int *streams[] = {&child->errors, &child->output};
    /* A program that we do not know may print its progress without ending the line. */
    bool is_heard = compile->report_name || (!compile->is_replay && !compile->compiler->is_unknown);
    size_t count = compile->report_name && compile->reports_on_standard_output ? 2 : is_heard;
    for (size_t i = 0; i < count; i++) {
        if (!relay_open(&relays[i],
                        *streams[i] ? *streams[i]
                        : i         ? STDOUT_FILENO
                                    : STDERR_FILENO,
                        first_error))
            return false;
        *streams[i] = relays[i].inlet;
    }
    Words command = {0};
    child->program = compile_command(compile, compile->program, &compile->arguments, &command);
    child->arguments = words_terminated(&command);
    child->environment = words_terminated(&compile->environment);
    child->counts_instructions = true;
    compile_note_files(compile);
    bool has_started = child_start(child);
    free(command.items);
    if (!has_started)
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
    manifest->producer = compile->producer ? compile->producer : manifest->producer;
    manifest->start = child->start;
    manifest->has_ended = !signal_asks_to_stop(child->signal);
    manifest->exit_status = child->status;
    /* The code size is settled once for the whole build, and a replay keeps it. */
    for (JobMetric metric = 0; metric < JOB_METRIC_COUNT; metric++)
        if (metric != JOB_METRIC_CODE)
            manifest->metrics[metric] = child->metrics[metric];
    if (!child->status)
        note_products(compile, manifest);
    manifest->settings[SETTING_INSTRUMENTATION] = compile->instrumentation;
    manifest->settings[SETTING_CLOCK] = compile->clock;
    manifest->settings[SETTING_RACE] = compile->race;
    manifest->owes_stats = compile->owes_stats;

    manifest->note = !compile->note || place_has_stats(compile->place) ? NULL : compile->note;
}

bool measure_run(Compile *compile, Child *child, Manifest *manifest, Error *error)
{
    Buffer report = {0};
    FirstError first_error = {0};
    bool ok = run(compile, child, &report, &first_error) ||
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
    if (ok && child->status && first_error.text.length)
        manifest->error = arena_format(&compile->arena, "%s", first_error.text.bytes);
    if (ok && child->status && (manifest->is_link || first_error_is_of_linker(&first_error)))
        manifest->settings[SETTING_STAGE] = STAGE_LINK;
    first_error_release(&first_error);
    buffer_release(&report);
    return ok;
}
