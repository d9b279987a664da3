#include "pr/pull_request.h"
#include "base/files.h"
#include "base/path.h"

#include <stdlib.h>

#include "pr/directory.h"
#include "pr/git.h"
#include "pr/trailers.h"
#include "process/signals.h"
#include "write/report.h"

typedef struct {
    const Request *request;
    const HistoryHooks *hooks;
    Runner runner;
    Directory directory;
    Workspace workspace;
    Bench bench;
    /* For stats-compare: each pair, with its label and link. */
    Words pairs;
    /* One for each configuration so far. */
    VECTOR(Measured) measured;
    const char *head_failure;
    /* What stats-compare wrote. Without it, the error is the comment. */
    const char *comment;
    Error error;
} Check;

static void add_pair(Words *pairs, const Config *config, const char *const sides[SIDE_COUNT])
{
    if (*config->name)
        words_add_all(pairs, (const char *[]){"--label", config->name, NULL});
    words_add_all(pairs, (const char *[]){sides[OLD], sides[NEW], NULL});
}

static void add_link(Check *check, Words *pairs, const Config *config, const char *file)
{
    Arena *arena = &check->runner.arena;
    const char *url = check->request->artifact_url;
    if (!url)
        return;
    VECTOR_PUSH(*pairs,
                arena_format(arena, "--link=flame graph%s=%s%s",
                             *config->name ? arena_format(arena, " (%s)", config->name) : "", url,
                             string_ends_with(url, "/") ? file : ""));
}

static Command compare_command(const Check *check, const Words *pairs)
{
    Command command = {.capture = CAPTURE_OUTPUT};
    COMMAND_ADD(&command, check->bench.siblings.compare);
    command_add_words(&command, pairs);
    command_add_words(&command, &check->request->compare_options);
    return command;
}

static bool check_options(Check *check)
{
    const Request *request = check->request;
    Words pairs = {0};
    for (size_t i = 0; i < request->configs.count; i++) {
        add_pair(&pairs, &request->configs.items[i], side_names);
        add_link(check, &pairs, &request->configs.items[i], "");
    }
    Command command = compare_command(check, &pairs);
    free(pairs.items);
    return sibling_check(&command, &check->runner, &check->error) &&
           measure_check_options(&check->bench, &request->configs.items[0], &check->error);
}

static bool add_trailers(Check *check)
{
    const char *path = directory_file(&check->directory, TRAILERS_FILE);
    words_add_all(&check->pairs, (const char *[]){"--accept-from", path, NULL});
    return trailers_collect(check->bench.commits, path, &check->runner, &check->error);
}

/* An earlier run's measurements go last, when nothing is left to refuse. */
static bool set_up(Check *check)
{
    const Request *request = check->request;
    Directory *directory = &check->directory;
    Runner *runner = &check->runner;
    Bench *bench = &check->bench;
    Error *error = &check->error;
    if (!directory_open(directory, request->directory, error))
        return false;
    runner->own_lock = directory->lock;
    *bench = (Bench){.runner = runner,
                     .recipe = &request->recipe,
                     .workspace = &check->workspace,
                     .data = directory_file(directory, DATA_DIRECTORY)};
    if (!siblings_find(&bench->siblings, &runner->arena, error) || !check_options(check) ||
        !(request->replaces || directory_check_unused(directory, error)) ||
        !repository_find(&bench->repository, runner, error) ||
        !revisions_resolve(&request->revisions, bench->commits, runner, error) ||
        !(request->records || add_trailers(check)))
        return false;
    git_forget_repository(runner);
    return workspace_open(&check->workspace, directory_file(directory, WORKSPACE_RECORD),
                          request->keeps, &runner->arena, error) &&
           !signals_received() && directory_start_afresh(directory, bench->commits, error);
}

static bool hide_workspace(Check *check, const char *path)
{
    Buffer page = {0};
    const char *text = file_read(path, &check->runner.arena);
    workspace_hide(&check->workspace, text ? text : "", &page);
    bool ok = text && file_write(path, buffer_text(&page));
    buffer_release(&page);
    return ok;
}

/* A flame graph is an extra, and there may be nothing to draw, so its failure is not ours. */
static void draw(Check *check, const Config *config, size_t number, const Measured *measured)
{
    Arena *arena = &check->runner.arena;
    const char *file = check->request->configs.count == 1
                           ? "flame.html"
                           : arena_format(arena, "flame-%zu.html", number);
    Command command = {.capture = CAPTURE_BOTH};
    if (!check->bench.siblings.flame)
        return;
    /* The page names its inputs, and is read on other machines. */
    command.directory = check->directory.path;
    COMMAND_ADD(&command, check->bench.siblings.flame, "-o", file,
                path_below(measured->sides[OLD], command.directory),
                path_below(measured->sides[NEW], command.directory));
    if (command_run(&command, &check->runner) &&
        hide_workspace(check, directory_file(&check->directory, file)))
        add_link(check, &check->pairs, config, file);
    else if (!signals_received())
        message_print("%sno flame graph: %s", config_prefix(config, arena),
                      line_copy(command_last_line(&command), arena));
}

