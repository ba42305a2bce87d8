#include "tool/codegen/dispatch.h"

#include "tool/codegen/calls.h"
#include "tool/codegen/code_cache.h"
#include "tool/codegen/registers.h"

#include "libvex_trc_values.h"

enum {
    TABLE_BITS = 14,
    HASH_FACTOR = 0x61c88647,
    // Each call takes a tick of the time slice, so this bounds the depth of the stack.
    LONGEST_SLICE = 100000,
    ROOM_FOR_HELPERS = 2 << 20 // and for Valgrind's signal handler
};

fg_dispatch_stubs fg_dispatch;

// Recent targets of indirect jumps. Zeros are an empty entry, except in the one that 0 hashes to.
typedef struct {
    Addr guest;
    const uint8_t *code;
} target;
static target targets[1 << TABLE_BITS];

static _Alignas(16) uint8_t stack[8 * LONGEST_SLICE + ROOM_FOR_HELPERS];
static const uint8_t *enter_stub, *fill_stub, *first_code;
static Addr dispatchers_sp, sp_outside_vex, biased_state, wanted_target;

static target *entry_of(Addr guest)
{
    return &targets[(uint32_t)guest * HASH_FACTOR >> (32 - TABLE_BITS)];
}

void fg_dispatch_forget(Addr guest)
{
    *entry_of(guest) = (target){entry_of(guest) == targets, NULL};
}

void fg_dispatch_forget_all(void)
{
    fg_fill(targets, 0, sizeof targets);
    fg_dispatch_forget(0);
}

static const uint8_t *fill_entry(Addr guest)
{
    const uint8_t *code = fg_code_cache_find(guest);
    if (code)
        *entry_of(guest) = (target){guest, code};
    wanted_target = guest;
    return code;
}

static void tick(const uint8_t *if_used_up)
{
    fg_asm_encode(4, 0xff, 1, fg_registers_state(offsetof(VexGuestArchState, host_EvC_COUNTER)));
    fg_asm_jump(FG_IF_NEGATIVE, if_used_up);
}

void fg_dispatch_check_time(Addr guest)
{
    tick(fg_code_cache_other_cursor());
    fg_code_cache_switch();
    fg_asm_load(8, FG_RAX, fg_asm_number((int64_t)guest));
    fg_asm_jump(FG_ALWAYS, fg_dispatch.pause);
    fg_code_cache_switch();
}

// rcx = entry_of(rax); if (rcx->guest != rax) goto the side area;  Returns that jump.
static uint8_t *probe(void)
{
    fg_asm_encode(4, 0x69, FG_RCX, fg_asm_register(FG_RAX));
    fg_asm_bytes(4, HASH_FACTOR);
    fg_asm_shift(4, FG_SHR, FG_RCX, 32 - TABLE_BITS);
    fg_asm_arithmetic(4, FG_ADD, fg_asm_register(FG_RCX), fg_asm_register(FG_RCX));
    fg_asm_arithmetic(8, FG_CMP, fg_asm_register(FG_RAX), fg_asm_element(&targets->guest, FG_RCX));
    return fg_asm_jump(FG_IF_NOT_EQUAL, fg_code_cache_other_cursor());
}

void fg_dispatch_indirect(bool is_call)
{
    probe();
    fg_code_cache_switch();
    fg_asm_jump(FG_AS_CALL, fill_stub);
    fg_asm_jump(FG_ALWAYS, fg_code_cache_other_cursor());
    fg_code_cache_switch();
    fg_asm_jump_through(is_call, fg_asm_element(&targets->code, FG_RCX));
}

// Valgrind's own exit takes the reason in RBP, and its stack as it was.
static void make_exits(void)
{
    fg_dispatch.pause = fg_asm_cursor;
    fg_asm_load(4, FG_RCX, fg_asm_number(VEX_TRC_JMP_BORING));
    fg_dispatch.leave = fg_asm_cursor;
    fg_asm_store(8, fg_registers_state(FG_GUEST_OFFSET(RIP)), fg_asm_register(FG_RAX));
    fg_registers_store_pins();
    fg_asm_clear_upper_halves();
    fg_asm_load(4, FG_RBP, fg_asm_register(FG_RCX));
    fg_asm_load(8, FG_RSP, fg_asm_variable(&dispatchers_sp));
    fg_asm_load(8, FG_RAX, fg_asm_number((int64_t)VG_(disp_cp_xassisted)));
    fg_asm_jump_through(false, fg_asm_register(FG_RAX));
}

