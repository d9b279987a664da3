AM_CPPFLAGS = -include config.h -I$(top_srcdir)/src \
	-DINSTALLED_PROGRAMS='"$(bindir)"' -DINSTALLED_LIBRARIES='"$(pkglibexecdir)"'
AM_CFLAGS = -std=gnu11 -pthread $(SANITIZER_CFLAGS) $(WARNING_CFLAGS)
LDADD = libstats.a

## The tools

bin_PROGRAMS = stats-collect stats-launch stats-merge stats-compare stats-replay stats-flame \
	stats-export process-stats-dir
dist_man_MANS = man/stats-collect.1 man/stats-launch.1 man/stats-merge.1 man/stats-compare.1 \
	man/stats-replay.1 man/stats-flame.1 man/stats-export.1 man/process-stats-dir.1 \
	man/stats-pr.1 man/stats-annotate.1 man/profile-compiler-build.1 man/compiler-stats.5

stats_collect_SOURCES = src/tools/collect.c
stats_launch_SOURCES = src/tools/launch.c
stats_merge_SOURCES = src/tools/merge.c
stats_compare_SOURCES = src/tools/compare.c
stats_replay_SOURCES = src/tools/replay.c
stats_export_SOURCES = src/tools/export.c

stats_flame_SOURCES = src/tools/flame.c
nodist_stats_flame_SOURCES = flame_page.c
FLAME_PAGE = src/write/flame/page.html src/write/flame/page.css src/write/flame/page.js
flame_page.c: $(FLAME_PAGE)
	$(AM_V_GEN)for kind in html css js; do \
	    echo "const unsigned char flame_page_$$kind[] = {" && \
	    od -An -v -tu1 "$(top_srcdir)/src/write/flame/page.$$kind" | sed 's/[0-9][0-9]*/&,/g' && \
	    echo '0};' || exit; \
	done >$@.part && mv $@.part $@

# Only these two link libcurl, which is slow to load.
HTTP = src/base/http.c src/base/http.h
stats_post_LDADD = $(LDADD) $(CURL_LIBS)
stats_post_SOURCES = src/tools/post.c $(HTTP) \
	src/post/client.c src/post/client.h \
	src/post/draft.c src/post/draft.h \
	src/post/forge.c src/post/forge.h \
	src/post/publish.c src/post/publish.h \
	src/post/search.c src/post/search.h \
	src/post/target.c src/post/target.h
process_stats_dir_LDADD = $(LDADD) $(CURL_LIBS)
process_stats_dir_SOURCES = src/tools/process_stats_dir.c \
	src/compat/catapult.c \
	src/compat/changes.c src/compat/changes.h \
	src/compat/compare.c \
	src/compat/directory.c src/compat/directory.h \
	src/compat/evaluate.c \
	src/compat/expression.c src/compat/expression.h \
	src/compat/incrementality.c \
	src/compat/layout.c src/compat/layout.h \
	src/compat/lnt.c \
	src/compat/modules.c \
	src/compat/profiles.c \
	src/compat/request.h \
	src/compat/selection.c src/compat/selection.h \
	src/compat/stats.c src/compat/stats.h
if HAVE_LIBCURL
bin_PROGRAMS += stats-post
dist_man_MANS += man/stats-post.1
process_stats_dir_SOURCES += $(HTTP)
endif

# The scripts are copied beside the programs, so that they find them before they are installed.
nodist_bin_SCRIPTS = stats-pr stats-annotate profile-compiler-build
$(nodist_bin_SCRIPTS): scripts/stats-pr scripts/stats-annotate scripts/profile-compiler-build
	$(AM_V_GEN)cp -f $(top_srcdir)/scripts/$@ $@

## The preloaded libraries
# They run inside other programs, so they need nothing but libc and get no sanitizer. Built as
# programs, they need no libtool.

