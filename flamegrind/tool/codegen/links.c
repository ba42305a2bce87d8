#include "tool/codegen/links.h"

#include "tool/codegen/calls.h"
#include "tool/codegen/code_cache.h"
#include "tool/codegen/dispatch.h"

enum { JUMP_SIZE = 5, DIVERSION_SIZE = 15 }; // the code that fg_links_discard writes over a block

// It follows the call of the shared stub, in the side area.
typedef struct __attribute__((packed)) {
    uint32_t jump_end; // a position
    Addr target;
} link;

static const uint8_t *link_stub;
static Addr wanted_target;
static link *waiting; // the jump that found no code, and so led to a translation

// The latest block, and its last two jumps if those are adjacent and end it.
static struct {
    uint8_t *code, *branch_end, *jump_end;
    link *branch, *jump;
} latest;

static const uint8_t *resolve(link *from)
{
    const uint8_t *code = fg_code_cache_find(from->target);
    if (code)
        fg_asm_aim(fg_code_cache_code(from->jump_end), code);
    waiting = code ? NULL : from;
    wanted_target = from->target;
    return code;
}

void fg_links_init(void)
{
    link_stub = fg_asm_cursor;
    fg_asm_pop(FG_RAX);
    fg_calls_plain(resolve);
    fg_asm_load(8, FG_RCX, fg_asm_register(FG_RAX));
    fg_asm_load(8, FG_RAX, fg_asm_variable(&wanted_target));
    fg_asm_test(8, fg_asm_register(FG_RCX), fg_asm_register(FG_RCX));
    fg_asm_jump(FG_IF_EQUAL, fg_dispatch.pause);
    fg_asm_jump_through(false, fg_asm_register(FG_RCX));
}

// The way out that a block takes first is likely to be its usual one, so the block runs on into
// it: "jcc A; jmp B" becomes "jcc A" if B comes next, and "jncc B" if A does.
static bool run_on(const link *taken)
{
    if (latest.jump_end != fg_asm_cursor ||
        fg_asm_cursor - JUMP_SIZE < latest.code + DIVERSION_SIZE)
        return false;
    if (taken == latest.branch && latest.branch_end + JUMP_SIZE == latest.jump_end) {
        latest.branch_end[-JUMP_SIZE] ^= 1;
        fg_asm_aim(latest.branch_end, fg_asm_target(latest.jump_end));
        if (latest.jump)
            latest.jump->jump_end = fg_code_cache_position(latest.branch_end);
    } else if (taken != latest.jump) {
        return false;
    }
    fg_asm_cursor -= JUMP_SIZE;
    return true;
}

void fg_links_begin_block(Addr guest)
{
    if (waiting && waiting->target == guest && !run_on(waiting))
        fg_asm_aim(fg_code_cache_code(waiting->jump_end), fg_asm_cursor);
    fg_links_forget_all();
    latest.code = fg_asm_cursor;
    fg_code_cache_add(guest, latest.code);
}

void fg_links_end_block(void)
{
    enum { INT3 = 0xcc };
    while (fg_asm_cursor < latest.code + DIVERSION_SIZE)
        fg_asm_byte(INT3);
}

// Returns NULL if the target has code already.
static link *add_link(unsigned condition, Addr target)
{
    const uint8_t *code = fg_code_cache_find(target);
    uint8_t *jump_end = fg_asm_jump(condition, code ? code : fg_code_cache_other_cursor());
    if (code)
        return NULL;
    fg_code_cache_switch();
    link *added = (link *)fg_asm_jump(FG_AS_CALL, link_stub);
    *added = (link){fg_code_cache_position(jump_end), target};
    fg_asm_cursor += sizeof *added;
    fg_code_cache_switch();
    return added;
}

void fg_links_jump(unsigned condition, Addr target)
{
    link *added = add_link(condition, target);
    *(condition == FG_ALWAYS ? &latest.jump : &latest.branch) = added;
    *(condition == FG_ALWAYS ? &latest.jump_end : &latest.branch_end) = fg_asm_cursor;
}

// A host return comes here with the guest's return address in RAX.
static void come_back(Addr expected)
{
    fg_operand address = fg_asm_number((int64_t)expected);
    if (!fg_asm_fits(address.number)) {
        fg_asm_load(8, FG_RCX, address);
        address = fg_asm_register(FG_RCX);
    }
    fg_asm_arithmetic(8, FG_CMP, fg_asm_register(FG_RAX), address);
    add_link(FG_IF_EQUAL, expected);
    fg_asm_jump(FG_ALWAYS, fg_dispatch.look_up);
}

void fg_links_finish(IRJumpKind kind, fg_operand target, Addr next_instruction)
{
    if (kind == Ijk_Ret) {
        fg_asm_load(8, FG_RAX, target);
        fg_asm_return();
    } else if (target.kind != FG_IMMEDIATE) {
        fg_dispatch_indirect(kind == Ijk_Call);
    } else if (kind == Ijk_Call) {
        add_link(FG_AS_CALL, (Addr)target.number);
    } else {
        fg_links_jump(FG_ALWAYS, (Addr)target.number);
    }
    if (kind == Ijk_Call)
        come_back(next_instruction);
}

void fg_links_discard(Addr guest)
{
    uint8_t *code = fg_code_cache_find(guest), *cursor = fg_asm_cursor;
    if (!code)
        return;
    fg_asm_cursor = code;
    fg_asm_load(8, FG_RAX, fg_asm_number((int64_t)guest));
    fg_asm_jump(FG_ALWAYS, fg_dispatch.look_up);
    tl_assert(fg_asm_cursor <= code + DIVERSION_SIZE);
    fg_asm_cursor = cursor;
    fg_code_cache_remove(guest);
    fg_dispatch_forget(guest);
    fg_links_forget_all();
}

void fg_links_forget_all(void)
{
    waiting = NULL;
    latest.branch_end = latest.jump_end = NULL;
    latest.branch = latest.jump = NULL;
}