static void make_fill_stub(void)
{
    fill_stub = fg_asm_cursor;
    fg_calls_plain(fill_entry);
    fg_asm_test(8, fg_asm_register(FG_RAX), fg_asm_register(FG_RAX));
    fg_asm_load(8, FG_RAX, fg_asm_variable(&wanted_target));
    fg_asm_jump(FG_IF_EQUAL, fg_dispatch.pause);
    fg_asm_return();
}

// The stack starts with a call, which is made again whenever a guest's return uses it up.
static void make_entrance(void)
{
    enter_stub = fg_asm_cursor;
    fg_asm_store(8, fg_asm_variable(&dispatchers_sp), fg_asm_register(FG_RSP));
    fg_asm_load(8, FG_RSP, fg_asm_number((int64_t)(stack + sizeof stack)));
    fg_asm_load(8, FG_RBP, fg_asm_variable(&biased_state));
    fg_registers_load_pins();
    fg_asm_jump_through(true, fg_asm_variable(&first_code));
    const uint8_t *bottom = fg_asm_cursor;
    uint8_t *call = fg_asm_jump(FG_AS_CALL, fg_asm_cursor);
    fg_asm_jump(FG_ALWAYS, bottom);
    fg_asm_aim(call, fg_asm_cursor);

    fg_dispatch.look_up = fg_asm_cursor;
    tick(fg_dispatch.pause);
    uint8_t *miss = probe();
    fg_asm_jump_through(false, fg_asm_element(&targets->code, FG_RCX));
    fg_asm_aim(miss, fg_asm_cursor);
    fg_asm_jump(FG_AS_CALL, fill_stub);
    fg_asm_jump(FG_ALWAYS, miss);
}

void fg_dispatch_init(void)
{
    fg_dispatch_forget(0);
    make_exits();
    make_fill_stub();
    make_entrance();
}

void fg_dispatch_run(UWord *result, VexGuestArchState *guest, const uint8_t *code)
{
    UInt withheld = FG_MAX(guest->host_EvC_COUNTER, (UInt)LONGEST_SLICE) - LONGEST_SLICE;
    guest->host_EvC_COUNTER -= withheld;
    ((fg_cursor *)(guest + 1))->block = 0;
    biased_state = (Addr)guest + FG_STATE_BIAS;
    first_code = code;
    __real_vgPlain_disp_run_translations(result, guest, (Addr)enter_stub);
    guest->host_EvC_COUNTER += withheld;
}

unsigned fg_dispatch_reason(IRJumpKind kind)
{
    static const struct {
        IRJumpKind kind;
        unsigned reason;
    } reasons[] = {{Ijk_Boring, VEX_TRC_JMP_BORING},
                   {Ijk_Call, VEX_TRC_JMP_BORING},
                   {Ijk_Ret, VEX_TRC_JMP_BORING},
                   {Ijk_SigSEGV, VEX_TRC_JMP_SIGSEGV},
                   {Ijk_Sys_syscall, VEX_TRC_JMP_SYS_SYSCALL},
                   {Ijk_InvalICache, VEX_TRC_JMP_INVALICACHE},
                   {Ijk_ClientReq, VEX_TRC_JMP_CLIENTREQ},
                   {Ijk_Yield, VEX_TRC_JMP_YIELD},
                   {Ijk_EmWarn, VEX_TRC_JMP_EMWARN},
                   {Ijk_NoDecode, VEX_TRC_JMP_NODECODE},
                   {Ijk_NoRedir, VEX_TRC_JMP_NOREDIR},
                   {Ijk_SigTRAP, VEX_TRC_JMP_SIGTRAP}};
    for (size_t i = 0; i < FG_COUNT_OF(reasons); i++)
        if (reasons[i].kind == kind)
            return reasons[i].reason;
    return 0;
}

void fg_dispatch_enter_vex(void)
{
    fg_registers_store_pins();
    fg_asm_clear_upper_halves();
    fg_asm_store(8, fg_asm_variable(&sp_outside_vex), fg_asm_register(FG_RSP));
    fg_asm_arithmetic(8, FG_AND, fg_asm_register(FG_RSP), fg_asm_number(-16));
    fg_asm_load_address(8, FG_RBP, fg_registers_state(0));
}

void fg_dispatch_leave_vex(void)
{
    fg_asm_load(4, FG_RCX, fg_asm_register(FG_RBP));
    fg_asm_load(8, FG_RBP, fg_asm_variable(&biased_state));
    fg_asm_load(8, FG_RSP, fg_asm_variable(&sp_outside_vex));
    fg_registers_load_pins();
    fg_asm_load(8, FG_RAX, fg_registers_state(FG_GUEST_OFFSET(RIP)));
}
