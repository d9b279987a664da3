/* gzip, through zlib. libarchive reads it too, but never compares its checksum, and so takes a
 * damaged file for one with other numbers in it. */
#ifndef BASE_GZIP_H
#define BASE_GZIP_H

#include "base/stream.h"

#define GZIP_MAGIC "\x1f\x8b"
/* How every failure to unpack begins. */
#define CUT_OR_DAMAGED "cut short or damaged: "

/* Takes a stream of one or more gzip files in a row, and gives what they hold. */
Stream *gzip_decompress(Stream *compressed);
/* As file_write, compressed. */
bool gzip_write_file(const char *path, Text text);

#endif
