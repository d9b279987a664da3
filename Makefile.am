AM_CPPFLAGS = -include config.h -I$(top_srcdir)/src \
	-DINSTALLED_PROGRAMS='"$(bindir)"' -DINSTALLED_LIBRARIES='"$(pkglibexecdir)"'
AM_CFLAGS = -std=gnu11 -pthread $(SANITIZER_CFLAGS) $(WARNING_CFLAGS)
LDADD = libstats.a

# It holds those two paths, which configure may change.
KNOWS_PREFIX = src/process/installed.$(OBJEXT)
$(KNOWS_PREFIX): Makefile

## The tools

bin_PROGRAMS = stats-collect stats-launch stats-merge stats-compare stats-replay stats-flame \
	stats-explain stats-export stats-post stats-pr stats-history process-stats-dir
dist_man_MANS = man/stats-collect.1 man/stats-launch.1 man/stats-merge.1 man/stats-compare.1 \
	man/stats-replay.1 man/stats-flame.1 man/stats-explain.1 man/stats-export.1 man/process-stats-dir.1 \
	man/stats-post.1 man/stats-pr.1 man/stats-history.1 man/stats-annotate.1 man/profile-compiler-build.1 \
	man/compiler-stats.5

stats_collect_SOURCES = src/tools/collect.c
stats_launch_SOURCES = src/tools/launch.c
stats_merge_SOURCES = src/tools/merge.c
stats_compare_SOURCES = src/tools/compare.c
stats_replay_SOURCES = src/tools/replay.c
stats_explain_SOURCES = src/tools/explain.c
stats_export_SOURCES = src/tools/export.c
stats_pr_SOURCES = src/tools/pr.c

EMBED_PAGE = $(AM_V_GEN)$(top_srcdir)/scripts/embed-page

stats_flame_SOURCES = src/tools/flame.c
nodist_stats_flame_SOURCES = flame_page.c
flame_page.c: src/write/flame/page.html src/write/flame/page.css src/write/flame/page.js
	$(EMBED_PAGE) $(top_srcdir)/src/write/flame $@

stats_history_SOURCES = src/tools/history.c
nodist_stats_history_SOURCES = history_page.c
history_page.c: src/history/page/page.html src/history/page/page.css src/history/page/page.js
	$(EMBED_PAGE) $(top_srcdir)/src/history/page $@

# Only these two link libcurl, which is slow to load.
HTTP = src/base/http.c src/base/http.h
stats_post_LDADD = $(LDADD) $(CURL_LIBS)
process_stats_dir_LDADD = $(LDADD) $(CURL_LIBS)
process_stats_dir_SOURCES = src/tools/process_stats_dir.c
if HAVE_LIBCURL
process_stats_dir_SOURCES += $(HTTP)
stats_post_SOURCES = src/tools/post.c $(HTTP) \
	src/post/client.c src/post/client.h \
	src/post/draft.c src/post/draft.h \
	src/post/forge.c src/post/forge.h \
	src/post/publish.c src/post/publish.h \
	src/post/search.c src/post/search.h \
	src/post/server.c src/post/server.h \
	src/post/target.c src/post/target.h \
	src/post/variable.h \
	src/post/workflow_run.c src/post/workflow_run.h
else
stats_post_SOURCES = src/tools/post_left_out.c
endif

# The scripts are copied beside the programs, so that they find them before they are installed.
nodist_bin_SCRIPTS = stats-annotate profile-compiler-build
$(nodist_bin_SCRIPTS): scripts/stats-annotate scripts/profile-compiler-build
	$(AM_V_GEN)cp -f $(top_srcdir)/scripts/$@ $@

## Completions and docs

TOOLS = $(bin_PROGRAMS) $(nodist_bin_SCRIPTS)
COMPLETION = $(top_srcdir)/scripts/completion
bashcompletiondir = $(datadir)/bash-completion/completions
zshcompletiondir = $(datadir)/zsh/site-functions
noinst_DATA = completion.bash
zshcompletion_DATA = _compiler_stats
completion.bash: scripts/completion/suggest.sh scripts/completion/bash.sh Makefile
	$(AM_V_GEN)sed 's/@''TOOLS@/$(TOOLS)/' $(COMPLETION)/suggest.sh $(COMPLETION)/bash.sh >$@
_compiler_stats: scripts/completion/suggest.sh scripts/completion/zsh.zsh Makefile
	$(AM_V_GEN)echo '#compdef $(TOOLS)' | cat - $(COMPLETION)/suggest.sh $(COMPLETION)/zsh.zsh >$@

