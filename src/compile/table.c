#include "compile/table.h"

#include <stdlib.h>

#include "base/path.h"
#include "base/symbol_name.h"
#include "model/profile.h"
#include "preload/protocol.h"
#include "process/child.h"

static const Compiler *const *compilers;
static const Compiler *unknown_compiler;

void compilers_set(const Compiler *const *list)
{
    compilers = list;
    for (; *list; list++) {
        unknown_compiler = (*list)->is_unknown ? *list : unknown_compiler;
        for (const Producer *const *producer = (*list)->producers; *producer; producer++)
            catalogue_add(*producer);
    }
    catalogue_add(&folded_producer);
    catalogue_add(&reference_producer);
}

const Compiler *const *compilers_all(void)
{
    return compilers;
}

CompilerName compiler_by_name(const char *path)
{
    for (size_t row = 0; compilers[row]; row++)
        if (compilers[row]->tool_paths && word_matches(path, compilers[row]->tool_paths))
            return (CompilerName){compilers[row], 0, path_base_name(path)};
    for (size_t row = 0; compilers[row]; row++) {
        for (size_t i = 0; i < PROGRAM_COUNT && compilers[row]->names[i]; i++) {
            const char *name = compilers[row]->names[i];
            const char *at = program_name_find(path_base_name(path), name, strlen(name));
            if (at)
                return (CompilerName){compilers[row], i, at};
        }
    }
    return (CompilerName){.compiler = unknown_compiler};
}

const Compiler *compiler_of_producer(const char *producer)
{
    for (size_t row = 0; compilers[row]; row++)
        for (const Producer *const *own = compilers[row]->producers; *own; own++)
            if (string_is((*own)->name, producer))
                return compilers[row];
    return unknown_compiler;
}

void compilers_list_names(Buffer *out, char separator)
{
    for (size_t row = 0; compilers[row]; row++)
        for (size_t i = 0; i < PROGRAM_COUNT && compilers[row]->names[i]; i++)
            buffer_format(out, "%s%c", compilers[row]->names[i], separator);
}

const char *compilers_list_runtimes(Arena *arena)
{
    const char *list = "";
    for (size_t row = 0; compilers[row]; row++)
        if (compilers[row]->runtimes)
            list = arena_format(arena, "%s%s/", list, compilers[row]->runtimes);
    return list;
}

const Compiler *compiler_behind(const char *path, Arena *arena)
{
    const char *name = program_real_name(path, arena);
    for (size_t row = 0; compilers[row]; row++)
        if (string_order(compilers[row]->proxy, name) == 0)
            return compilers[row];
    return NULL;
}

bool program_is_front(const char *path, Arena *arena)
{
    return word_matches(program_real_name(path, arena), FRONTS) || compiler_behind(path, arena);
}

const char *compilers_symbol_family(Arena *arena, const char *name)
{
    Buffer whole = {0};
    Buffer plain = {0};
    bool is_known = false;
    buffer_add(&whole, symbol_without_suffix(name));
    for (size_t i = 0; !is_known && compilers[i]; i++) {
        buffer_truncate(&plain, 0);
        is_known = compilers[i]->demangle && compilers[i]->demangle(whole.bytes, &plain);
    }
    const char *family = symbol_family(arena, buffer_string(is_known ? &plain : &whole));
    buffer_release(&whole);
    buffer_release(&plain);
    return family;
}

void compilers_list_languages(Buffer *out)
{
    Words listed = {0};
    for (size_t row = 0; compilers[row]; row++) {
        for (size_t i = 0; i < PROGRAM_COUNT && compilers[row]->names[i]; i++) {
            const char *language = compilers[row]->languages[i];
            if (!words_have(&listed, language))
                buffer_format(out, "%s%s=", listed.count ? ", " : "", language);
            VECTOR_PUSH(listed, language);
        }
    }
    free(listed.items);
}

const char *compiler_language_of(const char **value)
{
    for (size_t row = 0; compilers[row]; row++) {
        for (size_t i = 0; i < PROGRAM_COUNT && compilers[row]->names[i]; i++) {
            const char *language = compilers[row]->languages[i];
            if (string_starts_with(*value, language) && (*value)[strlen(language)] == '=') {
                *value += strlen(language) + 1;
                return language;
            }
        }
    }
    return NULL;
}
