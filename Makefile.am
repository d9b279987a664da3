AM_CPPFLAGS = -include config.h -I$(top_srcdir)/src \
	-DINSTALLED_PROGRAMS='"$(bindir)"' -DINSTALLED_LIBRARIES='"$(pkglibexecdir)"'
AM_CFLAGS = -std=gnu11 -pthread $(SANITIZER_CFLAGS) $(WARNING_CFLAGS)
LDADD = libstats.a

bin_PROGRAMS = stats-collect stats-launch stats-merge stats-compare stats-replay
stats_collect_SOURCES = src/tools/collect.c
stats_launch_SOURCES = src/tools/launch.c
stats_replay_SOURCES = src/tools/replay.c
stats_merge_SOURCES = src/tools/merge.c
stats_compare_SOURCES = src/tools/compare.c

# Libraries that are preloaded into other programs, so they need nothing but libc and get no
# sanitizer. Built as programs, they need no libtool.
PRELOAD_CFLAGS = -std=gnu11 -fPIC $(WARNING_CFLAGS)
if HAVE_PRELOAD
pkglibexec_PROGRAMS = stats-catch.so stats-guest.so
endif
stats_catch_so_SOURCES = src/launch/catch.c
stats_catch_so_CFLAGS = $(PRELOAD_CFLAGS)
stats_catch_so_LDFLAGS = -shared
stats_catch_so_LDADD =
stats_guest_so_SOURCES = src/replay/guest.c src/replay/guest.h
stats_guest_so_CFLAGS = $(PRELOAD_CFLAGS)
stats_guest_so_LDFLAGS = -shared
stats_guest_so_LDADD =

dist_man_MANS = man/stats-collect.1 man/stats-launch.1 man/stats-replay.1 man/stats-merge.1 man/stats-compare.1 man/compiler-stats.5

