#include "tool/ir/transfers.h"

#include "tool/arch.h"
#include "tool/ir/keys.h"
#include "tool/state.h"

// All transfers that are alike share one site, so their number is bounded by the program's code.
typedef struct {
    fg_origin origin;
    fg_code target; // zeros if it is indirect
    fg_segment_counting segment;
    uint32_t is_call;
} site;

// The context that a site led to from another, and how often it has done so again.
typedef struct {
    _Alignas(32) uint64_t key;
    uint64_t repeats;
    fg_node *context;
    Addr target; // 0 if it is direct
} slot;

static FG_ARRAY(site) sites; // by id - 1
static fg_index site_ids;
static slot slots[1 << 16];
FG_CHECK_SLOTS(slots);
static void (*observe_return)(fg_thread *thread, Addr sp);

static uint32_t add_site(const fg_transfer *transfer, bool is_call)
{
    site wanted = {transfer->origin, {0, 0}, transfer->segment, is_call};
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

// Contexts are closer together than slots, hence the doubling.
static slot *find_slot(uint64_t key, Addr target)
{
    return FG_SLOT(slots, 2 * ((Addr)key ^ target));
}

static const site *site_of(uint64_t key)
{
    return &sites.items[fg_key_id(key) - 1];
}

static void hand_over(slot *from)
{
    if (!from->repeats)
        return;
    from->context->calls += from->repeats;
    fg_segments_count(site_of(from->key)->segment, fg_key_context(from->key), from->repeats);
    from->repeats = 0;
}

// Does a transfer in full, and remembers the answer if it can be repeated.
static void follow(uint64_t key, Addr target)
{
    fg_cursor *cursor = fg_state_cursor();
    cursor->context = fg_key_context(key);
    fg_thread *thread = fg_state_read(cursor);
    const site *from = site_of(key);
    fg_segments_count(from->segment, cursor->context, 1);
    fg_code code = from->target.function ? from->target : fg_routines_code(target);
    Addr sp = fg_state.guest->FG_SP;
    bool can_repeat =
        from->is_call
            ? fg_flow_call(fg_state.tracker, thread, &from->origin, code, sp + FG_CALL_SIZE)
            : fg_flow_jump(fg_state.tracker, thread, &from->origin, code, sp);
    fg_state_write(cursor);
    if (!can_repeat)
        return;
    slot *place = find_slot(key, target);
    hand_over(place);
    *place = (slot){key, 0, cursor->context, target};
}

// Undoes a transfer that was taken from another's slot.
static void redo_indirect(uint64_t key, Addr target)
{
    slot *taken = find_slot(key, target);
    // What hand_over will need was last used long ago, and can load while the context is found.
    if (--taken->repeats) {
        __builtin_prefetch(taken->context, 1);
        __builtin_prefetch(site_of(taken->key));
    }
    fg_state_cursor()->top -= site_of(key)->is_call;
    follow(key, target);
}

static void redo_direct(uint64_t key)
{
    redo_indirect(key, 0);
}

// Only a direct jump, or one that leaves the frame as a tail call does, can be a repeat.
static void jump(UWord id, Addr target)
{
    fg_cursor *cursor = fg_state_cursor();
    uint64_t key = fg_key(cursor->context, (uint32_t)id);
    slot *known = find_slot(key, target);
    if (known->key != key || known->target != target ||
        (target && fg_state.guest->FG_SP + FG_CALL_SIZE != fg_frame_sp(cursor->top))) {
        follow(key, target);
        return;
    }
    cursor->context->cpu += cursor->clock - cursor->charged;
    cursor->charged = cursor->clock;
    cursor->context = known->context;
    known->repeats++;
}

static void redo_popping_return(fg_node *context, Addr target, UWord popped_bytes)
{
    static const fg_origin no_origin;
    VexGuestArchState *guest = fg_state.guest;
    fg_cursor *cursor = fg_state_cursor();
    cursor->top++;
    cursor->context = context;
    fg_thread *thread = fg_state_read(cursor);
    Addr sp = guest->FG_SP - popped_bytes;
    // On arm64 the unwinder reaches a handler by a return, with the sp of the call that threw.
    if (!(context->flags & FG_NODE_SWITCHING))
        observe_return(thread, sp);
    if (!fg_flow_return(fg_state.tracker, thread, sp))
        fg_flow_jump(fg_state.tracker, thread, &no_origin, fg_routines_code(target), guest->FG_SP);
    fg_state_write(cursor);
}

static void redo_return(fg_node *context, Addr target)
{
    redo_popping_return(context, target, 0);
}

static void replace_sp(Addr old_sp, Addr new_sp)
{
    fg_cursor *cursor = fg_state_cursor();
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

// slot = find_slot(key, target); context = slot->context; slot->repeats++;
// if (slot->key != key || slot->target != target) redo(key, target);
static void enter_remembered(IRSB *ir, IRExpr *context, uint32_t id, IRExpr *target)
{
    bool is_direct = target->tag == Iex_Const;
    IRExpr *key = fg_key_ir(ir, context, id);
    IRExpr *bits = fg_ir_to_word(ir, key);
    if (!is_direct)
        bits = fg_ir_apply(ir, Iop_Xor8, bits, target);
    bits = fg_ir_apply(ir, Iop_Shl8, bits, IRExpr_Const(IRConst_U8(1)));
    IRExpr *offset = FG_SLOT_OFFSET_IR(ir, slots, bits);
    fg_ir_put(ir, FG_CURSOR_OFFSET(context),
              fg_ir_load(ir, FG_WORD, offset, (Word)&slots->context));
    fg_ir_increase(ir, offset, (Word)&slots->repeats, fg_ir_u64(1));
    IRExpr *owner = fg_ir_load(ir, Ity_I64, offset, (Word)&slots->key);
    if (is_direct) {
        FG_IR_CALL(ir, fg_ir_apply(ir, Iop_CmpNE8, key, owner), redo_direct, key);
        return;
    }
    IRExpr *known = fg_ir_load(ir, FG_WORD, offset, (Word)&slots->target);
    IRExpr *difference = fg_ir_apply(ir, Iop_Or8, fg_ir_apply(ir, Iop_Xor8, owner, key),
                                     fg_ir_to_u64(ir, fg_ir_apply(ir, Iop_Xor8, known, target)));
    FG_IR_CALL(ir, fg_ir_apply(ir, Iop_CmpNE8, difference, fg_ir_u64(0)), redo_indirect, key,
               target);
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
    enter_remembered(ir, context, id, transfer->target);
}

// context = top->caller; if (top--->sp != sp) redo_return(the old context, target);
void fg_transfers_return(IRSB *ir, const fg_transfer *transfer, unsigned popped_bytes)
{
    IRExpr *context = charge(ir, transfer);
    IRExpr *top = fg_ir_get(ir, FG_WORD, FG_CURSOR_OFFSET(top));
    fg_ir_put(ir, FG_CURSOR_OFFSET(context),
              fg_ir_load(ir, FG_WORD, top, offsetof(fg_frame, caller)));
    fg_ir_put(ir, FG_CURSOR_OFFSET(top), fg_ir_offset(ir, top, -(Word)sizeof(fg_frame)));
    IRExpr *sp = fg_ir_offset(ir, transfer->sp, -(Word)popped_bytes);
    IRExpr *expected = fg_ir_load(ir, FG_WORD, top, offsetof(fg_frame, sp));
    IRExpr *is_unusual = fg_ir_apply(ir, Iop_CmpNE8, sp, expected);
    if (popped_bytes)
        FG_IR_CALL(ir, is_unusual, redo_popping_return, context, transfer->target,
                   fg_ir_word(popped_bytes));
    else
        FG_IR_CALL(ir, is_unusual, redo_return, context, transfer->target);
}

void fg_transfers_jump(IRSB *ir, const fg_transfer *transfer)
{
    enter_remembered(ir, charge(ir, transfer), add_site(transfer, false), transfer->target);
}

void fg_transfers_jump_if(IRSB *ir, const fg_transfer *transfer, IRExpr *guard)
{
    IRExpr *target = transfer->target->tag == Iex_Const ? fg_ir_word(0) : transfer->target;
    FG_IR_CALL(ir, guard, jump, fg_ir_word(add_site(transfer, false)), target);
}

void fg_transfers_replace_sp(IRSB *ir, IRExpr *old_sp, IRExpr *new_sp)
{
    FG_IR_CALL(ir, NULL, replace_sp, old_sp, new_sp);
}

void fg_transfers_watch_returns(void (*observe)(fg_thread *thread, Addr sp))
{
    observe_return = observe;
}

static void flush(void)
{
    for (size_t i = 0; i < FG_COUNT_OF(slots); i++)
        hand_over(&slots[i]);
}

static void forget_code(void)
{
    for (size_t i = 0; i < FG_COUNT_OF(slots); i++) {
        if (!slots[i].target)
            continue;
        hand_over(&slots[i]);
        slots[i] = (slot){0};
    }
}

const fg_hooks fg_transfers_hooks = {.flush = flush, .forget_code = forget_code};
