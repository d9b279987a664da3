#include "compilers/llvm/llvm.h"

static const TraitRule counter_table[] = {
    {"count", "*.*", .traits.flags = TRAIT_OMITS_ZERO},
    {"bytes", "*.*", .traits.flags = TRAIT_OMITS_ZERO},
    {"mem", .traits.flags = TRAIT_TIMER},
    {"bytes", "*BytesOutput", .traits.flags = TRAIT_OUTPUT},
    {"bytes", "*.ObjectBytes", .traits.flags = TRAIT_OUTPUT},
    /* LLVM's and SIL's groups are in lower case, and count optimisations made. */
    {"count", "[a-z]*.[A-Z]*", .traits.direction = DIRECTION_NEUTRAL},
    {"count", "[a-z]*-*.*", .traits.direction = DIRECTION_NEUTRAL},
    {.pass = "*.Max[A-Z]*", .traits.merge = MERGE_MAX},
    {"count", "*.Largest[A-Z]*", .traits.merge = MERGE_MAX},
    {"count", "*.NegatorMax[A-Z]*", .traits.merge = MERGE_MAX},
    {"count", "*SpeculationsMax", .traits.merge = MERGE_MAX},
    /* Swift's own phases run as usual when its object file is up to date. LLVM's do not. */
    {.pass = "[a-rt-z]*", .traits.flags = TRAIT_NEEDS_CODE},
    {.pass = "s[!w]*", .traits.flags = TRAIT_NEEDS_CODE},
    {.pass = "*LLVM*", .traits.flags = TRAIT_NEEDS_CODE},
    {.pass = "Frontend.*", .traits.flags = TRAIT_NEEDS_CODE},
    {.pass = "IRModule.*", .traits.flags = TRAIT_NEEDS_CODE},
};
const TraitRules counter_rules = TRAIT_RULES(counter_table);

static const TraitRule rules[] = {{.pass = "frontend.frontend", .traits.root_rank = 1}};
static const TraitRule own_rules[] = {
    {.traits.flags = TRAIT_FLAT},
    /* These are of the text of -time-passes. */
    {.pass = ROOT_PASS, .traits.root_rank = 1},
    {.pass = "ungrouped/*", .traits.flags = TRAIT_ENCLOSING},
    {.pass = "clang/*", .traits.flags = TRAIT_ENCLOSING},
};

static const Producer producer = {
    .name = PRODUCER_LLVM,
    .work_of = "clang",
    .shared_rules = &counter_rules,
    .rules = TRAIT_RULES(rules),
    .own_rules = TRAIT_RULES(own_rules),
};

const Compiler llvm_compiler = {
    .producers = LIST_OF(Producer, &producer),
    .formats = LIST_OF(Format, &llvm_stats_format),
    .log = &llvm_log,
};
