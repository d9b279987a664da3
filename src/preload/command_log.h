/* The log of the commands that a wrapped build ran, from which stats-collect learns what made the
 * files that no job wrote. It is a file in the memory of stats-collect, so it keeps no mount busy
 * and is never left behind. */
#ifndef PRELOAD_COMMAND_LOG_H
#define PRELOAD_COMMAND_LOG_H

#include <stdint.h>
#include <string.h>

/* The variable has its path below /proc, which is a link to this name. */
#define VARIABLE_COMMAND_LOG "STATS_WRAP_COMMAND_LOG"
#define COMMAND_LOG_NAME "stats-command-log"
enum { MOST_LOGGED_FILES = 500, MOST_LOGGED_BYTES = 256 << 20 };

/* Followed by its files, of which the first is the program. */
typedef struct {
    /* Microseconds since 1970. The end is 0 unless it called exit. */
    int64_t start, end;
    uint64_t file_count;
    char program[40];
} LoggedCommand;

/* An argument or a standard stream. The rest is as in a FileStamp, if it was a file already. */
typedef struct {
    uint64_t stem;
    int64_t inode, size, changed, written;
} LoggedFile;

/* A digest of a file's base name up to its first dot, which a generator's outputs often share. */
static inline uint64_t command_log_stem(const char *path)
{
    uint64_t digest = 1;
    for (const char *at = path; *at; at++)
        path = *at == '/' || *at == '=' ? at + 1 : path;
    for (; *path && *path != '.'; path++)
        digest = (digest ^ (unsigned char)*path) * 0x100000001b3;
    return digest;
}

#endif
