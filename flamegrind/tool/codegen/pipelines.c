// Some virtual machines predict no indirect jump, and one then takes longer than several modelled
// instructions. So this code lies in the tool's own data, from where a direct call reaches its
// functions, and each piece has direct links to the first few that were seen to follow it:
//
//     if (the window would go round) return run;
//     if (code->context != run[CONTEXT]) find(code, run[CONTEXT]);
//     each instruction; the ending; run += its words;
//     if (run[CODE_ID] == first) goto first; ... return run;
#include "tool/codegen/pipelines.h"

#include "tool/codegen/asm.h"

enum { AREA_SIZE = 16 << 20, MOST_BYTES_OF_AN_INSTRUCTION = 256, ALIGNMENT = 16 };
enum { WINDOW_CHECK_SIZE = 16 };

// A link is "cmp $id, %eax; je follower". One that is free has the id 0, and leaves.
enum { LINKS = 6, LINK_SIZE = 11, COMPARE_EAX = 0x3d };

// CORE points this far into the core, so that most registers are within a displacement of a byte.
enum { BIAS = 128 };

// Calls keep the first six. The others are where fg_core_access_memory takes them.
enum {
    CORE = FG_RBX,
    RUN = FG_RBP,
    ENTERED = FG_R12,
    RETIRED = FG_R13,
    WINDOW = FG_R14,
    CHARGES = FG_R15,
    LINE = FG_RDX,
    START = FG_RCX,
    DONE = FG_R8
};
static const fg_register kept[] = {CORE, RUN, ENTERED, RETIRED, WINDOW, CHARGES};

// What is rare goes in the side area, which begins with the way in.
static struct {
    uint8_t side[AREA_SIZE], main[AREA_SIZE];
} areas __attribute__((aligned(4096)));
static uint8_t *main_cursor, *side_cursor;

typedef struct {
    const uintptr_t *run;
    uint8_t *links; // none of which was for that run; or NULL
} departure;

typedef departure way_in(fg_core *core, const uintptr_t *run, const uint8_t *compiled);
static const uint8_t *way_out, *way_out_with_links;

static fg_operand in_core(size_t offset)
{
    return fg_asm_memory(CORE, (int64_t)offset - BIAS);
}

#define IN_CORE(field) in_core(offsetof(fg_core, field))

static fg_operand ready(fg_core_value value)
{
    return in_core(offsetof(fg_core, ready) + value * sizeof(uint64_t));
}

static fg_operand in_run(size_t word)
{
    return fg_asm_memory(RUN, 8 * (int64_t)word);
}

static void compute(unsigned operation, fg_register to, fg_operand from)
{
    fg_asm_arithmetic(8, operation, fg_asm_register(to), from);
}

static void move_if(unsigned condition, fg_register to, fg_operand from)
{
    fg_asm_encode(8, 0x0f40 + condition, to, from);
}

// time = max(time, other);
static void wait_until(fg_register time, fg_operand other)
{
    compute(FG_CMP, time, other);
    move_if(FG_IF_BELOW, time, other);
}

static void wait_for_values(fg_register time, const fg_core_value *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (values[i] != FG_VALUE_READY)
            wait_until(time, ready(values[i]));
}

static void load_times(void)
{
    fg_asm_load(8, ENTERED, IN_CORE(entered));
    fg_asm_load(8, RETIRED, IN_CORE(retired));
}

static void store_times(void)
{
    fg_asm_store(8, IN_CORE(entered), fg_asm_register(ENTERED));
    fg_asm_store(8, IN_CORE(retired), fg_asm_register(RETIRED));
}

// function(core, object, ...);
static void call_with_core(const void *function, const void *object)
{
    store_times();
    fg_asm_load_address(8, FG_RDI, in_core(0));
    fg_asm_load(8, FG_RSI, fg_asm_number((int64_t)object));
    fg_asm_jump(FG_AS_CALL, function);
    load_times();
}

// What is emitted until end_detour runs only if the condition holds.
static void begin_detour(unsigned condition)
{
    main_cursor = fg_asm_jump(condition, side_cursor);
    fg_asm_cursor = side_cursor;
}

