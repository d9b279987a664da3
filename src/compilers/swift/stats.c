/* The files of Swift's -stats-output-dir: one for each job, which its name describes. */
#include <stdlib.h>

#include "base/path.h"
#include "compilers/llvm/counters.h"
#include "compilers/swift/swift.h"

#define FILE_NAME \
    "^stats-(\\d{1,18})-swift-(\\w+)-([^-]+)-([^-]+)-([^-]+-([^-]*)-[^-]+)-\\d+(?:-.*)?\\.json$"
enum { NAME_START, NAME_KIND, NAME_MODULE, NAME_INPUT, NAME_TARGET, NAME_OUTPUT, NAME_FIELD_COUNT };

enum { FRONTEND_FAILURES, DRIVER_FAILURES, SOURCE_LINES, IRGEN_TIME, OUTPUT_BYTES };

typedef struct {
    Pattern *file_name;
    Text fields[NAME_FIELD_COUNT];
    Counters counters;
    Buffer variant;
} SwiftState;

static bool identify(Reader *reader)
{
    SwiftState *state = reader->state;
    const char *name = path_base_name(reader->file->path);
    if (!string_starts_with(name, "stats-"))
        return false;
    if (!state->file_name) {
        state->file_name = pattern_new_builtin(FILE_NAME);
        state->counters = (Counters){
            .producer = PRODUCER_SWIFT,
            .watched = {[FRONTEND_FAILURES] = "Frontend.NumProcessFailures",
                        [DRIVER_FAILURES] = "Driver.NumProcessFailures",
                        [SOURCE_LINES] = "AST.NumSourceLines",
                        [IRGEN_TIME] = "time.swift.IRGen.wall",
                        [OUTPUT_BYTES] = "LLVM.NumLLVMBytesOutput"},
        };
    }
    return pattern_capture(state->file_name, text_of(name), state->fields, NAME_FIELD_COUNT);
}

static JobStatus status_of(const Text *fields, const Amount *watched)
{
    /* A dependency scan reports a failure even when it succeeds. */
    bool is_scan = text_is(fields[NAME_INPUT], "all") && !fields[NAME_OUTPUT].length &&
                   watched[SOURCE_LINES] <= 0;
    if (watched[DRIVER_FAILURES] > 0 || (watched[FRONTEND_FAILURES] > 0 && !is_scan))
        return JOB_FAILED;
    bool owes_object = text_is(fields[NAME_OUTPUT], "o") && watched[IRGEN_TIME] != AMOUNT_ABSENT;
    return owes_object && watched[OUTPUT_BYTES] <= 0 ? JOB_REUSED : JOB_OK;
}

static ReadResult read_file(Reader *reader)
{
    SwiftState *state = reader->state;
    const Text *fields = state->fields;
    Job *job = reader_begin_job(reader, PRODUCER_SWIFT, fields[NAME_MODULE], fields[NAME_INPUT]);
    buffer_truncate(&state->variant, 0);
    buffer_add(&state->variant, fields[NAME_KIND]);
    buffer_add_char(&state->variant, '-');
    buffer_add(&state->variant, fields[NAME_TARGET]);
    job->variant = reader_name(reader, buffer_text(&state->variant));
    job->start = strtoll(fields[NAME_START].bytes, NULL, 10);
    if (!reader_wants(reader, job))
        return READ_DONE;

    Amount watched[MOST_WATCHED_KEYS];
    if (!counters_read(&state->counters, reader, watched))
        return READ_DAMAGED;
    job->status = status_of(fields, watched);
    reader_store(reader, job);
    return READ_DONE;
}

static void release(void *untyped)
{
    SwiftState *state = untyped;
    pattern_free(state->file_name);
    counters_release(&state->counters);
    buffer_release(&state->variant);
}

const Format swift_format = {
    .description = "Swift's stats-*.json",
    .state_size = sizeof(SwiftState),
    .identify = identify,
    .read = read_file,
    .release = release,
};
