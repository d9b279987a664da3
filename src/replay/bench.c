#include "replay/bench.h"

#include <errno.h>
#include <stdlib.h>

#include "base/digest.h"
#include "preload/guest.h"
#include "process/child.h"
#include "process/installed.h"
#include "process/signals.h"
#include "replay/memory.h"
#include "replay/staged.h"

Amount subject_cpu(const BenchSubject *subject)
{
    Amount cpu = subject->recorded->manifest.metrics[JOB_METRIC_CPU];
    return cpu > 0 ? cpu : 0;
}

bool subject_reads(const BenchSubject *subject, const FileStamp *file)
{
    for (size_t i = 0; i < subject->inputs.count; i++)
        if (subject->inputs.items[i]->inode == file->inode &&
            subject->inputs.items[i]->device == file->device)
            return true;
    return false;
}

static uint64_t name_of(const char *file, const char *variant)
{
    return digest_add_text(digest_add_text(1, text_of(file)), text_of(variant));
}

const BenchSubject *bench_find(const Bench *bench, const char *file, const char *variant)
{
    uint64_t name = name_of(file, variant);
    const BenchSubject **found = map_find(&bench->by_name, MAP_KEY(name));
    return found ? *found : NULL;
}

static const FileStamp *stamp_of(Bench *bench, const char *path)
{
    size_t known = bench->stamps.count;
    FileStamp *stamp = map_get(&bench->stamps, text_of(path), sizeof *stamp);
    if (bench->stamps.count > known)
        *stamp = file_stamp(path);
    return stamp;
}

/* One whose compiler cannot be tried is listed too, since it may read a header that is edited. */
static void add_subject(Bench *bench, const Recorded *recorded)
{
    Compile compile;
    Words paths = {0};
    recorded_compile(recorded, &compile);
    BenchSubject subject = {.recorded = recorded, .trial = compile.compiler->trial};
    fingerprints_list(&compile, &paths);
    for (size_t i = 0; i < paths.count; i++)
        VECTOR_PUSH(subject.inputs, stamp_of(bench, paths.items[i]));
    const char *obstacle = subject.trial ? subject.trial->find_obstacle(&compile)
                                         : "changes cannot be tried with its compiler";
    obstacle = obstacle ? obstacle
                        : plan_find_obstacle(recorded, &compile, bench->recording.root,
                                             &bench->plan.fingerprints);
    if (obstacle)
        subject.obstacle =
            arena_format(&bench->arena, "%s", secrets_mask(recorded->secrets, obstacle));
    VECTOR_PUSH(bench->subjects, subject);
    free(paths.items);
    compile_release(&compile);
}

static int subject_order(const void *left, const void *right)
{
    const BenchSubject *a = left;
    const BenchSubject *b = right;
    int order = ORDER(subject_cpu(a), subject_cpu(b));
    order = order ? order : strcmp(a->recorded->file, b->recorded->file);
    return order ? order : strcmp(a->recorded->variant, b->recorded->variant);
}

/* In microseconds since 1970. */
static int64_t end_of_build(const RecordedBuild *recording)
{
    int64_t end = 0;
    for (size_t i = 0; i < recording->accounts.count; i++) {
        const Account *account = &recording->accounts.items[i];
        int64_t own = account->start + (int64_t)(account->wall / 1000);
        end = own > end ? own : end;
    }
    return end;
}

/* What the build itself rewrote or deleted only keeps that one compile from being run. */
static bool check_subject(Bench *bench, const BenchSubject *subject, Error *error)
{
    const Recorded *recorded = subject->recorded;
    if (!subject->trial || recorded->manifest.is_temporary || recorded->manifest.exit_status ||
        !recorded->manifest.has_ended || recorded->lacks_secrets)
        return true;
    Compile compile;
    Buffer name = {0};
    recorded_compile(recorded, &compile);
    const char *path = fingerprints_find_change(&bench->plan.fingerprints, &compile);
    FileStamp stamp = file_stamp(path ? path : "");
    bool ok = !path || (stamp.inode && stamp.changed / 1000 < end_of_build(&bench->recording));
    if (!ok) {
        manifest_relative(&name, secrets_mask(recorded->secrets, path), bench->recording.root);
        error_format(error,
                     "%s %s since the build was collected, so its compiles cannot be run again; "
                     "collect a clean build of the tree as it is now",
                     name.bytes, stamp.inode ? "has changed" : "has gone");
    }
    buffer_release(&name);
    compile_release(&compile);
    return ok;
}

