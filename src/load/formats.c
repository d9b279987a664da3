#include "load/formats.h"

#include <stdlib.h>

#include "base/path.h"
#include "compile/table.h"
#include "input/packed.h"
#include "load/log.h"
#include "model/stored.h"
#include "store/formats.h"

/* How far to look for damage that would explain why a compressed file was refused. */
enum { MOST_READ_FOR_A_CAUSE = 16 << 20 };

typedef struct {
    const Format *format;
    void *state;
} Offer;

struct FormatStates {
    /* In the order that they are offered a file. The first that identifies it reads it. */
    VECTOR(Offer) offers;
    Unpacked named;
};

static void offer(FormatStates *states, const Format *format)
{
    VECTOR_PUSH(states->offers, (Offer){format, memory_zeroed(1, format->state_size)});
}

static void offer_compilers(FormatStates *states, bool are_fallbacks)
{
    for (const Compiler *const *compiler = compilers_all(); *compiler; compiler++)
        for (const Format *const *format = (*compiler)->formats; format && *format; format++)
            if ((*format)->is_fallback == are_fallbacks)
                offer(states, *format);
}

static ReadResult read_part(Reader *reader, const InputFile *part);

void formats_attach(Reader *reader)
{
    static const PartAccess access = {input_file_parts, input_file_open, read_part};
    FormatStates *states = memory_zeroed(1, sizeof *states);
    reader->states = states;
    reader->parts = &access;
    offer(states, &manifest_format);
    offer(states, &size_table_format);
    offer(states, &includes_format);
    offer_compilers(states, false);
    /* Any line that ends in a number could be a folded stack. */
    offer(states, &folded_format);
    offer(states, &records_format);
    /* These yield to summaries, which would refuse a table without a units row. */
    offer_compilers(states, true);
    offer(states, &summary_format);
    offer(states, &baseline_format);
    /* It takes any text that is named. */
    offer(states, &log_format);
}

void formats_detach(Reader *reader)
{
    FormatStates *states = reader->states;
    for (size_t i = 0; i < states->offers.count; i++) {
        const Offer *each = &states->offers.items[i];
        if (each->format->release)
            each->format->release(each->state);
        free(each->state);
    }
    free(states->offers.items);
    unpacked_release(&states->named);
    free(states);
}

const Format *format_with_part(const char *name)
{
    for (const Compiler *const *compiler = compilers_all(); *compiler; compiler++)
        for (const Format *const *format = (*compiler)->formats; format && *format; format++)
            if ((*format)->has_part && (*format)->has_part(name))
                return *format;
    return NULL;
}

static const Format *identify(Reader *reader)
{
    const InputFile *file = reader->file;
    bool may_be_stored = file->is_named || (reader->is_reading_part &&
                                            string_is(path_base_name(file->path), JOB_DIGEST));
    for (size_t i = 0; i < reader->states->offers.count; i++) {
        const Offer *each = &reader->states->offers.items[i];
        reader->state = each->state;
        if ((may_be_stored || !each->format->is_stored) && each->format->identify(reader))
            return each->format;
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
    reader->spans.count = 0;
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

static ReadResult read_part(Reader *reader, const InputFile *part)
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

void formats_describe(const Reader *reader, Buffer *out)
{
    for (size_t i = 0; i < reader->states->offers.count; i++)
        buffer_format(out, "%s%s", i ? ", " : "",
                      reader->states->offers.items[i].format->description);
    log_describe(out);
}
