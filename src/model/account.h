/* What a whole build command cost, and how much of that lies in no job. */
#ifndef MODEL_ACCOUNT_H
#define MODEL_ACCOUNT_H

#include "base/json.h"

/* In records, an account is the pass below of jobs whose status is JOB_RUN_COMMAND. One has the
 * whole command's times. Each adds to the unseen time, and its file is the program, if known. */
#define ACCOUNT_PASS "command"
#define ACCOUNT_CPU "command-cpu"
#define ACCOUNT_WALL "command-wall"
#define ACCOUNT_UNSEEN "unseen-cpu"

enum { MOST_UNSEEN_PROGRAMS = 10 };

typedef struct {
    const char *name;
    Amount cpu;
} ProgramTime;

/* Zeroed is unknown. */
typedef struct {
    /* Microseconds since 1970. */
    int64_t start;
    /* The CPU time is without the wrapper's own. */
    Amount cpu, wall, unseen;
    /* Estimates of the largest parts of `unseen`, the largest first. They add up to no more. */
    ProgramTime programs[MOST_UNSEEN_PROGRAMS];
    size_t program_count;
} Account;

/* Adds to a program's time, and keeps them in order. This does not change `unseen`. */
void account_add_program(Account *account, const char *name, Amount cpu);
/* Adds the times of another account, whose names it borrows. */
void account_add(Account *account, const Account *other);
/* The time of the program of that name; 0 if it is not listed. */
Amount account_program_time(const Account *account, const char *name);
/* How many of its first programs, up to two, have most of the unseen time; 0 if they do not. */
size_t account_leading_programs(const Account *account);

/* As a member of a run's marker. NULL for an unknown one. */
json_t *account_pack(const Account *account);
bool account_unpack(json_t *object, const char *path, Account *account, Arena *arena, Error *error);

#endif
