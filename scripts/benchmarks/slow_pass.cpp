// A clang plugin that makes the pass named PASS take PERCENT more CPU time, and changes nothing
// else.
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/PassPlugin.h>

#include <time.h>

static double began;

static double now()
{
    timespec time;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
    return double(time.tv_sec) + double(time.tv_nsec) / 1e9;
}

static void before(llvm::StringRef pass, llvm::Any)
{
    if (pass == PASS)
        began = now();
}

// Each wait overshoots by part of a clock reading, which is taken off the next.
static void after(llvm::StringRef pass, llvm::Any, const llvm::PreservedAnalyses &)
{
    static double owed;
    if (pass != PASS)
        return;
    double ended = now();
    double reached = ended;
    owed += (ended - began) * PERCENT / 100;
    while (reached - ended < owed)
        reached = now();
    owed -= reached - ended;
}

extern "C" llvm::PassPluginLibraryInfo llvmGetPassPluginInfo()
{
    return {LLVM_PLUGIN_API_VERSION, "slow-pass", "1", [](llvm::PassBuilder &builder) {
                auto *callbacks = builder.getPassInstrumentationCallbacks();
                callbacks->registerBeforeNonSkippedPassCallback(before);
                // In front, so that it runs before the trace's event for the pass is closed.
                callbacks->registerAfterPassCallback(after, true);
            }};
}
