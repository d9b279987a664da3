#include "load/load.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/parallel.h"
#include "base/words.h"
#include "load/feed.h"
#include "load/formats.h"
#include "load/meter.h"
#include "load/notices.h"
#include "load/problems.h"
#include "model/stored.h"

/* A tar file in a zip is common. An archive can also be made to hold itself. */
enum { DEEPEST_ARCHIVE = 3 };

/* What is known of one INPUT. */
typedef struct {
    /* A run-N directory with neither stats nor a marker is just a directory. */
    bool has_stats, has_runs;
    /* It has stats that are not compressed, of which the others may be copies. */
    bool has_plain_stats;
    /* The innermost archive that it has led to, and the files that were found there. */
    unsigned depth;
    size_t first_member, end_of_members;
} Input;

typedef struct {
    size_t file;
    Bundle *bundle;
} Found;

typedef struct {
    Build *build;
    const Inputs *inputs;
    const LoadOptions *options;
    Walk walk;
    Feed feed;
    Meter meter;
    /* Guards the build and all below. */
    pthread_mutex_t lock;
    Problems problems;
    Map selected_runs; /* by number: whether the selection has kept a job of it */
    VECTOR(unsigned) run_numbers;
    Map runs_with_stats; /* a set of InputRun pointers */
    Input *known;
    VECTOR(Found) archives;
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
        load->known[run->input].has_stats = true;
        load->known[run->input].has_runs |= run->is_directory;
        build->selection =
            selections_merged(build->selection, reader->selection ? reader->selection : "");
    }
    if (reader->is_summary) {
        build->is_summary = true;
        build->summary_keys = reader->summary_keys;
        load->summary_path = reader_name(reader, text_of(reader->source.name));
    }
}

static void take_other_file(Load *load, Reader *reader, size_t index)
{
    const InputFile *file = reader->file;
    Bundle *bundle = formats_take_bundle(reader);
    if (bundle) {
        VECTOR_PUSH(load->archives, (Found){index, bundle});
    } else if (file->is_named) {
        explain_unknown(reader);
        add_problem(load, index, PROBLEM_FATAL, &reader->error);
    } else if (!reader->source.length && string_ends_with(file->path, ".json")) {
        error_format(&reader->error, "%s: passed over: it is empty, so what wrote it is unknown",
                     reader->source.name);
        add_problem(load, index, PROBLEM_WARNING, &reader->error);
    } else if (file->run->is_marked && word_matches(file->path, "*.csv *.tsv *.json") &&
               strlen(reader->source.bytes) < reader->source.length) {
        explain_unknown(reader);
        add_problem(load, index, PROBLEM_WARNING, &reader->error);
    }
}

static void warn_of_doubtful(Load *load, Reader *reader, size_t index)
{
    error_format(&reader->error,
                 "%s: passed over: it is compressed and other stats here are not, so it may be a "
                 "copy; compress all or none",
                 input_file_name(reader->file));
    add_problem(load, index, PROBLEM_WARNING, &reader->error);
}

