/* How much memory a replay may use, and the identities that it goes by. */
#include <stdlib.h>

#include "../support/support.h"
#include "base/files.h"
#include "model/identity.h"
#include "replay/memory.h"

static void put(const char *top, const char *directory, const char *name, const char *text)
{
    Arena arena = {0};
    assert_true(directories_make(arena_format(&arena, "%s/%s", top, directory)));
    assert_true(file_write(arena_format(&arena, "%s/%s/%s", top, directory, name), text_of(text)));
    arena_release(&arena);
}

TEST(memory_is_the_least_that_the_machine_and_any_group_allow)
{
    char top[] = "memory-XXXXXX";
    assert_non_null(mkdtemp(top));
    assert_true(memory_available_below(top) == AMOUNT_LIMIT);
    put(top, "proc", "meminfo", "MemFree: 1 kB\nMemAvailable:    1000 kB\n");
    assert_true(memory_available_below(top) == 1024000 * AMOUNT_ONE);

    put(top, "proc/self", "cgroup", "0::/outer/inner\n");
    put(top, "sys/fs/cgroup/outer/inner", "memory.max", "max\n");
    put(top, "sys/fs/cgroup/outer", "memory.max", "9000\n");
    put(top, "sys/fs/cgroup/outer", "memory.current", "5000\n");
    put(top, "sys/fs/cgroup/outer", "memory.stat", "anon 2000\nfile 3000\nfile_dirty 1\n");
    assert_true(memory_available_below(top) == 7000 * AMOUNT_ONE);

    put(top, "proc/self", "cgroup", "5:cpu:/\n4:memory:/job\n");
    put(top, "sys/fs/cgroup/memory/job", "memory.limit_in_bytes", "800\n");
    assert_true(memory_available_below(top) == 800 * AMOUNT_ONE);
    assert_true(tree_remove(top));
}

TEST(an_identity_is_read_back_and_only_a_whole_one_proves_anything)
{
    Arena arena = {0};
    Identity whole = {{1, 0xffffffffffffffff, 0, 4, 5}, true, true};
    assert_string_equal(identity_format(&whole, &arena), "1-ffffffffffffffff-0-4-5-whole");
    Identity same = identity_parse("1-ffffffffffffffff-0-4-5-whole");
    Identity partial = identity_parse("1-ffffffffffffffff-0-4-5-partial");
    assert_true(identities_are_equal(&whole, &same));
    assert_false(identities_are_equal(&partial, &partial));
    assert_int_equal(identities_differences(&whole, &partial), 0);
    assert_false(identity_parse("1-2").is_known);
    assert_int_equal(identities_differences(&whole, &(Identity){0}), DIFFERS_IN_COMPILER);
    arena_release(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(memory_is_the_least_that_the_machine_and_any_group_allow),
        cmocka_unit_test(an_identity_is_read_back_and_only_a_whole_one_proves_anything)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
