#include "model/build.h"

#include <stdlib.h>

void build_init(Build *build, Registry *registry)
{
    *build = (Build){.registry = registry, .spool = spool_new()};
}

void build_release(Build *build)
{
    spool_free(build->spool);
    free(build->jobs.items);
    includes_release(&build->includes);
    *build = (Build){0};
}

static int job_order(const void *left, const void *right)
{
    const Job *a = left;
    const Job *b = right;
    int order = job_identity_order(a, b);
    order = order ? order : ORDER(a->run, b->run);
    order = order ? order : ORDER(a->start, b->start);
    order = order ? order : ORDER(a->status, b->status);
    order = order ? order : string_order(a->note, b->note);
    order = order ? order : ORDER(a->source, b->source);
    return order ? order : ORDER(a->ordinal, b->ordinal);
}

void build_sort(Build *build)
{
    VECTOR_SORT(build->jobs, job_order);
}

static const char mixed_selection[] = "several selections";

const char *selections_merged(const char *a, const char *b)
{
    if (!a || !b)
        return a ? a : b;
    return string_is(a, b) ? a : mixed_selection;
}

bool build_covers(const Build *build, const Build *other)
{
    const char *selection = build->selection;
    if (!selection || !*selection)
        return true;
    Buffer current = {0};
    policy_describe(registry_policy(build->registry), &current);
    bool covers =
        !strstr(selection, mixed_selection) && (string_order(selection, other->selection) == 0 ||
                                                string_is(selection, buffer_string(&current)));
    buffer_release(&current);
    return covers;
}

/* With a module, whether a job of it was read. With NULL, whether anything is worth passing on. */
static bool any_job(const Build *builds, size_t count, const char *module)
{
    for (const Build *build = builds; build < builds + count; build++) {
        for (size_t i = 0; i < build->jobs.count; i++) {
            const Job *job = &build->jobs.items[i];
            bool has_news =
                job_is_compile(job) ? job->measurements.length != 0 : job->status == JOB_RUN_FAILED;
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
           FAIL(error, policy_filters_metrics(policy) ? SELECTION_MATCHES_NOTHING
                                                      : "no data: the input holds no measurements");
}
