#include "launch/choices.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/path.h"
#include "preload/protocol.h"

static Words values_of(Compile *compile, const char *variable)
{
    Words values = {0};
    const char *joined = getenv(variable);
    words_split_at(&values, joined ? joined : "", VALUE_SEPARATOR, &compile->arena);
    return values;
}

/* Tells the collector, which warns of a choice that no compile used. */
static void leave_mark(Compile *compile, const char *name, const char *detail)
{
    file_write(arena_format(&compile->arena, "%s/%s%s", compile->shared, name, detail),
               text_of(""));
}

static void mark_used(Compile *compile, const char *variable, size_t index)
{
    leave_mark(compile, variable, arena_format(&compile->arena, "-%zu", index));
}

/* One file can be many programs, as swift and swiftc are. */
static bool is_same_program(const char *a, const char *b)
{
    struct stat first;
    struct stat second;
    CompilerName names[] = {compiler_by_name(a), compiler_by_name(b)};
    return (string_is(path_base_name(a), path_base_name(b)) ||
            (names[0].at && names[1].at &&
             string_is(names[0].compiler->languages[0], names[1].compiler->languages[0]))) &&
           stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_ino == second.st_ino &&
           first.st_dev == second.st_dev;
}

bool choices_name_program(Compile *compile, const char *variable)
{
    Words paths = values_of(compile, variable);
    bool is_named = false;
    for (size_t i = 0; i < paths.count; i++) {
        compiler_language_of(&paths.items[i]);
        if (is_same_program(paths.items[i], compile->program) ||
            (compile->interpreter.count &&
             is_same_program(paths.items[i], compile->interpreter.items[0]))) {
            mark_used(compile, variable, i);
            is_named = true;
        }
    }
    free(paths.items);
    return is_named;
}

/* The program that a --compiler gives for a name of the build's: itself, or its sibling, as
 * clang++-19 is clang-19's. NULL if it is for another language. */
static const char *replacement(Compile *compile, const char *choice, CompilerName wanted)
{
    const char *language = compiler_language_of(&choice);
    CompilerName own = compiler_by_name(choice);
    const char *wanted_language = wanted.compiler->languages[wanted.index];
    if (!own.at)
        return string_is(language ? language : "c", wanted_language) ? choice : NULL;
    if (language ? !string_is(language, wanted_language)
                 : !string_is(own.compiler->languages[0], wanted.compiler->languages[0]))
        return NULL;
    if (own.index == wanted.index)
        return choice;
    const char *sibling = arena_format(&compile->arena, "%.*s%s%s", (int)(own.at - choice), choice,
                                       own.compiler->names[wanted.index],
                                       own.at + strlen(own.compiler->names[own.index]));
    if (file_is_regular(sibling) || !file_is_regular(choice))
        return sibling;
    if (!own.compiler->name_options[wanted.index]) {
        leave_mark(compile, MARK_NO_SIBLING, path_base_name(sibling));
        return NULL;
    }
    compile_prepend(compile, (const char *[]){own.compiler->name_options[wanted.index], NULL});
    return choice;
}

/* Bytecode that is not installed yet names an interpreter that is not there, or none. */
static bool runs_by_itself(Compile *compile, const char *path)
{
    if (!program_find(path, NULL, &compile->arena))
        return false;
    if (!compile->interpreter.count)
        return true;
    char opening[PATH_MAX];
    file_read_opening(path, opening, sizeof opening);
    if (!string_starts_with(opening, "#!"))
        return string_starts_with(opening, "\177ELF");
    char *interpreter = opening + strspn(opening, "#! ");
    interpreter[strcspn(interpreter, " \n")] = '\0';
    return access(interpreter, X_OK) == 0;
}

bool choices_swap_compiler(Compile *compile, CompilerName name)
{
    Words choices = values_of(compile, VARIABLE_COMPILER);
    const char *chosen = NULL;
    size_t index = choices.count;
    while (!chosen && index--)
        chosen = replacement(compile, choices.items[index], name);
    free(choices.items);
    bool runs_alone = chosen && runs_by_itself(compile, chosen);
    if (chosen && !runs_alone && !(compile->interpreter.count && file_is_regular(chosen)))
        return false;
    if (chosen && name.compiler->hand_over &&
        !name.compiler->hand_over(compile, compiler_by_name(chosen).compiler))
        return true;
    if (runs_alone)
        compile->interpreter.count = 0;
    if (chosen) {
        compile->program = compile->arguments.items[0] = chosen;
        mark_used(compile, VARIABLE_COMPILER, index);
    }
    return true;
}

void choices_add_flags(Compile *compile, const char *language)
{
    const Compiler *compiler = compile->compiler;
    Words choices = values_of(compile, VARIABLE_FLAGS);
    Words flags = {0};
    for (size_t i = 0; i < choices.count; i++) {
        const char *own = compiler_language_of(&choices.items[i]);
        /* Objects of all a compiler's languages are linked by any of its programs. */
        bool links_it = false;
        for (size_t k = 0; own && compile->role == ROLE_LINK && k < PROGRAM_COUNT; k++)
            links_it |= string_order(own, compiler->languages[k]) == 0;
        if (own ? string_is(own, language) || links_it : !compiler->is_linker) {
            words_split(&flags, choices.items[i], &compile->arena);
            mark_used(compile, VARIABLE_FLAGS, i);
        }
    }
    if (flags.count && compiler->add_flags)
        compiler->add_flags(compile, &flags);
    else if (flags.count)
        compile_append(compile, (const char *const *)words_terminated(&flags));
    if (flags.count)
        compile_parse(compile);
    free(choices.items);
    free(flags.items);
}
