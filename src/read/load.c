#include "read/load.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/parallel.h"
#include "base/words.h"
#include "model/stored.h"
#include "read/formats.h"

enum { MOST_PROBLEMS_SHOWN = 20 };

typedef enum { PROBLEM_WARNING, PROBLEM_DAMAGE, PROBLEM_FATAL } Severity;

typedef struct {
    size_t file;
    Severity severity;
    const char *text;
} Problem;

typedef struct {
    Build *build;
    const Inputs *inputs;
    const LoadOptions *options;
    Walk walk;
    atomic_size_t next_file;
    /* Guards the build and all below. */
    pthread_mutex_t lock;
    VECTOR(Problem) problems;
    Map selected_runs; /* by number: whether the selection has kept a job of it */
    VECTOR(unsigned) run_numbers;
    Map runs_with_stats; /* a set of InputRun pointers */
    /* For each INPUT. A run-N directory with neither stats nor a marker is just a directory. */
    bool *input_has_stats, *input_has_runs;
    const char *summary_path;
} Load;

static const char *add_problem(Load *load, size_t file, Severity severity, const Error *error)
{
    const char *text = registry_name(load->build->registry, text_of(error->text));
    VECTOR_PUSH(load->problems, (Problem){file, severity, text});
    return text;
}

static void skip_job(Job *job, const char *note)
{
    job->status = JOB_SKIPPED;
    job->note = note;
    job->measurements = (SpoolSpan){0};
    job->is_reported = true;
}

/* Leaves the reader with one job that stands for the file, and has none of its values. */
static void keep_as_skipped(Reader *reader)
{
    if (!reader->jobs.count)
        reader_begin_job(reader, "", text_of(""), text_of(reader->file->relative));
    reader->jobs.count = 1;
    skip_job(&reader->jobs.items[0], reader_name(reader, text_of(reader->error.text)));
}

static void explain_unknown(Reader *reader)
{
    Buffer known = {0};
    formats_describe(&known);
    const Source *source = &reader->source;
    if (!source->length)
        error_format(&reader->error, "%s:1: no data: it is empty", source->name);
    else if (strlen(source->bytes) < source->length)
        error_format(&reader->error, "%s:1: not stats: it is binary, or not saved as UTF-8",
                     source->name);
    else
        error_format(&reader->error, "%s:1: not in a known format (%s)", source->name,
                     buffer_string(&known));
    buffer_release(&known);
}

/* With --runs, records are the repetition that their place on the command line says. */
static bool renumber_run(const Load *load, Reader *reader)
{
    const InputRun *run = reader->file->run;
    for (size_t i = 0; load->inputs->are_runs && i < reader->jobs.count; i++) {
        if (reader->jobs.items[i].run != 1)
            return FAIL(&reader->error, "%s: holds repetitions already; leave out --runs",
                        reader->source.name);
        reader->jobs.items[i].run = run->number;
    }
    return true;
}

static void keep_jobs(Load *load, Reader *reader, size_t file)
{
    Build *build = load->build;
    const InputRun *run = reader->file->run;
    for (size_t i = 0; i < reader->jobs.count; i++) {
        Job *job = &reader->jobs.items[i];
        job->source = (uint32_t)file;
        size_t known = load->selected_runs.count;
        bool *is_selected = map_get(&load->selected_runs, MAP_KEY(job->run), sizeof *is_selected);
        if (load->selected_runs.count > known)
            VECTOR_PUSH(load->run_numbers, job->run);
        if (reader_wants(reader, job)) {
            VECTOR_PUSH(build->jobs, *job);
            *is_selected = true;
        }
    }
    if (reader->jobs.count) {
        map_get(&load->runs_with_stats, MAP_KEY(run), 1);
        load->input_has_stats[run->input] = true;
        load->input_has_runs[run->input] |= run->is_directory;
        build->selection =
            selections_merged(build->selection, reader->selection ? reader->selection : "");
    }
    if (reader->is_summary) {
        build->is_summary = true;
        build->summary_keys = reader->summary_keys;
        load->summary_path = reader->source.name;
    }
}

/* For a file that could not be opened. */
static bool may_be_stats(const char *path)
{
    return string_ends_with(path, ".json") || string_ends_with(path, ".csv") ||
           string_ends_with(path, ".stats");
}

