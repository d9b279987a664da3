#include "model/registry.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/map.h"
#include "base/numbering.h"

typedef struct {
    Measure measure; /* first, so that a Measure of ours is its entry */
    uint32_t number;
} MeasureEntry;

struct Registry {
    pthread_mutex_t lock;
    const Policy *policy;
    Map names, measures;
    const char *none;
    Numbering series_ids;
    VECTOR(const Series *) all_series;
    Arena arena;
    bool failed;
    Error error;
};

Registry *registry_new(const Policy *policy)
{
    Registry *registry = memory_zeroed(1, sizeof *registry);
    pthread_mutex_init(&registry->lock, NULL);
    registry->policy = policy;
    numbering_reserve(&registry->series_ids, 1);
    registry->none = map_intern(&registry->names, text_of(""));
    return registry;
}

void registry_free(Registry *registry)
{
    if (!registry)
        return;
    pthread_mutex_destroy(&registry->lock);
    map_release(&registry->names);
    map_release(&registry->measures);
    numbering_release(&registry->series_ids);
    arena_release(&registry->arena);
    free(registry->all_series.items);
    free(registry);
}

const Policy *registry_policy(const Registry *registry)
{
    return registry->policy;
}

const char *registry_name(Registry *registry, Text name)
{
    if (!name.length)
        return registry->none;
    pthread_mutex_lock(&registry->lock);
    const char *interned = map_intern(&registry->names, name);
    pthread_mutex_unlock(&registry->lock);
    return interned;
}

void registry_names(Registry *registry, const Text *texts, const char **names, size_t count)
{
    pthread_mutex_lock(&registry->lock);
    map_intern_all(&registry->names, texts, names, count);
    pthread_mutex_unlock(&registry->lock);
}

static Text text_or_none(const char *name)
{
    return text_of(name ? name : "");
}

static const char *intern(Registry *registry, Text name)
{
    return name.length ? map_intern(&registry->names, name) : registry->none;
}

static const Measure *find_measure(Registry *registry, const SeriesName *name)
{
    const char *producer = intern(registry, text_or_none(name->producer));
    const char *pass = intern(registry, text_or_none(name->pass));
    const char *metric = intern(registry, text_or_none(name->metric));
    const uintptr_t key[] = {(uintptr_t)producer, (uintptr_t)pass, (uintptr_t)metric, name->unit,
                             name->merge};
    MeasureEntry *entry = map_get(&registry->measures, MAP_KEY(key), sizeof *entry);
    Measure *measure = &entry->measure;
    if (measure->metric)
        return measure;

    entry->number = (uint32_t)registry->measures.count;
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

const Measure *registry_measure(Registry *registry, const SeriesName *name)
{
    pthread_mutex_lock(&registry->lock);
    const Measure *measure = find_measure(registry, name);
    pthread_mutex_unlock(&registry->lock);
    return measure;
}

typedef struct {
    const Registry *registry;
    const void *key[3];
} SeriesSearch;

static bool is_sought(uint32_t id, const void *context)
{
    const SeriesSearch *search = context;
    const Series *series = search->registry->all_series.items[id];
    const void *key[] = {series->measure, series->entity, series->stack};
    return memcmp(key, search->key, sizeof key) == 0;
}

/* An entity's measures were mostly made one after another. Neighbouring hashes for those save all
 * but one of the cache misses. */
static uint32_t series_hash(const Measure *measure, const char *entity, const char *stack)
{
    enum { NEIGHBOURS = 6 };
    uint32_t number = ((const MeasureEntry *)measure)->number;
    const uintptr_t key[] = {(uintptr_t)entity ^ (uintptr_t)(number / NEIGHBOURS) << 40,
                             (uintptr_t)stack};
    return map_hash(MAP_KEY(key)) + number % NEIGHBOURS;
}

static const Series *find_series(Registry *registry, const Measure *measure, const char *entity,
                                 const char *stack)
{
    SeriesSearch search = {registry, {measure, entity, stack}};
    uint32_t id = numbering_get(&registry->series_ids, series_hash(measure, entity, stack),
                                is_sought, &search);
    if (id == registry->all_series.count) {
        Series *series = arena_alloc(&registry->arena, sizeof *series);
        *series =
            (Series){measure, entity, stack, id, measure->merge_within_job, measure->is_selected};
        VECTOR_PUSH(registry->all_series, series);
    }
    return registry->all_series.items[id];
}

enum { REQUESTS_AT_ONCE = 16 };

/* In two passes, so that the second finds in the cache what the first began to load. */
static void fill_some(Registry *registry, const SeriesRequest *requests, size_t count)
{
    const char *entities[REQUESTS_AT_ONCE];
    const char *stacks[REQUESTS_AT_ONCE];
    for (size_t i = 0; i < count; i++) {
        entities[i] = intern(registry, requests[i].entity);
        stacks[i] = intern(registry, requests[i].stack);
        numbering_prefetch(&registry->series_ids,
                           series_hash(*requests[i].measures, entities[i], stacks[i]));
    }
    for (size_t i = 0; i < count; i++)
        for (size_t m = 0; m < requests[i].count; m++)
            requests[i].series[m] =
                find_series(registry, requests[i].measures[m], entities[i], stacks[i]);
}

void registry_fill(Registry *registry, const SeriesRequest *requests, size_t count)
{
    pthread_mutex_lock(&registry->lock);
    for (size_t done = 0; done < count; done += REQUESTS_AT_ONCE)
        fill_some(registry, requests + done,
                  count - done < REQUESTS_AT_ONCE ? count - done : REQUESTS_AT_ONCE);
    pthread_mutex_unlock(&registry->lock);
}

const Series *registry_series_of(Registry *registry, const Measure *measure, const SeriesName *name)
{
    const Series *series;
    registry_fill(registry,
                  &(SeriesRequest){text_or_none(name->entity), text_or_none(name->stack), &measure,
                                   &series, 1},
                  1);
    return series;
}

const Series *registry_series(Registry *registry, const SeriesName *name)
{
    return registry_series_of(registry, registry_measure(registry, name), name);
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