if HAVE_PRELOAD
pkglibexec_PROGRAMS = stats-catch.so stats-gcc.so stats-guest.so
endif
PRELOAD_CFLAGS = -std=gnu11 -fPIC $(WARNING_CFLAGS)
stats_catch_so_SOURCES = src/launch/catch.c
stats_catch_so_CFLAGS = $(PRELOAD_CFLAGS)
stats_catch_so_LDFLAGS = -shared
stats_catch_so_LDADD =
stats_gcc_so_SOURCES = src/launch/fine_clock.c src/launch/fine_clock.h
stats_gcc_so_CFLAGS = $(PRELOAD_CFLAGS)
stats_gcc_so_LDFLAGS = -shared
stats_gcc_so_LDADD =
stats_guest_so_SOURCES = src/replay/guest.c src/replay/guest.h
stats_guest_so_CFLAGS = $(PRELOAD_CFLAGS)
stats_guest_so_LDFLAGS = -shared
stats_guest_so_LDADD =

## What the tools share

noinst_LIBRARIES = libstats.a
ARFLAGS = cr
libstats_a_SOURCES = \
	src/base/amount.c src/base/amount.h \
	src/base/csv_reader.c src/base/csv_reader.h \
	src/base/csv_writer.c src/base/csv_writer.h \
	src/base/demangle.c src/base/demangle.h \
	src/base/error.c src/base/error.h \
	src/base/files.c src/base/files.h \
	src/base/json.c src/base/json.h \
	src/base/lines.c src/base/lines.h \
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
	src/judge/cause.c src/judge/cause.h \
	src/judge/companions.c src/judge/companions.h \
	src/judge/compare.c src/judge/compare.h \
	src/judge/comparison.c src/judge/comparison.h \
	src/judge/court.c src/judge/court.h \
	src/judge/design.c src/judge/design.h \
	src/judge/estimate.c src/judge/estimate.h \
	src/judge/leaves.c src/judge/leaves.h \
	src/judge/match.c src/judge/match.h \
	src/judge/nesting.c src/judge/nesting.h \
	src/judge/overall.c src/judge/overall.h \
	src/judge/pairing.c src/judge/pairing.h \
	src/judge/readings.c src/judge/readings.h \
	src/judge/rows.c src/judge/rows.h \
	src/judge/significance.c src/judge/significance.h \
	src/judge/statistics.c src/judge/statistics.h \
	src/judge/threshold.c src/judge/threshold.h \
	src/judge/verdict.c src/judge/verdict.h \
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
	src/merge/baseline.c src/merge/baseline.h \
	src/merge/group.c src/merge/group.h \
	src/merge/job_facts.c src/merge/job_facts.h \
	src/merge/lanes.c src/merge/lanes.h \
	src/merge/repetitions.c src/merge/repetitions.h \
	src/merge/schedule.c src/merge/schedule.h \
	src/merge/summary.c src/merge/summary.h \
	src/merge/table.c src/merge/table.h \
	src/merge/tree.c src/merge/tree.h \
	src/merge/tree_metric.c src/merge/tree_metric.h \
	src/model/baseline.c src/model/baseline.h \
	src/model/build.c src/model/build.h \
	src/model/catalogue.c src/model/catalogue.h \
	src/model/catalogue_profiles.def \
	src/model/counter_key.c src/model/counter_key.h \
	src/model/events.c src/model/events.h \
	src/model/folded.c src/model/folded.h \
	src/model/job.c src/model/job.h \
	src/model/key.c src/model/key.h \
	src/model/manifest.c src/model/manifest.h \
	src/model/policy.c src/model/policy.h \
	src/model/profile.c src/model/profile.h \
	src/model/registry.c src/model/registry.h \
	src/model/run_marker.c src/model/run_marker.h \
	src/model/stored.c src/model/stored.h \
	src/model/unit.c src/model/unit.h \
	src/read/baseline.c src/read/baseline.h \
	src/read/clang_trace.c \
	src/read/counters.c src/read/counters.h \
	src/read/event_queue.c src/read/event_queue.h \
	src/read/folded.c src/read/folded.h \
	src/read/formats.c src/read/formats.def src/read/formats.h \
	src/read/gcc_report.c src/read/gcc_report.h \
	src/read/gcc_sarif.c \
	src/read/gcc_statistics.c \
	src/read/generic.c src/read/generic.h \
	src/read/generic_json.c \
	src/read/generic_table.c \
	src/read/llvm_stats.c \
	src/read/load.c src/read/load.h \
	src/read/log.c src/read/log.h \
	src/read/log_reports.c \
	src/read/manifest.c \
	src/read/ocaml_report.c src/read/ocaml_report.h \
	src/read/ocaml_tree.c src/read/ocaml_tree.h \
	src/read/oxcaml.c \
	src/read/oxcaml_cells.c src/read/oxcaml_cells.h \
	src/read/pattern_cache.c src/read/pattern_cache.h \
	src/read/perf_event.c src/read/perf_event.h \
	src/read/perf_script.c \
	src/read/perf_stat.c \
	src/read/profile.c src/read/profile.h \
	src/read/reader.c src/read/reader.h \
	src/read/recorder.c src/read/recorder.h \
	src/read/records.c \
	src/read/rules.c src/read/rules.h \
	src/read/rustc_report.c src/read/rustc_report.h \
	src/read/stored_rows.c src/read/stored_rows.h \
	src/read/summary.c \
	src/read/swift.c \
	src/read/swift_profile.c src/read/swift_profile.h \
	src/read/swift_trace.c \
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
	src/run/perf.c src/run/perf.h \
	src/run/perf_command.c src/run/perf_command.h \
	src/run/perf_jit.c src/run/perf_jit.h \
	src/run/process.c src/run/process.h \
	src/run/progress.c src/run/progress.h \
	src/run/signals.c src/run/signals.h \
	src/run/wrap.c src/run/wrap.h \
	src/tools/options.c src/tools/options.h \
	src/tools/program.c src/tools/program.h \
	src/tools/tool.c src/tools/tool.h \
	src/write/baseline.c src/write/baseline.h \
	src/write/chrome_trace.c src/write/chrome_trace.h \
	src/write/flame.c src/write/flame.h \
	src/write/flame_html.c \
	src/write/flame_svg.c \
	src/write/folded.c src/write/folded.h \
	src/write/headline.c src/write/headline.h \
	src/write/human.c src/write/human.h \
	src/write/lnt.c src/write/lnt.h \
	src/write/page.c src/write/page.h \
	src/write/records.c src/write/records.h \
	src/write/report.h \
	src/write/report_data.c \
	src/write/report_page.c \
	src/write/report_sections.c src/write/report_sections.h \
	src/write/report_tables.c src/write/report_tables.h \
	src/write/summary.h \
	src/write/summary_csv.c \
	src/write/summary_json.c \
	src/write/summary_oxcaml.c \
	src/write/summary_page.c