// Returns the end of its jump back.
static uint8_t *end_detour(void)
{
    side_cursor = fg_asm_jump(FG_ALWAYS, main_cursor);
    fg_asm_cursor = main_cursor;
    return side_cursor;
}

// Flags say whether the line is the latest of its set. The core only looks at an address's line, so
// the line's last byte stands for it.
static void look_up(fg_operand address)
{
    _Static_assert(FG_CORE_FIRST_LEVEL_WAYS * sizeof(uintptr_t) == FG_CORE_LINE,
                   "the bits of an address that pick a set are its offset too");
    fg_operand latest = IN_CORE(first_level_lines);
    latest.index = FG_RAX;
    fg_asm_load(8, LINE, address);
    fg_asm_load(4, FG_RAX, fg_asm_register(LINE));
    compute(FG_AND, FG_RAX, fg_asm_number((int64_t)(FG_CORE_FIRST_LEVEL_SETS - 1) * FG_CORE_LINE));
    compute(FG_OR, LINE, fg_asm_number(FG_CORE_LINE - 1));
    compute(FG_CMP, LINE, latest);
}

// advance = max(DONE - RETIRED, 1); charge->all += advance; *slot = RETIRED += advance;
static void retire(fg_operand slot, fg_operand charge)
{
    _Static_assert(offsetof(fg_core_charge, all) == 0, "it is at the charge's own address");
    static const uint64_t one = 1;
    compute(FG_SUB, DONE, fg_asm_register(RETIRED));
    move_if(FG_IF_BELOW_OR_EQUAL, DONE, fg_asm_variable(&one));
    fg_asm_arithmetic(8, FG_ADD, charge, fg_asm_register(DONE));
    compute(FG_ADD, RETIRED, fg_asm_register(DONE));
    fg_asm_store(8, slot, fg_asm_register(RETIRED));
}

// The window's times rise by at least a tick each. So a wait for one slot cannot delay the next
// instruction more than its own slot does, and only the last instruction need update ENTERED.
static void compile_instruction(const fg_timed_code *code, int64_t index, fg_operand address)
{
    const fg_core_instruction *next = &code->instructions[index];
    fg_operand slot = fg_asm_memory(WINDOW, 8 * index);
    fg_operand charge = fg_asm_memory(CHARGES, index * (int64_t)sizeof(fg_core_charge));
    fg_register first = next->access ? START : DONE;
    int64_t behind = index + 1;
    fg_asm_load_address(8, first, fg_asm_memory(ENTERED, behind));
    wait_until(first, slot);
    if (behind == code->count) {
        fg_asm_load(8, ENTERED, fg_asm_register(first));
        behind = 0;
    }
    if (next->access) {
        wait_for_values(START, next->address_inputs, FG_COUNT_OF(next->address_inputs));
        fg_asm_load_address(8, DONE, fg_asm_memory(START, next->hit_latency));
    }
    wait_for_values(DONE, next->inputs, FG_COUNT_OF(next->inputs));
    if (next->access) {
        look_up(address);
        begin_detour(next->access == FG_ACCESS_ATOMIC ? FG_ALWAYS : FG_IF_NOT_EQUAL);
        compute(FG_ADD, ENTERED, fg_asm_number(behind));
        fg_asm_load_address(8, FG_R9, charge);
        call_with_core((const void *)fg_core_access_memory, next);
        fg_asm_load(8, DONE, fg_asm_register(FG_RAX));
        compute(FG_SUB, ENTERED, fg_asm_number(behind));
        end_detour();
    }
    if (next->latency)
        compute(FG_ADD, DONE, fg_asm_number(next->latency));
    for (size_t i = 0; i < FG_COUNT_OF(next->outputs); i++)
        if (next->outputs[i] != FG_VALUE_UNUSED)
            fg_asm_store(8, ready(next->outputs[i]), fg_asm_register(DONE));
    retire(slot, charge);
}