bool bench_check_tree(Bench *bench, Error *error)
{
    fingerprints_look_again(&bench->plan.fingerprints);
    for (size_t i = 0; i < bench->subjects.count; i++)
        if (!check_subject(bench, &bench->subjects.items[i], error))
            return false;
    return true;
}

static bool make_directory(Bench *bench, Error *error)
{
    const char *parent = getenv("TMPDIR");
    parent = parent && *parent ? parent : "/tmp";
    char *resolved = realpath(parent, NULL);
    signals_hold(NULL);
    bench->directory =
        resolved ? mkdtemp(arena_format(&bench->arena, "%s/stats-try-XXXXXX", resolved)) : NULL;
    bool ok = bench->directory ||
              FAIL(error, "cannot make a temporary directory in %s: %s", parent, strerror(errno));
    free(resolved);
    if (ok)
        signals_pass_to(0);
    else
        signals_restore();
    return ok;
}

bool bench_open(Bench *bench, const char *collected, Error *error)
{
    *bench = (Bench){.round = {.plan = &bench->plan, .run = staged_run}};
    if (!recording_read(&bench->recording, collected, error))
        return false;
    for (size_t i = 0; i < bench->recording.compiles.count; i++)
        if (!bench->recording.compiles.items[i].manifest.is_link)
            add_subject(bench, &bench->recording.compiles.items[i]);
    VECTOR_SORT(bench->subjects, subject_order);
    for (const BenchSubject *subject = bench->subjects.items;
         subject < bench->subjects.items + bench->subjects.count; subject++) {
        uint64_t name = name_of(subject->recorded->file, subject->recorded->variant);
        *(const BenchSubject **)map_get(&bench->by_name, MAP_KEY(name), sizeof subject) = subject;
    }
    system_list_cores(&bench->round.cores);
    bench->round.memory = memory_available();
    children_adopt_orphans();
    signal(SIGCHLD, SIG_DFL);
    if (!bench->round.cores.count || !installed_file(GUEST_LIBRARY, &bench->arena))
        return FAIL(error, "trying changes needs Linux, and " GUEST_LIBRARY " to be installed");
    return bench_check_tree(bench, error) && make_directory(bench, error);
}

void bench_close(Bench *bench)
{
    if (bench->directory) {
        tree_remove(bench->directory);
        signals_restore();
    }
}

void bench_release(Bench *bench)
{
    for (size_t i = 0; i < bench->subjects.count; i++)
        free(bench->subjects.items[i].inputs.items);
    free(bench->subjects.items);
    free(bench->round.cores.items);
    recording_release(&bench->recording);
    plan_release(&bench->plan);
    map_release(&bench->stamps);
    map_release(&bench->by_name);
    arena_release(&bench->arena);
}

const char *bench_new_directory(Bench *bench, Error *error)
{
    const char *path = arena_format(&bench->arena, "%s/%06zu", bench->directory, ++bench->names);
    if (directories_make(path))
        return path;
    error_format(error, "cannot make %s: %s", path, strerror(errno));
    return NULL;
}

static void plan_pairs(Plan *plan, Staged *staged, size_t count, bool are_paired)
{
    plan->pairs.count = 0;
    for (size_t i = 0; i < count; i += 1 + are_paired) {
        Pair pair = {.twins = {[OLD] = {&staged[i].recorded, 1}},
                     .number = plan->pairs.count + 1,
                     .is_wanted = true};
        if (are_paired)
            pair.twins[NEW] = (Twin){&staged[i + 1].recorded, 1};
        VECTOR_PUSH(plan->pairs, pair);
    }
}

bool bench_run(Bench *bench, Attempt *attempts, size_t count, bool are_paired, Error *error)
{
    Staged *staged = memory_zeroed(count + 1, sizeof *staged);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        staged[i] = (Staged){*attempts[i].subject->recorded, &attempts[i],
                             bench_new_directory(bench, error)};
        ok = staged[i].directory;
    }
    plan_pairs(&bench->plan, staged, count, are_paired);
    ok = ok && round_run(&bench->round, error) == ROUND_DONE;
    ok = signals_received() ? FAIL(error, "interrupted") : ok;
    for (size_t i = 0; ok && i < count; i++) {
        const Pair *pair = &bench->plan.pairs.items[are_paired ? i / 2 : i];
        attempts[i].cpu = pair->cpu[are_paired && i % 2 ? NEW : OLD];
        attempts[i].failure = pair->failure;
        ok = staged_finish(&staged[i], &bench->arena, error);
        tree_remove(staged[i].directory);
    }
    bench->round.pairs_done = 0;
    bench->runs += count;
    free(staged);
    return ok;
}
