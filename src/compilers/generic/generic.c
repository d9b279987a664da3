/* Any other compiler gives the metrics of its process, and what it writes into $STATS_DIR. It is
 * taken to have cc's command line. */
#include "compilers/generic/generic.h"
#include "compile/table.h"
#include "compilers/cc/line.h"
#include "preload/protocol.h"

/* cc's rules take a source in another language for an object to link. */
static void parse(Compile *compile)
{
    cc_parse(compile);
    for (size_t i = 0; !compile->sources.count && i < compile->objects.count; i++) {
        const char *input = compile->objects.items[i];
        if (cc_find(compile, "-E -M -MM") ||
            word_matches(input, "*.[oasS] *.sx *.asm *.lo *.obj *.so *.so.* *.dylib") ||
            !file_is_regular(input) || compiler_by_name(compile->program).at)
            continue;
        VECTOR_PUSH(compile->sources, input);
        const char *output = cc_value(compile, "-o");
        compile->outputs.count = 0;
        if (output)
            VECTOR_PUSH(compile->outputs, compile_path(compile, output));
        compile->role = compile_is_probe(compile) ? ROLE_UNTOUCHED : ROLE_COMPILE;
        compile->file = input;
        compile->variant = output ? compile->outputs.items[0] : NULL;
        compile->is_foreign = true;
    }
}

static void instrument(Compile *compile)
{
    words_set_variable(&compile->environment, VARIABLE_STATS_DIR, compile->place, &compile->arena);
}

static const char *redirect(Compile *compile, const char *scratch)
{
    return compile->is_foreign && !compile->outputs.count
               ? "it has no -o, so where it writes is unknown"
               : cc_redirect(compile, scratch);
}

/* Small compilers often pay no heed to TMPDIR. */
static void add_writable(Compile *compile, Words *paths)
{
    (void)compile;
    VECTOR_PUSH(*paths, "/tmp");
}

static const TraitRule own_rules[] = {{.pass = ROOT_PASS, .traits.root_rank = 1}};

static const Producer producer = {
    .name = PRODUCER_GENERIC, .flags = WRITES_INTO_JOB, .own_rules = TRAIT_RULES(own_rules)};

const Compiler generic_compiler = {
    .producers = LIST_OF(Producer, &producer),
    .formats = LIST_OF(Format, &generic_table_format, &generic_json_format),
    .is_unknown = true,
    .names = {"cc", "c++"},
    .languages = {"c", "c++"},
    .variables = CC_VARIABLES,
    .queries = {"--version"},
    .version_pattern = "^(?:.*?\\b(\\d+\\.\\d[\\w.]*))?",
    .hand_over = cc_hand_over,
    .parse = parse,
    .instrument = instrument,
    .find_inputs = cc_find_inputs,
    .redirect = redirect,
    .add_writable = add_writable,
};
