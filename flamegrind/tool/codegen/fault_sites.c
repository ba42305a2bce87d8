#include "tool/codegen/fault_sites.h"

#include "base/array.h"
#include "tool/codegen/code_cache.h"
#include "tool/codegen/registers.h"

// Both are in the order of their positions in the cache.
typedef struct {
    uint32_t position, first_site;
    Addr start;
} block_record;

typedef struct __attribute__((packed)) {
    uint32_t position;
    uint16_t instruction;
} site_record;

static FG_ARRAY(block_record) blocks;
static FG_ARRAY(site_record) sites;
static uint16_t latest_instruction;

typedef void signal_handler(Int signal, vki_siginfo_t *info, struct vki_ucontext *context);
static signal_handler *valgrinds_handler;

void fg_fault_sites_begin_block(Addr start)
{
    FG_PUSH(&blocks,
            (block_record){fg_code_cache_position(fg_asm_cursor), (uint32_t)sites.count, start});
    latest_instruction = 0;
}

void fg_fault_sites_add(uint16_t instruction)
{
    if (instruction != latest_instruction)
        FG_PUSH(&sites, (site_record){fg_code_cache_position(fg_asm_cursor), instruction});
    latest_instruction = instruction;
}

void fg_fault_sites_clear(void)
{
    blocks.count = sites.count = 0;
}

static const block_record *find_block(uint32_t position)
{
    size_t low = 0, high = blocks.count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *(blocks.items[middle].position <= position ? &low : &high) = middle;
    }
    return &blocks.items[low];
}

static void restore_state(const struct vki_sigcontext *host)
{
    const uint64_t values[] = {[FG_RBX] = host->rbx, [FG_R8] = host->r8,   [FG_R9] = host->r9,
                               [FG_R10] = host->r10, [FG_R11] = host->r11, [FG_R12] = host->r12,
                               [FG_R13] = host->r13, [FG_R14] = host->r14, [FG_R15] = host->r15};
    VexGuestArchState *guest = (VexGuestArchState *)(host->rbp - FG_STATE_BIAS);
    for (const fg_pin *pin = fg_registers_pins; pin < fg_registers_pins + FG_PIN_COUNT; pin++)
        *(uint64_t *)((char *)guest + pin->offset) = values[pin->host];

    uint32_t position = fg_code_cache_position((const uint8_t *)host->rip);
    const block_record *block = find_block(position);
    guest->guest_RIP = block->start;
    for (size_t i = block->first_site; i < sites.count && sites.items[i].position <= position; i++)
        guest->guest_RIP = block->start + sites.items[i].instruction;
    ((fg_cursor *)(guest + 1))->block = block->start;
}

// A signal that a process sent can come at any instruction, and Valgrind only queues it. A fault in
// a helper, or in code from VEX, finds the state in memory already.
static void on_fault(Int signal, vki_siginfo_t *info, struct vki_ucontext *context)
{
    if (info->si_code > VKI_SI_USER && fg_code_cache_is_in_main_area(context->uc_mcontext.rip))
        restore_state(&context->uc_mcontext);
    valgrinds_handler(signal, info, context);
}

Int __wrap_vgPlain_sigaction(Int signal, const vki_sigaction_toK_t *action,
                             vki_sigaction_fromK_t *former)
{
    bool is_fault = signal == VKI_SIGSEGV || signal == VKI_SIGBUS || signal == VKI_SIGFPE;
    vki_sigaction_toK_t ours;
    if (is_fault && action && action->ksa_handler != VKI_SIG_DFL &&
        action->ksa_handler != VKI_SIG_IGN) {
        valgrinds_handler = (signal_handler *)(void *)action->ksa_handler;
        ours = *action;
        ours.ksa_handler = (void *)on_fault;
        action = &ours;
    }
    Int result = __real_vgPlain_sigaction(signal, action, former);
    if (former && !result && (void *)former->ksa_handler == (void *)on_fault)
        former->ksa_handler = (void *)valgrinds_handler;
    return result;
}
