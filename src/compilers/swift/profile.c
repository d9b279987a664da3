#include "compilers/swift/profile.h"

#include <fnmatch.h>
#include <stdlib.h>

#include "base/path.h"
#include "compilers/swift/swift.h"
#include "store/counter_key.h"
#include "store/folded_read.h"

#define EVENTS ".events"
#define ENTITIES ".entities"
#define DIRECTORY_NAME "(?:^|/)profile-(\\d{1,18})-swift-\\w+-([^-/]+)-([^/]+)-\\d+\\.dir$"
enum { NAME_START, NAME_MODULE, NAME_WORK, NAME_FIELD_COUNT };

bool swift_profile_has_part(const char *name)
{
    return (string_ends_with(name, EVENTS) || string_ends_with(name, ENTITIES)) &&
           fnmatch("[A-Z]*.[A-Z]*.*", name, 0) == 0;
}

static bool identify(Reader *reader)
{
    return !reader->is_reading_part && swift_profile_has_part(path_base_name(reader->file->path));
}

/* Sets the profile's metric from a file's name. False for a peak or a rate, whose changes from
 * event to event mean nothing. */
static bool describe(Profile *profile, const char *path, ScaledUnit *unit)
{
    static const char *const clocks[][2] = {{"Time.Process", "time"},
                                            {"Time.Wall", "wall"},
                                            {"Time.User", "user"},
                                            {"Time.System", "sys"}};
    const char *name = path_base_name(path);
    profile->metric = arena_copy(&profile->arena, name, (size_t)(strrchr(name, '.') - name));
    CounterKind kind = counter_key_kind(profile->metric);
    Traits traits = catalogue_traits(PRODUCER_SWIFT, profile->metric, kind.metric, kind.unit);
    for (size_t i = 0; i < COUNT_OF(clocks); i++) {
        if (string_is(profile->metric, clocks[i][0])) {
            profile->metric = clocks[i][1];
            kind.unit = UNIT_SECONDS;
        }
    }
    profile->unit = kind.unit;
    return unit_parse(kind.unit == UNIT_SECONDS ? "us" : unit_name(kind.unit), unit) &&
           traits.merge == MERGE_SUM;
}

static bool read_stacks(Reader *reader, Profile *profile, ScaledUnit unit)
{
    Lines lines;
    lines_init(&lines, &reader->source, &reader->error);
    for (Text line; profile_next_line(&lines, &line);) {
        Text stack;
        Amount value;
        if (!folded_split_line(&lines, line, unit, &stack, &value) || !stack.length)
            continue;
        for (Text name; folded_next_name(&stack, &name);)
            profile_push_frame(profile, name);
        profile_end_stack(profile, reader, value, 0);
    }
    return lines_finish(&lines);
}

static bool open_part(Reader *reader, const InputFile *part)
{
    source_close(&reader->source);
    return reader->parts->open(part, &reader->source, 1, &reader->error);
}

/* Reads the file that is open. The same stacks by entity, if `entities` is not NULL, only break
 * the events down. */
static bool read_statistic(Reader *reader, const char *path, const InputFile *entities)
{
    /* Below a build's directory, the stats file beside this one gives the totals. */
    Profile events = {.producer = PRODUCER_SWIFT_PROFILE,
                      .omits_root = !reader->file->is_named && strchr(reader->file->relative, '/')};
    ScaledUnit unit;
    bool ok = !describe(&events, path, &unit) || read_stacks(reader, &events, unit);
    if (ok && events.stack_count)
        profile_report(&events, reader);
    if (ok && events.stack_count && entities && reader->wants_details) {
        Profile detailed = {.producer = events.producer,
                            .metric = events.metric,
                            .unit = events.unit,
                            .passes = &events};
        ok = open_part(reader, entities) && read_stacks(reader, &detailed, unit);
        profile_report_entities(&detailed, reader);
        profile_release(&detailed);
    }
    profile_release(&events);
    return ok;
}

/* The file of the same statistic that has another suffix, or NULL. They are near each other. */
static const InputFile *find_twin(const Parts *parts, const InputFile *part, int direction)
{
    const InputFile *files = parts->files.items;
    size_t stem = (size_t)(strrchr(part->relative, '.') - part->relative) + 1;
    for (ptrdiff_t i = part - files + direction;
         i >= 0 && (size_t)i < parts->files.count &&
         strncmp(files[i].relative, part->relative, stem) == 0;
         i += direction)
        if (!strchr(files[i].relative + stem, '.'))
            return &files[i];
    return NULL;
}

/* Entities stand in for events that are absent or empty. */
static bool read_part(Reader *reader, const Parts *parts, const InputFile *part)
{
    bool is_events = string_ends_with(part->path, EVENTS);
    const InputFile *twin = find_twin(parts, part, is_events ? -1 : 1);
    if (!is_events && twin) {
        if (!open_part(reader, twin))
            return false;
        if (reader->source.length)
            return true;
    }
    return open_part(reader, part) &&
           (!reader->source.length || read_statistic(reader, part->path, is_events ? twin : NULL));
}

static bool read_directory(Reader *reader)
{
    Parts parts;
    const char *name = reader->source.name;
    bool ok = reader->parts->list(reader->file, swift_profile_has_part, &parts, &reader->error);
    for (size_t i = 0; ok && i < parts.files.count; i++)
        ok = read_part(reader, &parts, &parts.files.items[i]);
    source_close(&reader->source);
    reader->source.name = name;
    parts_release(&parts);
    return ok;
}

/* With no file, the job is matched by module, as the compile that it describes is. */
static Job *begin_job(Reader *reader)
{
    Pattern **pattern = reader->state;
    if (!*pattern)
        *pattern = pattern_new_builtin(DIRECTORY_NAME);
    Text fields[NAME_FIELD_COUNT];
    if (reader->file->is_named ||
        !pattern_capture(*pattern, path_directory(reader->file->path), fields, NAME_FIELD_COUNT))
        return profile_begin_job(reader, PRODUCER_SWIFT_PROFILE);
    Job *job = reader_begin_job(reader, PRODUCER_SWIFT_PROFILE, fields[NAME_MODULE], text_of(""));
    job->variant = reader_name(reader, fields[NAME_WORK]);
    job->start = strtoll(fields[NAME_START].bytes, NULL, 10);
    return job;
}

static ReadResult read_file(Reader *reader)
{
    Job *job = begin_job(reader);
    bool ok = !reader_wants(reader, job) ||
              (reader->file->is_named ? read_statistic(reader, reader->file->path, NULL)
                                      : read_directory(reader));
    if (ok)
        reader_store(reader, job);
    return ok ? READ_DONE : READ_DAMAGED;
}

static void release(void *state)
{
    pattern_free(*(Pattern **)state);
}

const Format swift_profile_format = {
    .has_part = swift_profile_has_part,
    .description = "Swift's profile-*.dir",
    .state_size = sizeof(Pattern *),
    .identify = identify,
    .read = read_file,
    .release = release,
};
