#include "pr/revisions.h"

#include <stdlib.h>

#include "base/files.h"
#include "pr/git.h"

bool repository_find(Repository *repository, Runner *runner, Error *error)
{
    if (!program_find("git", getenv("PATH"), &runner->arena))
        return FAIL(error, "git is not on PATH");
    return ((repository->root = GIT(runner, NULL, "rev-parse", "--show-toplevel")) &&
            (repository->prefix = GIT(runner, NULL, "rev-parse", "--show-prefix"))) ||
           FAIL(error, "run this in a git work tree");
}

bool repository_is_shallow(const char *root, Runner *runner)
{
    return !string_order(GIT(runner, root, "rev-parse", "--is-shallow-repository"), "true");
}

static const char *commit_of(Runner *runner, const char *name)
{
    return GIT(runner, NULL, "rev-parse", "--quiet", "--verify", "--end-of-options",
               arena_format(&runner->arena, "%s^{commit}", name));
}

bool revision_advise(Runner *runner, const char *advice, Error *error)
{
    if (repository_is_shallow(NULL, runner))
        return FAIL(error,
                    "%s: this clone is shallow; fetch its history (git fetch --unshallow; in "
                    "GitHub Actions fetch-depth: 0; in GitLab CI GIT_DEPTH: 0)",
                    error->text);
    return FAIL(error, "%s; %s", error->text, advice);
}

bool revision_resolve(Runner *runner, const char *name, const char *advice, const char **commit,
                      Error *error)
{
    if ((*commit = commit_of(runner, name)))
        return true;
    error_format(error, "there is no revision '%s'", name);
    return revision_advise(runner, advice, error);
}

static const char *default_target(Runner *runner)
{
    static const struct {
        const char *variable, *prefix;
    } from_ci[] = {{"CI_MERGE_REQUEST_TARGET_BRANCH_SHA", ""},
                   {"CI_MERGE_REQUEST_DIFF_BASE_SHA", ""},
                   {"GITHUB_BASE_REF", "origin/"}};
    static const char *const usual[] = {"origin/HEAD", "origin/main", "origin/master", "main",
                                        "master"};
    for (size_t i = 0; i < COUNT_OF(from_ci); i++) {
        const char *value = getenv(from_ci[i].variable);
        if (value && *value)
            return arena_format(&runner->arena, "%s%s", from_ci[i].prefix, value);
    }
    const char *main_branch = getenv("CI_DEFAULT_BRANCH");
    main_branch = main_branch ? arena_format(&runner->arena, "origin/%s", main_branch) : NULL;
    if (main_branch && commit_of(runner, main_branch))
        return main_branch;
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        if (commit_of(runner, usual[i]))
            return usual[i];
    return NULL;
}

static bool find_merge_base(const char *target, const char *head, const char *commits[SIDE_COUNT],
                            Runner *runner, Error *error)
{
    const char *tip;
    if (!target && !(target = default_target(runner))) {
        error_format(error, "there is no main branch");
        return revision_advise(runner, "give --target or --base", error);
    }
    if (!revision_resolve(runner, target, "fetch it, or give --base", &tip, error))
        return false;
    if (!(commits[OLD] = GIT(runner, NULL, "merge-base", tip, commits[NEW]))) {
        error_format(error, "'%s' and '%s' have no merge base", target, head);
        return revision_advise(runner, "give --base", error);
    }
    return !string_is(commits[OLD], commits[NEW]) ||
           FAIL(error,
                "'%s' adds no commit to '%s'; commit your change on a branch, or give --base", head,
                target);
}

static const char *short_name(Runner *runner, const char *commit)
{
    const char *name = GIT(runner, NULL, "rev-parse", "--short", commit);
    return name ? name : commit;
}

bool revisions_resolve(const RevisionNames *names, const char *commits[SIDE_COUNT], Runner *runner,
                       Error *error)
{
    const char *head = names->head ? names->head : "HEAD";
    if (!revision_resolve(runner, head, "see --head", &commits[NEW], error) ||
        !(names->base ? revision_resolve(runner, names->base, "see --base", &commits[OLD], error)
                      : find_merge_base(names->target, head, commits, runner, error)))
        return false;
    message_print("base %s, head %s", short_name(runner, commits[OLD]),
                  short_name(runner, commits[NEW]));
    const char *changes = string_is(head, "HEAD") ? GIT(runner, NULL, "--no-optional-locks",
                                                        "status", "--porcelain", "-uno")
                                                  : NULL;
    if (changes && *changes)
        message_print("warning: changes that are not committed are not measured");
    return true;
}