static void take_result(Load *load, Reader *reader, size_t index, ReadResult result,
                        const Format *format)
{
    const InputFile *file = reader->file;
    if (result == READ_UNSUITED) {
        add_problem(load, index, PROBLEM_FATAL, &reader->error);
        return;
    }
    if (result == READ_NOT_STATS) {
        if (file->is_named) {
            explain_unknown(reader);
            add_problem(load, index, PROBLEM_FATAL, &reader->error);
        } else if (!reader->source.length && string_ends_with(file->path, ".json")) {
            error_format(&reader->error,
                         "%s: passed over: it is empty, so what wrote it is unknown", file->path);
            add_problem(load, index, PROBLEM_WARNING, &reader->error);
        } else if (file->run->is_marked && word_matches(file->path, "*.csv *.tsv *.json") &&
                   strlen(reader->source.bytes) < reader->source.length) {
            explain_unknown(reader);
            add_problem(load, index, PROBLEM_WARNING, &reader->error);
        }
        return;
    }
    if (!format && !file->is_named && !may_be_stats(file->path)) {
        add_problem(load, index, PROBLEM_WARNING, &reader->error);
        return;
    }
    bool is_stored = format && format->is_stored;
    if (result == READ_DAMAGED || (is_stored && !renumber_run(load, reader))) {
        /* A build that died is expected to leave broken files, and its repetition is left out. */
        bool is_expected = file->run->is_marked && file->run->marker.state != RUN_COMPLETE;
        if (!is_expected)
            add_problem(load, index, is_stored ? PROBLEM_FATAL : PROBLEM_DAMAGE, &reader->error);
        keep_as_skipped(reader);
    }
    keep_jobs(load, reader, index);
    if (result == READ_DONE)
        recorder_hand_over(&reader->recorder, (uint32_t)index);
    if (load->inputs->count == 1 && file->is_named && !is_stored)
        load->build->is_one_named_file = true;
}

static void *read_files(void *context)
{
    Load *load = context;
    Reader reader = {.build = load->build, .wants_details = load->options->wants_details};
    reader.reads_as_script = load->options->reads_as_script;
    reader.recorder.log = load->options->events;
    reader.states = format_states_new();
    for (size_t index; (index = atomic_fetch_add(&load->next_file, 1)) < load->walk.files.count;) {
        reader.file = &load->walk.files.items[index];
        reader.root = load->inputs->root ? load->inputs->root : reader.file->run->marker.root;
        const Format *format;
        ReadResult result = formats_read(&reader, &format);
        pthread_mutex_lock(&load->lock);
        take_result(load, &reader, index, result, format);
        pthread_mutex_unlock(&load->lock);
    }
    format_states_free(reader.states);
    reader_release(&reader);
    return NULL;
}

static void note_marked_runs(Load *load)
{
    for (size_t i = 0; i < load->walk.runs.count; i++) {
        const InputRun *run = load->walk.runs.items[i];
        load->input_has_runs[run->input] |= run->is_directory && run->is_marked;
    }
}

/* Stats beside run-N directories belong to no repetition, and are probably stale. */
static void skip_strays(Load *load)
{
    Jobs *jobs = &load->build->jobs;
    for (Job *job = jobs->items; job < jobs->items + jobs->count; job++) {
        const InputFile *file = &load->walk.files.items[job->source];
        if (file->run->is_directory || !load->input_has_runs[file->run->input] ||
            job->status == JOB_SKIPPED)
            continue;
        Error error;
        error_format(&error,
                     "%s: lies outside the " RUN_PREFIX "N directories; move it into one, or away",
                     file->path);
        const char *none = registry_name(load->build->registry, text_of(""));
        bool is_known = job > jobs->items && job[-1].source == job->source;
        skip_job(job,
                 is_known ? job[-1].note : add_problem(load, job->source, PROBLEM_DAMAGE, &error));
        job->module = job->file = none;
    }
}

static int problem_order(const void *left, const void *right)
{
    const Problem *a = left;
    const Problem *b = right;
    return a->severity == b->severity ? ORDER(a->file, b->file) : ORDER(b->severity, a->severity);
}

static bool report_problems(Load *load, Error *error)
{
    VECTOR_SORT(load->problems, problem_order);
    const Problem *problems = load->problems.items;
    if (load->problems.count && problems[0].severity == PROBLEM_FATAL)
        return FAIL(error, "%s", problems[0].text);
    if (load->options->has_warned && load->problems.count &&
        problems[0].severity == PROBLEM_WARNING)
        return true;
    size_t damaged = 0;
    for (size_t i = 0; i < load->problems.count; i++) {
        bool is_damage = problems[i].severity == PROBLEM_DAMAGE;
        damaged += is_damage;
        if (i < MOST_PROBLEMS_SHOWN)
            message_print("%s%s",
                          !is_damage                   ? "warning: "
                          : load->options->keeps_going ? "warning: skipped "
                                                       : "",
                          problems[i].text);
    }
    if (load->problems.count > MOST_PROBLEMS_SHOWN)
        message_print("and %zu more", load->problems.count - MOST_PROBLEMS_SHOWN);
    return !damaged || load->options->keeps_going ||
           FAIL(error, "%zu file%s could not be used; --keep-going skips and lists such files",
                damaged, text_plural(damaged));
}

