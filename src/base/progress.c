#include "base/progress.h"

#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/files.h"
#include "base/parallel.h"

enum { FIRST_MILLISECONDS = 500, REDRAW_MILLISECONDS = 250, PLAIN_MILLISECONDS = 10000 };

#define SAVE_CURSOR "\0337"
#define RESTORE_CURSOR "\0338"
#define SCROLL_ONLY_TO_ROW "\033[1;%ur"
#define SCROLL_ALL "\033[r"
#define CLEAR_ROW "\033[%u;1H\033[2K"
#define CLEAR_REST "\033[K"
/* Down and up again, which scrolls if the cursor is on the row that we are about to take. */
#define MAKE_ROOM "\033D\033[A"

static struct winsize screen_size(void)
{
    const char *kind = getenv("TERM");
    struct winsize size = {0};
    if (kind && !string_is(kind, "dumb"))
        ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
    return size.ws_row > 2 && size.ws_col > 1 ? size : (struct winsize){0};
}

/* Gives the number of the row that it took, or 0 if it could only print a line. */
static unsigned draw(const Progress *progress, unsigned taken)
{
    struct winsize size = screen_size();
    Buffer line = {0};
    Buffer out = {0};
    progress->describe(progress->context, &line);
    if (size.ws_row && size.ws_row != taken)
        buffer_format(&out, MAKE_ROOM SAVE_CURSOR SCROLL_ONLY_TO_ROW RESTORE_CURSOR,
                      size.ws_row - 1U);
    if (size.ws_row)
        buffer_format(&out, SAVE_CURSOR CLEAR_ROW "%.*s" RESTORE_CURSOR, size.ws_row,
                      size.ws_col - 1, buffer_string(&line));
    else
        buffer_format(&out, "%s\n", buffer_string(&line));
    descriptor_write(STDERR_FILENO, buffer_text(&out));
    buffer_release(&line);
    buffer_release(&out);
    return size.ws_row;
}

static void *keep_drawing(void *untyped)
{
    const Progress *progress = untyped;
    struct pollfd wake = {.fd = progress->wake[0], .events = POLLIN};
    unsigned row = 0;
    do
        row = draw(progress, row);
    while (poll(&wake, 1, row ? REDRAW_MILLISECONDS : PLAIN_MILLISECONDS) == 0);
    if (row)
        dprintf(STDERR_FILENO, SAVE_CURSOR SCROLL_ALL CLEAR_ROW RESTORE_CURSOR, row);
    return NULL;
}

/* A job in the background would write over the prompt. */
static bool is_in_foreground(void)
{
    pid_t group = tcgetpgrp(STDERR_FILENO);
    return group < 0 || group == getpgrp();
}

static void *keep_drawing_alone(void *untyped)
{
    const Progress *progress = untyped;
    struct pollfd wake = {.fd = progress->wake[0], .events = POLLIN};
    Buffer line = {0};
    bool has_drawn = false;
    for (int wait = FIRST_MILLISECONDS; poll(&wake, 1, wait) == 0; wait = REDRAW_MILLISECONDS) {
        buffer_truncate(&line, 0);
        progress->describe(progress->context, &line);
        int width = screen_size().ws_col;
        if (line.length && width && is_in_foreground()) {
            dprintf(STDERR_FILENO, "\r%.*s" CLEAR_REST, width - 1, line.bytes);
            has_drawn = true;
        }
    }
    if (has_drawn && is_in_foreground())
        descriptor_write(STDERR_FILENO, text_of("\r" CLEAR_REST));
    buffer_release(&line);
    return NULL;
}

void progress_show(Progress *progress)
{
    progress->is_shown = false;
    if (!isatty(STDERR_FILENO) || pipe(progress->wake) != 0)
        return;
    for (size_t i = 0; i < COUNT_OF(progress->wake); i++)
        fcntl(progress->wake[i], F_SETFD, FD_CLOEXEC);
    progress->is_shown = parallel_start_deaf(
        &progress->thread, progress->is_alone ? keep_drawing_alone : keep_drawing, progress);
}

void progress_hide(Progress *progress)
{
    if (!progress->is_shown)
        return;
    descriptor_write(progress->wake[1], text_of("."));
    pthread_join(progress->thread, NULL);
    close(progress->wake[0]);
    close(progress->wake[1]);
    progress->is_shown = false;
}

void progress_add_time_left(Buffer *line, Amount seconds)
{
    long whole = seconds > 0 ? (long)((seconds + AMOUNT_ONE - 1) / AMOUNT_ONE) : 0;
    buffer_format(line, "about %ld:%02ld left", whole / 60, whole % 60);
}
