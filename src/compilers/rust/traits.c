/* How rustc's passes nest. */
#include "compilers/rust/rust.h"

static const TraitRule rules[] = {
    {"time", ROOT_PASS, .traits.root_rank = 1},
    {"rss", ROOT_PASS, .traits.root_rank = 1},
    {.pass = "*-instances", .traits.direction = DIRECTION_NEUTRAL},
    {.pass = "own-instances", .traits.subject = SUBJECT_COPIES},
    {.pass = "std-instances", .traits.subject = SUBJECT_LIBRARY_COPIES},
    {.pass = "macro_expand_crate", .traits.flags = TRAIT_ENCLOSING},
    {.pass = "resolve_crate", .traits.flags = TRAIT_ENCLOSING},
    {.pass = "misc_checking_[13]", .traits.flags = TRAIT_ENCLOSING},
    /* It lies inside a larger pass, which can be blamed only if this is the one that is marked. */
    {.pass = "coherence_checking", .traits.flags = TRAIT_ENCLOSING},
    {.pass = "lint_checking", .traits.flags = TRAIT_ENCLOSING},
    {.pass = "codegen_crate", .traits.flags = TRAIT_ENCLOSING},
    {.pass = "incr_comp_*_result_cache", .traits.flags = TRAIT_ENCLOSING},
    {.pass = "encode_query_results", .traits.flags = TRAIT_ENCLOSING},
    {.pass = "finish_ongoing_codegen", .traits.flags = TRAIT_ENCLOSING},
    {.pass = "join_worker_thread", .traits.flags = TRAIT_ENCLOSING},
    {.pass = "link", .traits.flags = TRAIT_ENCLOSING},
    {.pass = "link_crate", .traits.flags = TRAIT_ENCLOSING},
    {.pass = "link_binary", .traits.flags = TRAIT_ENCLOSING},
};

static const TraitRule own_rules[] = {{.traits.flags = TRAIT_FLAT}};

const Producer rustc_producer = {
    .name = PRODUCER_RUSTC, .rules = TRAIT_RULES(rules), .own_rules = TRAIT_RULES(own_rules)};
