#include <limits.h>
#include <unistd.h>

#include "base/path.h"
#include "compilers/rust/rust.h"
#include "process/child.h"

const char *rustup_which(const char *proxy, Arena *arena)
{
    const char *arguments[] = {"rustup", "which", path_base_name(proxy), NULL};
    char answer[PATH_MAX] = "";
    int ends[2];
    if (pipe(ends) != 0)
        return NULL;
    Child child = {.program = proxy,
                   .arguments = (char *const *)arguments,
                   .environment = environ,
                   .output = ends[1]};
    if (child_start(&child))
        child_wait(&child);
    close(ends[1]);
    bool ok = read(ends[0], answer, sizeof answer - 1) > 0 && !child.status;
    close(ends[0]);
    return ok ? arena_copy(arena, answer, strcspn(answer, "\n")) : NULL;
}
