#include "tool/codegen/registers.h"

const fg_pin fg_registers_pins[FG_PIN_COUNT] = {
    {FG_CURSOR_OFFSET(clock), FG_R15}, {FG_GUEST_OFFSET(RSP), FG_R14},
    {FG_GUEST_OFFSET(RAX), FG_R13},    {FG_GUEST_OFFSET(RDI), FG_R12},
    {FG_GUEST_OFFSET(RBX), FG_RBX},    {FG_GUEST_OFFSET(RSI), FG_R11},
    {FG_GUEST_OFFSET(RDX), FG_R10},    {FG_GUEST_OFFSET(RBP), FG_R9},
    {FG_GUEST_OFFSET(RCX), FG_R8}};

// Sets of registers.
static const uint32_t integer_pool = 1 << FG_RCX | 1 << FG_RDX | 1 << FG_RSI | 1 << FG_RDI;
static const uint32_t vector_pool = UINT32_C(0xfffe) << FG_XMM0;
static uint32_t locked;

// A value that has no uses left does not count as being anywhere.
static fg_code_step *holders[FG_NO_REGISTER], *residents[FG_GUEST_WORDS];

// Only one thread runs generated code at a time, and it never stops in mid-block.
typedef struct {
    _Alignas(32) uint8_t bytes[32];
} spill_slot;
static spill_slot spill_slots[FG_MAX_STEPS], saved_vectors[16];
static int16_t spill_count;

fg_register fg_registers_pin_of(int64_t offset)
{
    static fg_register by_word[FG_GUEST_WORDS]; // RAX is never a pin, so 0 can mean none
    if (!by_word[fg_registers_pins[0].offset / 8])
        for (unsigned i = 0; i < FG_PIN_COUNT; i++)
            by_word[fg_registers_pins[i].offset / 8] = fg_registers_pins[i].host;
    return by_word[offset / 8] ? by_word[offset / 8] : FG_NO_REGISTER;
}

void fg_registers_store_pins(void)
{
    for (const fg_pin *pin = fg_registers_pins; pin < fg_registers_pins + FG_PIN_COUNT; pin++)
        fg_asm_store(8, fg_registers_state(pin->offset), fg_asm_register(pin->host));
}

void fg_registers_load_pins(void)
{
    for (const fg_pin *pin = fg_registers_pins; pin < fg_registers_pins + FG_PIN_COUNT; pin++)
        fg_asm_load(8, pin->host, fg_registers_state(pin->offset));
}

void fg_registers_begin_block(void)
{
    fg_fill(holders, 0, sizeof holders);
    fg_fill(residents, 0, sizeof residents);
    locked = 0;
    spill_count = 0;
}

void fg_registers_unlock(void)
{
    locked = 0;
}

static bool is_free(fg_register name)
{
    return !holders[name] || !holders[name]->uses;
}

static fg_register first_free(uint32_t candidates)
{
    for (; candidates; candidates &= candidates - 1)
        if (is_free((fg_register)__builtin_ctz(candidates)))
            return (fg_register)__builtin_ctz(candidates);
    return FG_NO_REGISTER;
}

static bool is_in_pool(fg_register name)
{
    return name != FG_NO_REGISTER && (integer_pool | vector_pool) >> name & 1;
}

static void hold(fg_register name, fg_code_step *value)
{
    holders[name] = value;
    value->held_in = name;
    locked |= UINT32_C(1) << name;
}

static bool is_also_elsewhere(const fg_code_step *value)
{
    return fg_steps_is_constant(value) || value->home != FG_NOWHERE || value->spill != FG_NOWHERE;
}

static void spill(fg_register name)
{
    fg_code_step *value = holders[name];
    holders[name] = NULL;
    value->held_in = FG_NO_REGISTER;
    if (is_also_elsewhere(value))
        return;
    value->spill = spill_count++;
    fg_operand slot = fg_asm_variable(&spill_slots[value->spill]);
    if (value->is_vector)
        fg_asm_store_vector(FG_MAX(value->size, 16), slot, name);
    else
        fg_asm_store(8, slot, fg_asm_register(name));
}

// Frees a register that is not locked: one whose value needs no storing, or is needed longest.
static fg_register make_room(uint32_t pool)
{
    fg_register best = FG_NO_REGISTER;
    unsigned best_score = 0;
    for (uint32_t left = pool & ~locked; left; left &= left - 1) {
        fg_register name = (fg_register)__builtin_ctz(left);
        if (is_free(name))
            return name;
        unsigned score = 1 + holders[name]->last_use;
        score += is_also_elsewhere(holders[name]) ? FG_MAX_STEPS : 0;
        if (score > best_score) {
            best = name;
            best_score = score;
        }
    }
    tl_assert(best != FG_NO_REGISTER);
    spill(best);
    return best;
}

