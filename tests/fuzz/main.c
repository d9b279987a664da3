/* libFuzzer's entry points. FUZZ_TARGET names the target. */
#include <stdint.h>
#include <stdlib.h>

#include "fuzz.h"

typedef struct {
    const char *name;
    bool (*run)(Text input, const char *file);
    const char *file;
} Target;

/* Those with one function differ in their seeds, which decide the format. */
static const Target targets[] = {
    {"log", fuzz_stats, "build.log"},
    {"gcc-files", fuzz_stats, "a.c.sarif"},
    {"perf", fuzz_stats, "perf.txt"},
    {"folded", fuzz_stats, "a.folded"},
    {"swift-trace", fuzz_stats, "trace-1-swift-frontend-M-a.swift-linux-o-O-1.csv"},
    {"generic-json", fuzz_stats, "a.json"},
    {"generic-table", fuzz_stats, "a.csv"},
    {"summary", fuzz_stats, "a.csv"},
    {"collection", fuzz_stats, "stats-job.json"},
    {"clang", fuzz_stats, "a.c.json"},
    {"counters", fuzz_script, "stats-1-swift-frontend-M-a.swift-linux-o-O-1.json"},
    {"oxcaml", fuzz_stats, "profile.a1b2c3.csv"},
    {"records", fuzz_stats, "a.csv"},
    {"scanner", fuzz_scanner, "a.json"},
    {"values", fuzz_values, NULL},
    {"command", fuzz_command, "command"},
};

static const Target *target;
/* A seed that is refused tests little, so it must be mended. */
static bool takes_only_seeds;

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    (void)argc, (void)argv;
    const char *name = getenv("FUZZ_TARGET");
    for (size_t i = 0; name && i < COUNT_OF(targets); i++)
        if (string_is(name, targets[i].name))
            target = &targets[i];
    CHECK(target);
    takes_only_seeds = getenv("FUZZ_SEEDS");
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *copy = memory_zeroed(size + 1, 1);
    memcpy(copy, data, size);
    bool is_accepted = target->run((Text){copy, size}, target->file);
    CHECK(is_accepted || !size || !takes_only_seeds);
    free(copy);
    return 0;
}

void check_failed(const char *condition, const char *file, int line)
{
    fprintf(stderr, "%s:%d: does not hold: %s\n", file, line, condition);
    abort();
}
