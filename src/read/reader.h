/* What a format's reader works with: one thread's file, and the jobs found in it so far.
 * Those jobs join the build only if the whole file is read. */
#ifndef READ_READER_H
#define READ_READER_H

#include "base/map.h"
#include "base/source.h"
#include "input/input_file.h"
#include "model/build.h"
#include "model/span.h"
#include "read/recorder.h"

/* READ_UNSUITED is for a named file that is sound but cannot serve, and sets the error. */
typedef enum { READ_DONE, READ_NOT_STATS, READ_DAMAGED, READ_UNSUITED } ReadResult;

typedef struct Reader Reader;

/* For a file that stands for others. Called by pointer, so that stats-launch, which links every
 * format, does not load the libraries that unpack archives. */
typedef struct {
    /* As input_file_parts and input_file_open. */
    bool (*list)(const InputFile *file, bool (*accepts)(const char *name), Parts *parts,
                 Error *error);
    bool (*open)(const InputFile *file, Source *source, size_t wanted, Error *error);
    /* Reads one of them, in whatever format it has, into the one job that was begun. */
    ReadResult (*read)(Reader *reader, const InputFile *part);
} PartAccess;

struct Reader {
    Build *build;
    /* Entities and stacks are wanted. They are most of the names, so they are read only then. */
    bool wants_details;
    bool skips_stacks, wants_spans, reads_as_script; /* as in LoadOptions */
    /* It has a log if single events are wanted, with their times. */
    Recorder recorder;
    const InputFile *file;
    /* What reported paths are relative to; NULL if unknown. */
    const char *root;
    Source source;
    Error error;
    /* The format's own, kept from file to file. */
    void *state;
    Jobs jobs;
    /* The file is a part of the one job that is there, which beginning a job then gives. */
    bool is_reading_part;
    const PartAccess *parts;
    struct FormatStates *states;
    /* What a named file says about the whole build. */
    bool is_summary;
    const char *selection;
    Keys summary_keys;

    /* Those of the file being read, its parts included. */
    Spans spans;
    Measurements draft;
    VECTOR(uint32_t) draft_positions; /* by series */
    Map series_cache;
    Buffer scratch;
};

typedef struct Format {
    /* For a list of what can be read. */
    const char *description;
    /* One of our own: read only when named, and never skipped. */
    bool is_stored;
    /* It could take other formats' files, so it is offered only what they have turned down. */
    bool is_fallback;
    /* If set, the files of a directory that this accepts are one job, and are offered as one. */
    bool (*has_part)(const char *name);
    size_t state_size;
    /* Decides by the file's name and the opening bytes in the window. */
    bool (*identify)(Reader *reader);
    /* On damage, sets the reader's error. The first job that it leaves, if any, names what is
     * missing. */
    ReadResult (*read)(Reader *reader);
    void (*release)(void *state);
} Format;

const char *reader_name(Reader *reader, Text name);
/* Begins a job in the file's repetition. The pointer lasts until the next one is begun. */
Job *reader_begin_job(Reader *reader, const char *producer, Text module, Text file);
/* The same, for a file whose directory is its module. */
Job *reader_begin_file_job(Reader *reader, const char *producer, const char *file);
/* Gives the job those of the settings that are known. */
void reader_apply_settings(Reader *reader, Job *job, const char *const settings[SETTING_COUNT]);
/* Whether the selection keeps a job, so that a reader can stop early. */
bool reader_wants(const Reader *reader, const Job *job);
/* As registry_series, with no lock for a name that this thread has seen. */
const Series *reader_series(Reader *reader, const SeriesName *name);
/* Gives the job all that was added since the last call. */
void reader_store(Reader *reader, Job *job);
void reader_release(Reader *reader);

/* As reader_add, for a series that this job has in no other call. */
static inline void reader_add_once(Reader *reader, const Series *series, Amount value)
{
    if (series->is_selected)
        VECTOR_PUSH(reader->draft, (Measurement){series, value});
}

/* Adds a measurement, if it is selected. Values of one series are merged by its rule. */
static inline void reader_add(Reader *reader, const Series *series, Amount value)
{
    if (!series->is_selected)
        return;
    Measurements *draft = &reader->draft;
    VECTOR_RESERVE(reader->draft_positions, (size_t)series->id + 1);
    /* Positions are never cleared: one is current if it points back at its series. */
    uint32_t *position = &reader->draft_positions.items[series->id];
    if (*position < draft->count && draft->items[*position].series == series &&
        series->merge_within_job != MERGE_NONE) {
        draft->items[*position].value =
            merge_values(series->merge_within_job, draft->items[*position].value, value);
        return;
    }
    *position = (uint32_t)draft->count;
    VECTOR_PUSH(*draft, (Measurement){series, value});
}

#endif
