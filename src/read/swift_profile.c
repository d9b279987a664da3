#include "read/swift_profile.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/path.h"
#include "read/folded.h"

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
    CounterKind kind = catalogue_counter_kind(profile->metric);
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

static bool read_stacks(Reader *reader, Source *source, Profile *profile, ScaledUnit unit)
{
    Lines lines;
    lines_init(&lines, source, &reader->error);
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

static bool read_path(Reader *reader, const char *path, Profile *profile, ScaledUnit unit)
{
    Source source = {0};
    bool ok = source_open(&source, path, 1, &reader->error) &&
              read_stacks(reader, &source, profile, unit);
    source_release(&source);
    return ok;
}

/* The same stacks by entity, if `entities` is not NULL, only break the events down. */
static bool read_statistic(Reader *reader, const char *path, const char *entities)
{
    /* Below a build's directory, the stats file beside this one gives the totals. */
    Profile events = {.producer = PRODUCER_SWIFT_PROFILE,
                      .omits_root = !reader->file->is_named && strchr(reader->file->relative, '/')};
    ScaledUnit unit;
    bool ok = !describe(&events, path, &unit) || read_path(reader, path, &events, unit);
    if (ok && events.stack_count)
        profile_report(&events, reader);
    if (ok && events.stack_count && entities && reader->wants_details) {
        Profile detailed = {.producer = events.producer,
                            .metric = events.metric,
                            .unit = events.unit,
                            .passes = &events};
        ok = read_path(reader, entities, &detailed, unit);
        profile_report_entities(&detailed, reader);
        profile_release(&detailed);
    }
    profile_release(&events);
    return ok;
}

static int is_part(const struct dirent *entry)
{
    return swift_profile_has_part(entry->d_name);
}

static bool has_content(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size;
}

static bool read_part(Reader *reader, const char *directory, const char *name, Arena *arena)
{
    int stem = (int)(strrchr(name, '.') - name);
    const char *events = arena_format(arena, "%s/%.*s" EVENTS, directory, stem, name);
    const char *entities = arena_format(arena, "%s/%.*s" ENTITIES, directory, stem, name);
    if (string_ends_with(name, EVENTS))
        return !has_content(events) ||
               read_statistic(reader, events, has_content(entities) ? entities : NULL);
    return !has_content(entities) || has_content(events) || read_statistic(reader, entities, NULL);
}

static bool read_directory(Reader *reader, const char *directory, Arena *arena)
{
    struct dirent **entries;
    int count = scandir(directory, &entries, is_part, alphasort);
    if (count < 0)
        return FAIL(&reader->error, "%s: cannot read: %s", directory, strerror(errno));
    bool ok = true;
    for (int i = 0; i < count; i++) {
        ok = ok && read_part(reader, directory, entries[i]->d_name, arena);
        free(entries[i]);
    }
    free(entries);
    return ok;
}

/* With no file, the job is matched by module, as the compile that it describes is. */
static Job *begin_job(Reader *reader, const char *directory)
{
    Pattern **pattern = reader->state;
    if (!*pattern)
        *pattern = pattern_new_builtin(DIRECTORY_NAME);
    Text fields[NAME_FIELD_COUNT];
    if (reader->file->is_named ||
        !pattern_capture(*pattern, text_of(directory), fields, NAME_FIELD_COUNT))
        return profile_begin_job(reader, PRODUCER_SWIFT_PROFILE);
    Job *job = reader_begin_job(reader, PRODUCER_SWIFT_PROFILE, fields[NAME_MODULE], text_of(""));
    job->variant = reader_name(reader, fields[NAME_WORK]);
    job->start = strtoll(fields[NAME_START].bytes, NULL, 10);
    return job;
}

static ReadResult read_file(Reader *reader)
{
    Arena arena = {0};
    Text place = path_directory(reader->file->path);
    const char *directory = arena_copy(&arena, place.bytes, place.length);
    Job *job = begin_job(reader, directory);
    bool ok = !reader_wants(reader, job) ||
              (reader->file->is_named ? read_statistic(reader, reader->file->path, NULL)
                                      : read_directory(reader, directory, &arena));
    if (ok)
        reader_store(reader, job);
    arena_release(&arena);
    return ok ? READ_DONE : READ_DAMAGED;
}

static void release(void *state)
{
    pattern_free(*(Pattern **)state);
}

const Format swift_profile_format = {
    .description = "Swift's profile-*.dir",
    .state_size = sizeof(Pattern *),
    .identify = identify,
    .read = read_file,
    .release = release,
};
