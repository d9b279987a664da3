/* What Swift's counters and timers mean. */
#include "compilers/llvm/llvm.h"
#include "compilers/swift/swift.h"
#include "model/profile.h"

static const TraitRule rules[] = {
    {.pass = "Frontend.WallClockMicroseconds", .traits.wall_rank = 1},
    {.pass = "swift-driver", .traits.wall_rank = 2},
    {.pass = "swift-frontend", .traits = {.root_rank = 1, .wall_rank = 3}},
    {"instructions", "swift[.-]*", .traits.flags = TRAIT_TIMER},
    /* The timer's count misses some of the process's threads. */
    {"instructions", "Frontend.NumInstructionsExecuted", .traits.root_rank = 2},
    {"bytes", "Driver.ChildrenMaxRSS", .traits = {.merge = MERGE_MAX, .flags = TRAIT_MEMORY}},
    {"bytes", "Frontend.MaxMallocUsage",
     .traits = {.flags = TRAIT_MEMORY | TRAIT_PEAK_HEAP | TRAIT_RACED, .headline = "peak memory"}},
    {"bytes", "LLVM.NumLLVMBytesOutput", .traits.headline = "code size"},
    {"rate", "AST.NumSourceLinesPerSecond", .traits.flags = TRAIT_DERIVED},
    /* Failure is judged by the job's status, which knows about dependency scans. */
    {"count", "*.NumProcessFailures", .traits.direction = DIRECTION_NEUTRAL},
    {"count", "Driver.NumDriverJobsSkipped", .traits.direction = DIRECTION_HIGHER},
    {"count", "Driver.NumDriverPipe*", .traits.direction = DIRECTION_NEUTRAL},
    {"time", "type-check", .traits.subject = SUBJECT_TYPE_CHECK},

    /* A job that fills the module cache or indexes a system module loads all its declarations. */
    {.pass = "Sema.Num*Deserialized", .traits.flags = TRAIT_RACED},
    {.pass = "Sema.N*Lazy*", .traits.flags = TRAIT_RACED},
    {.pass = "Sema.NumRequirementMachine*", .traits.flags = TRAIT_RACED},
    {.pass = "Sema.Num*Scopes", .traits.flags = TRAIT_RACED},
    {.pass = "Sema.NumConformancePathsRecorded", .traits.flags = TRAIT_RACED},
    {.pass = "AST.NumASTBytesAllocated", .traits.flags = TRAIT_RACED},
    {.pass = "AST.NumModuleLookupValue", .traits.flags = TRAIT_RACED},
    {.pass = "AST.NumTotalClangImportedEntities", .traits.flags = TRAIT_RACED},
    {.pass = "AST.ImportSet*", .traits.flags = TRAIT_RACED},
    {.pass = "AST.Module*Cache*", .traits.flags = TRAIT_RACED},
    {.pass = "swift.*[Ii]mport*", .traits.flags = TRAIT_RACED},
    {.pass = "swift.load-stdlib", .traits.flags = TRAIT_RACED},
    {.pass = "swift.build-rewrite-system", .traits.flags = TRAIT_RACED},
    {"rss", JOB_PASS, .traits.flags = TRAIT_RACED},

    {.pass = "swift.perform-sema", .traits.flags = TRAIT_ENCLOSING},
    {.pass = "swift.parse-and-resolve-imports", .traits.flags = TRAIT_ENCLOSING},
    {.pass = "swift.Type checking and Semantic analysis", .traits.flags = TRAIT_ENCLOSING},
    {.pass = "swift.typecheck-decl", .traits.flags = TRAIT_ENCLOSING},
    {.pass = "swift.typecheck-stmt", .traits.flags = TRAIT_ENCLOSING},
    {.pass = "swift.precheck-expr", .traits.flags = TRAIT_ENCLOSING},
    {.pass = "swift.SILGen", .traits.flags = TRAIT_ENCLOSING},
    {.pass = "swift.SILgen-decl", .traits.flags = TRAIT_ENCLOSING},
};

static const TraitRule own_rules[] = {{.traits.flags = TRAIT_FLAT}};

const Producer swift_producer = {
    .name = PRODUCER_SWIFT,
    .flags = MATCHES_BY_MODULE,
    .shared_rules = &counter_rules,
    .rules = TRAIT_RULES(rules),
    .own_rules = TRAIT_RULES(own_rules),
    .phases = &swift_phases,
};

const Producer swift_profile_producer = {
    .name = PRODUCER_SWIFT_PROFILE,
    .flags = OBSERVES_WORK | DESCRIBES_OTHER_JOB,
    .shared_rules = &profile_rules,
};
