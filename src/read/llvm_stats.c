/* LLVM's statistics as JSON: clang's -save-stats and -stats-file, and -stats-json. */
#include "read/counters.h"

/* The first key is a "group.Counter" or a timer. Editors' settings have dotted keys too, but
 * never a capital after the dot. */
#define OPENING                                                                                    \
    "^\\s*(?:\\{\\s*\\}\\s*)*\\{\\s*\"(?:[^\"]+\\.[A-Z]\\w*|time\\.[^\"]+\\.wall)\"\\s*:\\s*(?:[-" \
    "\\d]|$)"

typedef struct {
    Pattern *opening;
    Counters counters;
} LlvmState;

static bool identify(Reader *reader)
{
    LlvmState *state = reader->state;
    const char *first = reader->source.bytes + strspn(reader->source.bytes, " \t\r\n");
    bool has_name = string_ends_with(reader->file->path, ".stats");
    if (*first != '{')
        return has_name && !*first && strlen(reader->source.bytes) == reader->source.length;
    if (!state->opening)
        state->opening = pattern_new_builtin(OPENING);
    return has_name || pattern_capture(state->opening, source_window(&reader->source), NULL, 0);
}

static ReadResult read_file(Reader *reader)
{
    LlvmState *state = reader->state;
    Job *job = reader_begin_file_job(reader, PRODUCER_LLVM, reader->file->relative);
    if (!reader_wants(reader, job))
        return READ_DONE;
    Amount unwatched[MOST_WATCHED_KEYS];
    state->counters.producer = PRODUCER_LLVM;
    if (!counters_read(&state->counters, reader, unwatched))
        return READ_DAMAGED;
    reader_store(reader, job);
    return READ_DONE;
}

static void release(void *untyped)
{
    LlvmState *state = untyped;
    pattern_free(state->opening);
    counters_release(&state->counters);
}

const Format llvm_stats_format = {
    .description = "LLVM's -stats JSON",
    .state_size = sizeof(LlvmState),
    .identify = identify,
    .read = read_file,
    .release = release,
};
