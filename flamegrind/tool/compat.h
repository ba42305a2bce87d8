// Valgrind's headers, and every private symbol and version difference that the tool relies on.
#ifndef FG_TOOL_COMPAT_H
#define FG_TOOL_COMPAT_H

#include "config.h"

#include "pub_tool_basics.h"

#include "pub_tool_aspacemgr.h"
#include "pub_tool_clientstate.h"
#include "pub_tool_clreq.h"
#include "pub_tool_debuginfo.h"
#include "pub_tool_gdbserver.h"
#include "pub_tool_guest.h"
#include "pub_tool_libcassert.h"
#include "pub_tool_libcbase.h"
#include "pub_tool_libcfile.h"
#include "pub_tool_libcprint.h"
#include "pub_tool_libcproc.h"
#include "pub_tool_libcsetjmp.h"
#include "pub_tool_libcsignal.h"
#include "pub_tool_machine.h"
#include "pub_tool_mallocfree.h"
#include "pub_tool_options.h"
#include "pub_tool_signals.h"
#include "pub_tool_threadstate.h"
#include "pub_tool_tooliface.h"
#include "pub_tool_transtab.h"
#include "pub_tool_vki.h"
#include "pub_tool_vkiscnums.h"
#include "pub_tool_xarray.h"

#include "base/host.h"

// Not in the installed headers, but in the core's archive, and unchanged from 3.19 to 3.27.
extern Bool VG_(clo_demangle);
extern Bool VG_(clo_read_inline_info);
extern Int VG_(clo_error_exitcode);
extern XArray *VG_(clo_suppressions);      // of paths
Int __wrap_vgPlain_get_n_errs_found(void); // the linker sends Valgrind's calls here
extern const HChar *VG_(clo_extra_debuginfo_path);
void VG_(demangle)(Bool as_cxx, Bool as_z, const HChar *name, const HChar **result);
Int VG_(DebugInfo_syms_howmany)(const DebugInfo *info);
void VG_(DebugInfo_syms_getidx)(const DebugInfo *info, Int index, Addr *address, UInt *size,
                                const HChar **name, const HChar ***aliases, Bool *is_text,
                                Bool *is_ifunc, Bool *is_global);
Bool VG_(is_exiting)(ThreadId tid);
void *VG_(get_ThreadState)(ThreadId tid);
SysRes VG_(pread)(Int fd, void *buffer, Int count, OffT offset);
Int VG_(access)(const HChar *path, Bool to_read, Bool to_write, Bool to_execute);
Int VG_(sigemptyset)(vki_sigset_t *set);
Int VG_(sigaddset)(vki_sigset_t *set, Int signal);
Int VG_(sigismember)(const vki_sigset_t *set, Int signal);
extern Int VG_(max_signal);
extern Bool VG_(ok_to_discard_translations);
extern Bool VG_(clo_trace_children);
enum { FG_THREAD_IN_SYSTEM_CALL = 3 }; // VgTs_WaitSys
enum { FG_EPOLL_PWAIT2 = 441 };        // its number on every platform, which older headers lack
ThreadId VG_(lwpid_to_vgtid)(Int id);
void VG_(acquire_BigLock)(ThreadId tid, const HChar *who);
void VG_(release_BigLock)(ThreadId tid, UInt state, const HChar *who);
const HChar *VG_(signame)(Int signal);
const HChar *VG_(strerror)(UWord error);

Int VG_(safe_fd)(Int fd); // moves it out of the program's reach, to be closed by an exec
SysRes VG_(do_syscall)(UWord number, RegWord a, RegWord b, RegWord c, RegWord d, RegWord e,
                       RegWord f, RegWord g, RegWord h);

// A system call of the tool's own, with up to six arguments. Gives its result, or -errno.
#define FG_SYSCALL(name, ...) fg_syscall(__NR_##name, (const UWord[6]){__VA_ARGS__})

static inline Word fg_syscall(UWord number, const UWord *arguments)
{
    SysRes result = VG_(do_syscall)(number, arguments[0], arguments[1], arguments[2], arguments[3],
                                    arguments[4], arguments[5], 0, 0);
    return sr_isError(result) ? -(Word)sr_Err(result) : (Word)sr_Res(result);
}

