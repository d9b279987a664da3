/* A named file that is not text. Its bytes say whether it is compressed or an archive. */
#ifndef INPUT_PACKED_H
#define INPUT_PACKED_H

#include "input/input_file.h"

/* Zeroed is empty. One serves many files in turn. */
typedef struct {
    /* Set if it is an archive, for the caller to take. */
    Bundle *bundle;
    /* Otherwise, what the source is now open on. */
    InputFile file;
    Arena arena;
} Unpacked;

/* Takes a source that has just been opened on `file`. It is left open only on a plain file. */
bool unpack_named(Unpacked *unpacked, const InputFile *file, Source *source, Error *error);
void unpacked_release(Unpacked *unpacked);

#endif