noinst_LIBRARIES = libstats.a
ARFLAGS = cr
libstats_a_SOURCES = \
	src/base/amount.c src/base/amount.h \
	src/base/csv_reader.c src/base/csv_reader.h \
	src/base/csv_writer.c src/base/csv_writer.h \
	src/base/error.c src/base/error.h \
	src/base/files.c src/base/files.h \
	src/base/json.c src/base/json.h \
	src/base/map.c src/base/map.h \
	src/base/memory.c src/base/memory.h \
	src/base/output.c src/base/output.h \
	src/base/parallel.c src/base/parallel.h \
	src/base/path.c src/base/path.h \
	src/base/pattern.c src/base/pattern.h \
	src/base/scanner.c src/base/scanner.h \
	src/base/source.c src/base/source.h \
	src/base/spool.c src/base/spool.h \
	src/base/text.c src/base/text.h \
	src/base/words.c src/base/words.h \
	src/judge/attribute.c src/judge/attribute.h \
	src/judge/compare.c src/judge/compare.h \
	src/judge/comparison.c src/judge/comparison.h \
	src/judge/match.c src/judge/match.h \
	src/judge/pairing.c src/judge/pairing.h \
	src/judge/rows.c src/judge/rows.h \
	src/judge/threshold.c src/judge/threshold.h \
	src/launch/cc_line.c src/launch/cc_line.h \
	src/launch/child.c src/launch/child.h \
	src/launch/choices.c src/launch/choices.h \
	src/launch/clang.c \
	src/launch/compile.c src/launch/compile.h \
	src/launch/compilers.c src/launch/compilers.h \
	src/launch/counter.c src/launch/counter.h \
	src/launch/gcc.c \
	src/launch/launch.c src/launch/launch.h \
	src/launch/measure.c src/launch/measure.h \
	src/launch/ocaml.c \
	src/launch/other.c \
	src/launch/protocol.h \
	src/launch/relay.c src/launch/relay.h \
	src/launch/rustc.c \
	src/launch/swift.c \
	src/merge/group.c src/merge/group.h \
	src/merge/repetitions.c src/merge/repetitions.h \
	src/merge/summary.c src/merge/summary.h \
	src/merge/table.c src/merge/table.h \
	src/model/build.c src/model/build.h \
	src/model/catalogue.c src/model/catalogue.h \
	src/model/job.c src/model/job.h \
	src/model/key.c src/model/key.h \
	src/model/manifest.c src/model/manifest.h \
	src/model/policy.c src/model/policy.h \
	src/model/registry.c src/model/registry.h \
	src/model/run_marker.c src/model/run_marker.h \
	src/model/stored.c src/model/stored.h \
	src/model/unit.c src/model/unit.h \
	src/read/clang_trace.c \
	src/read/counters.c src/read/counters.h \
	src/read/event_queue.c src/read/event_queue.h \
	src/read/formats.c src/read/formats.h \
	src/read/llvm_stats.c \
	src/read/load.c src/read/load.h \
	src/read/manifest.c \
	src/read/oxcaml.c \
	src/read/oxcaml_cells.c src/read/oxcaml_cells.h \
	src/read/reader.c src/read/reader.h \
	src/read/records.c \
	src/read/rules.c src/read/rules.h \
	src/read/stored_rows.c src/read/stored_rows.h \
	src/read/summary.c \
	src/read/swift.c \
	src/read/timeline.c src/read/timeline.h \
	src/read/trace_profile.c src/read/trace_profile.h \
	src/read/walk.c src/read/walk.h \
	src/replay/digest.c src/replay/digest.h \
	src/replay/plan.c src/replay/plan.h \
	src/replay/recording.c src/replay/recording.h \
	src/replay/replay.c src/replay/replay.h \
	src/replay/rerun.c src/replay/rerun.h \
	src/replay/results.c src/replay/results.h \
	src/replay/round.c src/replay/round.h \
	src/replay/settled.c src/replay/settled.h \
	src/replay/stalls.c src/replay/stalls.h \
	src/replay/system.c src/replay/system.h \
	src/replay/toolchain.c src/replay/toolchain.h \
	src/run/census.c src/run/census.h \
	src/run/collection.c src/run/collection.h \
	src/run/fingerprints.c src/run/fingerprints.h \
	src/run/installed.c src/run/installed.h \
	src/run/interception.c src/run/interception.h \
	src/run/machine.c src/run/machine.h \
	src/run/ocamlparam.c src/run/ocamlparam.h \
	src/run/process.c src/run/process.h \
	src/run/progress.c src/run/progress.h \
	src/run/signals.c src/run/signals.h \
	src/run/wrap.c src/run/wrap.h \
	src/tools/options.c src/tools/options.h \
	src/tools/tool.c src/tools/tool.h \
	src/write/headline.c src/write/headline.h \
	src/write/human.c src/write/human.h \
	src/write/page.c src/write/page.h \
	src/write/records.c src/write/records.h \
	src/write/report.h \
	src/write/report_data.c \
	src/write/report_page.c \
	src/write/summary.h \
	src/write/summary_csv.c \
	src/write/summary_json.c \
	src/write/summary_oxcaml.c \
	src/write/summary_page.c

dist_bin_SCRIPTS =
check_PROGRAMS =
if HAVE_CMOCKA
check_PROGRAMS += tests/unit/amount_test tests/unit/text_test tests/unit/scanner_test \
	tests/unit/scanner_portable_test tests/unit/launch_test
endif
TEST_LDADD = libstats.a -lcmocka
tests_unit_amount_test_LDADD = $(TEST_LDADD)
tests_unit_launch_test_LDADD = $(TEST_LDADD)
tests_unit_text_test_LDADD = $(TEST_LDADD)
tests_unit_scanner_test_LDADD = $(TEST_LDADD)
# The same tests again, on the scanner that a CPU without vector instructions gets.
tests_unit_scanner_portable_test_SOURCES = tests/unit/scanner_test.c src/base/scanner.c
tests_unit_scanner_portable_test_CPPFLAGS = $(AM_CPPFLAGS) -DSCANNER_PORTABLE
tests_unit_scanner_portable_test_LDADD = $(TEST_LDADD)

check-local: $(check_PROGRAMS) $(bin_PROGRAMS) $(pkglibexec_PROGRAMS)
	$(AM_V_at)$(top_srcdir)/tests/run $(check_PROGRAMS)

CLEANFILES = tests.tap
EXTRA_DIST = LICENSE README.md docs scripts testdata \
	tests/run tests/laws.py tests/oracle.py tests/terminal.py tests/tools tests/unit/support.h

include mk/compilers.am
include mk/verdicts.am
include mk/post.am
include mk/scripts.am
include mk/exports.am
include mk/profiles.am
