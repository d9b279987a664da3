#include "read/formats.h"

#include <stdlib.h>

/* Enough to identify a file, and little enough to pass over an object file cheaply. */
enum { OPENING_SIZE = 4096 };

/* The first that identifies a file reads it. */
static const Format *const formats[] = {
    &swift_format,  &clang_trace_format, &llvm_stats_format,
    &oxcaml_format, &records_format,     &summary_format,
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

static const Format *identify(Reader *reader, FormatStates *states)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        reader->state = states->items[i];
        if ((reader->file->is_named || !formats[i]->is_stored) && formats[i]->identify(reader))
            return formats[i];
    }
    return NULL;
}

ReadResult formats_read(Reader *reader, FormatStates *states, const Format **format)
{
    const char *path = reader->file->path;
    size_t opening = string_ends_with(path, ".json") ? SOURCE_CAPACITY : OPENING_SIZE;
    *format = NULL;
    reader->jobs.count = 0;
    reader->draft.count = 0;
    reader->is_summary = false;
    reader->selection = NULL;
    if (!source_open(&reader->source, path, opening, &reader->error))
        return READ_DAMAGED;
    *format = identify(reader, states);
    ReadResult result = *format ? (*format)->read(reader) : READ_NOT_STATS;
    source_close(&reader->source);
    return result;
}

void formats_describe(Buffer *out)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        buffer_format(out, "%s%s", i ? ", " : "", formats[i]->description);
}
