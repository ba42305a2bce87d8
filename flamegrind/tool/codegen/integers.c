#include "tool/codegen/integers.h"

#include "tool/codegen/fault_sites.h"

static fg_code_step *latest_load;

static void compute_in(fg_code_step *step, fg_register pin);

void fg_integers_compute(fg_code_step *value)
{
    if (value && !value->is_computed)
        compute_in(value, FG_NO_REGISTER);
}

static void compute_address(const fg_code_step *step)
{
    fg_integers_compute(step->operands[0]);
    fg_integers_compute(step->operands[1]);
}

// Whether the value can become part of the one instruction that uses it.
static bool can_fold(const fg_code_step *value, fg_step_kind kind)
{
    return value->kind == kind && !value->is_computed && value->uses == 1;
}

void fg_integers_prepare(fg_code_step *value, unsigned size)
{
    if (can_fold(value, FG_STEP_LOAD) && value->size == size)
        compute_address(value);
    else
        fg_integers_compute(value);
}

static fg_operand address_of(const fg_code_step *step)
{
    fg_code_step *base = step->operands[0], *index = step->operands[1];
    if (index)
        fg_registers_find(index); // so that fetching the base does not push it out
    fg_operand place =
        fg_asm_memory(base ? fg_registers_fetch(base) : FG_NO_REGISTER, step->number);
    place.index = index ? fg_registers_fetch(index) : FG_NO_REGISTER;
    place.scale = step->code;
    return place;
}

fg_operand fg_integers_access(fg_code_step *step)
{
    fg_fault_sites_add(step->instruction);
    return address_of(step);
}

fg_operand fg_integers_operand(fg_code_step *value, unsigned size)
{
    if (!value->is_computed)
        return fg_integers_access(value);
    fg_operand place = fg_registers_find(value);
    if (place.kind != FG_IMMEDIATE)
        return place;
    unsigned unused = 64 - 8 * size;
    place.number = (int64_t)((uint64_t)place.number << unused) >> unused;
    return fg_asm_fits(place.number) ? place : fg_asm_register(fg_registers_fetch(value));
}

// For an instruction that has no form with an immediate operand.
static fg_operand register_or_memory(fg_code_step *value, unsigned size)
{
    return fg_steps_is_constant(value) ? fg_asm_register(fg_registers_fetch(value))
                                       : fg_integers_operand(value, size);
}

static bool needs(const fg_code_step *value, const fg_code_step *load, unsigned depth)
{
    if (!value || value->is_computed || value == load || !depth)
        return value == load;
    for (unsigned i = 0; i < value->count; i++)
        if (needs(value->operands[i], load, depth - 1))
            return true;
    return false;
}

void fg_integers_settle(const fg_code_step *value)
{
    if (latest_load && !latest_load->is_computed && needs(value, latest_load, 3))
        return;
    fg_integers_compute(latest_load);
    latest_load = NULL;
}

// A load whose value is not used is made all the same, since a program may want its fault.
void fg_integers_load(fg_code_step *step)
{
    fg_integers_settle(NULL);
    latest_load = step;
    if (!step->uses)
        fg_integers_settle(NULL);
}

// Sets the host's flags for a comparison or a test.
static void compare(fg_code_step *step)
{
    unsigned size = step->size;
    fg_integers_prepare(step->operands[0], size);
    fg_integers_prepare(step->operands[1], size);
    fg_operand a = fg_integers_operand(step->operands[0], size);
    fg_operand b = fg_integers_operand(step->operands[1], size);
    if (a.kind == FG_IMMEDIATE || (a.kind == FG_IN_MEMORY && b.kind == FG_IN_MEMORY)) {
        (a.kind == FG_IMMEDIATE ? fg_asm_load : fg_asm_zero_extend)(size, FG_RAX, a);
        a = fg_asm_register(FG_RAX);
    }
    if (step->kind == FG_STEP_TEST)
        fg_asm_test(size, a, b);
    else if (a.kind == FG_IN_REGISTER && b.kind == FG_IMMEDIATE && !b.number)
        fg_asm_test(size, a, a);
    else
        fg_asm_arithmetic(size, FG_CMP, a, b);
}

