#include "launch/relay.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include "process/child.h"

enum { CHECK_MILLISECONDS = 100 };

static bool open_terminal(Relay *relay)
{
    struct termios modes;
    struct winsize size;
    relay->outlet = posix_openpt(O_RDWR | O_NOCTTY);
    if (relay->outlet < 0)
        return false;
    const char *name =
        grantpt(relay->outlet) == 0 && unlockpt(relay->outlet) == 0 ? ptsname(relay->outlet) : NULL;
    relay->inlet = name ? open(name, O_RDWR | O_NOCTTY) : -1;
    if (relay->inlet < 0 || tcgetattr(relay->inlet, &modes) != 0) {
        close(relay->outlet);
        return false;
    }
    cfmakeraw(&modes);
    tcsetattr(relay->inlet, TCSANOW, &modes);
    if (ioctl(relay->destination, TIOCGWINSZ, &size) == 0)
        ioctl(relay->inlet, TIOCSWINSZ, &size);
    return true;
}

bool relay_open(Relay *relay, int destination, FirstError *first_error)
{
    *relay = (Relay){.destination = destination, .first_error = first_error};
    if (!isatty(destination) || !open_terminal(relay)) {
        int ends[2];
        if (pipe(ends) != 0)
            return false;
        relay->outlet = ends[0];
        relay->inlet = ends[1];
    }
    fcntl(relay->inlet, F_SETFD, FD_CLOEXEC);
    fcntl(relay->outlet, F_SETFD, FD_CLOEXEC);
    return true;
}

/* What came together leaves together, so that parallel compiles mix no more than they did. */
static void sort_lines(Relay *relay, const Compile *compile, Buffer *report)
{
    Buffer *pending = &relay->pending;
    Buffer passed = {0};
    size_t decided = 0;
    size_t line = relay->undecided;
    for (char *end; (end = memchr(pending->bytes + line, '\n', pending->length - line));) {
        *end = '\0';
        LineKind kind =
            compile->report_name
                ? compile->compiler->take_line(compile, pending->bytes + line, &relay->state)
                : LINE_OUTPUT;
        if (kind != LINE_REPORT)
            first_error_take_line(relay->first_error, pending->bytes + line);
        *end = '\n';
        size_t next = (size_t)(end + 1 - pending->bytes);
        /* Only one line waits. */
        Text lines = {pending->bytes + decided, (kind == LINE_UNDECIDED ? line : next) - decided};
        line = next;
        if (kind == LINE_REPORT)
            buffer_add(report, lines);
        if (kind != LINE_REPORT || compile->shows_report)
            buffer_add(&passed, lines);
        decided += lines.length;
    }
    descriptor_write(relay->destination, buffer_text(&passed));
    buffer_release(&passed);
    memmove(pending->bytes, pending->bytes + decided, pending->length - decided);
    buffer_truncate(pending, pending->length - decided);
    relay->undecided = line - decided;
}

/* False at the end, which a terminal gives as an error. */
static bool take_some(Relay *relay, const Compile *compile, Buffer *report)
{
    char block[16 * 1024];
    ssize_t count = read(relay->outlet, block, sizeof block);
    if (count > 0) {
        buffer_add(&relay->pending, (Text){block, (size_t)count});
        sort_lines(relay, compile, report);
    }
    return count > 0 || (count < 0 && errno == EINTR);
}

void relays_run(Relay *relays, size_t count, pid_t compiler, const Compile *compile, Buffer *report)
{
    struct pollfd *watched = memory_zeroed(count, sizeof *watched);
    for (size_t i = 0; i < count; i++) {
        close(relays[i].inlet);
        watched[i] = (struct pollfd){.fd = relays[i].outlet, .events = POLLIN};
    }
    for (size_t open = count; open;) {
        /* A server that the compiler started may hold its output open for ever. */
        bool was_over = child_has_ended(compiler);
        int ready = poll(watched, count, was_over ? 0 : CHECK_MILLISECONDS);
        if (was_over && !ready)
            break;
        for (size_t i = 0; ready > 0 && i < count; i++) {
            if (watched[i].revents && !take_some(&relays[i], compile, report)) {
                watched[i].fd = -1;
                open--;
            }
        }
    }
    for (size_t i = 0; i < count; i++) {
        descriptor_write(relays[i].destination, buffer_text(&relays[i].pending));
        buffer_release(&relays[i].pending);
        close(relays[i].outlet);
    }
    free(watched);
}