// The linker sends Valgrind's calls of these to __wrap_NAME: see Makefile.am.
#define FG_WRAPPED(result, name, ...) result __real_##name(__VA_ARGS__), __wrap_##name(__VA_ARGS__)
FG_WRAPPED(Int, vgPlain_sigtimedwait_zero, const vki_sigset_t *set, vki_siginfo_t *info);
FG_WRAPPED(Bool, vgPlain_should_we_trace_this_child, const HChar *program, const HChar **words);
FG_WRAPPED(UWord, vgModuleLocal_do_syscall_for_client_WRK, Word number, VexGuestArchState *guest,
           const vki_sigset_t *mask, const vki_sigset_t *mask_after, Word size);

// Takes away a signal that is pending.
static inline void fg_discard_signal(Int signal)
{
    vki_sigset_t set;
    vki_siginfo_t info;
    VG_(sigemptyset)(&set);
    VG_(sigaddset)(&set, signal);
    while (__real_vgPlain_sigtimedwait_zero(&set, &info) > 0)
        continue;
}

#if defined(VGA_amd64)
// What the code generator relies on. It is used only with releases that it was tested on.
extern Int VG_(clo_sanity_level);
extern UChar VG_(clo_trace_flags);
extern Bool VG_(clo_profyle_sbs);
SysRes VG_(am_mmap_anon_float_valgrind)(SizeT size); // it can be run
Bool VG_(am_notify_mprotect)(Addr start, SizeT size, UInt protection);
void VG_(disp_cp_xassisted)(void);
ULong amd64g_calculate_rflags_all(ULong operation, ULong first, ULong second, ULong old_flags);

// These are listed in tool/codegen/sources.am.
typedef IRSB *fg_vex_block;
typedef IRExpr *fg_vex_specialiser(const HChar *function, IRExpr **arguments, IRStmt **before,
                                   Int count);
FG_WRAPPED(VexTranslateResult, LibVEX_Translate, VexTranslateArgs *request);
FG_WRAPPED(fg_vex_block, do_minimal_initial_iropt_BB, IRSB *block);
FG_WRAPPED(fg_vex_block, do_iropt_BB, IRSB *block, fg_vex_specialiser *specialise,
           void *must_be_precise, VexRegisterUpdates precision, Addr guest, VexArch architecture);
FG_WRAPPED(void, sanityCheckIRSB, const IRSB *block, const HChar *caller, Bool must_be_flat,
           IRType guest_word);
FG_WRAPPED(void, vgPlain_disp_run_translations, UWord *result, VexGuestArchState *guest, Addr code);
FG_WRAPPED(void, vgPlain_add_to_transtab, const VexGuestExtents *extents, Addr guest, Addr code,
           UInt size, Bool checks_itself, Int counter_offset, UInt instructions);
FG_WRAPPED(Bool, vgPlain_search_transtab, Addr *code, void *sector, void *entry, Addr guest,
           Bool caches);
FG_WRAPPED(void, vgPlain_discard_translations, Addr start, ULong size, const HChar *who);
FG_WRAPPED(void, vgPlain_discard_translations_safely, Addr start, SizeT size, const HChar *who);
FG_WRAPPED(Int, vgPlain_sigaction, Int signal, const vki_sigaction_toK_t *action,
           vki_sigaction_fromK_t *former);

// Iop_Clz64 and Iop_Ctz64, which are undefined for zero.
#define FG_HAS_UNDEFINED_ZERO_COUNTS (__VALGRIND_MAJOR__ == 3 && __VALGRIND_MINOR__ < 26)
#endif

// Valid until the next call. Finishing does it again, with the same result on every Valgrind.
static inline const char *fg_demangle(const char *symbol)
{
    const HChar *name;
    VG_(demangle)(True, True, symbol, &name);
    return name;
}

static inline bool fg_client_can_read(Addr address, SizeT size)
{
    return VG_(am_is_valid_for_client)(address, size, VKI_PROT_READ);
}

#endif
