#include "replay/system.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdint.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sched.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#endif
#if defined HAVE_LINUX_LANDLOCK_H && defined SYS_landlock_create_ruleset
#include <linux/landlock.h>
#define HAVE_LANDLOCK
#endif

#include "process/child.h"

void system_reap(pid_t which)
{
    while (waitpid(which, NULL, 0) > 0 || errno == EINTR) {
    }
}

pid_t system_fork_group(void)
{
    pid_t leader = child_fork();
    /* Both do this, since either may run first. */
    if (leader >= 0)
        setpgid(leader, 0);
    return leader;
}

void system_end_group(pid_t leader)
{
    kill(-leader, SIGKILL);
    system_reap(-leader);
}

#ifdef __linux__
void system_list_cores(Cores *cores)
{
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0 ||
        sched_setaffinity(0, sizeof allowed, &allowed) != 0)
        return;
    for (unsigned core = 0; core < CPU_SETSIZE; core++)
        if (CPU_ISSET(core, &allowed))
            VECTOR_PUSH(*cores, (int)core);
}

bool system_pin(int core)
{
    cpu_set_t only;
    CPU_ZERO(&only);
    CPU_SET((unsigned)core, &only);
    return sched_setaffinity(0, sizeof only, &only) == 0;
}

void system_shorten_turns(void)
{
    enum { TURN_NANOSECONDS = 400000 };
    /* The kernel's sched_attr, which older C libraries lack. */
    struct {
        uint32_t size, policy;
        uint64_t flags;
        int32_t nice;
        uint32_t priority;
        uint64_t runtime, deadline, period;
    } attributes;
    if (syscall(SYS_sched_getattr, 0, &attributes, sizeof attributes, 0) != 0 ||
        attributes.priority)
        return;
    attributes.runtime = TURN_NANOSECONDS;
    syscall(SYS_sched_setattr, 0, &attributes, 0);
}
#else
void system_list_cores(Cores *cores)
{
    (void)cores;
}

bool system_pin(int core)
{
    (void)core;
    return false;
}

void system_shorten_turns(void)
{
}
#endif

#ifdef HAVE_LANDLOCK
/* Older headers lack these two, which came with versions 2 and 3. */
enum { ACCESS_REFER = 1 << 13, ACCESS_TRUNCATE = 1 << 14 };

static void allow(int ruleset, const char *path, uint64_t access)
{
    struct landlock_path_beneath_attr rule = {.allowed_access = access,
                                              .parent_fd = open(path, O_PATH | O_CLOEXEC)};
    if (rule.parent_fd < 0)
        return;
    syscall(SYS_landlock_add_rule, ruleset, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
    close(rule.parent_fd);
}

void system_confine_writes(const Words *paths)
{
    long version = syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
    /* The first forbids all renaming between directories, which compilers do. */
    if (version < 2)
        return;
    uint64_t on_files = LANDLOCK_ACCESS_FS_WRITE_FILE | (version >= 3 ? ACCESS_TRUNCATE : 0);
    struct landlock_ruleset_attr rules = {
        .handled_access_fs = on_files | ACCESS_REFER | LANDLOCK_ACCESS_FS_REMOVE_DIR |
                             LANDLOCK_ACCESS_FS_REMOVE_FILE | LANDLOCK_ACCESS_FS_MAKE_DIR |
                             LANDLOCK_ACCESS_FS_MAKE_REG | LANDLOCK_ACCESS_FS_MAKE_SYM};
    int ruleset = (int)syscall(SYS_landlock_create_ruleset, &rules, sizeof rules, 0);
    if (ruleset < 0)
        return;
    allow(ruleset, "/dev", on_files);
    for (size_t i = 0; i < paths->count; i++)
        allow(ruleset, paths->items[i], rules.handled_access_fs);
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    syscall(SYS_landlock_restrict_self, ruleset, 0);
    close(ruleset);
}
#else
void system_confine_writes(const Words *paths)
{
    (void)paths;
}
#endif
