AC_PREREQ([2.69])
AC_INIT([Flamegrind], [1.1.0], [], [flamegrind])
AC_CONFIG_SRCDIR([flamegrind/profile/profile.h])
AC_CONFIG_AUX_DIR([.build-aux])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_CANONICAL_HOST
AS_CASE([$host],
  [x86_64-*linux*x32], [supported=no],
  [x86_64-*linux* | i?86-*linux* | aarch64-*linux*], [supported=yes],
  [supported=no])
AS_IF([test $supported = no],
  [AC_MSG_ERROR([Flamegrind runs on Linux on amd64, x86 and arm64, not on $host])])

AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
AC_SYS_LARGEFILE
AC_PROG_RANLIB
AM_PROG_AR
AC_PROG_LN_S

dnl FG_MISSING(WHAT, DEBIAN-PACKAGE, FEDORA-PACKAGE)
AC_DEFUN([FG_MISSING],
  [AC_MSG_ERROR([cannot find $1: install the package $2 (Debian, Ubuntu) or $3 (Fedora)])])

dnl FG_VALGRIND_VARIABLE(SHELL-VARIABLE, PKG-CONFIG-VARIABLE)
AC_DEFUN([FG_VALGRIND_VARIABLE], [$1=`$PKG_CONFIG --variable=$2 valgrind`])

# pkg.m4 is not used, so that a missing pkg-config gets a message and not a syntax error.
AC_ARG_VAR([PKG_CONFIG], [the pkg-config program])
AC_ARG_VAR([PKG_CONFIG_PATH], [folders to search first for valgrind.pc: chooses the Valgrind])
AC_PATH_TOOL([PKG_CONFIG], [pkg-config])
AS_IF([test -z "$PKG_CONFIG"], [FG_MISSING([pkg-config], [pkg-config], [pkgconf-pkg-config])])

# ---- The flamegrind program

AC_ARG_ENABLE([program],
  [AS_HELP_STRING([--disable-program], [build only the tool, which then names frames from symbols alone])],
  [], [enable_program=yes])
