#include "wrap/perf_command.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>

enum { LONGEST_COMPLAINT = 300 };

const char *perf_path(PerfCommand *command, const char *name)
{
    return arena_format(&command->arena, "%s/%s", command->directory, name);
}

static void leave_process_group(const void *unused)
{
    (void)unused;
    setpgid(0, 0);
}

bool perf_spawn(PerfCommand *command, const char *const *arguments, Child *child, Error *error)
{
    static const char *const variables[][2] = {
        {"LC_ALL", "C"}, {"PERF_CONFIG", "/dev/null"}, {"DEBUGINFOD_URLS", ""}};
    Words line = {0};
    Words environment = {0};
    words_add_all(&line, (const char *[]){"perf", "--buildid-dir", command->cache, NULL});
    words_add_all(&line, arguments);
    words_add_all(&environment, (const char *const *)environ);
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        words_set_variable(&environment, variables[i][0], variables[i][1], &command->arena);
    child->program = command->program;
    child->arguments = words_terminated(&line);
    child->environment = words_terminated(&environment);
    child->has_no_input = true;
    child->prepare = command->is_sheltered ? leave_process_group : NULL;
    bool ok = child_start(child) || FAIL(error, "cannot run perf: %s", strerror(errno));
    free(line.items);
    free(environment.items);
    return ok;
}

const char *perf_complaint(PerfCommand *command, int descriptor)
{
    char *text = arena_alloc(&command->arena, LONGEST_COMPLAINT + 1);
    ssize_t length = pread(descriptor, text, LONGEST_COMPLAINT, 0);
    size_t kept = 0;
    for (ssize_t i = 0; i < length; i++)
        if (!strchr(" \t\n", text[i]))
            text[kept++] = text[i];
        else if (kept && text[kept - 1] != ' ')
            text[kept++] = ' ';
    text[kept - (kept && text[kept - 1] == ' ')] = '\0';
    return text;
}

static void visit_lines(int descriptor, PerfLineVisitor *visit, void *context)
{
    FILE *stream = memory_check(fdopen(descriptor, "r"));
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, stream) > 0;)
        if (visit)
            visit(line, context);
    free(line);
    fclose(stream);
}

bool perf_run(PerfCommand *command, const char *const *arguments, PerfLineVisitor *visit,
              void *context, Error *error)
{
    int ends[2];
    FILE *log = tmpfile();
    if (!log || pipe(ends) != 0) {
        error_format(error, "cannot run perf: %s", strerror(errno));
        if (log)
            fclose(log);
        return false;
    }
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    Child child = {.output = ends[1], .errors = fileno(log)};
    bool ok = perf_spawn(command, arguments, &child, error);
    close(ends[1]);
    visit_lines(ends[0], visit, context);
    if (ok)
        child_wait(&child);
    ok = ok && (!child.status || FAIL(error, "perf %s failed with exit status %d: %s", arguments[0],
                                      child.status, perf_complaint(command, fileno(log))));
    fclose(log);
    return ok;
}
