#include "history/hush.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/files.h"

enum { LINES_OF_END = 12 };

void hush_begin(Hush *hush)
{
    int file = hush->path ? open(hush->path, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND, 0666) : -1;
    if (file < 0)
        return;
    hush->saved = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (hush->saved > 0)
        dup2(file, STDERR_FILENO);
    close(file);
}

static bool is_new_warning(Hush *hush, const char *line)
{
    if (!word_matches(line, "stats-*:?warning:*"))
        return false;
    size_t known = hush->warnings.count;
    map_intern(&hush->warnings, text_of(line));
    return hush->warnings.count > known;
}

void hush_end(Hush *hush, bool shows_end)
{
    if (hush->saved <= 0)
        return;
    fflush(stderr);
    dup2(hush->saved, STDERR_FILENO);
    close(hush->saved);
    hush->saved = 0;
    Arena arena = {0};
    Words lines = {0};
    const char *text = file_read(hush->path, &arena);
    words_split_at(&lines, text ? text : "", '\n', &arena);
    for (size_t i = 0; i < lines.count; i++)
        if ((shows_end && i + LINES_OF_END >= lines.count) || is_new_warning(hush, lines.items[i]))
            fprintf(stderr, "    %s\n", lines.items[i]);
    free(lines.items);
    arena_release(&arena);
}

void hush_release(Hush *hush)
{
    map_release(&hush->warnings);
}
