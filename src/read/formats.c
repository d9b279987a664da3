#include "read/formats.h"

#include <stdlib.h>

#include "base/path.h"
#include "model/stored.h"

/* Enough to identify a file, and little enough to pass over an object file cheaply. */
enum { OPENING_SIZE = 4096 };

static const Format *const formats[] = {
#define FORMAT(name) &(name),
#include "read/formats.def"
#undef FORMAT
};

struct FormatStates {
    void *items[COUNT_OF(formats)];
};

FormatStates *format_states_new(void)
{
    FormatStates *states = memory_zeroed(1, sizeof *states);
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        states->items[i] = memory_zeroed(1, formats[i]->state_size);
    return states;
}

void format_states_free(FormatStates *states)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (formats[i]->release)
            formats[i]->release(states->items[i]);
        free(states->items[i]);
    }
    free(states);
}

static const Format *identify(Reader *reader)
{
    const InputFile *file = reader->file;
    bool may_be_stored = file->is_named || (reader->is_reading_part &&
                                            string_is(path_base_name(file->path), JOB_DIGEST));
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        reader->state = reader->states->items[i];
        if ((may_be_stored || !formats[i]->is_stored) && formats[i]->identify(reader))
            return formats[i];
    }
    return NULL;
}

static ReadResult read_as(Reader *reader, const Format *format)
{
    if (!format->is_stored || !reader->recorder.log || reader->is_reading_part)
        return format->read(reader);
    error_format(&reader->error,
                 "%s: holds totals, and not when each pass ran; name the build's directory",
                 reader->source.name);
    return READ_UNSUITED;
}

static ReadResult open_and_read(Reader *reader, const Format **format)
{
    const char *path = reader->file->path;
    size_t opening = string_ends_with(path, ".json") ? SOURCE_CAPACITY : OPENING_SIZE;
    *format = NULL;
    reader->draft.count = 0;
    if (!source_open(&reader->source, path, opening, &reader->error))
        return READ_DAMAGED;
    *format = identify(reader);
    ReadResult result = *format ? read_as(reader, *format) : READ_NOT_STATS;
    source_close(&reader->source);
    return result;
}

ReadResult formats_read(Reader *reader, const Format **format)
{
    reader->jobs.count = 0;
    recordings_clear(&reader->recorder.finished);
    reader->is_summary = false;
    reader->selection = NULL;
    return open_and_read(reader, format);
}

ReadResult formats_read_part(Reader *reader, const char *path)
{
    const InputFile *whole = reader->file;
    void *state = reader->state;
    const Format *format;
    InputFile part = {path, path_base_name(path), whole->run, false};
    source_close(&reader->source);
    reader->file = &part;
    reader->is_reading_part = true;
    ReadResult result = open_and_read(reader, &format);
    reader->is_reading_part = false;
    reader->file = whole;
    reader->state = state;
    reader->source.name = whole->path;
    /* A reader may forget its jobs on damage, but this one says what is missing. */
    reader->jobs.count = 1;
    return result;
}

void formats_describe(Buffer *out)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        buffer_format(out, "%s%s", i ? ", " : "", formats[i]->description);
}
