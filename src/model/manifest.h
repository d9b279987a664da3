/* All that the wrapper knows of one compile or link: the file in that job's own directory. */
#ifndef MODEL_MANIFEST_H
#define MODEL_MANIFEST_H

#include "base/json.h"
#include "base/words.h"
#include "model/job.h"

typedef enum {
    JOB_METRIC_CPU,
    JOB_METRIC_WALL,
    JOB_METRIC_RSS,
    JOB_METRIC_CODE,
    JOB_METRIC_SIZE,
    JOB_METRIC_INSTRUCTIONS,
    JOB_METRIC_COUNT
} JobMetric;

typedef struct {
    const char *name;
    Unit unit;
    /* The file holds whole numbers of this unit, under this key. */
    const char *key;
    Amount step;
} JobMetricInfo;

extern const JobMetricInfo job_metrics[JOB_METRIC_COUNT];

/* A file that a job wrote, as it was when the job ended. */
typedef struct {
    const char *path;
    /* These find it again if the build renames it. `written` is in nanoseconds since 1970. */
    intmax_t inode, size, written;
    /* How many of its bytes a program would load; negative if it is not a file of code. */
    intmax_t loaded;
} Product;

/* Strings are NULL where there is none. */
typedef struct {
    const char *producer;
    bool is_link;
    /* `file` and `variant` are absolute where they are paths. Without a module, it is the file's
     * directory. */
    const char *module, *file, *variant;
    const char *settings[SETTING_COUNT];

    /* The command, with the user's --flags but not our instrumentation, and its NAME=VALUEs. */
    const char *program, *directory;
    Words arguments, environment;
    /* What runs the program, with its own options. Empty if the program runs by itself. */
    Words interpreter;

    VECTOR(Product) products;
    /* How many of the sources and objects that it names were there when it started. */
    unsigned inputs_found;
    /* The build went on to delete one of those. */
    bool is_temporary;

    int64_t start; /* microseconds since 1970 */
    bool has_ended;
    int exit_status;
    Amount metrics[JOB_METRIC_COUNT];
    /* The CPU time that the wrapper itself spent on it. */
    Amount overhead;
    /* The compiler should have left stats beside the manifest. */
    bool owes_stats;

    /* Why it has no stats. */
    const char *note;
    /* The first error that the compiler printed, if it failed. */
    const char *error;
    /* Why a replay left it out. */
    const char *left_out;
} Manifest;

void manifest_init(Manifest *manifest);
/* The copy has lists of its own, and borrows the strings. */
void manifest_copy(Manifest *copy, const Manifest *manifest);
void manifest_release(Manifest *manifest);
bool manifest_write(const char *directory, const Manifest *manifest, Error *error);
/* These initialise the manifest, and copy its strings into the arena. */
bool manifest_read(const char *directory, Manifest *manifest, Arena *arena, Error *error);
bool manifest_read_source(Source *source, Manifest *manifest, Arena *arena, Error *error);

/* Replaces each string that can hold text of the user's with what `change` gives for it. */
void manifest_change_strings(Manifest *manifest, const char *(*change)(void *, const char *),
                             void *context);

/* Sets `out` to a manifest's file or variant as reports name it: relative to `root`, with ".."
 * if they have a directory in common, so that the build directories of two checkouts match. */
void manifest_relative(Buffer *out, const char *path, const char *root);

/* `file` is the manifest's, as manifest_relative gives it. */
Text manifest_module(const Manifest *manifest, const char *file);

/* Checks what manifests and markers have in common, and that no later release wrote this one. */
bool collection_check_members(const json_t *document, const char *path, Error *error);
/* Settings as members of a JSON object. */
void settings_pack(json_t *object, const char *const settings[SETTING_COUNT]);
void settings_unpack(const json_t *object, const char *settings[SETTING_COUNT], Arena *arena);

#endif