AM_CONDITIONAL([BUILD_PROGRAM], [test "$enable_program" = yes])
AS_IF([test "$enable_program" = yes],
  [AC_CHECK_HEADER([zlib.h], [], [FG_MISSING([zlib's header], [zlib1g-dev], [zlib-devel])])
   AC_CHECK_LIB([z], [inflate], [:], [FG_MISSING([zlib], [zlib1g-dev], [zlib-devel])])
   AC_CHECK_HEADER([elfutils/libdwelf.h], [], [FG_MISSING([libdw's headers], [libdw-dev], [elfutils-devel])])
   AC_CHECK_LIB([dw], [dwarf_get_units], [:],
     [FG_MISSING([libdw 0.171 or later], [libdw-dev], [elfutils-devel])], [-lelf])
   AC_CHECK_LIB([iberty], [cplus_demangle], [:], [FG_MISSING([libiberty], [libiberty-dev], [binutils-devel])])
   # Debian has libiberty's headers in a folder of their own, and Fedora does not.
   AC_CHECK_HEADERS([libiberty/demangle.h demangle.h], [has_demangler=yes; break], [],
     [#define HAVE_DECL_BASENAME 1])
   AS_IF([test -z "$has_demangler"], [FG_MISSING([libiberty's headers], [libiberty-dev], [binutils-devel])])])

# ---- Valgrind

AC_MSG_CHECKING([for Valgrind])
AS_IF([$PKG_CONFIG --exists valgrind], [], [FG_MISSING([Valgrind], [valgrind], [valgrind-devel])])
VALGRIND_VERSION=`$PKG_CONFIG --modversion valgrind`
FG_VALGRIND_VARIABLE([valgrind_prefix], [prefix])
FG_VALGRIND_VARIABLE([valgrind_libdir], [libdir])
FG_VALGRIND_VARIABLE([valgrind_includedir], [includedir])
FG_VALGRIND_VARIABLE([valgrind_load_address], [valt_load_address])
FG_VALGRIND_VARIABLE([VALGRIND_ARCH], [arch])
FG_VALGRIND_VARIABLE([valgrind_platform], [platform])
AC_MSG_RESULT([$VALGRIND_VERSION for $valgrind_platform in $valgrind_prefix])

AS_CASE([$valgrind_platform],
  [amd64-linux | x86-linux | arm64-linux], [],
  [AC_MSG_ERROR([Flamegrind runs on Linux on amd64, x86 and arm64, not on $valgrind_platform])])

VALGRIND=$valgrind_prefix/bin/valgrind
AS_IF([test -x "$VALGRIND"], [], [FG_MISSING([$VALGRIND], [valgrind], [valgrind])])
AS_IF([test -f "$valgrind_includedir/pub_tool_tooliface.h"], [],
  [FG_MISSING([Valgrind's tool headers], [valgrind], [valgrind-tools-devel])])

# valgrind.pc does not name the folder that the launcher looks for tools in.
AC_MSG_CHECKING([for Valgrind's tool folder])
VALGRIND_TOOL_DIR=
for folder in "$valgrind_prefix/libexec" "$valgrind_libdir" "$valgrind_prefix/lib"; do
  AS_IF([test -f "$folder/valgrind/vgpreload_core-$valgrind_platform.so"],
    [VALGRIND_TOOL_DIR=$folder/valgrind; break])
done
AS_IF([test -z "$VALGRIND_TOOL_DIR"],
  [FG_MISSING([vgpreload_core-$valgrind_platform.so], [valgrind], [valgrind])])
AC_MSG_RESULT([$VALGRIND_TOOL_DIR])

# ---- The tool: a static program with no libc, linked with Valgrind's core

# These follow the user's CFLAGS, to undo whatever there needs a C library.
TOOL_CFLAGS="-fno-strict-aliasing -fno-builtin -fno-pie -fno-stack-protector -fno-sanitize=all"
TOOL_LDFLAGS="-static -no-pie -nodefaultlibs -nostartfiles -u _start -Wl,--build-id=none"
# clang finds -no-pie needless beside -static, unless the user's flags say -pie.
TOOL_LDFLAGS="$TOOL_LDFLAGS -Wno-unused-command-line-argument"

dnl FG_PLATFORM_FLAGS(PREFIX, ARCH): sets PREFIX_CPPFLAGS, PREFIX_MACHINE and PREFIX_LIBS.
AC_DEFUN([FG_PLATFORM_FLAGS],
  [$1_CPPFLAGS="-isystem $valgrind_includedir -DVGA_$2=1 -DVGO_linux=1 -DVGP_$2_linux=1"
   $1_CPPFLAGS="$$1_CPPFLAGS -DVGPV_$2_linux_vanilla=1 -idirafter $valgrind_includedir/.."
   AS_IF([test $2 = x86], [$1_MACHINE=-m32], [$1_MACHINE=])
   $1_LIBS="-L$valgrind_libdir/valgrind -lcoregrind-$2-linux -lvex-$2-linux -lgcc"
   AS_IF([test -f "$valgrind_libdir/valgrind/libgcc-sup-$2-linux.a"],
     [$1_LIBS="$$1_LIBS -lgcc-sup-$2-linux"])
   AC_SUBST([$1_CPPFLAGS]) AC_SUBST([$1_MACHINE]) AC_SUBST([$1_LIBS])])

dnl FG_LINK_TOOL(PREFIX, IF-IT-LINKS): builds a tool that does nothing.
AC_DEFUN([FG_LINK_TOOL],
  [saved_CPPFLAGS=$CPPFLAGS saved_CFLAGS=$CFLAGS saved_LDFLAGS=$LDFLAGS saved_LIBS=$LIBS
   CPPFLAGS="$$1_CPPFLAGS $CPPFLAGS"
   CFLAGS="$CFLAGS $TOOL_CFLAGS $$1_MACHINE -Werror=implicit-function-declaration"
   CFLAGS="$CFLAGS -Werror=incompatible-pointer-types -Werror=int-conversion"
   LDFLAGS="$LDFLAGS $TOOL_LDFLAGS $load_flag"
   LIBS=$$1_LIBS
   AC_LINK_IFELSE([AC_LANG_SOURCE([[
#include "pub_tool_basics.h"
#include "pub_tool_tooliface.h"
static void start(void) {}
VG_DETERMINE_INTERFACE_VERSION(start)
]])], [tool_links=yes], [tool_links=no])
   CPPFLAGS=$saved_CPPFLAGS CFLAGS=$saved_CFLAGS LDFLAGS=$saved_LDFLAGS LIBS=$saved_LIBS
   AS_IF([test $tool_links = yes], [$2])])

FG_PLATFORM_FLAGS([PRIMARY], [${VALGRIND_ARCH}])

# The tool must stay out of the low addresses, where programs that are not PIE are loaded.
AC_MSG_CHECKING([how to link a tool at $valgrind_load_address])
for option in -Ttext-segment --image-base; do
  load_flag=-Wl,$option=$valgrind_load_address
  FG_LINK_TOOL([PRIMARY], [break])
done
AS_IF([test $tool_links = no],
  [AC_MSG_RESULT([failed])
   FG_MISSING([archives of Valgrind's core that $CC can link (see config.log)],
     [valgrind], [valgrind-tools-devel])])
AC_MSG_RESULT([$load_flag])

AC_ARG_ENABLE([x86],
  [AS_HELP_STRING([--disable-x86], [on amd64, do not build the tool for 32-bit programs too])],
  [], [enable_x86=auto])
FG_PLATFORM_FLAGS([X86], [x86])
build_x86=no
AS_IF([test $VALGRIND_ARCH = amd64 && test "$enable_x86" != no],
  [AC_MSG_CHECKING([whether a tool for 32-bit programs links])
   FG_LINK_TOOL([X86], [build_x86=yes])
   AC_MSG_RESULT([$build_x86])
   AS_IF([test "$enable_x86,$build_x86" = yes,no],
     [FG_MISSING([the 32-bit libgcc or Valgrind archives], [gcc-multilib], [libgcc.i686])])])
AM_CONDITIONAL([BUILD_X86], [test $build_x86 = yes])
AM_CONDITIONAL([TOOL_IS_AMD64], [test $VALGRIND_ARCH = amd64])

TOOL_LDFLAGS="$TOOL_LDFLAGS $load_flag"

# ---- Installation

AC_ARG_ENABLE([valgrind-link],
  [AS_HELP_STRING([--enable-valgrind-link],
    [link the tool into Valgrind's own tool folder (the default without --prefix)])],
  [], [AS_IF([test "$prefix" = NONE], [enable_valgrind_link=yes], [enable_valgrind_link=no])])
AM_CONDITIONAL([LINK_INTO_VALGRIND], [test "$enable_valgrind_link" = yes])

tool_dir=`test "$prefix" = NONE && prefix=$ac_default_prefix
  test "$exec_prefix" = NONE && exec_prefix=$prefix
  eval "folder=\"$libexecdir\""; eval "echo \"$folder/$PACKAGE\""`
AS_CASE([$tool_dir], [*\ * | *:*],
  [AC_MSG_ERROR([Valgrind cannot load a tool from a path with a space or a colon ($tool_dir): choose another --prefix])])

program=`test "$prefix" = NONE && prefix=$ac_default_prefix
  test "$exec_prefix" = NONE && exec_prefix=$prefix
  eval "folder=\"$bindir\""; eval "echo \"$folder/$PACKAGE\""`
AS_IF([test "$enable_program" = yes],
  [AC_DEFINE_UNQUOTED([FG_PROGRAM], ["$program"], [The installed program, if it is built.])])
AC_DEFINE_UNQUOTED([FG_TOOL_DIR], ["$tool_dir"], [The installed folder for VALGRIND_LIB.])
AC_DEFINE_UNQUOTED([FG_VALGRIND], ["$VALGRIND"], [The launcher of the Valgrind built against.])
AC_DEFINE_UNQUOTED([FG_VALGRIND_VERSION], ["$VALGRIND_VERSION"], [That Valgrind's version.])
AC_DEFINE_UNQUOTED([FG_VALGRIND_PLATFORM], ["$valgrind_platform"], [Its primary platform.])
AC_DEFINE_UNQUOTED([FG_VALGRIND_TOOL_DIR], ["$VALGRIND_TOOL_DIR"], [Its own tool folder.])

# ---- Development

WARNING_CFLAGS="-Wall -Wextra"
AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AS_IF([test "$enable_werror" = yes], [WARNING_CFLAGS="$WARNING_CFLAGS -Werror"])

AM_CONDITIONAL([HAVE_CMOCKA], [$PKG_CONFIG --exists cmocka])

# Named through a variable, like the primary one, so that the two never clash on an x86 host.
AC_SUBST([SECONDARY_ARCH], [`test $VALGRIND_ARCH = x86 && echo none || echo x86`])
AC_SUBST([TOOL_CFLAGS])
AC_SUBST([TOOL_LDFLAGS])
AC_SUBST([VALGRIND])
AC_SUBST([VALGRIND_ARCH])
AC_SUBST([VALGRIND_TOOL_DIR])
AC_SUBST([VALGRIND_VERSION])
AC_SUBST([WARNING_CFLAGS])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT

AS_IF([test $build_x86 = yes], [platforms="$valgrind_platform x86-linux"],
  [platforms=$valgrind_platform])
AC_MSG_NOTICE([Flamegrind $VERSION for Valgrind $VALGRIND_VERSION ($platforms), to be installed in $prefix])
