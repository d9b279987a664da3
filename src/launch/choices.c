#include "launch/choices.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "launch/protocol.h"

static Words values_of(Compile *compile, const char *variable)
{
    Words values = {0};
    const char *joined = getenv(variable);
    words_split_at(&values, joined ? joined : "", VALUE_SEPARATOR, &compile->arena);
    return values;
}

bool choices_name_program(Compile *compile, const char *variable)
{
    Words paths = values_of(compile, variable);
    struct stat own;
    struct stat named;
    bool is_named = false;
    for (size_t i = 0; i < paths.count && stat(compile->program, &own) == 0; i++) {
        compiler_language_of(&paths.items[i]);
        is_named |= stat(paths.items[i], &named) == 0 && named.st_ino == own.st_ino &&
                    named.st_dev == own.st_dev;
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
    if (own.compiler != &clang_compiler)
        return NULL;
    compile_prepend(
        compile, (const char *[]){wanted.index ? "--driver-mode=g++" : "--driver-mode=gcc", NULL});
    return choice;
}

bool choices_swap_compiler(Compile *compile, CompilerName name)
{
    Words choices = values_of(compile, VARIABLE_COMPILER);
    const char *chosen = NULL;
    for (size_t i = choices.count; !chosen && i--;)
        chosen = replacement(compile, choices.items[i], name);
    free(choices.items);
    if (chosen && !program_find(chosen, NULL, &compile->arena))
        return false;
    if (chosen)
        compile->program = compile->arguments.items[0] = chosen;
    return true;
}

void choices_add_flags(Compile *compile, const char *language)
{
    enum { FIRST_CLANG_TO_EXCUSE_FLAGS = 14 };
    Words choices = values_of(compile, VARIABLE_FLAGS);
    Words flags = {0};
    for (size_t i = 0; i < choices.count; i++) {
        const char *own = compiler_language_of(&choices.items[i]);
        if (!own || string_is(own, language))
            words_split(&flags, choices.items[i], &compile->arena);
    }
    /* A link needs some of them, such as -flto, and clang would warn of the rest. */
    if (flags.count && compile->role == ROLE_LINK && compile->compiler == &clang_compiler &&
        compile->major >= FIRST_CLANG_TO_EXCUSE_FLAGS) {
        words_insert(&flags, 0, "--start-no-unused-arguments");
        VECTOR_PUSH(flags, "--end-no-unused-arguments");
    }
    if (flags.count) {
        compile_append(compile, (const char *const *)words_terminated(&flags));
        compile_parse(compile);
    }
    free(choices.items);
    free(flags.items);
}
