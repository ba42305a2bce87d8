# The build folder is laid out like an installation, so that bin/flamegrind runs from either.

program_sources =
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST =
check_PROGRAMS =
pkglibexec_PROGRAMS =

include flamegrind/base/sources.am
include flamegrind/profile/sources.am
include flamegrind/track/sources.am
include flamegrind/tool/sources.am
include flamegrind/tool/codegen/sources.am
include flamegrind/read/sources.am
include flamegrind/transform/sources.am
include flamegrind/symbolize/sources.am
include flamegrind/query/sources.am
include flamegrind/report/sources.am
include flamegrind/export/sources.am
include flamegrind/render/sources.am
include flamegrind/run/sources.am
include flamegrind/cli/sources.am

AM_CPPFLAGS = -I$(srcdir)/flamegrind -I$(builddir)/flamegrind
AM_CFLAGS = -std=gnu11 $(WARNING_CFLAGS)

# ---- The program

if BUILD_PROGRAM
bin_PROGRAMS = bin/flamegrind
endif
bin_flamegrind_SOURCES = $(core_sources) $(program_sources)
bin_flamegrind_LDADD = -ldw -lelf -liberty -lz -lm

# ---- The tool, once for each platform

all_tool_sources = $(core_sources) $(track_sources) $(tool_sources)
# tool/no_dwarf.c takes the place of these.
no_dwarf = -Wl,--wrap=vgModuleLocal_read_debuginfo_dwarf3,--wrap=vgModuleLocal_new_dwarf3_reader
# tool/wake.c, tool/companion/companion.c and tool/leak_errors.c stand before these.
process_wraps = -Wl,--wrap=vgModuleLocal_do_syscall_for_client_WRK,--wrap=vgPlain_sigtimedwait_zero \
	-Wl,--wrap=vgPlain_should_we_trace_this_child,--wrap=vgPlain_get_n_errs_found
link_tool = $(CCLD) $(AM_CFLAGS) $(CFLAGS) $(LDFLAGS) $(TOOL_LDFLAGS) $(no_dwarf) $(process_wraps) -o $@

pkglibexec_PROGRAMS += libexec/flamegrind/flamegrind-@VALGRIND_ARCH@-linux
libexec_flamegrind_flamegrind_@VALGRIND_ARCH@_linux_SHORTNAME = tool
libexec_flamegrind_flamegrind_@VALGRIND_ARCH@_linux_SOURCES = $(all_tool_sources) $(codegen_sources)
libexec_flamegrind_flamegrind_@VALGRIND_ARCH@_linux_CPPFLAGS = $(AM_CPPFLAGS) $(PRIMARY_CPPFLAGS)
libexec_flamegrind_flamegrind_@VALGRIND_ARCH@_linux_CFLAGS = $(AM_CFLAGS) $(PRIMARY_MACHINE)
libexec_flamegrind_flamegrind_@VALGRIND_ARCH@_linux_LDADD = $(PRIMARY_LIBS)
libexec_flamegrind_flamegrind_@VALGRIND_ARCH@_linux_DEPENDENCIES =
libexec_flamegrind_flamegrind_@VALGRIND_ARCH@_linux_LINK = $(link_tool) $(PRIMARY_MACHINE) $(codegen_wraps)

if BUILD_X86
pkglibexec_PROGRAMS += libexec/flamegrind/flamegrind-@SECONDARY_ARCH@-linux
endif
libexec_flamegrind_flamegrind_@SECONDARY_ARCH@_linux_SHORTNAME = tool32
libexec_flamegrind_flamegrind_@SECONDARY_ARCH@_linux_SOURCES = $(all_tool_sources)
libexec_flamegrind_flamegrind_@SECONDARY_ARCH@_linux_CPPFLAGS = $(AM_CPPFLAGS) $(X86_CPPFLAGS)
libexec_flamegrind_flamegrind_@SECONDARY_ARCH@_linux_CFLAGS = $(AM_CFLAGS) $(X86_MACHINE)
libexec_flamegrind_flamegrind_@SECONDARY_ARCH@_linux_LDADD = $(X86_LIBS)
libexec_flamegrind_flamegrind_@SECONDARY_ARCH@_linux_DEPENDENCIES =
libexec_flamegrind_flamegrind_@SECONDARY_ARCH@_linux_LINK = $(link_tool) $(X86_MACHINE)

# Automake puts the user's CFLAGS last, and these must follow them. Prerequisites inherit them.
$(pkglibexec_PROGRAMS): override CFLAGS += $(TOOL_CFLAGS)

# ---- The tool folder: VALGRIND_LIB must hold Valgrind's own files too

