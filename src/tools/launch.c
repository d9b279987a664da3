/* stats-launch: runs a compiler, and measures it while stats-collect runs the build. */
#include "launch/launch.h"

#include "base/error.h"
#include "base/text.h"
#include "compilers/list.h"
#include "preload/protocol.h"

static const char usage[] =
    "Usage: stats-launch COMPILER [ARGUMENT]...\n"
    "Run a compiler. In a build that stats-collect runs, also measure it, whatever its name.\n"
    "\n"
    "  -h, --help               show this help\n"
    "      --version            show the version\n"
    "\n"
    "Exit status: the compiler's; 2 for bad usage.\n"
    "See stats-launch(1).\n";

int main(int argc, char **argv)
{
    message_set_tool("stats-launch");
    compilers_init();
    if (argc > 3 && string_is(argv[1], CAUGHT_OPTION))
        return launch(argv[2], argv + 3, true);
    if (argc > 1 && argv[1][0] != '-')
        return launch(argv[1], argv + 1, false);
    bool is_version = argc == 2 && string_is(argv[1], "--version");
    if (!is_version &&
        (argc != 2 || (!string_is(argv[1], "--help") && !string_is(argv[1], "-h")))) {
        message_print("give a compiler and its arguments; see --help");
        return STATUS_TROUBLE;
    }
    fputs(is_version ? "stats-launch (" PACKAGE ") " PACKAGE_VERSION "\n" LEFT_OUT : usage, stdout);
    return fflush(stdout) == 0 ? STATUS_OK : STATUS_TROUBLE;
}
