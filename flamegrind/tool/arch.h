// What differs between processors: registers, calling conventions and a few instructions.
#ifndef FG_TOOL_ARCH_H
#define FG_TOOL_ARCH_H

#include "tool/compat.h"

#if defined(VGA_amd64)
#define FG_PLATFORM "amd64-linux"
#define FG_SP guest_RSP
#define FG_FP guest_RBP
#define FG_IP guest_RIP
#define FG_RESULT guest_RAX
#define FG_SYSTEM_CALL_REGISTERS(each) each(RDI) each(RSI) each(RDX) each(R10) each(R8)
#define FG_CALL_SIZE 8
#define FG_CALLEE_SAVED(each) each(RBX) each(RBP) each(R12) each(R13) each(R14) each(R15)
#elif defined(VGA_x86)
#define FG_PLATFORM "x86-linux"
#define FG_SP guest_ESP
#define FG_FP guest_EBP
#define FG_IP guest_EIP
#define FG_RESULT guest_EAX
#define FG_SYSTEM_CALL_REGISTERS(each) each(EBX) each(ECX) each(EDX) each(ESI) each(EDI)
#define FG_CALL_SIZE 4
#define FG_CALLEE_SAVED(each) each(EBX) each(EBP) each(ESI) each(EDI)
#elif defined(VGA_arm64)
#define FG_PLATFORM "arm64-linux"
#define FG_SP guest_XSP
#define FG_FP guest_X29
#define FG_IP guest_PC
#define FG_RESULT guest_X0
#define FG_SYSTEM_CALL_REGISTERS(each) each(X0) each(X1) each(X2) each(X3) each(X4)
#define FG_CALL_SIZE 0
#define FG_CALLEE_SAVED(each)                                                                      \
    each(X19) each(X20) each(X21) each(X22) each(X23) each(X24) each(X25) each(X26) each(X27)      \
        each(X28) each(X29)
#else
#error "Flamegrind supports amd64, x86 and arm64"
#endif

// Pointers to the first five in `guest`, for an array's initialiser.
#define FG_SYSTEM_CALL_ARGUMENTS FG_SYSTEM_CALL_REGISTERS(FG_PLACE_IN_GUEST)
#define FG_PLACE_IN_GUEST(name) (UWord *)&guest->guest_##name,

enum { FG_MAX_ARGUMENTS = 6 };

// An integer argument, counted from 0, at a function's first instruction.
UWord fg_arch_argument(const VexGuestArchState *guest, unsigned index);

// Whether an instruction that VEX takes for a call makes one that will return.
bool fg_arch_is_call(Addr address, unsigned length, Addr direct_target);

// Whether an instruction is a string instruction with a `rep` prefix.
bool fg_arch_is_repeated(Addr address, unsigned length);

bool fg_arch_is_conditional_jump(Addr address, unsigned length);

// How many bytes of arguments a return instruction pops.
unsigned fg_arch_popped_bytes(Addr address, unsigned length);

// Whether the code at a call's target is of a kind that only does a chore for its caller.
bool fg_arch_is_thunk(Addr address);

// If all that a PLT entry does is to jump through a fixed word of memory, sets `slot` to that
// word's address and returns how many instructions it takes. Otherwise returns 0.
unsigned fg_arch_decode_stub(Addr address, Addr *slot);

#endif