static void compile_beginning(const fg_timed_code *code, fg_charges_finder *find)
{
    size_t last_start = FG_CORE_WINDOW - code->count;
    fg_asm_load_address(8, FG_RAX, in_core(offsetof(fg_core, window) + 8 * last_start));
    compute(FG_CMP, FG_RAX, fg_asm_register(WINDOW));
    fg_asm_jump(FG_IF_BELOW, way_out);
    tl_assert(fg_asm_cursor == code->compiled + WINDOW_CHECK_SIZE);
    fg_asm_load(8, CHARGES, fg_asm_number((int64_t)code));
    fg_asm_load(8, FG_RSI, in_run(FG_RUN_CONTEXT));
    compute(FG_CMP, FG_RSI, fg_asm_memory(CHARGES, offsetof(fg_timed_code, context)));
    begin_detour(FG_IF_NOT_EQUAL);
    fg_asm_load(8, FG_RDI, fg_asm_register(CHARGES));
    fg_asm_jump(FG_AS_CALL, (const uint8_t *)find);
    end_detour();
    fg_asm_load(8, CHARGES, fg_asm_memory(CHARGES, offsetof(fg_timed_code, charges)));
}

// A branch that goes as it always has only adds to the history.
static void compile_ending(const fg_timed_code *code)
{
    fg_asm_load(8, FG_RDX, in_run(FG_RUN_OUTCOME));
    if (code->ending != FG_ENDS_WITH_BRANCH) {
        call_with_core((const void *)fg_timed_code_finish, code);
        return;
    }
    fg_asm_load_address(4, FG_RAX, fg_asm_memory(FG_RDX, 1));
    fg_asm_arithmetic(1, FG_CMP, fg_asm_register(FG_RAX),
                      in_core(offsetof(fg_core, predictor.outcomes) + code->predictor_row));
    begin_detour(FG_IF_NOT_EQUAL);
    call_with_core((const void *)fg_timed_code_finish, code);
    uint8_t *way_back = end_detour();
    fg_asm_load(8, FG_RAX, IN_CORE(predictor.history));
    fg_asm_load_address(8, FG_RAX, (fg_operand){FG_IN_MEMORY, FG_RDX, FG_RAX, 1, 0});
    fg_asm_store(8, IN_CORE(predictor.history), fg_asm_register(FG_RAX));
    fg_asm_aim(way_back, fg_asm_cursor);
}

static void compile_links(void)
{
    fg_asm_load(4, FG_RAX, in_run(FG_RUN_CODE_ID));
    uint8_t *links = fg_asm_cursor;
    for (unsigned i = 0; i < LINKS; i++) {
        fg_asm_byte(COMPARE_EAX);
        fg_asm_bytes(4, 0);
        fg_asm_jump(FG_IF_EQUAL, way_out);
    }
    tl_assert(fg_asm_cursor - links == (ptrdiff_t)LINKS * LINK_SIZE);
    fg_asm_load(8, FG_RDX, fg_asm_number((int64_t)links));
    fg_asm_jump(FG_ALWAYS, way_out_with_links);
}

static void add_link(uint8_t *link, const fg_timed_code *follower)
{
    for (unsigned i = 0; i < LINKS; i++, link += LINK_SIZE) {
        uint32_t id;
        fg_copy(&id, link + 1, sizeof id);
        if (!id) {
            fg_copy(link + 1, &follower->id, sizeof id);
            fg_asm_aim(link + LINK_SIZE, follower->compiled);
            return;
        }
    }
}

static void compile(const fg_timed_code *code, fg_charges_finder *find)
{
    compile_beginning(code, find);
    size_t words = FG_RUN_ADDRESSES;
    for (int64_t i = 0; i < code->count; i++) {
        compile_instruction(code, i, in_run(words));
        words += code->instructions[i].access != FG_ACCESS_NONE;
    }
    if (code->ending != FG_ENDS_PLAINLY)
        compile_ending(code);
    compute(FG_ADD, WINDOW, fg_asm_number(8 * (int64_t)code->count));
    fg_asm_load_address(8, RUN, in_run(words));
    compile_links();
}

