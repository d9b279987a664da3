#include "replay/round.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "process/child.h"
#include "process/signals.h"
#include "replay/digest.h"
#include "replay/renames.h"

enum { CHECK_MILLISECONDS = 50 };

/* A core's work. A worker process runs it, and a process of the worker's runs each twin. They
 * answer in this, which is shared memory. */
typedef struct {
    Pair *pair;
    /* It is the old side against itself. */
    bool is_control;
    int core;
    pid_t worker;
    /* The worker's end of this closes when it ends. */
    int pipe;
    bool succeeded[SIDE_COUNT];
    Amount cpu[SIDE_COUNT];
    Error errors[SIDE_COUNT];
    /* What went wrong is not the compile's fault. */
    bool is_fatal;
} Lane;

/* A report takes some more. */
Amount pair_memory(const Pair *pair)
{
    Amount peaks = twin_metric(pair->twins[OLD], JOB_METRIC_RSS) +
                   twin_metric(pair->twins[NEW], JOB_METRIC_RSS);
    return peaks + peaks / 4;
}

static Twin twin_of(const Lane *lane, Side side)
{
    return lane->pair->twins[lane->is_control ? OLD : side];
}

/* The two sides' paths are equally long, since outputs can hold them. */
static Rerun rerun_of(const Round *round, const Lane *lane, Side side, size_t index, Arena *arena)
{
    const char *scratch =
        arena_format(arena, "%s/%04d-%s", round->scratch, lane->core, side_names[side]);
    bool is_only_run = !lane->pair->has_report && !round->is_jobs_only;
    return (Rerun){
        .place = lane->is_control || round->kind == RERUN_REPORT
                     ? arena_format(arena, "%s-stats-%zu", scratch, index)
                     : pair_place(lane->pair, round->directories[side], index, arena),
        .scratch = scratch,
        .kind = is_only_run ? RERUN_REPORT : round->kind,
        .granularity = round->granularity,
        .is_paired = round->cores.count,
        .hosts_guest = toolchains_host_guest(round->toolchains, &twin_of(lane, side).first[index]),
    };
}

static void run_twin(const Round *round, Lane *lane, Side side)
{
    Twin twin = twin_of(lane, side);
    Arena arena = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < twin.count; i++) {
        Amount cpu = 0;
        if (round->run) {
            ok = round->run(&twin.first[i], &cpu, &lane->errors[side]);
        } else {
            Rerun how = rerun_of(round, lane, side, i, &arena);
            tree_remove(how.scratch);
            tree_remove(how.place);
            ok = rerun(&twin.first[i], &how, &cpu, &lane->errors[side]);
        }
        lane->cpu[side] += ok ? cpu : 0;
    }
    lane->succeeded[side] = ok;
    arena_release(&arena);
}

/* Only once both twins have ended, so that neither shares the core with this. */
static void digest_twins(const Round *round, Lane *lane)
{
    Arena arena = {0};
    for (Side side = OLD; side < SIDE_COUNT; side++) {
        Secrets renames = {0};
        renames_add(&renames, round->plan, lane->pair, side);
        for (size_t i = 0; lane->succeeded[side] && i < twin_of(lane, side).count; i++)
            lane->succeeded[side] =
                digest_report(&(Digest){rerun_of(round, lane, side, i, &arena).place,
                                        pair_place(lane->pair, round->directories[side], i, &arena),
                                        &renames, round->cores.count},
                              &lane->errors[side]);
        secrets_release(&renames);
    }
    arena_release(&arena);
}

static void work(const Round *round, Lane *lane)
{
    if (round->cores.count && !system_pin(lane->core)) {
        lane->is_fatal = true;
        error_format(&lane->errors[OLD], "cannot keep to core %d: %s", lane->core, strerror(errno));
        return;
    }
    if (round->cores.count)
        system_shorten_turns();
    /* Whichever starts first warms the caches for the other. */
    Side side = (Side)((round->number + lane->pair->number + 1) % SIDE_COUNT);
    for (int started = 0; started < SIDE_COUNT; started++, side = other_side(side)) {
        if (child_fork() == 0) {
            run_twin(round, lane, side);
            _exit(0);
        }
        if (!round->cores.count)
            system_reap(-1);
    }
    system_reap(-1);
    if (!round->run && !lane->is_control && lane->succeeded[OLD] && lane->succeeded[NEW])
        digest_twins(round, lane);
}

static bool start(const Round *round, Lane *lane, Pair *pair, bool is_control, Error *error)
{
    int ends[2];
    *lane = (Lane){.pair = pair, .is_control = is_control, .core = lane->core};
    for (Side side = OLD; side < SIDE_COUNT; side++)
        error_format(&lane->errors[side], "it was killed");
    pid_t worker = pipe(ends) == 0 ? system_fork_group() : -1;
    if (worker < 0)
        return FAIL(error, "cannot start a process: %s", strerror(errno));
    if (!worker) {
        fcntl(ends[1], F_SETFD, FD_CLOEXEC);
        work(round, lane);
        _exit(0);
    }
    close(ends[1]);
    lane->worker = worker;
    lane->pipe = ends[0];
    return true;
}

