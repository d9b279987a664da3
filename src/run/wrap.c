#include "run/wrap.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "model/run_marker.h"
#include "run/ocamlparam.h"
#include "run/process.h"

typedef struct {
    const WrapOptions *options;
    const char *root;
    /* The user's own, or NULL. */
    char *ocamlparam;
    Buffer run_directory, extended_ocamlparam;
    /* Of the step that stopped us. */
    Outcome outcome;
    Error error;
} Wrap;

static void set_variable(const char *name, const char *value)
{
    if ((value ? setenv(name, value, 1) : unsetenv(name)) != 0)
        memory_check(NULL);
}

static bool mark(Wrap *wrap, RunState state)
{
    RunMarker marker = {.state = state, .exit_status = wrap->outcome.status, .root = wrap->root};
    return run_marker_write(wrap->run_directory.bytes, &marker, &wrap->error);
}

/* `git clean` and `rm -rf build` take the stats along if they lie in the tree. */
static bool check_survived(Wrap *wrap, const char *culprit)
{
    return access(wrap->run_directory.bytes, F_OK) == 0 ||
           FAIL(&wrap->error, "%s deleted %s; collect into a directory that it leaves alone",
                culprit, wrap->run_directory.bytes);
}

static bool run_step(Wrap *wrap, char *const *command, const char *name)
{
    Outcome *outcome = &wrap->outcome;
    if (!process_run(command, outcome, &wrap->error))
        return false;
    if (outcome->interruption)
        return FAIL(&wrap->error,
                    "interrupted; %s is marked as unfinished, and will not be counted",
                    wrap->run_directory.bytes);
    if (outcome->status)
        return FAIL(&wrap->error, "%s failed with exit status %d", name, outcome->status);
    return check_survived(wrap, name);
}

static bool prepare(Wrap *wrap)
{
    char shell[] = "/bin/sh";
    char flag[] = "-c";
    char *script = memory_check(strdup(wrap->options->prepare));
    set_variable("OCAMLPARAM", wrap->ocamlparam);
    bool ok = run_step(wrap, (char *const[]){shell, flag, script, NULL}, "the --prepare command");
    free(script);
    /* Only the build's own status is passed on. */
    wrap->outcome.status = 0;
    return ok;
}

static bool build(Wrap *wrap)
{
    /* What a warm-up or the preparation compiled is not part of this build. */
    if ((wrap->options->prepare && !prepare(wrap)) ||
        !run_directory_clear(wrap->run_directory.bytes, &wrap->error))
        return false;
    if (wrap->options->reaches_oxcaml)
        set_variable("OCAMLPARAM", wrap->extended_ocamlparam.bytes);
    if (run_step(wrap, wrap->options->command, "the build"))
        return true;
    Error failure = wrap->error;
    if (wrap->outcome.status && !wrap->outcome.interruption && !mark(wrap, RUN_FAILED))
        message_print("%s", wrap->error.text);
    wrap->error = failure;
    return false;
}

static bool check_captured(Wrap *wrap)
{
    const WrapOptions *options = wrap->options;
    const char *advice = options->reaches_oxcaml
                             ? "only OxCaml, not stock OCaml, writes CSV profiles"
                             : "have the compiler write into $STATS_DIR, as in: -- sh -c 'swiftc "
                               "-stats-output-dir \"$STATS_DIR\" ...'";
    return run_directory_has_files(wrap->run_directory.bytes) ||
           FAIL(&wrap->error,
                "the build wrote no stats into %s; if it was up to date, clean it with --prepare; "
                "%s",
                wrap->run_directory.bytes, advice);
}

static void show_progress(const char *what, unsigned index, unsigned count)
{
    if (isatty(STDERR_FILENO))
        message_print("%s %u of %u", what, index + 1, count);
}

static bool collect_run(Wrap *wrap, Collection *collection, unsigned index)
{
    const WrapOptions *options = wrap->options;
    if (!collection_add_run(collection, &wrap->run_directory, &wrap->error) ||
        !mark(wrap, RUN_UNFINISHED))
        return false;
    if (options->reaches_oxcaml && !ocamlparam_extend(&wrap->extended_ocamlparam, wrap->ocamlparam,
                                                      wrap->run_directory.bytes, &wrap->error))
        return false;
    set_variable("STATS_DIR", wrap->run_directory.bytes);
    for (unsigned warmup = 0; !index && warmup < options->warmups; warmup++) {
        show_progress("warm-up", warmup, options->warmups);
        if (!build(wrap))
            return false;
    }
    show_progress("repetition", index, options->repeats);
    return build(wrap) && check_captured(wrap) && mark(wrap, RUN_COMPLETE);
}

int wrap_build(const WrapOptions *options, int *interruption)
{
    const char *ocamlparam = getenv("OCAMLPARAM");
    char *working_directory = realpath(".", NULL);
    Wrap wrap = {
        .options = options,
        .root = options->root ? options->root : working_directory,
        .ocamlparam = ocamlparam ? memory_check(strdup(ocamlparam)) : NULL,
    };
    Collection collection = {.lock = -1};
    bool ok = (wrap.root ||
               FAIL(&wrap.error, "cannot find the working directory: %s", strerror(errno))) &&
              collection_open(&collection, options->directory, options->mode, &wrap.error);
    for (unsigned index = 0; ok && index < options->repeats; index++)
        ok = collect_run(&wrap, &collection, index);
    if (!ok)
        message_print("%s", wrap.error.text);

    collection_close(&collection);
    buffer_release(&wrap.run_directory);
    buffer_release(&wrap.extended_ocamlparam);
    free(wrap.ocamlparam);
    free(working_directory);
    *interruption = wrap.outcome.interruption;
    return ok ? STATUS_OK : wrap.outcome.status ? wrap.outcome.status : STATUS_TROUBLE;
}