static Ending measure_configs(Check *check)
{
    for (size_t i = 0; i < check->request->configs.count; i++) {
        const Config *config = &check->request->configs.items[i];
        Measured measured;
        Ending ending = measure_config(&check->bench, config, i + 1, &measured, &check->error);
        if (ending != ENDING_DONE)
            return ending;
        VECTOR_PUSH(check->measured, measured);
        add_pair(&check->pairs, config, measured.sides);
        if (measured.head_failure)
            check->head_failure = measured.head_failure;
        else
            draw(check, config, i + 1, &measured);
    }
    return ENDING_DONE;
}

/* Puts paragraphs after the heading and the block that follows it. Another format has no heading.
 */
static const char *with_paragraphs(const char *comment, const char *paragraphs, Arena *arena)
{
    if (*comment != '#')
        return comment;
    const char *end = strstr(comment, "\n\n");
    end = end ? strstr(end + 1, "\n\n") : NULL;
    int length = (int)(end ? (size_t)(end + 1 - comment) : strlen(comment));
    return arena_format(arena, "%.*s%s%s%s", length, comment, *paragraphs ? "\n" : "", paragraphs,
                        comment + length);
}

static int judge(Check *check)
{
    Arena *arena = &check->runner.arena;
    const char *drift = check->hooks->describe(check->request, &check->bench);
    VECTOR_PUSH(check->pairs,
                arena_format(arena, "--max-bytes=%zu", COMMENT_BYTES - strlen(drift)));
    Command command = compare_command(check, &check->pairs);
    command_run(&command, &check->runner);
    bool has_verdict = command.status <= STATUS_REGRESSION && command.captured.length;
    /* A build that broke before its first compile leaves stats-compare nothing to go by. */
    if (check->head_failure && !(has_verdict && command.status == STATUS_REGRESSION)) {
        error_format(&check->error, "%s", check->head_failure);
        return STATUS_REGRESSION;
    }
    if (!has_verdict) {
        error_format(&check->error,
                     "stats-compare could not compare the builds in %s/" DATA_DIRECTORY,
                     check->request->directory);
        return STATUS_TROUBLE;
    }
    check->comment = with_paragraphs(command.captured.bytes, drift, arena);
    return command.status;
}

static int compare_revisions(Check *check)
{
    if (!set_up(check))
        return STATUS_TROUBLE;
    Ending ending = measure_build_toolchains(&check->bench, &check->error);
    if (ending == ENDING_DONE)
        ending = measure_configs(check);
    if (ending == ENDING_DONE)
        return judge(check);
    return ending == ENDING_FAILED ? STATUS_REGRESSION : STATUS_TROUBLE;
}

static int report(Check *check, int status)
{
    Directory *directory = &check->directory;
    Error error;
    Buffer text = {0};
    workspace_hide(&check->workspace, check->comment ? check->comment : check->error.text, &text);
    if (!check->comment)
        message_print("%s", check->error.text);
    bool ok = !directory->path ||
              (check->comment ? directory_write_comment(directory, buffer_text(&text), &error)
                              : directory_write_failure(directory, status == STATUS_REGRESSION,
                                                        text.bytes, &error));
    if (!ok) {
        message_print("%s", error.text);
        directory_write_failure(directory, false, error.text, &error);
    } else if (check->comment) {
        message_print("wrote %s/" COMMENT_FILE ": %s", directory->name,
                      line_copy(text.bytes + strspn(text.bytes, "# "), &check->runner.arena));
    }
    buffer_release(&text);
    return ok ? status : STATUS_TROUBLE;
}

static bool record(Check *check)
{
    if (!check->request->records || !check->comment || check->head_failure ||
        check->hooks->record(check->request, &check->bench, check->measured.items, &check->error))
        return true;
    message_print("%s", check->error.text);
    return false;
}

int pull_request_check(const Request *request, const HistoryHooks *hooks, int *interruption)
{
    Check check = {.request = request, .hooks = hooks};
    runner_init(&check.runner);
    int status = compare_revisions(&check);
    /* First, because it may free the room that the comment needs. */
    workspace_close(&check.workspace);
    status = signals_received() ? STATUS_TROUBLE : report(&check, status);
    status = signals_received() || !record(&check) ? STATUS_TROUBLE : status;
    directory_close(&check.directory);
    free(check.measured.items);
    free(check.pairs.items);
    *interruption = runner_release(&check.runner);
    return status;
}

void pull_request_refuse(const char *directory_name, const char *reason)
{
    Directory directory;
    Error ignored;
    if (directory_open(&directory, directory_name, &ignored))
        directory_write_failure(&directory, false, reason, &ignored);
    directory_close(&directory);
}