static void stop(Lane *lane)
{
    system_end_group(lane->worker);
    close(lane->pipe);
    lane->worker = 0;
}

static bool finish(Round *round, Lane *lane, Error *error)
{
    stop(lane);
    if (lane->is_fatal)
        return FAIL(error, "%s", lane->errors[OLD].text);
    Pair *pair = lane->pair;
    for (Side side = OLD; side < SIDE_COUNT; side++) {
        if (!lane->succeeded[side] && !pair->failure) {
            pair->failure = arena_format(&round->plan->arena, "%s", lane->errors[side].text);
            pair->failed_side = lane->is_control ? OLD : side;
        } else if (lane->is_control && lane->succeeded[OLD] && lane->succeeded[NEW]) {
            round->control[side] += lane->cpu[side];
        } else if (!lane->is_control) {
            pair->cpu[side] = lane->cpu[side];
        }
    }
    return true;
}

/* The pairs in order, each followed by its control. */
typedef struct {
    size_t next;
    Amount cost, cost_done;
    /* What the pairs that are running may need. */
    Amount memory;
} Queue;

static bool is_due(const Round *round, const Pair *pair)
{
    return pair->is_wanted && pair_is_run(pair) &&
           (round->kind == RERUN_PLAIN || (pair->has_report && !pair->report_failure));
}

/* NULL also while the next one must wait for memory. */
static Pair *next_pair(const Round *round, Queue *queue, bool *is_control)
{
    for (; queue->next < 2 * round->plan->pairs.count; queue->next++) {
        Pair *pair = &round->plan->pairs.items[queue->next / 2];
        *is_control = queue->next % 2;
        if (!is_due(round, pair) ||
            (*is_control && !(round->has_control && pair->twins[OLD].count)))
            continue;
        if (queue->memory && queue->memory + pair_memory(pair) > round->memory)
            return NULL;
        queue->memory += pair_memory(pair);
        queue->next++;
        return pair;
    }
    return NULL;
}

/* Waits a moment, and finishes the lanes that have ended. */
static bool tend(Round *round, Queue *queue, Lane *lanes, size_t count, Error *error)
{
    struct pollfd *pipes = memory_zeroed(count, sizeof *pipes);
    for (size_t i = 0; i < count; i++)
        pipes[i] = (struct pollfd){.fd = lanes[i].worker ? lanes[i].pipe : -1, .events = POLLIN};
    bool ok = true;
    bool any_ended = poll(pipes, count, CHECK_MILLISECONDS) > 0;
    for (size_t i = 0; ok && any_ended && i < count; i++) {
        if (!pipes[i].revents)
            continue;
        ok = finish(round, &lanes[i], error);
        queue->memory -= pair_memory(lanes[i].pair);
        queue->cost_done += lanes[i].is_control ? 0 : lanes[i].pair->cost;
        round->pairs_done += !lanes[i].is_control;
        round->thousandths_done = (size_t)(1000 * queue->cost_done / queue->cost);
    }
    free(pipes);
    return ok;
}

static RoundResult run_lanes(Round *round, Lane *lanes, size_t count, Error *error)
{
    Queue queue = {.cost = 1};
    for (Pair *pair = round->plan->pairs.items;
         pair < round->plan->pairs.items + round->plan->pairs.count; pair++) {
        queue.cost += is_due(round, pair) ? pair->cost : 0;
        pair->failure = NULL;
    }
    for (;;) {
        bool is_busy = false;
        for (Lane *lane = lanes; lane < lanes + count; lane++) {
            bool is_control = false;
            Pair *pair = lane->worker ? NULL : next_pair(round, &queue, &is_control);
            if (pair && !start(round, lane, pair, is_control, error))
                return ROUND_FAILED;
            is_busy |= lane->worker != 0;
        }
        if (!is_busy)
            return ROUND_DONE;
        if (signals_received() || (round->deadline && clock_now() > round->deadline))
            return ROUND_CUT_SHORT;
        if (!tend(round, &queue, lanes, count, error))
            return ROUND_FAILED;
    }
}

RoundResult round_run(Round *round, Error *error)
{
    size_t count = round->cores.count ? round->cores.count : 1;
    Lane *lanes = mmap(NULL, count * sizeof *lanes, PROT_READ | PROT_WRITE,
                       MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    lanes = memory_check(lanes == MAP_FAILED ? NULL : lanes);
    for (size_t i = 0; i < round->cores.count; i++)
        lanes[i].core = round->cores.items[(i + round->number) % count];
    round->pairs_done = round->thousandths_done = 0;
    RoundResult result = run_lanes(round, lanes, count, error);
    for (size_t i = 0; i < count; i++)
        if (lanes[i].worker)
            stop(&lanes[i]);
    munmap(lanes, count * sizeof *lanes);
    return result;
}