static void make_way_in(void)
{
    for (size_t i = 0; i < FG_COUNT_OF(kept); i++)
        fg_asm_push(kept[i]);
    fg_asm_push(FG_RAX); // to align the stack
    fg_asm_load_address(8, CORE, fg_asm_memory(FG_RDI, BIAS));
    fg_asm_load(8, RUN, fg_asm_register(FG_RSI));
    fg_operand oldest_slot = IN_CORE(window);
    oldest_slot.index = FG_RAX;
    oldest_slot.scale = 3;
    fg_asm_zero_extend(1, FG_RAX, IN_CORE(oldest));
    fg_asm_load_address(8, WINDOW, oldest_slot);
    load_times();
    fg_asm_jump_through(false, fg_asm_register(FG_RDX));
}

static void make_ways_out(void)
{
    way_out = fg_asm_cursor;
    fg_asm_load(8, FG_RDX, fg_asm_number(0));
    way_out_with_links = fg_asm_cursor;
    store_times();
    fg_asm_load_address(8, FG_RAX, IN_CORE(window));
    compute(FG_SUB, WINDOW, fg_asm_register(FG_RAX));
    fg_asm_shift(8, FG_SHR, WINDOW, 3);
    fg_asm_store(1, IN_CORE(oldest), fg_asm_register(WINDOW));
    fg_asm_pop(FG_RAX);
    fg_asm_load(8, FG_RAX, fg_asm_register(RUN));
    for (size_t i = FG_COUNT_OF(kept); i--;)
        fg_asm_pop(kept[i]);
    fg_asm_return();
}

// If the system refuses, the areas count as full.
static void init(void)
{
    const UInt protection = VKI_PROT_READ | VKI_PROT_WRITE | VKI_PROT_EXEC;
    main_cursor = areas.main;
    side_cursor = areas.side + AREA_SIZE;
    if (FG_SYSCALL(mprotect, (Addr)&areas, sizeof areas, protection) < 0)
        return;
    VG_(am_notify_mprotect)((Addr)&areas, sizeof areas, protection);
    fg_asm_cursor = areas.side;
    make_way_in();
    make_ways_out();
    side_cursor = fg_asm_cursor;
}

static ptrdiff_t room_left(void)
{
    return AREA_SIZE - FG_MAX(main_cursor - areas.main, side_cursor - areas.side);
}

// This code is never discarded, so it is kept apart from the code cache.
void fg_pipelines_compile(fg_timed_code *code, fg_charges_finder *find)
{
    uint8_t *cursor_of_blocks = fg_asm_cursor;
    if (!main_cursor)
        init();
    if (room_left() >= (ptrdiff_t)(code->count + 2) * MOST_BYTES_OF_AN_INSTRUCTION) {
        code->compiled = fg_asm_cursor = main_cursor + -(Addr)main_cursor % ALIGNMENT;
        compile(code, find);
        main_cursor = fg_asm_cursor;
        tl_assert(room_left() >= 0);
    }
    fg_asm_cursor = cursor_of_blocks;
}

// Code that goes round the window's end runs on past it, into a copy of its start. The check of any
// code that follows then fails.
const uintptr_t *fg_pipelines_run(fg_core *core, const uintptr_t *run, fg_timed_code *const *codes)
{
    const fg_timed_code *code = codes[run[FG_RUN_CODE_ID]];
    int overhang = core->oldest + code->count - FG_CORE_WINDOW;
    for (int i = 0; i < overhang; i++)
        core->window[FG_CORE_WINDOW + i] = core->window[i];
    departure left = ((way_in *)areas.side)(core, run, code->compiled + WINDOW_CHECK_SIZE);
    for (int i = 0; i < overhang; i++)
        core->window[i] = core->window[FG_CORE_WINDOW + i];
    const fg_timed_code *follower = codes[left.run[FG_RUN_CODE_ID]];
    if (left.links && follower && follower->compiled)
        add_link(left.links, follower);
    return left.run;
}
