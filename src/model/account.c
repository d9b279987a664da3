#include "model/account.h"

#include <stdlib.h>

static int program_order(const void *left, const void *right)
{
    const ProgramTime *a = left;
    const ProgramTime *b = right;
    return a->cpu == b->cpu ? strcmp(a->name, b->name) : ORDER(b->cpu, a->cpu);
}

static size_t program_index(const Account *account, const char *name)
{
    size_t index = 0;
    while (index < account->program_count && !string_is(account->programs[index].name, name))
        index++;
    return index;
}

void account_add_program(Account *account, const char *name, Amount cpu)
{
    ProgramTime *last = &account->programs[MOST_UNSEEN_PROGRAMS - 1];
    size_t index = program_index(account, name);
    if (index < account->program_count)
        account->programs[index].cpu += cpu;
    else if (index < MOST_UNSEEN_PROGRAMS)
        account->programs[account->program_count++] = (ProgramTime){name, cpu};
    else if (cpu > last->cpu)
        *last = (ProgramTime){name, cpu};
    qsort(account->programs, account->program_count, sizeof *last, program_order);
}

void account_add(Account *account, const Account *other)
{
    account->cpu += other->cpu;
    account->wall += other->wall;
    account->unseen += other->unseen;
    for (size_t i = 0; i < other->program_count; i++)
        account_add_program(account, other->programs[i].name, other->programs[i].cpu);
}

Amount account_program_time(const Account *account, const char *name)
{
    size_t index = program_index(account, name);
    return index < account->program_count ? account->programs[index].cpu : 0;
}

size_t account_leading_programs(const Account *account)
{
    Amount sum = 0;
    /* Less time than this gets too few samples. */
    if (account->unseen < AMOUNT_ONE / 10)
        return 0;
    for (size_t i = 0; i < 2 && i < account->program_count; i++) {
        sum += account->programs[i].cpu;
        if (2 * sum > account->unseen)
            return i + 1;
    }
    return 0;
}

json_t *account_pack(const Account *account)
{
    if (!account->start)
        return NULL;
    json_t *programs = memory_check(json_array());
    for (size_t i = 0; i < account->program_count; i++)
        json_array_append_new(programs,
                              json_pack("{s:o, s:I}", "name", json_text(account->programs[i].name),
                                        "cpu_ns", (json_int_t)account->programs[i].cpu));
    return json_pack("{s:I, s:I, s:I, s:I, s:o}", "start", (json_int_t)account->start, "cpu_ns",
                     (json_int_t)account->cpu, "wall_ns", (json_int_t)account->wall, "unseen_ns",
                     (json_int_t)account->unseen, "unseen_programs", programs);
}

bool account_unpack(json_t *object, const char *path, Account *account, Arena *arena, Error *error)
{
    json_int_t numbers[4];
    json_t *programs;
    json_error_t problem;
    if (json_unpack_ex(object, &problem, 0, "{s:I, s:I, s:I, s:I, s:o}", "start", &numbers[0],
                       "cpu_ns", &numbers[1], "wall_ns", &numbers[2], "unseen_ns", &numbers[3],
                       "unseen_programs", &programs) != 0)
        return FAIL(error, "%s: \"command\": %s", path, problem.text);
    *account =
        (Account){.start = numbers[0], .cpu = numbers[1], .wall = numbers[2], .unseen = numbers[3]};
    Amount unnamed = account->unseen;
    for (size_t i = 0; i < json_array_size(programs); i++) {
        const char *name;
        if (json_unpack_ex(json_array_get(programs, i), &problem, 0, "{s:s, s:I}", "name", &name,
                           "cpu_ns", &numbers[0]) != 0)
            return FAIL(error, "%s: \"unseen_programs\": %s", path, problem.text);
        account_add_program(account, arena_copy(arena, name, strlen(name)), numbers[0]);
        unnamed = numbers[0] < 0 ? -1 : unnamed - numbers[0];
    }
    return (unnamed >= 0 && account->unseen <= account->cpu && account->wall >= 0) ||
           FAIL(error, "%s: \"command\": a time is negative, or more than the one it is part of",
                path);
}
