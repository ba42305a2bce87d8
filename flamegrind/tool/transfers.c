#include "tool/transfers.h"

#include "tool/arch.h"
#include "tool/heap_hooks.h"
#include "tool/keys.h"
#include "tool/state.h"

// All transfers that are alike share one site, so their number is bounded by the program's source.
typedef struct {
    fg_origin origin;
    fg_code target; // zeros if it is indirect
    uint32_t is_call;
} site;

// The context that a site led to from another.
typedef struct {
    _Alignas(16) uint64_t key;
    fg_node *context;
} direct_slot;

typedef struct {
    _Alignas(32) uint64_t key;
    fg_node *context;
    Addr target;
} indirect_slot;

static FG_ARRAY(site) sites; // by id - 1
static fg_index site_ids;
static direct_slot direct_slots[1 << 16];
static indirect_slot indirect_slots[1 << 15];
static fg_node nowhere; // in empty slots, to take the count that is added before the check

static uint32_t add_site(const fg_transfer *transfer, bool is_call)
{
    site wanted = {transfer->origin, {0, 0}, is_call};
    if (transfer->target->tag == Iex_Const)
        wanted.target = fg_routines_code(fg_ir_constant(transfer->target->Iex.Const.con));
    fg_index_probe probe = fg_index_start(fg_hash_bytes(&wanted, sizeof wanted));
    for (uint32_t id; (id = fg_index_next(&site_ids, &probe));)
        if (!fg_compare(&sites.items[id - 1], &wanted, sizeof wanted))
            return id;
    FG_PUSH(&sites, wanted);
    fg_index_add(&site_ids, probe.hash, (uint32_t)sites.count);
    return (uint32_t)sites.count;
}

static indirect_slot *find_indirect_slot(uint64_t key, Addr target)
{
    return FG_SLOT(indirect_slots, 2 * ((Addr)key ^ target));
}

// Does a transfer in full, and remembers the answer if it can be repeated.
static void follow(VexGuestArchState *guest, uint32_t id, Addr target)
{
    fg_cursor *cursor = fg_state_cursor(guest);
    uint64_t key = fg_key(cursor->context, id);
    fg_thread *thread = fg_state_read(cursor);
    const site *from = &sites.items[id - 1];
    fg_code code = from->target.function ? from->target : fg_routines_code(target);
    bool can_repeat =
        from->is_call ? fg_flow_call(fg_state.tracker, thread, &from->origin, code,
                                     guest->FG_SP + FG_CALL_SIZE)
                      : fg_flow_jump(fg_state.tracker, thread, &from->origin, code, guest->FG_SP);
    fg_state_write(cursor);
    if (can_repeat && from->target.function)
        *FG_SLOT(direct_slots, key) = (direct_slot){key, cursor->context};
    else if (can_repeat)
        *find_indirect_slot(key, target) = (indirect_slot){key, cursor->context, target};
}

static void redo_indirect_call(VexGuestArchState *guest, UWord id, Addr target)
{
    fg_cursor *cursor = fg_state_cursor(guest);
    cursor->context->calls--;
    cursor->context = cursor->top--->caller;
    follow(guest, (uint32_t)id, target);
}

static void redo_call(VexGuestArchState *guest, UWord id)
{
    redo_indirect_call(guest, id, 0);
}

static void redo_jump(VexGuestArchState *guest, UWord id, Addr target, fg_node *context)
{
    fg_cursor *cursor = fg_state_cursor(guest);
    cursor->context->calls--;
    cursor->context = context;
    follow(guest, (uint32_t)id, target);
}

