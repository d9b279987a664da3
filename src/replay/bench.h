/* Running one build's compiles again with edited files or a precompiled header, away from its tree.
 */
#ifndef REPLAY_BENCH_H
#define REPLAY_BENCH_H

#include "compile/trial.h"
#include "replay/round.h"

/* A compile of the build. */
typedef struct {
    const Recorded *recorded;
    /* NULL only where there is an obstacle. */
    const CompilerTrial *trial;
    /* Why it cannot be run again, or NULL. */
    const char *obstacle;
    /* The stamps of the files that it reads. */
    VECTOR(const FileStamp *) inputs;
} BenchSubject;

typedef struct {
    RecordedBuild recording;
    /* The quickest first. */
    VECTOR(BenchSubject) subjects;
    /* For progress: the compiles that have been run, less those of the round. */
    atomic_size_t runs;

    /* A temporary one, which is gone once the bench is closed. */
    const char *directory;
    size_t names;
    Plan plan;
    Round round;
    Map stamps, by_name;
    Arena arena;
} Bench;

/* Zeroed alters nothing. */
typedef struct {
    /* From bench_new_directory, with the files of overlay_add. */
    const char *overlay;
    /* A header to use precompiled; or with `makes_header`, to precompile instead of the source. */
    const char *header;
    bool makes_header;
} Alteration;

/* What came of a compile that was made comparable. */
typedef struct {
    /* Equal for the same code. */
    uint64_t code;
    bool has_initialiser;
    /* It read its source past the guest library, and so past any overlay. */
    bool is_unseen;
    /* Of all the files that it read, each once. */
    intmax_t bytes_read;
    /* A line for each: "FILE:LINE: warning: ...". */
    const char *warnings;
} Inspection;

typedef struct {
    /* The caller sets these three. */
    const BenchSubject *subject;
    Alteration alteration;
    bool is_comparable;

    /* Why it failed, in the compiler's words if it has any; or NULL. */
    const char *failure;
    Amount cpu;
    Inspection inspection;
} Attempt;

/* Fails if the tree has changed since the build. Close and release it whether or not this fails.
 * While it is open, a request to stop is held back, and makes bench_run fail. */
bool bench_open(Bench *bench, const char *collected, Error *error);
/* Looks at the tree again. */
bool bench_check_tree(Bench *bench, Error *error);
/* Removes its files, and lets requests to stop through. */
void bench_close(Bench *bench);
void bench_release(Bench *bench);

/* By the names that reports give; NULL if there is none. */
const BenchSubject *bench_find(const Bench *bench, const char *file, const char *variant);
bool subject_reads(const BenchSubject *subject, const FileStamp *file);
/* The CPU time that it took when it was collected. */
Amount subject_cpu(const BenchSubject *subject);

/* Makes an empty one. NULL on failure. */
const char *bench_new_directory(Bench *bench, Error *error);
/* Has compiles read `contents` for the file at `path`. They must be as long as the file, since a
 * compiler may ask for its size by name. */
bool overlay_add(const char *overlay, const char *path, Text contents, Error *error);

/* Runs them on every core. With `are_paired`, each two in turn share one. A compile that fails is
 * no error. */
bool bench_run(Bench *bench, Attempt *attempts, size_t count, bool are_paired, Error *error);

#endif