unsigned fg_integers_test(fg_code_step *value)
{
    unsigned condition = FG_IF_NOT_EQUAL;
    if (can_fold(value, FG_STEP_COMPARE) || can_fold(value, FG_STEP_TEST)) {
        compare(value);
        condition = value->code;
    } else {
        fg_integers_compute(value);
        fg_operand place = fg_asm_register(fg_registers_fetch(value));
        fg_asm_test(4, place, place);
    }
    fg_registers_release(value);
    fg_registers_unlock();
    return condition;
}

// result = a; result OP= b. The result's register may be a guest's, which must not change before
// a load that faults, and it may be one that b still needs. Either way RAX stands in for it.
static void combine(fg_code_step *step, fg_register pin)
{
    bool merges = step->kind == FG_STEP_MERGE;
    unsigned size = step->size, whole = merges ? 8 : size;
    fg_integers_prepare(step->operands[0], whole);
    fg_integers_prepare(step->operands[1], size);
    bool b_can_fault = !step->operands[1]->is_computed;
    fg_operand a = fg_integers_operand(step->operands[0], whole);
    fg_operand b = fg_integers_operand(step->operands[1], size);
    bool commutes = !merges && step->code != FG_SUB;
    bool prefers_b = commutes && a.kind != FG_IN_REGISTER && b.kind == FG_IN_REGISTER;
    fg_register to = fg_registers_define(step, pin, prefers_b ? b.base : a.base);
    if (commutes && !fg_asm_is(a, to) && (fg_asm_is(b, to) || b_can_fault)) {
        fg_operand first = b;
        b = a;
        a = first;
        b_can_fault = false;
    }
    if (!merges && step->code == FG_ADD && a.kind == FG_IN_REGISTER && a.base != to &&
        b.kind != FG_IN_MEMORY) {
        fg_asm_load_address(size, to, (fg_operand){FG_IN_MEMORY, a.base, b.base, 0, b.number});
        return;
    }
    bool is_in_the_way = !fg_asm_is(a, to) && (b_can_fault || b.base == to || b.index == to);
    fg_register work = is_in_the_way ? FG_RAX : to;
    fg_asm_load(whole, work, a);
    if (merges)
        fg_asm_merge(size, work, b);
    else
        fg_asm_arithmetic(size, step->code, fg_asm_register(work), b);
    fg_asm_load(8, to, fg_asm_register(work));
}

static void shift(fg_code_step *step, fg_register pin)
{
    fg_code_step *count = step->operands[1];
    fg_integers_prepare(step->operands[0], step->size);
    fg_integers_compute(count);
    fg_operand from = register_or_memory(step->operands[0], step->size);
    if (fg_steps_is_constant(count)) {
        fg_register to = fg_registers_define(step, pin, from.base);
        fg_asm_load(step->size, to, from);
        fg_asm_shift(step->size, step->code, to, (unsigned)count->number);
        return;
    }
    fg_register by = fg_registers_fetch(count);
    unsigned prefix = step->code == FG_SHL ? FG_66 : step->code == FG_SHR ? FG_F2 : FG_F3;
    fg_asm_encode_vex(prefix | FG_0F38 | 0xf7 | (step->size == 8 ? FG_W1 : 0),
                      fg_registers_define(step, pin, from.base), by, from);
}

static void choose(fg_code_step *step, fg_register pin)
{
    fg_code_step *if_true = step->operands[1], *if_false = step->operands[2];
    fg_integers_compute(if_true);
    fg_integers_compute(if_false);
    unsigned condition = fg_integers_test(step->operands[0]);
    step->operands[0] = NULL;
    fg_operand yes = register_or_memory(if_true, 8), no = fg_registers_find(if_false);
    fg_register to = fg_registers_define(step, pin, no.base);
    fg_register work = fg_asm_is(yes, to) ? FG_RAX : to;
    fg_asm_load(8, work, no);
    fg_asm_encode(8, 0x0f40 + condition, work, yes);
    fg_asm_load(8, to, fg_asm_register(work));
}