static void jump(VexGuestArchState *guest, UWord id, Addr target)
{
    fg_cursor *cursor = fg_state_cursor(guest);
    uint64_t key = fg_key(cursor->context, (uint32_t)id);
    const direct_slot *direct = FG_SLOT(direct_slots, key);
    fg_node *next = NULL;
    if (sites.items[id - 1].target.function) {
        next = direct->key == key ? direct->context : NULL;
    } else if (guest->FG_SP + FG_CALL_SIZE == fg_frame_sp(cursor->top)) {
        const indirect_slot *indirect = find_indirect_slot(key, target);
        next = indirect->key == key && indirect->target == target ? indirect->context : NULL;
    }
    if (!next) {
        follow(guest, (uint32_t)id, target);
        return;
    }
    cursor->context->cpu += cursor->clock - cursor->charged;
    cursor->charged = cursor->clock;
    cursor->context = next;
    next->calls++;
}

static void redo_return(VexGuestArchState *guest, fg_node *context, Addr sp, Addr target)
{
    static const fg_origin no_origin;
    fg_cursor *cursor = fg_state_cursor(guest);
    cursor->top++;
    cursor->context = context;
    fg_thread *thread = fg_state_read(cursor);
    fg_heap_hooks_return(guest, thread, sp);
    if (!fg_flow_return(fg_state.tracker, thread, sp))
        fg_flow_jump(fg_state.tracker, thread, &no_origin, fg_routines_code(target), guest->FG_SP);
    fg_state_write(cursor);
}

static void replace_sp(VexGuestArchState *guest, Addr old_sp, Addr new_sp)
{
    fg_cursor *cursor = fg_state_cursor(guest);
    fg_flow_replace_sp(fg_state.tracker, fg_state_read(cursor), old_sp, new_sp);
    fg_state_write(cursor);
}

// context->cpu += clock - charged; charged = clock;  Returns the context.
static IRExpr *charge(IRSB *ir, const fg_transfer *transfer)
{
    IRExpr *clock = transfer->clock;
    if (!clock)
        clock = fg_ir_get(ir, Ity_I64, FG_CURSOR_OFFSET(clock));
    IRExpr *context = fg_ir_get(ir, FG_WORD, FG_CURSOR_OFFSET(context));
    IRExpr *charged = fg_ir_get(ir, Ity_I64, FG_CURSOR_OFFSET(charged));
    fg_ir_increase(ir, context, offsetof(fg_node, cpu), fg_ir_apply(ir, Iop_Sub8, clock, charged));
    fg_ir_put(ir, FG_CURSOR_OFFSET(charged), clock);
    return context;
}

// slot = &slots[key]; context = slot->context; context->calls++;  Returns whether the slot was
// another's.
static IRExpr *enter_remembered(IRSB *ir, IRExpr *context, uint32_t id, IRExpr *target)
{
    IRExpr *key = fg_key_ir(ir, context, id);
    IRExpr *next, *is_miss;
    if (target->tag == Iex_Const) {
        IRExpr *offset = FG_SLOT_OFFSET_IR(ir, direct_slots, fg_ir_to_word(ir, key));
        next = fg_ir_load(ir, FG_WORD, offset, (Word)&direct_slots->context);
        fg_ir_increase(ir, next, offsetof(fg_node, calls), fg_ir_u64(1));
        fg_ir_put(ir, FG_CURSOR_OFFSET(context), next);
        IRExpr *owner = fg_ir_load(ir, Ity_I64, offset, (Word)&direct_slots->key);
        is_miss = fg_ir_apply(ir, Iop_CmpNE8, key, owner);
    } else {
        IRExpr *bits = fg_ir_apply(ir, Iop_Xor8, fg_ir_to_word(ir, key), target);
        IRExpr *offset =
            FG_SLOT_OFFSET_IR(ir, indirect_slots, fg_ir_apply(ir, Iop_Add8, bits, bits));
        next = fg_ir_load(ir, FG_WORD, offset, (Word)&indirect_slots->context);
        fg_ir_increase(ir, next, offsetof(fg_node, calls), fg_ir_u64(1));
        fg_ir_put(ir, FG_CURSOR_OFFSET(context), next);
        IRExpr *owner = fg_ir_load(ir, Ity_I64, offset, (Word)&indirect_slots->key);
        IRExpr *known = fg_ir_load(ir, FG_WORD, offset, (Word)&indirect_slots->target);
        IRExpr *difference =
            fg_ir_apply(ir, Iop_Or8, fg_ir_apply(ir, Iop_Xor8, key, owner),
                        fg_ir_to_u64(ir, fg_ir_apply(ir, Iop_Xor8, target, known)));
        is_miss = fg_ir_apply(ir, Iop_CmpNE8, difference, fg_ir_u64(0));
    }
    return is_miss;
}

