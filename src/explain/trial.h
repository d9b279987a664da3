/* Trying out the best suggestions for a build, and measuring what each would save. */
#ifndef EXPLAIN_TRIAL_H
#define EXPLAIN_TRIAL_H

#include "explain/include_savings.h"
#include "replay/bench.h"

typedef enum {
    FLAW_NONE,
    /* These are seen without compiling. */
    FLAW_MARKED,
    FLAW_OWN_HEADER,
    FLAW_NOT_ALONE,
    FLAW_GENERATED,
    FLAW_TOO_SMALL,
    FLAW_UNCHECKED,

    FLAW_FAILS,
    FLAW_WARNS,
    FLAW_CHANGES_CODE,
    FLAW_INITIALISER,
    FLAW_CONFLICT,
    FLAW_NO_SAVING,
    FLAW_COUNT
} FlawKind;

/* Why a suggestion is turned down. Zeroed is no flaw. */
typedef struct {
    FlawKind kind;
    /* The source of the compile that showed it, and what the compiler said. Either may be NULL. */
    const char *file, *detail;
} Flaw;

/* CPU time, at the speed of the collected build. Zeroed was not measured. */
typedef struct {
    /* The margin is half of the 95% interval. */
    Amount time, margin;
    /* Of precompiling a header. It has been taken off. */
    Amount cost;
    /* The compiles that have less to do, their time, and how many of them were timed. */
    size_t compiles, timed;
    Amount compile_time;
} Saving;

/* Deleting an #include line. */
typedef struct {
    const IncludeSaving *suggestion;
    /* Its file, through any links; and where the line lies in that, with its ending. */
    const char *path;
    FileStamp stamp;
    Text text;
    size_t start, length;

    Flaw flaw;
    /* The compiles that read its file, and those in which a line number such as assert's moves. */
    size_t checked, renumbered;
    Saving saving;
} TriedLine;

typedef VECTOR(TriedLine *) LineSet;

/* A compile, and how much of a saving it is thought to have. The unit does not matter. */
typedef struct {
    const BenchSubject *subject;
    double weight;
} Stake;

typedef VECTOR(Stake) Stakes;

#define TRIED_HEADER_NAME "pch.h"

/* Precompiling headers for compiles that have the same flags. */
typedef struct {
    /* CMake's, or NULL. */
    const char *target;
    /* Each as "<vector>". */
    Words headers;
    Stakes stakes;
    Amount estimate;
    bool is_from_bytes;

    Flaw flaw;
    /* Its text; the command that precompiles it, and where that runs; the flags that use it; and
     * all that for CMake, or NULL. */
    const char *text, *command, *directory, *flags, *cmake;
    /* The sources that can use it, in order, and the compiles that turned out unable to. */
    Words users;
    VECTOR(Flaw) skipped;
    /* On top of the accepted deletions. */
    Saving saving;
} TriedHeader;

typedef struct {
    /* In the order of their estimates. */
    VECTOR(TriedLine) lines;
    VECTOR(TriedHeader) headers;
    /* The lines that can go together, by file and line, and what that saves. */
    LineSet accepted;
    Saving saving;
    /* Where their patch applies. */
    const char *patch_directory;
    /* Of all the jobs of the collected build. */
    Amount build_time;

    Bench bench;
    Arena arena;
} Trial;

/* Tries the best `count` suggestions for the build in `collected`. Release the trial whether or not
 * this fails. If it was asked to stop, signals_received says so. */
bool trial_run(Trial *trial, const char *collected, const Survey *survey,
               const IncludeSavings *savings, size_t count, Error *error);
void trial_release(Trial *trial);

#endif
