#include "load/notices.h"

#include <stdlib.h>

#include "model/unread.h"

Job *notice_add(Build *build, unsigned run, JobStatus status, const char *note)
{
    const char *none = registry_name(build->registry, text_of(""));
    VECTOR_PUSH(build->jobs, (Job){.producer = none,
                                   .module = none,
                                   .file = none,
                                   .variant = none,
                                   .note = registry_name(build->registry, text_of(note)),
                                   .run = run,
                                   .status = status});
    return &build->jobs.items[build->jobs.count - 1];
}

static void add_time(Build *build, Measurements *times, const char *metric, Amount value)
{
    SeriesName name = {.pass = ACCOUNT_PASS, .metric = metric, .unit = UNIT_SECONDS};
    const Series *series = registry_series(build->registry, &name);
    if (series->is_selected)
        VECTOR_PUSH(*times, (Measurement){series, value});
}

/* Uses the times up. */
static void add_part(Build *build, unsigned run, const Account *account, const char *program,
                     Measurements *times)
{
    if (!times->count)
        return;
    Buffer scratch = {0};
    Job *job = notice_add(build, run, JOB_RUN_COMMAND, "");
    job->file = registry_name(build->registry, text_of(program));
    job->start = account->start;
    job_store(job, times, build->spool, &scratch);
    times->count = 0;
    buffer_release(&scratch);
}

void notice_add_account(Build *build, unsigned run, const Account *account)
{
    if (!account->start || !policy_selects_module(registry_policy(build->registry), ""))
        return;
    Measurements times = {0};
    Amount unnamed = account->unseen;
    for (size_t i = 0; i < account->program_count; i++) {
        add_time(build, &times, ACCOUNT_UNSEEN, account->programs[i].cpu);
        add_part(build, run, account, account->programs[i].name, &times);
        unnamed -= account->programs[i].cpu;
    }
    add_time(build, &times, ACCOUNT_CPU, account->cpu);
    add_time(build, &times, ACCOUNT_WALL, account->wall);
    add_time(build, &times, ACCOUNT_UNSEEN, unnamed);
    add_part(build, run, account, "", &times);
    free(times.items);
}

void notice_add_unread(Build *build, unsigned run, const char *list)
{
    if (list)
        notice_add(build, run, JOB_RUN_COMMAND, list)->variant =
            registry_name(build->registry, text_of(UNREAD_VARIANT));
}