# The manual refers to these. Patterns, so that a new page need not be listed.
DOCS = LICENSE NEWS README.md docs/*.* docs/examples/*
# bash looks for a file with the command's name.
install-data-local: completion.bash
	$(MKDIR_P) "$(DESTDIR)$(bashcompletiondir)" "$(DESTDIR)$(docdir)/docs/examples"
	for tool in $(TOOLS); do \
	    $(INSTALL_DATA) completion.bash "$(DESTDIR)$(bashcompletiondir)/$$tool" || exit; \
	done
	for page in $$(cd $(top_srcdir) && echo $(DOCS)); do \
	    $(INSTALL_DATA) $(top_srcdir)/$$page "$(DESTDIR)$(docdir)/$$page" || exit; \
	done
uninstall-local:
	for tool in $(TOOLS); do rm -f "$(DESTDIR)$(bashcompletiondir)/$$tool"; done
	for page in $$(cd $(top_srcdir) && echo $(DOCS)); do rm -f "$(DESTDIR)$(docdir)/$$page"; done

## The preloaded libraries
# They run inside other programs, so they need nothing but libc and get no sanitizer. Built as
# programs, they need no libtool.

if HAVE_PRELOAD
pkglibexec_PROGRAMS = stats-catch.so stats-guest.so
endif
# musl's programs load them too, and musl lacks the fortified calls. -Wp comes after any -D.
PRELOAD_CFLAGS = -std=gnu11 -fPIC -Wp,-U_FORTIFY_SOURCE $(WARNING_CFLAGS)
stats_catch_so_SOURCES = src/preload/catch.c src/preload/command_log.c src/preload/command_log.h \
	src/preload/protocol.h
stats_catch_so_CFLAGS = $(PRELOAD_CFLAGS)
stats_catch_so_LDFLAGS = -shared
stats_catch_so_LDADD =
stats_guest_so_SOURCES = src/preload/clock.c src/preload/divert.c src/preload/guest.h src/preload/maps.c \
	src/preload/variable.c
stats_guest_so_CFLAGS = $(PRELOAD_CFLAGS)
stats_guest_so_LDFLAGS = -shared
stats_guest_so_LDADD =

## What the tools share

noinst_LIBRARIES = libstats.a
ARFLAGS = cr
libstats_a_SOURCES =
include src/base/sources.am
include src/model/sources.am
include src/process/sources.am
include src/input/sources.am
include src/read/sources.am
include src/store/sources.am
include src/compile/sources.am
include src/compilers/sources.am
include src/load/sources.am
include src/launch/sources.am
include src/wrap/sources.am
include src/merge/sources.am
include src/judge/sources.am
include src/replay/sources.am
include src/explain/sources.am
include src/write/sources.am
include src/cli/sources.am
include src/pr/sources.am
include src/history/sources.am
include src/swift-script/sources.am

## The tests

if HAVE_CMOCKA
check_PROGRAMS = tests/base/amount_test tests/base/text_test tests/base/scanner_test \
	tests/base/scanner_portable_test tests/launch/launch_test tests/judge/statistics_test \
	tests/base/csv_test tests/base/csv_portable_test tests/replay/replay_test \
	tests/judge/estimate_test tests/history/search_test
endif
TEST_LDADD = libstats.a -lcmocka
tests_base_amount_test_LDADD = $(TEST_LDADD)
tests_base_text_test_LDADD = $(TEST_LDADD)
tests_base_scanner_test_LDADD = $(TEST_LDADD)
tests_launch_launch_test_LDADD = $(TEST_LDADD)
tests_judge_statistics_test_LDADD = $(TEST_LDADD)
tests_replay_replay_test_LDADD = $(TEST_LDADD)
tests_judge_estimate_test_LDADD = $(TEST_LDADD)
tests_history_search_test_LDADD = $(TEST_LDADD)
tests_base_csv_test_LDADD = $(TEST_LDADD)
# The same tests again, on the code that a CPU without vector instructions gets.
tests_base_scanner_portable_test_SOURCES = tests/base/scanner_test.c src/base/scanner.c
tests_base_scanner_portable_test_CPPFLAGS = $(AM_CPPFLAGS) -DSCANNER_PORTABLE
tests_base_scanner_portable_test_LDADD = $(TEST_LDADD)
tests_base_csv_portable_test_SOURCES = tests/base/csv_test.c src/base/csv_plain.c
tests_base_csv_portable_test_CPPFLAGS = $(AM_CPPFLAGS) -DCSV_PLAIN_PORTABLE
tests_base_csv_portable_test_LDADD = $(TEST_LDADD)

check-local: all $(check_PROGRAMS)
	$(AM_V_at)$(top_srcdir)/tests/run $(check_PROGRAMS)

installcheck-local:
	$(top_srcdir)/tests/installed "$(DESTDIR)$(bindir)"

CLEANFILES = tests.tap *_page.c $(nodist_bin_SCRIPTS) completion.bash _compiler_stats

## The tarball

EXTRA_DIST = LICENSE NEWS README.md action.yml docs scripts src templates testdata tests
# Whole folders are taken, with whatever a build or a test has left in them.
dist-hook:
	chmod -R u+w "$(distdir)"
	find "$(distdir)" \( -name __pycache__ -o -name .deps -o -name .dirstamp -o -name '*.o' \
	    -o -name '*_test' -o -name '*~' \) -prune -exec rm -rf {} +