void fg_registers_claim(fg_register name)
{
    fg_code_step *value = is_free(name) ? NULL : holders[name];
    locked |= UINT32_C(1) << name;
    if (!value || value->held_in != name) {
        holders[name] = NULL;
        return;
    }
    for (unsigned i = 0; i < FG_PIN_COUNT; i++) {
        fg_register other = fg_registers_pins[i].host;
        if (other != name && holders[other] == value) {
            value->held_in = other;
            holders[name] = NULL;
            return;
        }
    }
    fg_register refuge = first_free(integer_pool & ~locked);
    if (refuge == FG_NO_REGISTER || is_also_elsewhere(value)) {
        spill(name);
        return;
    }
    fg_asm_load(8, refuge, fg_asm_register(name));
    holders[name] = NULL;
    holders[refuge] = value;
    value->held_in = refuge;
}

fg_operand fg_registers_find(fg_code_step *value)
{
    tl_assert(value->is_computed && value->uses);
    if (value->held_in != FG_NO_REGISTER) {
        locked |= UINT32_C(1) << value->held_in;
        return fg_asm_register(value->held_in);
    }
    if (fg_steps_is_constant(value))
        return fg_asm_number(value->number);
    if (value->home != FG_NOWHERE)
        return fg_registers_state(8 * value->home);
    tl_assert(value->spill != FG_NOWHERE);
    return fg_asm_variable(&spill_slots[value->spill]);
}

fg_register fg_registers_fetch(fg_code_step *value)
{
    fg_operand place = fg_registers_find(value);
    if (place.kind == FG_IN_REGISTER)
        return place.base;
    fg_register name = make_room(value->is_vector ? vector_pool : integer_pool);
    if (value->is_vector)
        fg_asm_load_vector(FG_MAX(value->size, 16), name, place);
    else
        fg_asm_load(8, name, place);
    hold(name, value);
    return name;
}

void fg_registers_release(fg_code_step *value)
{
    tl_assert(value->uses);
    if (!--value->uses && !value->is_computed)
        fg_registers_release_operands(value);
}

void fg_registers_release_operands(fg_code_step *step)
{
    step->is_computed = true;
    for (unsigned i = 0; i < step->count; i++)
        if (step->operands[i])
            fg_registers_release(step->operands[i]);
}

fg_register fg_registers_define(fg_code_step *step, fg_register pin, fg_register preferred)
{
    fg_registers_release_operands(step);
    uint32_t pool = step->is_vector ? vector_pool : integer_pool;
    fg_register name = pin;
    if (pin != FG_NO_REGISTER)
        fg_registers_claim(pin);
    else if (is_in_pool(preferred) && pool >> preferred & 1 && is_free(preferred))
        name = preferred;
    else
        name = first_free(pool);
    if (name == FG_NO_REGISTER)
        name = make_room(pool);
    hold(name, step);
    return name;
}

void fg_registers_note_word(int64_t offset, fg_code_step *value)
{
    fg_register pin = fg_registers_pin_of(offset);
    if (fg_steps_is_constant(value))
        return;
    value->is_computed = true;
    if (pin == FG_NO_REGISTER) {
        if (value->home == FG_NOWHERE) {
            value->home = (int16_t)(offset / 8);
            residents[offset / 8] = value;
        }
        return;
    }
    if (value->uses && is_in_pool(value->held_in))
        holders[value->held_in] = NULL;
    hold(pin, value);
}

void fg_registers_vacate_word(int64_t offset)
{
    fg_register pin = fg_registers_pin_of(offset);
    fg_code_step *value = residents[offset / 8];
    residents[offset / 8] = NULL;
    if (pin != FG_NO_REGISTER)
        fg_registers_claim(pin);
    if (!value)
        return;
    if (value->uses && value->held_in == FG_NO_REGISTER && value->spill == FG_NOWHERE)
        fg_registers_fetch(value);
    value->home = FG_NOWHERE;
}

void fg_registers_save_vectors(void)
{
    for (unsigned name = FG_XMM0; name < FG_NO_REGISTER; name++)
        if (!is_free(name))
            fg_asm_store_vector(FG_MAX(holders[name]->size, 16),
                                fg_asm_variable(&saved_vectors[name - FG_XMM0]), name);
}

void fg_registers_restore_vectors(void)
{
    for (unsigned name = FG_XMM0; name < FG_NO_REGISTER; name++)
        if (!is_free(name))
            fg_asm_load_vector(FG_MAX(holders[name]->size, 16), name,
                               fg_asm_variable(&saved_vectors[name - FG_XMM0]));
}
