/* Knowing the files of clang's -ftime-trace. */
#include "compilers/llvm/trace.h"

#include "compilers/clang/clang.h"
#include "read/pattern_cache.h"

/* A stray byte may stand before the first key, and the file may end inside it. */
#define OPENING "^[\\s{}]*\"(?:(?:traceEvents|beginningOfTime)\"|t(?:ra?(?:ce?\\w*)?)?\\z)"
/* What a trace that lost its opening bytes is still known by, unless it opens as other JSON. */
#define FILE_NAME "\\.(?:c|cc|cpp|cxx|C|m|mm|cu|time-trace)\\.json$"
#define OTHER_JSON "^\\s*(?:\\[|\\{\\s*(?:\\}\\s*\\z|\"[^\"]*\"))"

typedef struct {
    PatternCache patterns;
    TraceState *trace;
} State;

static bool identify(Reader *reader)
{
    State *state = reader->state;
    Text window = source_window(&reader->source);
    return cached_match(&state->patterns, OPENING, window) ||
           (cached_match(&state->patterns, FILE_NAME, text_of(reader->file->path)) &&
            !cached_match(&state->patterns, OTHER_JSON, window));
}

static ReadResult read_file(Reader *reader)
{
    State *state = reader->state;
    if (!state->trace)
        state->trace = trace_new(PRODUCER_CLANG);
    return trace_read(state->trace, reader);
}

static void release(void *untyped)
{
    State *state = untyped;
    pattern_cache_release(&state->patterns);
    trace_free(state->trace);
}

const Format clang_trace_format = {
    .description = "clang's -ftime-trace",
    .state_size = sizeof(State),
    .identify = identify,
    .read = read_file,
    .release = release,
};
