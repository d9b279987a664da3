/* Asking git. Its own messages go to standard error. */
#ifndef PR_GIT_H
#define PR_GIT_H

#include "pr/command.h"

/* A command that runs git in `directory`, or here for NULL, with no hooks. */
Command git_command(const char *directory, const char *const *arguments);
/* What it printed, without the last line break; NULL if it failed. */
const char *git_answer(Runner *runner, const char *directory, const char *const *arguments);

#define GIT_COMMAND(directory, ...) git_command(directory, (const char *const[]){__VA_ARGS__, NULL})
#define GIT(runner, directory, ...) \
    git_answer(runner, directory, (const char *const[]){__VA_ARGS__, NULL})

/* In a hook, variables name the user's repository, and would turn git in our checkouts on it. */
void git_forget_repository(Runner *runner);

#endif
