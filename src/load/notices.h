/* What is known of a whole repetition. It travels as jobs, so that it survives a pipe. */
#ifndef LOAD_NOTICES_H
#define LOAD_NOTICES_H

#include "model/account.h"
#include "model/build.h"

/* The job lasts until the build gets another. */
Job *notice_add(Build *build, unsigned run, JobStatus status, const char *note);
/* Adds nothing if the account is unknown, or the selection leaves it out. */
void notice_add_account(Build *build, unsigned run, const Account *account);
/* For the list of model/unread.h, which may be NULL. */
void notice_add_unread(Build *build, unsigned run, const char *list);

#endif
