AC_INIT([project], [1])
AM_INIT_AUTOMAKE([foreign subdir-objects])
AC_PROG_CC
AC_PROG_CXX
dnl With this, anything that a probe prints makes it fail.
AC_LANG_WERROR
AC_CHECK_HEADER([stddef.h], [], [AC_MSG_ERROR([a probe was disturbed])])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
