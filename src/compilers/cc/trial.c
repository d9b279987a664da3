#include "compilers/cc/trial.h"

#include "base/path.h"
#include "compilers/cc/line.h"

const char *cc_find_trial_obstacle(const Compile *compile)
{
    if (cc_reader(compile) != CC_DRIVER || cc_find(compile, "--"))
        return "its command line is not of the usual kind";
    /* Those who use the result would have to be given a new one. */
    if (compile->cc.kinds & (CC_HEADER | CC_MODULE))
        return "it precompiles a header or a module";
    return NULL;
}

/* A section for each function and variable lets them be matched in any order. Counters hold the
 * output's path, and with -flto there would be no machine code. */
void cc_make_comparable(Compile *compile)
{
    compile_drop(compile, "--coverage -coverage -fprofile-arcs -fprofile-generate*", "");
    compile_append(compile,
                   (const char *[]){"-g0", "-fno-lto", "-fno-record-gcc-switches",
                                    "-ffunction-sections", "-fdata-sections", "-Wfatal-errors",
                                    "-fdiagnostics-color=never", "-fmessage-length=0", NULL});
    /* For __DATE__ and __TIME__. */
    words_set_variable(&compile->environment, "SOURCE_DATE_EPOCH", "0", &compile->arena);
    words_set_variable(&compile->environment, "LC_ALL", "C", &compile->arena);
}

/* NULL for what is neither C nor C++. */
static const char *header_language(const Compile *compile)
{
    const char *given = cc_value(compile, "-x");
    const char *source = compile->sources.items[0];
    if (given)
        return string_is(given, "c") ? "c-header" : string_is(given, "c++") ? "c++-header" : NULL;
    if (word_matches(source, "*.c"))
        return strstr(path_base_name(compile->program), "++") ? "c++-header" : "c-header";
    return word_matches(source, "*.C *.cc *.CC *.cp *.cpp *.CPP *.cxx *.CXX *.c++") ? "c++-header"
                                                                                    : NULL;
}

/* A precompiled header must come before all else, so it cannot follow a forced one. */
bool cc_precompile(Compile *compile, const char *header, const char *output, Precompiling *how)
{
    if (cc_find_trial_obstacle(compile) || compile->sources.count != 1 || compile->links_too ||
        !header_language(compile) || cc_find(compile, "-include -include-pch -imacros -fmodules*"))
        return false;
    CcOptions *options = cc_options_read(&compile->words, &compile->arena);
    for (CcOption *option = options->items; option < options->items + options->count; option++)
        option->is_dropped =
            !*option->name || word_matches(option->name, "-c -o -x -MD -MMD -MP -M[FTQJ]");
    VECTOR_PUSH(how->common, compile->words.items[0]);
    cc_options_write(options, &how->common, &compile->arena);
    words_add_all(&how->making, (const char *[]){"-x", header_language(compile), "-c", header, "-o",
                                                 output, NULL});
    return true;
}

/* libstdc++ defines an object for it up to version 12, and from then on refers to its library's. */
bool cc_has_initialiser(Text object)
{
    static const char *const symbols[] = {"_ZStL8__ioinit", "_ZSt21ios_base_library_initv"};
    for (size_t i = 0; i < COUNT_OF(symbols); i++)
        if (memmem(object.bytes, object.length, symbols[i], strlen(symbols[i])))
            return true;
    return false;
}
