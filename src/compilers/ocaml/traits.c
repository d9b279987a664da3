/* What the columns of OCaml's and OxCaml's profiles mean. */
#include "compilers/ocaml/ocaml.h"

static const TraitRule rules[] = {
    {"time", ROOT_PASS, .traits.root_rank = 1},
    {"alloc", ROOT_PASS, .traits.root_rank = 1},
    {"top-heap", ROOT_PASS, .traits.root_rank = 1},
    {"absolute-top-heap", ROOT_PASS, .traits.root_rank = 1},
    {"absolute-top-heap", .traits.merge = MERGE_MAX},
    {"clock-reads", .traits.direction = DIRECTION_NEUTRAL},
};

static const TraitRule ocaml_rules[] = {{.traits.flags = TRAIT_FLAT}};
static const TraitRule oxcaml_rules[] = {{.traits.flags = TRAIT_BLANK_IS_ZERO}};

const Producer ocaml_producer = {
    .name = PRODUCER_OCAML,
    .flags = NESTS_BY_PATH,
    .rules = TRAIT_RULES(rules),
    .own_rules = TRAIT_RULES(ocaml_rules),
};

const Producer oxcaml_producer = {
    .name = PRODUCER_OXCAML,
    .flags = NESTS_BY_PATH | WRITES_INTO_JOB,
    .rules = TRAIT_RULES(rules),
    .own_rules = TRAIT_RULES(oxcaml_rules),
};
