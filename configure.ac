AC_PREREQ([2.69])
AC_INIT([compiler-stats], [0.1.0])
AC_CONFIG_SRCDIR([src/tools/collect.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-pax -Wall])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
AM_PROG_AR
AC_PROG_RANLIB

AC_CHECK_TYPE([__int128], [],
    [AC_MSG_ERROR([exact sums need __int128: use gcc or clang on a 64-bit system])])
AC_CHECK_DECLS([environ], [], [], [[#include <unistd.h>]])
AC_SEARCH_LIBS([pthread_create], [pthread])
AC_SEARCH_LIBS([sqrtl], [m])

dnl STATS_REQUIRE(NAME, HEADER, LIBRARY, FUNCTION, DEBIAN-PACKAGE, FEDORA-PACKAGE)
AC_DEFUN([STATS_REQUIRE], [
    stats_found=yes
    AC_CHECK_HEADER([$2], [AC_SEARCH_LIBS([$4], [$3], [], [stats_found=no])], [stats_found=no],
        [[#define PCRE2_CODE_UNIT_WIDTH 8]])
    AS_IF([test $stats_found = no], [stats_missing="$stats_missing
  $1: install $5 (Debian, Ubuntu) or $6 (Fedora)"])
])
stats_missing=
STATS_REQUIRE([libcsv], [csv.h], [csv], [csv_parse], [libcsv-dev], [libcsv-devel])
STATS_REQUIRE([jansson], [jansson.h], [jansson], [json_object_seed], [libjansson-dev], [jansson-devel])
STATS_REQUIRE([PCRE2], [pcre2.h], [pcre2-8], [pcre2_compile_8], [libpcre2-dev], [pcre2-devel])
AS_IF([test -n "$stats_missing"], [AC_MSG_ERROR([these libraries are missing:$stats_missing])])

dnl STATS_LEAVE_OUT(TEXT): for the last lines here, and for --version.
AC_DEFUN([STATS_LEAVE_OUT], [stats_left_out="${stats_left_out}Left out, $1.\\n"])
stats_left_out=

AC_CANONICAL_HOST
AS_CASE([$host_os], [linux*], [stats_preload=yes], [stats_preload=no])
AM_CONDITIONAL([HAVE_PRELOAD], [test $stats_preload = yes])
AS_IF([test $stats_preload = yes], [
    AC_SEARCH_LIBS([dlsym], [dl])
    AC_CHECK_HEADERS([linux/landlock.h])
    dnl The launcher and the preloaded libraries start thousands of times, and must load nothing spare.
    LDFLAGS="-Wl,--as-needed $LDFLAGS"
], [STATS_LEAVE_OUT([off Linux: catching compilers without stats-launch, and pairing them])])

AC_ARG_WITH([libcurl], [AS_HELP_STRING([--without-libcurl], [leave out stats-post and --lnt-submit])])
stats_curl=no
AS_IF([test "$with_libcurl" != no],
    [AC_CHECK_HEADER([curl/curl.h], [AC_CHECK_LIB([curl], [curl_url], [stats_curl=yes])])])
AS_IF([test $stats_curl = yes],
    [AC_DEFINE([HAVE_LIBCURL], [1], [Define if libcurl is there.]) AC_SUBST([CURL_LIBS], [-lcurl])],
    [test "$with_libcurl" = yes], [AC_MSG_ERROR([libcurl is missing: install libcurl4-openssl-dev])],
    [STATS_LEAVE_OUT([without libcurl: stats-post and --lnt-submit])])
AM_CONDITIONAL([HAVE_LIBCURL], [test $stats_curl = yes])

AC_ARG_WITH([libarchive],
    [AS_HELP_STRING([--without-libarchive], [leave out reading archives and compressed files])])
stats_archive=no
dnl libarchive does not check gzip's checksum, so zlib reads gzip.
AS_IF([test "$with_libarchive" != no], [AC_CHECK_HEADER([archive.h], [AC_CHECK_HEADER([zlib.h],
    [AC_SEARCH_LIBS([inflate], [z],
        [AC_SEARCH_LIBS([archive_read_support_filter_zstd], [archive], [stats_archive=yes])])])])])
AS_IF([test $stats_archive = yes],
    [AC_DEFINE([HAVE_LIBARCHIVE], [1], [Define if libarchive is there.])],
    [test "$with_libarchive" = yes],
    [AC_MSG_ERROR([libarchive is missing: install libarchive-dev and zlib1g-dev])],
    [STATS_LEAVE_OUT([without libarchive: reading archives and compressed files])])

AC_ARG_WITH([libelf], [AS_HELP_STRING([--without-libelf], [leave out measuring code size])])
stats_elf=no
AS_IF([test "$with_libelf" != no],
    [AC_CHECK_HEADER([gelf.h], [AC_SEARCH_LIBS([gelf_getshdr], [elf], [stats_elf=yes])])])
AS_IF([test $stats_elf = yes],
    [AC_DEFINE([HAVE_LIBELF], [1], [Define if libelf is there.])],
    [test "$with_libelf" = yes], [AC_MSG_ERROR([libelf is missing: install libelf-dev])],
    [STATS_LEAVE_OUT([without libelf: measuring code size])])

AC_SEARCH_LIBS([__cxa_demangle], [stdc++ c++abi],
    [AC_DEFINE([HAVE_CXA_DEMANGLE], [1], [Define if C++ names can be demangled.])],
    [STATS_LEAVE_OUT([without a C++ runtime library: demangling C++ names])])

AC_CHECK_LIB([cmocka], [_cmocka_run_group_tests], [stats_cmocka=yes], [stats_cmocka=no])
AM_CONDITIONAL([HAVE_CMOCKA], [test $stats_cmocka = yes])

for stats_flag in -Wall -Wextra -Wshadow -Wconversion -Wformat=2 -Wno-format-nonliteral \
    -Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings -Wundef -Wvla; do
    stats_saved=$CFLAGS
    CFLAGS="$CFLAGS -Werror $stats_flag"
    AC_COMPILE_IFELSE([AC_LANG_SOURCE([[int main(void) { return 0; }]])],
        [WARNING_CFLAGS="$WARNING_CFLAGS $stats_flag"])
    CFLAGS=$stats_saved
done
AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AS_IF([test "$enable_werror" = yes], [WARNING_CFLAGS="$WARNING_CFLAGS -Werror"])
AC_SUBST([WARNING_CFLAGS])

AC_ARG_ENABLE([sanitizers], [AS_HELP_STRING([--enable-sanitizers], [build with ASan and UBSan])])
AS_IF([test "$enable_sanitizers" = yes],
    [SANITIZER_CFLAGS="-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer"])
AC_SUBST([SANITIZER_CFLAGS])

AC_DEFINE_UNQUOTED([LEFT_OUT], ["$stats_left_out"], [A line for each thing that this build lacks.])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT

AC_MSG_NOTICE([$PACKAGE_STRING will be installed under $prefix])
printf %b "$stats_left_out" >&2
