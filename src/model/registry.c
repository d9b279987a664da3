#include "model/registry.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/map.h"

struct Registry {
    pthread_mutex_t lock;
    const Policy *policy;
    Map names, measures, series;
    VECTOR(const Series *) all_series;
    bool failed;
    Error error;
};

Registry *registry_new(const Policy *policy)
{
    Registry *registry = memory_zeroed(1, sizeof *registry);
    pthread_mutex_init(&registry->lock, NULL);
    registry->policy = policy;
    return registry;
}

void registry_free(Registry *registry)
{
    if (!registry)
        return;
    pthread_mutex_destroy(&registry->lock);
    map_release(&registry->names);
    map_release(&registry->measures);
    map_release(&registry->series);
    free(registry->all_series.items);
    free(registry);
}

const Policy *registry_policy(const Registry *registry)
{
    return registry->policy;
}

const char *registry_name(Registry *registry, Text name)
{
    pthread_mutex_lock(&registry->lock);
    const char *interned = map_intern(&registry->names, name);
    pthread_mutex_unlock(&registry->lock);
    return interned;
}

static const char *intern(Registry *registry, const char *name)
{
    return map_intern(&registry->names, text_of(name ? name : ""));
}

static const Measure *find_measure(Registry *registry, const SeriesName *name)
{
    const char *producer = intern(registry, name->producer);
    const char *pass = intern(registry, name->pass);
    const char *metric = intern(registry, name->metric);
    const uintptr_t key[] = {(uintptr_t)producer, (uintptr_t)pass, (uintptr_t)metric, name->unit,
                             name->merge};
    Measure *measure = map_get(&registry->measures, MAP_KEY(key), sizeof *measure);
    if (measure->metric)
        return measure;

    *measure = (Measure){.producer = producer, .pass = pass, .metric = metric, .unit = name->unit};
    measure->traits = catalogue_traits(producer, pass, metric, name->unit);
    measure->merge_within_job = measure->traits.merge;
    if (name->merge)
        measure->traits.merge = name->merge;
    if (!registry->failed)
        registry->failed = !policy_apply(registry->policy, measure, &registry->error);
    /* Rows that name no producer may be any number of compiles. */
    if (!*producer)
        measure->merge_within_job = measure->traits.merge;
    return measure;
}

const Series *registry_series(Registry *registry, const SeriesName *name)
{
    pthread_mutex_lock(&registry->lock);
    const Measure *measure = find_measure(registry, name);
    const char *entity = intern(registry, name->entity);
    const char *stack = intern(registry, name->stack);
    const void *key[] = {measure, entity, stack};
    Series *series = map_get(&registry->series, MAP_KEY(key), sizeof *series);
    if (!series->measure) {
        *series = (Series){measure,
                           entity,
                           stack,
                           (uint32_t)registry->all_series.count,
                           measure->merge_within_job,
                           measure->is_selected};
        VECTOR_PUSH(registry->all_series, series);
    }
    pthread_mutex_unlock(&registry->lock);
    return series;
}

void series_name_key(const SeriesName *name, Buffer *key)
{
    const char *parts[] = {name->producer, name->pass, name->metric, name->entity, name->stack};
    const char rules[] = {(char)name->unit, (char)name->merge};
    buffer_truncate(key, 0);
    buffer_add(key, MAP_KEY(rules));
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        const char *part = parts[i] ? parts[i] : "";
        buffer_add(key, (Text){part, strlen(part) + 1});
    }
}

size_t registry_series_count(const Registry *registry)
{
    return registry->all_series.count;
}

const Series *const *registry_all_series(const Registry *registry)
{
    return registry->all_series.items;
}

bool registry_check(const Registry *registry, Error *error)
{
    return !registry->failed || FAIL(error, "%s", registry->error.text);
}