static void take_result(Load *load, Reader *reader, size_t index, ReadResult result,
                        const Format *format)
{
    const InputFile *file = reader->file;
    if (file->is_doubtful) {
        if (format && result != READ_NOT_STATS)
            warn_of_doubtful(load, reader, index);
        return;
    }
    if (result == READ_NOT_STATS) {
        take_other_file(load, reader, index);
        return;
    }
    if (result == READ_UNSUITED || (!format && !may_be_stats(file))) {
        add_problem(load, index, result == READ_UNSUITED ? PROBLEM_FATAL : PROBLEM_WARNING,
                    &reader->error);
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
    reader.wants_spans = load->options->wants_spans;
    reader.skips_stacks = load->options->skips_stacks;
    reader.reads_as_script = load->options->reads_as_script;
    reader.recorder.log = load->options->events;
    formats_attach(&reader);
    reader.source.tally = meter_bytes(&load->meter);
    Batch batch = {0};
    for (size_t index; feed_next(&load->feed, &batch, &index);) {
        InputFile file = load->walk.files.items[index];
        file.held = &batch.held;
        file.is_doubtful = file.compressed_path && load->known[file.run->input].has_plain_stats;
        reader.file = &file;
        reader.root = load->inputs->root ? load->inputs->root : file.run->marker.root;
        const Format *format;
        ReadResult result = formats_read(&reader, &format);
        pthread_mutex_lock(&load->lock);
        take_result(load, &reader, index, result, format);
        meter_count_file(&load->meter);
        pthread_mutex_unlock(&load->lock);
    }
    formats_detach(&reader);
    reader_release(&reader);
    return NULL;
}

/* Reads the files from `first` on that are compressed, or else those that are not. */
static void read_some(Load *load, size_t first, bool are_compressed)
{
    size_t count = feed_init(&load->feed, &load->walk, first, are_compressed);
    if (count)
        parallel_run(count < load->options->threads ? (unsigned)count : load->options->threads,
                     read_files, load);
    feed_release(&load->feed);
}

static int found_order(const void *left, const void *right)
{
    return ORDER(((const Found *)left)->file, ((const Found *)right)->file);
}

static bool walk_archives(Load *load, size_t first, Error *error)
{
    VECTOR_SORT(load->archives, found_order);
    for (size_t i = first; i < load->archives.count; i++) {
        const Found *found = &load->archives.items[i];
        Input *input = &load->known[load->walk.files.items[found->file].run->input];
        if (++input->depth > DEEPEST_ARCHIVE)
            return FAIL(error, "%s: archives lie more than %d deep in one another",
                        bundle_name(found->bundle), DEEPEST_ARCHIVE);
        input->first_member = load->walk.files.count;
        if (!walk_bundle(&load->walk, load->inputs, found->file, found->bundle, error))
            return false;
        input->end_of_members = load->walk.files.count;
    }
    return true;
}

/* CI services wrap whatever is uploaded in a zip, where it cannot be named. */
static void name_only_member(Load *load, Input *input)
{
    const InputFile *files = load->walk.files.items;
    size_t count = 0;
    size_t only = input->first_member;
    for (size_t i = input->first_member; !input->has_stats && i < input->end_of_members; i++) {
        if (input->end_of_members - input->first_member == 1 || input_needs_naming(&files[i])) {
            only = i;
            count++;
        }
    }
    input->first_member = input->end_of_members = 0;
    if (count == 1 && !files[only].run->is_marked)
        walk_name_again(&load->walk, only);
}

/* In rounds, because only reading shows that a file is an archive. */
static bool read_all(Load *load, Error *error)
{
    for (size_t first = 0; first < load->walk.files.count;) {
        size_t archives = load->archives.count;
        read_some(load, first, false);
        for (size_t i = 0; i < load->inputs->count; i++)
            load->known[i].has_plain_stats = load->known[i].has_stats;
        read_some(load, first, true);
        first = load->walk.files.count;
        for (size_t i = 0; i < load->inputs->count; i++)
            name_only_member(load, &load->known[i]);
        if (!walk_archives(load, archives, error))
            return false;
    }
    for (size_t i = 0; i < load->walk.warnings.count; i++)
        VECTOR_PUSH(load->problems, (Problem){i, PROBLEM_WARNING, load->walk.warnings.items[i]});
    return true;
}

static void note_marked_runs(Load *load)
{
    for (size_t i = 0; i < load->walk.runs.count; i++) {
        const InputRun *run = load->walk.runs.items[i];
        load->known[run->input].has_runs |= run->is_directory && run->is_marked;
    }
}

/* Stats beside run-N directories belong to no repetition, and are probably stale. */
static void skip_strays(Load *load)
{
    Jobs *jobs = &load->build->jobs;
    for (Job *job = jobs->items; job < jobs->items + jobs->count; job++) {
        const InputFile *file = &load->walk.files.items[job->source];
        if (file->run->is_directory || !load->known[file->run->input].has_runs ||
            job->status == JOB_SKIPPED)
            continue;
        Error error;
        error_format(&error,
                     "%s: lies outside the " RUN_PREFIX "N directories; move it into one, or away",
                     input_file_name(file));
        const char *none = registry_name(load->build->registry, text_of(""));
        bool is_known = job > jobs->items && job[-1].source == job->source;
        skip_job(job,
                 is_known ? job[-1].note : add_problem(load, job->source, PROBLEM_DAMAGE, &error));
        job->module = job->file = none;
    }
}

static void add_run_notices(Load *load)
{
    for (size_t i = 0; i < load->walk.runs.count; i++) {
        const InputRun *run = load->walk.runs.items[i];
        if (run->is_marked && map_find(&load->runs_with_stats, MAP_KEY(run))) {
            notice_add_account(load->build, run->number, &run->marker.account);
            notice_add_unread(load->build, run->number, run->marker.unread);
        }
        if (run->is_marked && run->marker.state == RUN_FAILED) {
            char note[32];
            snprintf(note, sizeof note, "exit status %d", run->marker.exit_status);
            notice_add(load->build, run->number, JOB_RUN_FAILED, note);
            load->known[run->input].has_stats = true;
        } else if (run->is_marked && run->marker.state == RUN_UNFINISHED) {
            notice_add(load->build, run->number, JOB_RUN_UNFINISHED, "");
        } else if (run->is_directory && load->known[run->input].has_runs &&
                   !map_find(&load->runs_with_stats, MAP_KEY(run))) {
            notice_add(load->build, run->number, JOB_RUN_EMPTY, "");
        }
    }
    for (size_t i = 0; i < load->run_numbers.count; i++) {
        const bool *is_selected =
            map_get(&load->selected_runs, MAP_KEY(load->run_numbers.items[i]), sizeof *is_selected);
        if (!*is_selected)
            notice_add(load->build, load->run_numbers.items[i], JOB_RUN_UNSELECTED, "");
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
        if (!load->known[i].has_stats)
            return explain_no_data(&load->walk, i, name, error);
        if (load->known[i].has_runs && (inputs->are_runs || load->options->refuses_run_directories))
            return FAIL(error,
                        "%s: its " RUN_PREFIX
                        "N directories are the repetitions already; leave out %s",
                        name, inputs->are_runs ? "--runs" : "--divide-by");
    }
    return true;
}

static void load_release(Load *load)
{
    walk_release(&load->walk);
    while (load->archives.count)
        bundle_free(load->archives.items[--load->archives.count].bundle);
    free(load->archives.items);
    map_release(&load->runs_with_stats);
    map_release(&load->selected_runs);
    free(load->run_numbers.items);
    free(load->problems.items);
    free(load->known);
    pthread_mutex_destroy(&load->lock);
}

bool build_load(Build *build, const Inputs *inputs, const LoadOptions *options, Error *error)
{
    Load load = {.build = build, .inputs = inputs, .options = options};
    pthread_mutex_init(&load.lock, NULL);
    load.known = memory_zeroed(inputs->count, sizeof *load.known);
    if (options->shows_progress)
        meter_show(&load.meter);
    bool ok = walk_inputs_counting(&load.walk, inputs, &load.meter.files_found, error) &&
              read_all(&load, error);
    if (ok) {
        note_marked_runs(&load);
        skip_strays(&load);
        add_run_notices(&load);
        build_sort(build);
    }
    meter_hide(&load.meter);
    ok = ok && registry_check(build->registry, error) && spool_check(build->spool, error) &&
         problems_report(&load.problems, options->keeps_going, options->has_warned, error) &&
         check_inputs(&load, error);
    load_release(&load);
    return ok;
}