static void convert(fg_code_step *step, fg_register pin)
{
    fg_integers_prepare(step->operands[0], step->size);
    fg_operand from = register_or_memory(step->operands[0], step->size);
    fg_register to = fg_registers_define(step, pin, from.base);
    if (step->kind == FG_STEP_ZERO_EXTEND)
        fg_asm_zero_extend(step->size, to, from);
    else if (step->kind == FG_STEP_SIGN_EXTEND)
        fg_asm_sign_extend(step->size, to, from);
    else
        fg_asm_encode(step->size, (unsigned)step->number, to, from);
}

static void compute_in(fg_code_step *step, fg_register pin)
{
    fg_operand place;
    switch (step->kind) {
    case FG_STEP_LOAD:
        compute_address(step);
        place = fg_integers_access(step);
        fg_asm_zero_extend(step->size, fg_registers_define(step, pin, place.base), place);
        break;
    case FG_STEP_ADDRESS:
        compute_address(step);
        place = address_of(step);
        fg_asm_load_address(step->size, fg_registers_define(step, pin, place.base), place);
        break;
    case FG_STEP_ARITHMETIC:
    case FG_STEP_MERGE:
        combine(step, pin);
        break;
    case FG_STEP_SHIFT:
        shift(step, pin);
        break;
    case FG_STEP_COMPARE:
    case FG_STEP_TEST:
        compare(step);
        fg_asm_set_if(step->code, fg_registers_define(step, pin, FG_NO_REGISTER));
        break;
    case FG_STEP_SELECT:
        choose(step, pin);
        break;
    default:
        tl_assert(step->kind <= FG_LAST_DEFERRED_STEP);
        convert(step, pin);
    }
    fg_registers_unlock();
}

// Whether the value is `old OP something`, and can be computed where `old` is in memory.
static bool is_update(const fg_code_step *value, unsigned size)
{
    return can_fold(value, FG_STEP_ARITHMETIC) && value->code != FG_IMUL && value->size >= size &&
           value->operands[0]->uses == 1;
}

// The second operand of an update.
static fg_operand register_or_number(fg_code_step *value, unsigned size)
{
    return fg_steps_is_constant(value) ? fg_integers_operand(value, size)
                                       : fg_asm_register(fg_registers_fetch(value));
}

static bool update_word(fg_code_step *put)
{
    fg_code_step *value = put->operands[0], *old = value->operands[0];
    if (!is_update(value, 8) || old->home != put->number / 8 || old->held_in != FG_NO_REGISTER)
        return false;
    fg_integers_compute(value->operands[1]);
    fg_asm_arithmetic(8, value->code, fg_registers_state(put->number),
                      register_or_number(value->operands[1], 8));
    fg_registers_release_operands(put);
    fg_registers_vacate_word(put->number);
    return true;
}

void fg_integers_put(fg_code_step *step)
{
    fg_code_step *value = step->operands[0];
    fg_register pin = fg_registers_pin_of(step->number);
    fg_integers_settle(value);
    if (pin != FG_NO_REGISTER && !value->is_computed) {
        compute_in(value, pin);
        fg_registers_release(value);
        return;
    }
    if (update_word(step))
        return;
    fg_integers_compute(value);
    fg_operand from = fg_registers_find(value);
    fg_registers_release(value);
    if (fg_asm_is(from, pin))
        return;
    fg_registers_vacate_word(step->number);
    if (pin != FG_NO_REGISTER)
        fg_asm_load(8, pin, from);
    else
        fg_asm_store(8, fg_registers_state(step->number), from);
    fg_registers_note_word(step->number, value);
}

