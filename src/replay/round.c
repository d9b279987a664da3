#include "replay/round.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "launch/child.h"
#include "replay/digest.h"
#include "replay/rerun.h"
#include "run/signals.h"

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

const char *round_place(const Plan *plan, const Pair *pair, const char *run, size_t index,
                        Arena *arena)
{
    return arena_format(arena, "%s/" JOBS_DIRECTORY "/%zu-%zu", run,
                        (size_t)(pair - plan->pairs.items) + 1, index);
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
    return (Rerun){
        .place = lane->is_control
                     ? arena_format(arena, "%s-stats", scratch)
                     : round_place(round->plan, lane->pair, round->directories[side], index, arena),
        .scratch = scratch,
        .is_jobs_only = round->is_jobs_only,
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
        Rerun how = rerun_of(round, lane, side, i, &arena);
        Amount cpu = 0;
        tree_remove(how.scratch);
        tree_remove(how.place);
        ok = rerun(&twin.first[i], &how, &cpu, &lane->errors[side]);
        lane->cpu[side] += ok ? cpu : 0;
    }
    lane->succeeded[side] = ok;
    arena_release(&arena);
}

/* Only once both twins have ended, so that neither shares the core with this. */
static void digest_twins(const Round *round, Lane *lane)
{
    Arena arena = {0};
    for (Side side = OLD; side < SIDE_COUNT; side++)
        for (size_t i = 0; lane->succeeded[side] && i < twin_of(lane, side).count; i++)
            lane->succeeded[side] = digest_place(rerun_of(round, lane, side, i, &arena).place,
                                                 round->cores.count, &lane->errors[side]);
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
    Side side =
        (Side)((round->number + (size_t)(lane->pair - round->plan->pairs.items)) % SIDE_COUNT);
    for (int started = 0; started < SIDE_COUNT; started++, side = other_side(side)) {
        if (child_fork() == 0) {
            run_twin(round, lane, side);
            _exit(0);
        }
        if (!round->cores.count)
            system_reap(-1);
    }
    system_reap(-1);
    if (!lane->is_control && lane->succeeded[OLD] && lane->succeeded[NEW])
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
    for (Side side = OLD; side < SIDE_COUNT; side++) {
        if (!lane->succeeded[side])
            plan_leave_out(round->plan, lane->pair, lane->is_control ? OLD : side,
                           lane->errors[side].text);
        else if (lane->is_control && lane->succeeded[other_side(side)])
            round->control[side] += lane->cpu[side];
        else if (!lane->is_control)
            lane->pair->cpu[side] = lane->cpu[side];
    }
    return true;
}

/* The pairs in order, each followed by its control. */
typedef struct {
    size_t next;
    Amount cost, cost_done;
} Queue;

static Pair *next_pair(const Round *round, Queue *queue, bool *is_control)
{
    while (queue->next < 2 * round->plan->pairs.count) {
        Pair *pair = &round->plan->pairs.items[queue->next / 2];
        *is_control = queue->next++ % 2;
        if (pair->is_wanted && !pair->left_out &&
            (!*is_control || (round->has_control && pair->twins[OLD].count)))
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
    for (size_t i = 0; i < round->plan->pairs.count; i++)
        queue.cost += round->plan->pairs.items[i].left_out ? 0 : round->plan->pairs.items[i].cost;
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
    round->control[OLD] = round->control[NEW] = 0;
    round->pairs_done = round->thousandths_done = 0;
    RoundResult result = run_lanes(round, lanes, count, error);
    for (size_t i = 0; i < count; i++)
        if (lanes[i].worker)
            stop(&lanes[i]);
    munmap(lanes, count * sizeof *lanes);
    return result;
}
