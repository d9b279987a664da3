/* The headers that a C compiler reads. */
#include <stdlib.h>

#include "base/path.h"
#include "compilers/cc/line.h"

/* Asking for a list as well would change what these write. */
#define LISTS_HEADERS \
    "-M* -dependency-* -header-include-file --show-includes /showIncludes* -fdeps-*"

/* Where the build has the compiler list its headers; NULL if it does not. */
static const char *own_header_list(Compile *compile)
{
    const CcOptions *options = compile->cc.options;
    const CcOption *named = NULL;
    if (!cc_find(compile, "-MD -MMD -dependency-file"))
        return NULL;
    /* What is handed on comes after the driver's own, and so wins. */
    for (const CcOption *option = options->items; option < options->items + options->count;
         option++)
        if (option->value && word_matches(option->name, "-MD -MMD -MF -dependency-file") &&
            (!named || option->is_handed_on || !named->is_handed_on))
            named = option;
    return named ? cc_path(compile, named->value)
           : compile->outputs.count
               ? compile_with_extension(compile, compile->outputs.items[0], ".d")
               : NULL;
}

void cc_ask_for_headers(Compile *compile)
{
    if (compile->sources.count != 1 ||
        (compile->cc.kinds & (CC_PREPROCESSED | CC_OTHER_LANGUAGE)) ||
        cc_find(compile, LISTS_HEADERS) ||
        words_variable(&compile->environment, "DEPENDENCIES_OUTPUT") ||
        words_variable(&compile->environment, "SUNPRO_DEPENDENCIES"))
        return;
    /* gcc leaves these options out of what it records in objects. */
    if (compile->compiler->dialect == CC_GCC ? cc_writes_sarif(compile)
                                             : cc_recorder(compile) != NULL)
        return;
    const char *path = compile_in_place(compile, DEPENDENCIES_FILE);
    if (cc_reader(compile) != CC_FRONTEND)
        cc_add(compile, (const char *[]){"-MD", "-MF", path, NULL});
    else if (!cc_find(compile, "-H"))
        cc_add(compile, (const char *[]){"-dependency-file", path, "-MT", "output",
                                         "-sys-header-deps", NULL});
}

void cc_gather_headers(Compile *compile)
{
    const char *list = compile->sources.count == 1 ? own_header_list(compile) : NULL;
    if (list && file_is_regular(list))
        file_copy(list, compile_in_place(compile, DEPENDENCIES_FILE));
}

/* Every file that the name could mean, and what is precompiled of it. */
static void add_header(Compile *compile, const char *name, const Words *directories)
{
    static const char *const endings[] = {"", ".gch", ".pch"};
    for (size_t i = 0; i < directories->count; i++) {
        const char *path =
            path_absolute(cc_path(compile, directories->items[i]), name, &compile->arena);
        for (size_t k = 0; k < COUNT_OF(endings); k++)
            compile_add_file(compile, arena_format(&compile->arena, "%s%s", path, endings[k]));
    }
}

/* The first of the directories is set to the file's own. A macro may name any header, which matters
 * where no list does. */
static void add_included(Compile *compile, const char *path, Words *directories, bool is_relied_on)
{
    Arena arena = {0};
    Words lines = {0};
    const char *text = word_matches(path, "*.gch *.pch") ? NULL : file_read(path, &arena);
    words_split_at(&lines, text ? text : "", '\n', &arena);
    directories->items[0] = path_absolute(path, "..", &compile->arena);
    for (size_t i = 0; i < lines.count; i++) {
        char name[1024];
        const char *directive = strchr(lines.items[i], '#');
        if (directive && sscanf(directive, "# %*[a-z_] %*1[\"<]%1023[^\">]", name) == 1)
            add_header(compile, name, directories);
        else if (directive && is_relied_on && sscanf(directive, "# include %1[A-Z_a-z]", name) == 1)
            compile->knows_all_inputs = false;
    }
    free(lines.items);
    arena_release(&arena);
}

static bool lists_system_headers(const Compile *compile)
{
    return cc_find(compile, "-dependency-file") ? cc_find(compile, "-sys-header-deps") != NULL
                                                : !cc_find(compile, "-MMD");
}

/* With these it reads files, or runs code, that nothing lists. */
#define READS_UNLISTED                                                                          \
    "-fplugin=* -fpass-plugin=* -load -B -specs* -wrapper -fprofile-use* -fprofile-instr-use* " \
    "-fprofile-sample-use* -fauto-profile* -fbranch-probabilities -fmodule* -fprebuilt-* "      \
    "--config* "                                                                                \
    "-ivfsoverlay -fuse-ld=*/* --ld-path=* -fsanitize-*list=*"
/* And with these it finds headers where they are not followed to. */
#define SEARCHES_ELSEWHERE \
    "--sysroot* -isysroot -iprefix -iwithprefix* -F -iframework -cxx-isystem -isystem-after"

static bool searches_elsewhere(const Compile *compile)
{
    bool has_variable = false;
    for (size_t i = 0; i < compile->environment.count; i++)
        has_variable |= word_matches(compile->environment.items[i], "CPATH=* *_INCLUDE_PATH=*");
    return has_variable || cc_find(compile, SEARCHES_ELSEWHERE);
}

/* A list names no precompiled header, which is included first; that of -MMD names nothing from a
 * system header. Where it is lacking or partial, every #include is followed. */
void cc_find_inputs(Compile *compile, bool has_list)
{
    Words directories = {0};
    Words forced = {0};
    VECTOR_PUSH(directories, compile->cc.directory);
    cc_options_values(compile->cc.options, "-I -iquote -isystem -idirafter", &directories);
    cc_options_values(compile->cc.options, "-include -imacros /Fp", &forced);
    for (size_t i = 0; i < forced.count; i++)
        add_header(compile, forced.items[i], &directories);
    bool is_whole = has_list && lists_system_headers(compile);
    compile->knows_all_inputs = compile->compiler->ask_for_inputs &&
                                !(compile->cc.kinds & (CC_OTHER_LANGUAGE | CC_MODULE)) &&
                                !cc_find(compile, READS_UNLISTED) &&
                                (is_whole || !searches_elsewhere(compile));
    for (size_t i = 0; i < compile->inputs.count && (!is_whole || i < compile->sources.count); i++)
        add_included(compile, compile->inputs.items[i], &directories, !is_whole);
    free(directories.items);
    free(forced.items);
}