// *++top = (fg_frame){sp after the return, context}; then as enter_remembered.
void fg_transfers_call(IRSB *ir, const fg_transfer *transfer)
{
    uint32_t id = add_site(transfer, true);
    IRExpr *context = charge(ir, transfer);
    IRExpr *top = fg_ir_offset(ir, fg_ir_get(ir, FG_WORD, FG_CURSOR_OFFSET(top)), sizeof(fg_frame));
    fg_ir_put(ir, FG_CURSOR_OFFSET(top), top);
    fg_ir_store(ir, top, offsetof(fg_frame, sp), fg_ir_offset(ir, transfer->sp, FG_CALL_SIZE));
    fg_ir_store(ir, top, offsetof(fg_frame, caller), context);
    IRExpr *is_miss = enter_remembered(ir, context, id, transfer->target);
    if (transfer->target->tag == Iex_Const)
        FG_IR_CALL(ir, is_miss, redo_call, fg_ir_word(id));
    else
        FG_IR_CALL(ir, is_miss, redo_indirect_call, fg_ir_word(id), transfer->target);
}

// context = top->caller; if (top--->sp != sp) redo_return(the old context, sp, target);
void fg_transfers_return(IRSB *ir, const fg_transfer *transfer, unsigned popped_bytes)
{
    IRExpr *context = charge(ir, transfer);
    IRExpr *top = fg_ir_get(ir, FG_WORD, FG_CURSOR_OFFSET(top));
    fg_ir_put(ir, FG_CURSOR_OFFSET(context),
              fg_ir_load(ir, FG_WORD, top, offsetof(fg_frame, caller)));
    fg_ir_put(ir, FG_CURSOR_OFFSET(top), fg_ir_offset(ir, top, -(Word)sizeof(fg_frame)));
    IRExpr *sp = fg_ir_offset(ir, transfer->sp, -(Word)popped_bytes);
    IRExpr *expected = fg_ir_load(ir, FG_WORD, top, offsetof(fg_frame, sp));
    FG_IR_CALL(ir, fg_ir_apply(ir, Iop_CmpNE8, sp, expected), redo_return, context, sp,
               transfer->target);
}

void fg_transfers_jump(IRSB *ir, const fg_transfer *transfer)
{
    uint32_t id = add_site(transfer, false);
    IRExpr *context = charge(ir, transfer);
    IRExpr *is_miss = enter_remembered(ir, context, id, transfer->target);
    FG_IR_CALL(ir, is_miss, redo_jump, fg_ir_word(id), transfer->target, context);
}

void fg_transfers_jump_if(IRSB *ir, const fg_transfer *transfer, IRExpr *guard)
{
    FG_IR_CALL(ir, guard, jump, fg_ir_word(add_site(transfer, false)), transfer->target);
}

void fg_transfers_replace_sp(IRSB *ir, IRExpr *old_sp, IRExpr *new_sp)
{
    FG_IR_CALL(ir, NULL, replace_sp, old_sp, new_sp);
}

void fg_transfers_forget(void)
{
    for (size_t i = 0; i < FG_COUNT_OF(indirect_slots); i++)
        indirect_slots[i] = (indirect_slot){.context = &nowhere};
}

void fg_transfers_init(void)
{
    for (size_t i = 0; i < FG_COUNT_OF(direct_slots); i++)
        direct_slots[i].context = &nowhere;
    fg_transfers_forget();
}
