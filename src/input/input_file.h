/* A file to read, wherever it is: on the disk or in an archive, plain or compressed. */
#ifndef INPUT_INPUT_FILE_H
#define INPUT_INPUT_FILE_H

#include <stdlib.h>

#include "input/bundle.h"
#include "model/run_marker.h"

/* One repetition, as one INPUT holds it. */
typedef struct {
    size_t input;
    unsigned number;
    /* It is a run-N directory, and not just the files of an INPUT. */
    bool is_directory;
    bool is_marked;
    RunMarker marker;
} InputRun;

typedef struct {
    /* Less the suffix of a compressed file. */
    const char *path;
    /* Its path below the root, less run-N. */
    const char *relative;
    InputRun *run;
    /* Given as an INPUT, and not found by walking. */
    bool is_named;
    /* It will not be counted, and is read only to see whether it is stats. */
    bool is_doubtful;
    /* Its whole path, if it is compressed; otherwise NULL. */
    const char *compressed_path;
    /* The archive that it lies in, if any, and what this thread holds of that. */
    Bundle *bundle;
    const Holding *held;
} InputFile;

/* As directory_read, in a bundle if that is not NULL. A compressed file is listed by its plain
 * name, unless another file has that. What macOS adds to archives is left out. */
bool input_directory_read(const Bundle *bundle, const char *directory, Listing *listing,
                          Error *error);
/* The length of a name, less any suffix that says it is compressed. */
size_t input_plain_length(const char *name);
/* The directory that an archive is named after: "old" for "ci/old.tar.gz". */
Text input_stem(const char *path);
/* Extends a bundle's name to the directory that it was made of: `tar cf FILE ci/old` puts that two
 * levels down. It stops above a run-N, unless the bundle is to be one repetition. */
void input_enter_bundle(const Bundle *bundle, Text stem, bool is_one_run, Buffer *path);
/* By its name, it may be one of our own files or an archive, which a walk passes over. */
bool input_needs_naming(const InputFile *file);
/* As the user knows it. */
const char *input_file_name(const InputFile *file);
/* How much of it a format is shown to know it by. */
size_t input_opening_size(const InputFile *file);
/* As source_open. */
bool input_file_open(const InputFile *file, Source *source, size_t wanted, Error *error);

/* The files that are one job with another. */
typedef struct {
    VECTOR(InputFile) files;
    Arena arena;
} Parts;

/* Lists, in order, the regular files of a file's directory whose names are accepted. Release the
 * parts whether or not this fails. */
bool input_file_parts(const InputFile *file, bool (*accepts)(const char *name), Parts *parts,
                      Error *error);

static inline void parts_release(Parts *parts)
{
    free(parts->files.items);
    arena_release(&parts->arena);
}

#endif
