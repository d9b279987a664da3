#include "input/packed.h"

#include <sys/stat.h>
#include <unistd.h>

/* Standard input may be a file too, though something may have been read of it before. */
static bool can_open_again(const InputFile *file, const Source *source)
{
    struct stat status;
    return file->bundle || (fstat(source->descriptor, &status) == 0 && S_ISREG(status.st_mode) &&
                            lseek(source->descriptor, 0, SEEK_CUR) == (off_t)source->length);
}

static const char *plain_path(Unpacked *unpacked, const char *path)
{
    return arena_copy(&unpacked->arena, path, input_plain_length(path));
}

bool unpack_named(Unpacked *unpacked, const InputFile *file, Source *source, Error *error)
{
    unpacked_release(unpacked);
    unpacked->file = *file;
    bool is_once = !can_open_again(file, source);
    Stream *stream = source_detach(source);
    stream->tally = source->tally;
    Packing packing = unpack_identify(stream);
    if (packing == PACKING_ARCHIVE) {
        BundleOrigin origin = {file->path, file->bundle, is_once ? stream : NULL, source->tally};
        unpacked->bundle = bundle_new(source->name, origin, error);
        stream_free(stream);
        return unpacked->bundle;
    }
    stream->tally = NULL;
    if (packing == PACKING_COMPRESSED) {
        stream = unpack_decompress(stream);
        unpacked->file.compressed_path = file->path;
        unpacked->file.path = plain_path(unpacked, file->path);
        unpacked->file.relative = plain_path(unpacked, file->relative);
    }
    return source_open_stream(source, source->name, stream, input_opening_size(&unpacked->file),
                              error);
}

void unpacked_release(Unpacked *unpacked)
{
    bundle_free(unpacked->bundle);
    arena_release(&unpacked->arena);
    *unpacked = (Unpacked){0};
}