# $(call link_valgrind_files,FOLDER)
link_valgrind_files = $(MKDIR_P) "$(1)" && \
	find "$(VALGRIND_TOOL_DIR)/" -mindepth 1 -maxdepth 1 ! -name 'flamegrind-*' \
		-exec ln -sfn -t "$(1)" {} +
unlink_valgrind_files = test ! -d "$(1)" || find "$(1)/" -maxdepth 1 -type l -delete

all-local: libexec/links.stamp
libexec/links.stamp: config.status
	$(AM_V_GEN)$(call unlink_valgrind_files,libexec/flamegrind)
	$(AM_V_at)$(call link_valgrind_files,libexec/flamegrind)
	$(AM_V_at)touch $@
CLEANFILES += libexec/links.stamp

clean-local:
	$(call unlink_valgrind_files,libexec/flamegrind)

install-exec-hook:
	$(call unlink_valgrind_files,$(DESTDIR)$(pkglibexecdir))
	$(call link_valgrind_files,$(DESTDIR)$(pkglibexecdir))
if LINK_INTO_VALGRIND
	$(MKDIR_P) "$(DESTDIR)$(VALGRIND_TOOL_DIR)"
	ln -sfr -t "$(DESTDIR)$(VALGRIND_TOOL_DIR)" \
		$(addprefix "$(DESTDIR)$(pkglibexecdir)"/,$(notdir $(pkglibexec_PROGRAMS)))
endif

uninstall-hook:
	$(call unlink_valgrind_files,$(DESTDIR)$(pkglibexecdir))
	for folder in "$(DESTDIR)$(pkglibexecdir)" \
			$(addprefix "$(DESTDIR)$(docdir)"/,$(doc_folders)) "$(DESTDIR)$(docdir)"; do \
		test ! -d "$$folder" || rmdir --ignore-fail-on-non-empty "$$folder" || exit; \
	done
if LINK_INTO_VALGRIND
	rm -f $(addprefix "$(DESTDIR)$(VALGRIND_TOOL_DIR)"/,$(notdir $(pkglibexec_PROGRAMS)))
endif

# ---- Unit tests: the freestanding folders, built natively under sanitizers

sanitizers = -fsanitize=address,undefined -fno-sanitize-recover=all
unit_cflags = $(AM_CFLAGS) $(sanitizers)
unit_ldadd = tests/unit/libsanitized.a -lcmocka

ARFLAGS = cr
tests_unit_libsanitized_a_SHORTNAME = sanitized
if HAVE_CMOCKA
check_LIBRARIES = tests/unit/libsanitized.a
tests_unit_libsanitized_a_SOURCES = flamegrind/base/hosted/host_libc.c $(core_sources) $(track_sources)
tests_unit_libsanitized_a_CFLAGS = $(unit_cflags)
include tests/unit/sources.am
endif

TESTS = $(check_PROGRAMS)

# ---- The header, the manual and the tarball

valgrind_includedir = $(includedir)/valgrind
valgrind_include_HEADERS = flamegrind/flamegrind.h flamegrind/flamegrind_benchmark.h \
	flamegrind/flamegrind_gtest.h

# The pages keep their folders, so that the links between them work.
nobase_doc_DATA = README.md $(wildcard $(srcdir)/docs/*.md $(srcdir)/docs/images/*) \
	tests/cases/README.md tests/workloads/README.md
doc_folders = docs/images docs tests/cases tests/workloads tests

man1_MANS = docs/flamegrind.1
docs/flamegrind.1: docs/reference.md scripts/man-page.awk Makefile
	$(AM_V_GEN)$(MKDIR_P) docs
	$(AM_V_at)$(AWK) -v version=$(VERSION) -v docdir="$(docdir)/docs" \
		-f $(srcdir)/scripts/man-page.awk $(srcdir)/docs/reference.md >$@.new
	$(AM_V_at)mv $@.new $@

# Bash finds a completion by the command's name.
completionsdir = $(datadir)/bash-completion/completions
completions_DATA = completions/flamegrind
completions/flamegrind: flamegrind/cli/completion.bash
	$(AM_V_GEN)$(MKDIR_P) completions && cp -f $< $@

CLEANFILES += $(man1_MANS) $(completions_DATA)
EXTRA_DIST += .ci .clang-format .clang-tidy .flake8 pytest.ini flamegrind/cli/completion.bash

# Whole folders, without what builds and test runs leave in them.
dist-hook:
	cd $(srcdir) && find docs scripts tests \
		\( -name node_modules -o -name __pycache__ -o -name .deps -o -name .hypothesis \) -prune \
		-o -type f ! -name '*.[oa1]' ! -name .dirstamp ! -name '*.log' ! -name '*.trs' \
		$(addprefix ! -path ,$(check_PROGRAMS)) \
		-exec cp -fp --parents -t "$(abspath $(distdir))" {} +
	chmod -R u+w "$(distdir)"
