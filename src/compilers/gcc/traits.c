/* What gcc's time variables and counters mean. */
#include "compilers/gcc/gcc.h"
#include "compilers/llvm/trace.h"

static const TraitRule rules[] = {
    {.pass = GCC_ROOT_PASS, .traits.root_rank = 1},
    {.pass = "phase *", .traits.flags = TRAIT_ENCLOSING},
    {.pass = "phase parsing", .traits.stage = STAGE_PARSING},
    {.pass = "preprocessing", .traits.stage = STAGE_READING},
    {.pass = "parser *", .traits.stage = STAGE_READING},
    {.pass = "lexical analysis", .traits.stage = STAGE_READING},
    {.pass = "phase lang. deferred", .traits.stage = STAGE_FRONT_END},
    {.pass = "phase late parsing cleanups", .traits.stage = STAGE_FRONT_END},
    {.pass = "phase opt and generate", .traits.stage = STAGE_BACK_END},
    {.pass = "phase last asm", .traits.stage = STAGE_BACK_END},
    {.pass = "|*", .traits.flags = TRAIT_ENCLOSING},
    {.pass = "callgraph functions expansion", .traits.flags = TRAIT_ENCLOSING},
    {.pass = "callgraph ipa passes", .traits.flags = TRAIT_ENCLOSING},
    {.pass = GCC_DETAILS_PASS "/*/*", .traits.flags = TRAIT_ENCLOSING},
    /* The rule is repeated, for a counter with a dot in its name that looks like one of LLVM's. */
    {"count", GCC_STATISTICS_PASS "/*/*",
     .traits = {.merge = MERGE_SUM,
                .direction = DIRECTION_NEUTRAL,
                .flags = TRAIT_OMITS_ZERO | TRAIT_ON_REQUEST}},
    /* Its count of memory is steady, but whether a row is printed depends on its time. */
    {"ggc", .traits.flags = TRAIT_COARSE | TRAIT_TIMER, .skips_root = true},
};

static const TraitRule own_rules[] = {
    {"user", .traits.flags = TRAIT_COARSE},
    {"sys", .traits.flags = TRAIT_COARSE},
    {"wall", .traits.flags = TRAIT_COARSE},
    {.traits.flags = TRAIT_FLAT},
};

const Producer gcc_producer = {.name = PRODUCER_GCC,
                               .shared_rules = &trace_rules,
                               .rules = TRAIT_RULES(rules),
                               .own_rules = TRAIT_RULES(own_rules)};
