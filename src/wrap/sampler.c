#include "wrap/sampler.h"

#include <poll.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>

#include "base/files.h"
#include "base/parallel.h"
#include "base/path.h"
#include "process/child.h"

/* It looks at most this often, and rests so many times as long as a look took. */
enum { LEAST_MILLISECONDS = 10, REST_FACTOR = 200 };
#define MILLISECOND (AMOUNT_ONE / 1000)

void sampler_init(Sampler *sampler)
{
    *sampler = (Sampler){0};
    children_adopt_orphans();
    family_add_children(getpid(), &sampler->strangers);
}

static bool is_stranger(const Sampler *sampler, pid_t pid)
{
    for (size_t i = 0; i < sampler->strangers.count; i++)
        if (sampler->strangers.items[i] == pid)
            return true;
    return false;
}

/* The command and its orphans. Those of the orphans that have ended are reaped instead. */
static Pids list_eldest(Sampler *sampler)
{
    Pids pids = {0};
    size_t kept = 0;
    family_add_children(getpid(), &pids);
    for (size_t i = 0; i < pids.count; i++) {
        pid_t pid = pids.items[i];
        struct rusage usage;
        if (is_stranger(sampler, pid))
            continue;
        if (pid != sampler->command && wait4(pid, NULL, WNOHANG, &usage) == pid)
            sampler->orphans_cpu += usage_cpu(&usage);
        else
            pids.items[kept++] = pid;
    }
    pids.count = kept;
    return pids;
}

static void charge(Sampler *sampler, pid_t pid, const Relative *process, Amount cpu)
{
    Arena arena = {0};
    const char *path = family_program(pid, &arena);
    Text key = text_of(path ? path : process->name);
    ProgramTime *program = map_get(&sampler->by_program, key, sizeof *program);
    if (!program->name) {
        program->name = map_key(program, key.length);
        VECTOR_PUSH(sampler->programs, program);
    }
    program->cpu += cpu;
    arena_release(&arena);
}

/* A process that is first found running is charged the whole interval. On average that makes up
 * for what it uses after the last look, and for those that live between two looks. */
static void look(Sampler *sampler, Amount interval)
{
    Pids pids = list_eldest(sampler);
    Map seen = {0};
    for (size_t i = 0; i < pids.count; i++) {
        pid_t pid = pids.items[i];
        Relative process;
        /* What lies below a launcher is a job. */
        if (!family_look_at(pid, &process) || string_is(process.name, "stats-launch"))
            continue;
        const Amount *before = map_find(&sampler->seen, MAP_KEY(pid));
        Amount cpu = before                                         ? process.cpu - *before
                     : process.is_running && process.cpu < interval ? interval
                                                                    : process.cpu;
        if (cpu > 0)
            charge(sampler, pid, &process, cpu);
        *(Amount *)map_get(&seen, MAP_KEY(pid), sizeof(Amount)) = process.cpu;
        family_add_children(pid, &pids);
    }
    map_release(&sampler->seen);
    sampler->seen = seen;
    free(pids.items);
}

static Amount thread_cpu(void)
{
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return time.tv_sec * AMOUNT_ONE + time.tv_nsec;
}

static void *keep_looking(void *untyped)
{
    Sampler *sampler = untyped;
    struct pollfd wake = {.fd = sampler->wake[0], .events = POLLIN};
    for (int rest = LEAST_MILLISECONDS; poll(&wake, 1, rest) == 0;) {
        Amount began = thread_cpu();
        look(sampler, rest * MILLISECOND);
        rest = (int)((thread_cpu() - began) * REST_FACTOR / MILLISECOND);
        rest = rest < LEAST_MILLISECONDS ? LEAST_MILLISECONDS : rest;
    }
    return NULL;
}

void sampler_start(Sampler *sampler, pid_t command)
{
    sampler->command = command;
    if (pipe(sampler->wake) != 0)
        return;
    sampler->is_running = parallel_start_deaf(&sampler->thread, keep_looking, sampler);
    if (!sampler->is_running) {
        close(sampler->wake[0]);
        close(sampler->wake[1]);
    }
}

Amount sampler_stop(Sampler *sampler)
{
    if (sampler->is_running) {
        descriptor_write(sampler->wake[1], text_of("."));
        pthread_join(sampler->thread, NULL);
        close(sampler->wake[0]);
        close(sampler->wake[1]);
        sampler->is_running = false;
    }
    Pids living = list_eldest(sampler);
    Amount cpu = sampler->orphans_cpu;
    family_add_descendants(&living);
    for (size_t i = 0; i < living.count; i++) {
        Relative process;
        if (family_look_at(living.items[i], &process))
            cpu += process.cpu + process.children_cpu;
    }
    free(living.items);
    return cpu;
}

void sampler_name_programs(const Sampler *sampler, const char *root, Account *account)
{
    Amount sampled = 0;
    for (size_t i = 0; i < sampler->programs.count; i++)
        sampled += sampler->programs.items[i]->cpu;
    for (size_t i = 0; i < sampler->programs.count; i++) {
        const ProgramTime *program = sampler->programs.items[i];
        const char *name = path_below(program->name, root);
        /* What the samples missed stays unnamed. */
        Amount cpu =
            sampled > account->unseen ? program->cpu * account->unseen / sampled : program->cpu;
        if (cpu >= MILLISECOND)
            account_add_program(account, name ? name : path_base_name(program->name), cpu);
    }
}

void sampler_release(Sampler *sampler)
{
    free(sampler->strangers.items);
    free(sampler->programs.items);
    map_release(&sampler->seen);
    map_release(&sampler->by_program);
    *sampler = (Sampler){0};
}