/* What is wrong with a whole repetition travels as a job, so that it survives a pipe. */
static void add_notice(Load *load, unsigned run, JobStatus status, const char *note)
{
    Registry *registry = load->build->registry;
    const char *none = registry_name(registry, text_of(""));
    VECTOR_PUSH(load->build->jobs, (Job){.producer = none,
                                         .module = none,
                                         .file = none,
                                         .variant = none,
                                         .note = registry_name(registry, text_of(note)),
                                         .run = run,
                                         .status = status});
}

static void add_run_notices(Load *load)
{
    for (size_t i = 0; i < load->walk.runs.count; i++) {
        const InputRun *run = load->walk.runs.items[i];
        if (run->is_marked && run->marker.state == RUN_FAILED) {
            char note[32];
            snprintf(note, sizeof note, "exit status %d", run->marker.exit_status);
            add_notice(load, run->number, JOB_RUN_FAILED, note);
            load->input_has_stats[run->input] = true;
        } else if (run->is_marked && run->marker.state == RUN_UNFINISHED) {
            add_notice(load, run->number, JOB_RUN_UNFINISHED, "");
        } else if (run->is_directory && load->input_has_runs[run->input] &&
                   !map_find(&load->runs_with_stats, MAP_KEY(run))) {
            add_notice(load, run->number, JOB_RUN_EMPTY, "");
        }
    }
    for (size_t i = 0; i < load->run_numbers.count; i++) {
        const bool *is_selected =
            map_get(&load->selected_runs, MAP_KEY(load->run_numbers.items[i]), sizeof *is_selected);
        if (!*is_selected)
            add_notice(load, load->run_numbers.items[i], JOB_RUN_UNSELECTED, "");
    }
}

static bool check_inputs(const Load *load, Error *error)
{
    const Inputs *inputs = load->inputs;
    if (load->summary_path && (inputs->count > 1 || inputs->are_runs))
        return FAIL(error,
                    "%s: a summary is averaged already, and cannot be combined; merge the records "
                    "or directories instead",
                    load->summary_path);
    for (size_t i = 0; i < inputs->count; i++) {
        const char *name = string_is(inputs->paths[i], "-") ? "standard input" : inputs->paths[i];
        if (!load->input_has_stats[i])
            return FAIL(error, "%s: no data: found no measurements there", name);
        if (load->input_has_runs[i] && (inputs->are_runs || load->options->refuses_run_directories))
            return FAIL(error,
                        "%s: its " RUN_PREFIX
                        "N directories are the repetitions already; leave out %s",
                        name, inputs->are_runs ? "--runs" : "--divide-by");
    }
    return true;
}

bool build_load(Build *build, const Inputs *inputs, const LoadOptions *options, Error *error)
{
    Load load = {.build = build, .inputs = inputs, .options = options};
    pthread_mutex_init(&load.lock, NULL);
    load.input_has_stats = memory_zeroed(inputs->count, sizeof(bool));
    load.input_has_runs = memory_zeroed(inputs->count, sizeof(bool));

    bool ok = walk_inputs(&load.walk, inputs, error);
    if (ok) {
        note_marked_runs(&load);
        size_t files = load.walk.files.count;
        parallel_run(files < options->threads ? (unsigned)files : options->threads, read_files,
                     &load);
        skip_strays(&load);
        add_run_notices(&load);
        build_sort(build);
        ok = registry_check(build->registry, error) && spool_check(build->spool, error) &&
             report_problems(&load, error) && check_inputs(&load, error);
    }

    walk_release(&load.walk);
    map_release(&load.runs_with_stats);
    map_release(&load.selected_runs);
    free(load.run_numbers.items);
    free(load.problems.items);
    free(load.input_has_stats);
    free(load.input_has_runs);
    pthread_mutex_destroy(&load.lock);
    return ok;
}

/* With a module, whether a job of it was read. With NULL, whether anything is worth passing on. */
static bool any_job(const Build *builds, size_t count, const char *module)
{
    for (const Build *build = builds; build < builds + count; build++) {
        for (size_t i = 0; i < build->jobs.count; i++) {
            const Job *job = &build->jobs.items[i];
            bool has_news = job->measurements.length || job->status == JOB_RUN_FAILED;
            if (module ? string_is(job->module, module) : has_news)
                return true;
        }
    }
    return false;
}

bool builds_check_selection(const Build *builds, size_t count, Error *error)
{
    const Policy *policy = registry_policy(builds->registry);
    bool has_module = !policy->modules.count;
    for (size_t i = 0; i < policy->modules.count; i++) {
        if (any_job(builds, count, policy->modules.items[i]))
            has_module = true;
        else
            message_print("warning: there is no module '%s'", policy->modules.items[i]);
    }
    if (!has_module)
        return FAIL(error,
                    "the selection matches nothing; `stats-merge --by module` lists the modules");
    return any_job(builds, count, NULL) ||
           FAIL(error, policy_filters_metrics(policy) ? "the selection matches nothing; patterns "
                                                        "are searched in PASS and in PASS.METRIC"
                                                      : "no data: the input holds no measurements");
}
