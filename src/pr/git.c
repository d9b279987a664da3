#include "pr/git.h"

Command git_command(const char *directory, const char *const *arguments)
{
    Command command = {.capture = CAPTURE_OUTPUT};
    COMMAND_ADD(&command, "git", "-c", "core.hooksPath=/dev/null");
    if (directory)
        COMMAND_ADD(&command, "-C", directory);
    words_add_all(&command.words, arguments);
    return command;
}

const char *git_answer(Runner *runner, const char *directory, const char *const *arguments)
{
    Command command = git_command(directory, arguments);
    if (!command_run(&command, runner))
        return NULL;
    Text text = command.captured;
    return arena_copy(&runner->arena, text.bytes,
                      text.length - (text.length && text.bytes[text.length - 1] == '\n'));
}

void git_forget_repository(Runner *runner)
{
    static const char *const names[] = {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE",
                                        "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        words_set_variable(&runner->environment, names[i], NULL, &runner->arena);
}
