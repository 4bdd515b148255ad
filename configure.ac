AC_PREREQ([2.69])
AC_INIT([tinsel], [0.1])
AC_CONFIG_SRCDIR([lang/model/model.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
# The makefiles use GNU make's pattern rules and functions.
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
AC_PROG_RANLIB
AC_PROG_AWK

dnl TINSEL_NEED_PROG(VARIABLE, NAMES, DEBIAN-PACKAGE)
AC_DEFUN([TINSEL_NEED_PROG],
  [AC_ARG_VAR([$1], [the $3 program])
   AC_CHECK_PROGS([$1], [$2])
   AS_IF([test -z "$$1"],
     [AC_MSG_ERROR([found none of: $2. Install $3, or set $1.])])])

# A tarball has their output.
AS_IF([test -f "$srcdir/lang/syntax/parser.c"], [: "${RE2C:=re2c}" "${BISON:=bison}"])
TINSEL_NEED_PROG([RE2C], [re2c], [re2c])
TINSEL_NEED_PROG([BISON], [bison], [bison])
TINSEL_NEED_PROG([LLVM_CONFIG], [llvm-config-19 llvm-config-22 llvm-config],
  [llvm-19-dev])

PKG_CHECK_MODULES([GLIB], [glib-2.0 >= 2.74 gio-2.0])
PKG_CHECK_MODULES([GMP], [gmp])
PKG_CHECK_MODULES([JANSSON], [jansson >= 2.11])
AC_CHECK_LIB([cadical], [ccadical_init],
  [AC_SUBST([CADICAL_LIBS], ['-lcadical -lstdc++ -lm'])],
  [AC_MSG_ERROR([tinsel needs CaDiCaL (Debian: libcadical-dev).])], [-lstdc++ -lm])

AC_MSG_CHECKING([the version of LLVM])
llvm_version=$("$LLVM_CONFIG" --version)
llvm_major=${llvm_version%%.*}
AC_MSG_RESULT([$llvm_version])
AS_CASE([$llvm_major], [19|2[[0-2]]], [],
  [AC_MSG_ERROR([tinsel needs LLVM 19 to 22. Set LLVM_CONFIG to its llvm-config.])])
llvm_libdir=$("$LLVM_CONFIG" --libdir)
AC_SUBST([LLVM_CFLAGS], ["-isystem $("$LLVM_CONFIG" --includedir)"])
AC_SUBST([LLVM_LIBS],
  ["-L$llvm_libdir -Wl,-rpath,$llvm_libdir $("$LLVM_CONFIG" --libs)"])

dnl TINSEL_LLVM_TOOL(VARIABLE, NAME): a tool for tests, of LLVM's own version.
AC_DEFUN([TINSEL_LLVM_TOOL],
  [AC_ARG_VAR([$1], [the $2 program, for tests])
   AC_CHECK_PROGS([$1], [$2-$llvm_major $2], [$2])])

dnl TINSEL_LINTER(VARIABLE, NAME): the same, for a tool whose settings fit no older
dnl version. If it is missing, this is where it will be once it is installed.
AC_DEFUN([TINSEL_LINTER],
  [AC_ARG_VAR([$1], [the $2 program, for make lint])
   AC_CHECK_PROGS([$1], [$2-$llvm_major], [$("$LLVM_CONFIG" --bindir)/$2])])

TINSEL_LINTER([CLANG_FORMAT], [clang-format])
TINSEL_LINTER([CLANG_TIDY], [clang-tidy])
TINSEL_LLVM_TOOL([CLANG], [clang])
TINSEL_LLVM_TOOL([LLVM_MC], [llvm-mc])
TINSEL_LLVM_TOOL([LLVM_NM], [llvm-nm])
TINSEL_LLVM_TOOL([LLVM_OBJCOPY], [llvm-objcopy])
TINSEL_LLVM_TOOL([LLVM_OBJDUMP], [llvm-objdump])

AC_ARG_ENABLE([werror],
  [AS_HELP_STRING([--enable-werror], [make compiler warnings errors])])
WARNING_CFLAGS='-Wall -Wextra'
AS_IF([test "$enable_werror" = yes], [WARNING_CFLAGS="$WARNING_CFLAGS -Werror"])
AC_SUBST([WARNING_CFLAGS])

AC_ARG_ENABLE([sanitizers],
  [AS_HELP_STRING([--enable-sanitizers], [build tinsel with ASan and UBSan])])
AM_CONDITIONAL([SANITIZED], [test "$enable_sanitizers" = yes])

AC_ARG_WITH([qemu],
  [AS_HELP_STRING([--with-qemu=SOURCE],
     [take QEMU's source from a folder or a release tarball instead of fetching it])],
  [AS_IF([test -f "$withval/tcg/tcg.c"], [USER_QEMU_SOURCE=$(cd "$withval" && pwd)],
     [test -f "$withval"],
     [USER_QEMU_SOURCE=$(cd "$(dirname "$withval")" && pwd)/$(basename "$withval")],
     [AC_MSG_ERROR([--with-qemu: $withval is neither QEMU's source nor a tarball])])])
AC_SUBST([USER_QEMU_SOURCE])

AC_ARG_WITH([stock-qemu],
  [AS_HELP_STRING([--with-stock-qemu=DIR],
     [use the unchanged QEMU already built in DIR as the baseline])],
  [AS_IF([test -f "$withval/build.ninja"], [USER_QEMU_STOCK=$(cd "$withval" && pwd)],
     [AC_MSG_ERROR([--with-stock-qemu: $withval/build.ninja does not exist])])])
AC_SUBST([USER_QEMU_STOCK])

AC_ARG_VAR([QEMU_CC], [the C compiler for QEMU (default: CC, through ccache if installed)])
# The trees have most of their files in common.
AC_CHECK_PROG([CCACHE], [ccache], [ccache])
: "${QEMU_CC:=${CCACHE:+$CCACHE }$CC}"

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
