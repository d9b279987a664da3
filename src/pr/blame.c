#include "pr/blame.h"

#include "base/files.h"
#include "pr/health.h"

/* As long as the sides' names. */
#define TRIAL "try"

static void make_room(const Attempt *failed, Side side, const Bench *bench)
{
    Attempt place = {.area = failed->area, .name = side_names[side]};
    if (!bench->workspace->is_kept)
        tree_remove_by_force(attempt_checkout(&place, bench));
}

/* Runs a side as far as the step that failed, and keeps nothing of it. */
static Ending try_again(const Attempt *failed, Side side, const Bench *bench,
                        const char **complaint, Error *error)
{
    Attempt trial = *failed;
    trial.side = side;
    trial.last_step = failed->step;
    trial.name = TRIAL;
    trial.collection = arena_format(&bench->runner->arena, "%s/" TRIAL, bench->data);
    Ending ending = attempt_run(&trial, bench, error);
    tree_remove_by_force(attempt_checkout(&trial, bench));
    tree_remove_by_force(trial.collection);
    *complaint = trial.complaint;
    return ending;
}

/* A compiler that fills a small disk deletes its partial output too soon for that to be seen. So
 * the head is tried beside the measurements if they have the room that TMPDIR lacks. */
static Ending try_head_with_room(const Attempt *failed, const Bench *bench, const char **complaint,
                                 Error *error)
{
    Words *environment = &bench->runner->environment;
    Arena *arena = &bench->runner->arena;
    const Workspace spare = {.path = arena_format(arena, "%s/spare", bench->data)};
    make_room(failed, OLD, bench);
    if (!health_is_cramped(bench->workspace->path, bench->data) || !directories_make(spare.path))
        return try_again(failed, NEW, bench, complaint, error);
    Bench roomy = *bench;
    roomy.workspace = &spare;
    const char *temporary = words_variable(environment, "TMPDIR");
    words_set_variable(environment, "TMPDIR", spare.path, arena);
    Ending ending = try_again(failed, NEW, &roomy, complaint, error);
    words_set_variable(environment, "TMPDIR", temporary, arena);
    tree_remove_by_force(spare.path);
    return ending;
}

/* A quota, a limit, a lost network or a disk that was full for a moment leaves no sign, so this
 * is found by trial. Gives why the head is not to blame, or NULL. */
static const char *find_excuse(const Attempt *failed, const Bench *bench)
{
    Arena *arena = &bench->runner->arena;
    const char *complaint;
    Error error;
    message_print("%s failed in the head; checking that it still works in the base",
                  step_name(failed->step));
    make_room(failed, NEW, bench);
    Ending ending = try_again(failed, OLD, bench, &complaint, &error);
    if (ending == ENDING_FAILED)
        return complaint ? complaint : "it now fails in the base too, as it would on a full disk";
    if (ending == ENDING_DONE) {
        message_print("it does; trying the head once more");
        ending = try_head_with_room(failed, bench, &complaint, &error);
    }
    if (ending == ENDING_TROUBLE)
        return arena_format(arena, "%s", error.text);
    return ending == ENDING_DONE ? "it worked on a second try, with more room" : complaint;
}

Ending blame_attempt(Attempt *attempt, const Bench *bench, Error *error)
{
    Ending ending = attempt_run(attempt, bench, error);
    if (ending != ENDING_FAILED)
        return ending;
    const char *excuse = attempt->complaint;
    if (!excuse && attempt->side == NEW)
        excuse = find_excuse(attempt, bench);
    error_format(error, "%s failed in the %s, %s", step_name(attempt->step),
                 side_role(attempt->side), bench->commits[attempt->side]);
    if (excuse)
        error_format(error, "%s, but the machine may be at fault: %s", error->text, excuse);
    else if (attempt->side == OLD)
        error_format(error, "%s, so there is nothing to compare with", error->text);
    else
        return ENDING_FAILED;
    return ENDING_TROUBLE;
}
