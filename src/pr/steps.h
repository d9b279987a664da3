/* Building one side once: its checkout, and then its compiler or its preparation and build. */
#ifndef PR_STEPS_H
#define PR_STEPS_H

#include "pr/request.h"
#include "pr/siblings.h"
#include "pr/workspace.h"

/* Two commits, and all that is needed to build them. */
typedef struct {
    Runner *runner;
    const Recipe *recipe;
    const Workspace *workspace;
    Siblings siblings;
    Repository repository;
    const char *commits[SIDE_COUNT];
    /* The directory for all measurements. */
    const char *data;
    /* Those that the recipe's toolchain built, or NULL. */
    const char *compilers[SIDE_COUNT];
} Bench;

typedef enum { STEP_TOOLCHAIN, STEP_PREPARE, STEP_BUILD } Step;

/* The caller sets the first group. */
typedef struct {
    Side side;
    /* STEP_TOOLCHAIN stands alone. STEP_BUILD comes after STEP_PREPARE. */
    Step last_step;
    /* A directory of the workspace, and one in that for the checkout. The sides' paths have one
     * length, so that paths kept in object files do not change their size. */
    const char *area, *name;
    /* For STEP_BUILD. */
    const char *collection, *flags;
    bool is_jobs_only;

    /* What STEP_TOOLCHAIN built. */
    const char *compiler;
    /* The step that failed, and any sign that the machine made it fail. */
    Step step;
    const char *complaint;
} Attempt;

/* FAILED is for a command of the user's; TROUBLE, for one of ours or a request to stop. */
typedef enum { ENDING_DONE, ENDING_FAILED, ENDING_TROUBLE } Ending;

/* Sets the error for ENDING_TROUBLE. */
Ending attempt_run(Attempt *attempt, const Bench *bench, Error *error);
const char *attempt_checkout(const Attempt *attempt, const Bench *bench);
/* The command that collects its build. */
Command attempt_collect_command(const Attempt *attempt, const Bench *bench);

/* "the build" */
const char *step_name(Step step);
/* "base" or "head" */
const char *side_role(Side side);

#endif
