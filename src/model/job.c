#include "model/job.h"

#include "base/map.h"

const char *const job_status_names[JOB_STATUS_COUNT] = {
    [JOB_OK] = "",
    [JOB_FAILED] = "failed",
    [JOB_REUSED] = "reused",
    [JOB_NO_STATS] = "no-stats",
    [JOB_SKIPPED] = "skipped",
    [JOB_RUN_FAILED] = "run-failed",
    [JOB_RUN_UNFINISHED] = "run-unfinished",
    [JOB_RUN_EMPTY] = "run-empty",
    [JOB_RUN_UNSELECTED] = "run-unselected",
    [JOB_RUN_COMMAND] = "run-command",
};

const char *const setting_names[SETTING_COUNT] = {
    [SETTING_COMPILER] = "compiler",
    [SETTING_MACHINE] = "machine",
    [SETTING_CLOCK] = "clock",
    [SETTING_INSTRUMENTATION] = "instrumentation",
    [SETTING_PAIRING] = "pairing",
    [SETTING_CONTROL] = "control",
    [SETTING_RACE] = "race",
    [SETTING_IDENTITY] = "identity",
    [SETTING_SOURCE_BYTES] = "source-bytes",
    [SETTING_NEEDS] = "needs",
    [SETTING_FLAGS] = "flags",
    [SETTING_STAGE] = "stage",
};

int job_identity_order(const Job *a, const Job *b)
{
    int order = string_order(a->module, b->module);
    order = order ? order : string_order(a->file, b->file);
    order = order ? order : string_order(a->producer, b->producer);
    return order ? order : string_order(a->variant, b->variant);
}

/* A job's measurements are a chain of blocks. After its head, a block has an entry for each
 * measurement, and then the values that no entry can hold. Entries of one size let a reader pass
 * quickly over what it does not want. */
typedef struct {
    SpoolSpan previous;
    uint64_t count;
} BlockHead;

/* What an entry's word is: billionths, whole units, or an index among the wide values. */
typedef enum { FORM_FINE, FORM_WHOLE, FORM_WIDE } Form;
enum { FORM_BITS = 2, FORM_MASK = (1 << FORM_BITS) - 1 };

typedef struct {
    uint32_t tag; /* the series, then the form */
    uint32_t word;
} Entry;

static Amount value_of(uint32_t word, Form form)
{
    uint64_t value = word * (form == FORM_WHOLE ? (uint64_t)AMOUNT_ONE : 1);
    return value;
}

void job_store(Job *job, const Measurements *measurements, Spool *spool, Buffer *scratch)
{
    BlockHead head = {job->measurements, measurements->count};
    if (!head.count)
        return;
    char *block = buffer_room(scratch, sizeof head + head.count * (sizeof(Entry) + sizeof(Amount)));
    memcpy(block, &head, sizeof head);
    char *entries = block + sizeof head;
    char *end = entries + head.count * sizeof(Entry);
    uint32_t wide_count = 0;
    for (size_t i = 0; i < head.count; i++) {
        Amount value = measurements->items[i].value;
        Form form = (uint64_t)value > UINT32_MAX ? FORM_WHOLE : FORM_FINE;
        uint32_t word = (uint32_t)(form ? (uint64_t)value / (uint64_t)AMOUNT_ONE : (uint64_t)value);
        if (value != value_of(word, form)) {
            form = FORM_WIDE;
            word = wide_count++;
            end = (char *)memcpy(end, &value, sizeof value) + sizeof value;
        }
        Entry entry = {measurements->items[i].series->id << FORM_BITS | form, word};
        memcpy(entries + i * sizeof entry, &entry, sizeof entry);
    }
    job->measurements = spool_append(spool, (Text){block, (size_t)(end - block)});
}

/* Moves `span` to the block before. Gives whether any value was wide. */
static bool decode(const char *block, const Series *const *all_series, const bool *is_wanted,
                   Measurements *measurements, SpoolSpan *span)
{
    BlockHead head;
    memcpy(&head, block, sizeof head);
    const char *entries = block + sizeof head;
    const char *wides = entries + head.count * sizeof(Entry);
    VECTOR_GROW(*measurements, measurements->count + head.count, memory_grow);
    Measurement *next = measurements->items + measurements->count;
    for (const char *at = entries; at < wides; at += sizeof(Entry)) {
        Entry entry;
        memcpy(&entry, at, sizeof entry);
        if (is_wanted && !is_wanted[entry.tag >> FORM_BITS])
            continue;
        Form form = entry.tag & FORM_MASK;
        next->series = all_series[entry.tag >> FORM_BITS];
        next->value = value_of(entry.word, form);
        if (form == FORM_WIDE)
            memcpy(&next->value, wides + entry.word * sizeof(Amount), sizeof(Amount));
        next++;
    }
    measurements->count = (size_t)(next - measurements->items);
    bool has_wides = wides < block + span->length;
    *span = head.previous;
    return has_wides;
}

/* A series can be in several blocks. Those who merge jobs would use the wrong rule for it, if a
 * user's rule is not the one that holds within a job. */
static void merge_across_blocks(Measurements *measurements)
{
    Map firsts = {0};
    size_t kept = 0;
    for (size_t i = 0; i < measurements->count; i++) {
        Measurement measurement = measurements->items[i];
        MergeRule rule = measurement.series->merge_within_job;
        if (rule != measurement.series->measure->traits.merge && rule != MERGE_NONE) {
            Amount **first = map_get(&firsts, MAP_KEY(measurement.series->id), sizeof *first);
            if (*first) {
                **first = merge_values(rule, **first, measurement.value);
                continue;
            }
            *first = &measurements->items[kept].value;
        }
        measurements->items[kept++] = measurement;
    }
    measurements->count = kept;
    map_release(&firsts);
}

static bool check_range(const Job *job, const Measurements *measurements, Error *error)
{
    for (size_t i = 0; i < measurements->count; i++) {
        const Measure *measure = measurements->items[i].series->measure;
        if (measurements->items[i].value == AMOUNT_LIMIT)
            return FAIL(error, "%s%sthe sum of %s.%s is too large: 10^22 or more", job->file,
                        *job->file ? ": " : "", measure->pass, measure->metric);
    }
    return true;
}

bool job_fetch_some(const Job *job, const Spool *spool, const Registry *registry,
                    const bool *is_wanted, Measurements *measurements, Buffer *scratch,
                    Error *error)
{
    size_t blocks = 0;
    bool has_wides = false;
    measurements->count = 0;
    for (SpoolSpan span = job->measurements; span.length; blocks++) {
        char *block = buffer_room(scratch, span.length);
        if (!spool_read(spool, span, block, error))
            return false;
        has_wides |= decode(block, registry_all_series(registry), is_wanted, measurements, &span);
    }
    if (blocks > 1)
        merge_across_blocks(measurements);
    return !has_wides || check_range(job, measurements, error);
}

bool job_fetch(const Job *job, const Spool *spool, const Registry *registry,
               Measurements *measurements, Buffer *scratch, Error *error)
{
    return job_fetch_some(job, spool, registry, NULL, measurements, scratch, error);
}
