#include "load/formats.h"

#include <stdlib.h>

#include "base/path.h"
#include "input/packed.h"
#include "model/stored.h"

/* How far to look for damage that would explain why a compressed file was refused. */
enum { MOST_READ_FOR_A_CAUSE = 16 << 20 };

static const Format *const formats[] = {
#define FORMAT(name) &(name),
#include "load/formats.def"
#undef FORMAT
};

struct FormatStates {
    void *items[COUNT_OF(formats)];
    Unpacked named;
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
    unpacked_release(&states->named);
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

/* A checksum is at the end, where a reader may not have come. */
static bool is_sound(Reader *reader, ReadResult result)
{
    const InputFile *file = reader->file;
    bool is_refused = result != READ_DONE && (result != READ_NOT_STATS || file->is_named);
    return !file->compressed_path || file->is_doubtful ||
           source_check_rest(&reader->source, is_refused ? MOST_READ_FOR_A_CAUSE : UINT64_MAX,
                             &reader->error);
}

static ReadResult open_and_read(Reader *reader, const Format **format)
{
    Source *source = &reader->source;
    Unpacked *named = &reader->states->named;
    *format = NULL;
    reader->draft.count = 0;
    if (!input_file_open(reader->file, source, input_opening_size(reader->file), &reader->error))
        return READ_DAMAGED;
    if (reader->file->is_named && unpack_may_apply(source_window(source))) {
        if (!unpack_named(named, reader->file, source, &reader->error))
            return READ_UNSUITED;
        if (named->bundle)
            return READ_NOT_STATS;
        reader->file = &named->file;
    }
    *format = identify(reader);
    ReadResult result = *format ? read_as(reader, *format) : READ_NOT_STATS;
    if (!is_sound(reader, result))
        result = reader->file->is_named && !*format ? READ_UNSUITED : READ_DAMAGED;
    source_close(source);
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

Bundle *formats_take_bundle(Reader *reader)
{
    Bundle *bundle = reader->states->named.bundle;
    reader->states->named.bundle = NULL;
    return bundle;
}

ReadResult formats_read_part(Reader *reader, const InputFile *part)
{
    const InputFile *whole = reader->file;
    const char *name = reader->source.name;
    void *state = reader->state;
    const Format *format;
    source_close(&reader->source);
    reader->file = part;
    reader->is_reading_part = true;
    ReadResult result = open_and_read(reader, &format);
    reader->is_reading_part = false;
    reader->file = whole;
    reader->state = state;
    reader->source.name = name;
    /* A reader may forget its jobs on damage, but this one says what is missing. */
    reader->jobs.count = 1;
    return result;
}

void formats_describe(Buffer *out)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        buffer_format(out, "%s%s", i ? ", " : "", formats[i]->description);
}