static bool is_same_value(const fg_code_step *a, const fg_code_step *b)
{
    return a == b ||
           (a && b && fg_steps_is_constant(a) && fg_steps_is_constant(b) && a->number == b->number);
}

// The instrumentation's counters are out of the reach of a displacement, but usually near the code.
static bool increment_counter(const fg_code_step *store)
{
    const fg_code_step *base = store->operands[0], *sum = store->operands[2];
    if (store->size != 8 || !base || !fg_steps_is_constant(base) || store->operands[1] ||
        sum->code != FG_ADD || !fg_steps_is_constant(sum->operands[1]) ||
        sum->operands[1]->number != 1)
        return false;
    fg_fault_sites_add(store->instruction);
    return fg_asm_increment((Addr)base->number + (Addr)store->number);
}

static bool update_memory(fg_code_step *store)
{
    fg_code_step *value = store->operands[2], *old = value->operands[0];
    if (!is_update(value, store->size) || !can_fold(old, FG_STEP_LOAD) ||
        old->size != store->size || old->instruction != store->instruction ||
        old->number != store->number || old->code != store->code ||
        !is_same_value(old->operands[0], store->operands[0]) ||
        !is_same_value(old->operands[1], store->operands[1]))
        return false;
    if (increment_counter(store))
        return true;
    fg_integers_compute(value->operands[1]);
    compute_address(store);
    fg_operand amount = register_or_number(value->operands[1], store->size);
    fg_asm_arithmetic(store->size, value->code, fg_integers_access(store), amount);
    return true;
}

void fg_integers_store(fg_code_step *step)
{
    if (!update_memory(step)) {
        fg_integers_compute(step->operands[2]);
        compute_address(step);
        fg_integers_settle(NULL);
        fg_operand from = fg_registers_find(step->operands[2]);
        fg_asm_store(step->size, fg_integers_access(step), from);
    }
    fg_registers_release_operands(step);
}

void fg_integers_swap(fg_code_step *step)
{
    for (unsigned i = 0; i < step->count; i++)
        fg_integers_compute(step->operands[i]);
    fg_integers_settle(NULL);
    fg_asm_load(8, FG_RAX, fg_registers_find(step->operands[2]));
    fg_registers_unlock();
    fg_register wanted = fg_registers_fetch(step->operands[3]);
    fg_operand place = fg_integers_access(step);
    fg_asm_encode(step->size, step->size == 1 ? 0xf00fb0 : 0xf00fb1, wanted, place); // lock cmpxchg
    fg_registers_unlock();
    fg_asm_load(8, fg_registers_define(step, FG_NO_REGISTER, FG_NO_REGISTER),
                fg_asm_register(FG_RAX));
}

// Both instructions work on RDX:RAX.
void fg_integers_multiply_or_divide(fg_code_step *step)
{
    bool divides = step->kind == FG_STEP_DIVIDE;
    for (unsigned i = 0; i < step->count; i++)
        fg_integers_compute(step->operands[i]);
    fg_integers_settle(NULL);
    fg_registers_claim(FG_RDX);
    fg_operand other = register_or_memory(step->operands[1], step->size);
    fg_asm_load(8, FG_RAX, fg_registers_find(step->operands[0]));
    if (divides) {
        fg_asm_load(8, FG_RDX, fg_registers_find(step->operands[2]));
        fg_fault_sites_add(step->instruction);
    }
    fg_asm_encode(step->size, 0xf7, (divides ? 6 : 4) + step->code, other);
    fg_registers_unlock();

    fg_code_step *second = step + 1;
    step->uses -= second->uses != 0;
    second->operands[0] = NULL;
    fg_registers_define(second, FG_RDX, FG_NO_REGISTER);
    fg_asm_load(8, fg_registers_define(step, FG_NO_REGISTER, FG_NO_REGISTER),
                fg_asm_register(FG_RAX));
}