## The tests

if HAVE_CMOCKA
check_PROGRAMS = tests/unit/amount_test tests/unit/text_test tests/unit/scanner_test \
	tests/unit/scanner_portable_test tests/unit/launch_test tests/unit/statistics_test
endif
TEST_LDADD = libstats.a -lcmocka
tests_unit_amount_test_LDADD = $(TEST_LDADD)
tests_unit_text_test_LDADD = $(TEST_LDADD)
tests_unit_scanner_test_LDADD = $(TEST_LDADD)
tests_unit_launch_test_LDADD = $(TEST_LDADD)
tests_unit_statistics_test_LDADD = $(TEST_LDADD)
# The same tests again, on the scanner that a CPU without vector instructions gets.
tests_unit_scanner_portable_test_SOURCES = tests/unit/scanner_test.c src/base/scanner.c
tests_unit_scanner_portable_test_CPPFLAGS = $(AM_CPPFLAGS) -DSCANNER_PORTABLE
tests_unit_scanner_portable_test_LDADD = $(TEST_LDADD)

check-local: all $(check_PROGRAMS)
	$(AM_V_at)$(top_srcdir)/tests/run $(check_PROGRAMS)

CLEANFILES = tests.tap flame_page.c $(nodist_bin_SCRIPTS)
EXTRA_DIST = LICENSE README.md docs scripts testdata $(FLAME_PAGE) \
	tests/run tests/tools tests/unit/support.h \
	tests/against_script.py tests/browser.py tests/calibration.py tests/flame_check.py \
	tests/laws.py tests/mock_forge.py tests/mock_lnt.py tests/oracle.py \
	tests/perf_oracle.py tests/terminal.py tests/trace_check.py
