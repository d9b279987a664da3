/* Watching a build from outside, to find the programs that use CPU time and are no job. This needs
 * nothing of them, so it sees static programs and those that lost our environment. */
#ifndef WRAP_SAMPLER_H
#define WRAP_SAMPLER_H

#include <pthread.h>

#include "base/map.h"
#include "model/account.h"
#include "process/family.h"

typedef struct {
    /* Our own children from before the build, which are no part of it. */
    Pids strangers;
    pid_t command;
    pthread_t thread;
    int wake[2];
    bool is_running;
    /* By process: its CPU time at the last look. By path: a program's estimated time. */
    Map seen, by_program;
    VECTOR(ProgramTime *) programs;
    /* Of the processes that the build left to us to wait for. */
    Amount orphans_cpu;
} Sampler;

/* Before the command starts. From then on this process adopts the build's orphans. */
void sampler_init(Sampler *sampler);
void sampler_start(Sampler *sampler, pid_t command);
/* Once the command has been waited for. Gives the CPU time that its own figure lacks: that of its
 * orphans, whether they have ended or are still running. */
Amount sampler_stop(Sampler *sampler);
/* Shares the account's unseen time out among programs. Those below `root` are named by their path
 * from there, and the others by their base name. The names last as long as the sampler. */
void sampler_name_programs(const Sampler *sampler, const char *root, Account *account);
void sampler_release(Sampler *sampler);

#endif
