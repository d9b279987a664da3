/* LLVM's statistics as JSON: clang's -save-stats and -stats-file, and -stats-json. */
#include "compilers/llvm/counters.h"
#include "compilers/llvm/llvm.h"

/* The first key is a "group.Counter" or a timer, after any stray or empty braces. Editors' settings
 * have dotted keys too, but no capital after their one dot. A file that ends inside its first key
 * is known by LLVM's indentation. */
#define KEY "(?:[^\".]+\\.[A-Z]\\w{2,}|time\\.[^\"]+\\.wall)\""
/* Nor is its value a version, a flag or a structure, as in a list of packages. */
#define VALUE "(?!\\s*:\\s*(?:\"(?!\\d+\")|[\\[{tf]))"
#define OPENING "^[\\s}]*+\\{[\\s{}]*+\"" KEY VALUE "|^\\{\\n\\t\"[^\"]*\\z"
/* Other programs write *.stats too, but neither only braces nor a dotted first key. */
#define OPENING_IF_NAMED "^[\\s{}]*(?:\\z|\"[^\"]*(?:\\z|\\.))"

typedef struct {
    Pattern *opening, *opening_if_named;
    Counters counters;
} LlvmState;

static bool identify(Reader *reader)
{
    LlvmState *state = reader->state;
    if (!state->opening) {
        state->opening = pattern_new_builtin(OPENING);
        state->opening_if_named = pattern_new_builtin(OPENING_IF_NAMED);
    }
    bool has_name = string_ends_with(reader->file->path, ".stats");
    return pattern_capture(has_name ? state->opening_if_named : state->opening,
                           source_window(&reader->source), NULL, 0);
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
    pattern_free(state->opening_if_named);
    counters_release(&state->counters);
}

const Format llvm_stats_format = {
    .description = "LLVM's -stats JSON",
    .state_size = sizeof(LlvmState),
    .identify = identify,
    .read = read_file,
    .release = release,
};
