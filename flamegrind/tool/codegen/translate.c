#include "tool/codegen/translate.h"

#include "tool/codegen/calls.h"
#include "tool/codegen/code_cache.h"
#include "tool/codegen/dispatch.h"
#include "tool/codegen/emit.h"
#include "tool/codegen/extents.h"
#include "tool/codegen/fault_sites.h"
#include "tool/codegen/flatten.h"
#include "tool/codegen/links.h"
#include "tool/codegen/liveness.h"
#include "tool/codegen/lookahead.h"
#include "tool/codegen/lower.h"

static bool is_active, flattens;

// The translation in progress.
static struct {
    VexTranslateArgs *request;
    VexTranslateArgs original;
    Addr guest;
    bool are_flags_exact, checks_itself;
    void *when_emitted[5];
} current;

void fg_translate_take_over(bool keeps_optimiser)
{
    is_active = true;
    flattens = !keeps_optimiser;
    fg_code_cache_init();
    fg_calls_init();
    fg_dispatch_init();
    fg_links_init();
    fg_code_cache_end_permanent_code();
}

// No thread is in generated code during a translation.
static void start_afresh(void)
{
    fg_code_cache_clear();
    fg_links_forget_all();
    fg_dispatch_forget_all();
    fg_fault_sites_clear();
    fg_extents_clear();
}

// Valgrind says here which registers must be exact at a fault, and whether the code may change.
static UInt note_demands(void *closure, VexRegisterUpdates *precision,
                         const VexGuestExtents *extents)
{
    UInt checked_extents = current.original.needs_self_check(closure, precision, extents);
    current.are_flags_exact = *precision >= VexRegUpdAllregsAtMemAccess;
    current.checks_itself = checked_extents;
    return checked_extents;
}

// VEX's last pass before its own code generator. If ours can do the block, this does not return.
static IRSB *generate(void *closure, IRSB *block, const VexGuestLayout *layout,
                      const VexGuestExtents *extents, const VexArchInfo *host, IRType guest_word,
                      IRType host_word)
{
    VexTranslateArgs *request = current.request;
    if (current.original.instrument2)
        block = current.original.instrument2(closure, block, layout, extents, host, guest_word,
                                             host_word);
    if (fg_lower_block(block)) {
        // Code that checks whether it has changed cannot rely on the code after it.
        bool may_look_ahead = !current.are_flags_exact && !current.checks_itself;
        fg_lookahead_begin_block(may_look_ahead ? request->guest_extents : NULL);
        fg_liveness_count_uses(current.are_flags_exact);
        fg_emit_steps(current.guest);
        __builtin_longjmp(current.when_emitted, 1);
    }
    // Without these, VEX chains nothing and leaves by the one way.
    request->disp_cp_chain_me_to_slowEP = request->disp_cp_chain_me_to_fastEP = NULL;
    request->disp_cp_xindir = NULL;
    request->disp_cp_xassisted =
        fg_emit_vex_frame(current.guest, block->jumpkind, extents->base[0] + extents->len[0]);
    return block;
}

static __attribute__((noinline)) VexTranslateResult run_vex(void)
{
    if (__builtin_setjmp(current.when_emitted))
        return (VexTranslateResult){.status = VexTransOK, .offs_profInc = -1, .n_guest_instrs = 1};
    VexTranslateResult result = __real_LibVEX_Translate(current.request);
    tl_assert(result.status == VexTransOK);
    fg_emit_vex_code(current.request->host_bytes, (size_t)*current.request->host_bytes_used);
    return result;
}

// Two kinds of translation are left to Valgrind: one that a debugger asks to see, which has no
// thread, and the first block of a wrapped function, which is never chained.
VexTranslateResult __wrap_LibVEX_Translate(VexTranslateArgs *request)
{
    const VgCallbackClosure *closure = request->callback_opaque;
    if (!is_active || closure->tid == VG_INVALID_THREADID || !request->disp_cp_xindir)
        return __real_LibVEX_Translate(request);
    if (fg_code_cache_needs_clearing())
        start_afresh();
    current.request = request;
    current.original = *request;
    current.guest = closure->nraddr;
    request->needs_self_check = note_demands;
    request->instrument2 = generate;

    fg_links_begin_block(current.guest);
    VexTranslateResult result = run_vex();
    fg_links_end_block();
    fg_extents_add(current.guest, request->guest_extents);
    *request->host_bytes_used = 1; // Valgrind insists on some
    return result;
}

// Valgrind's table of translations stays empty, since it could not reclaim their memory with ours.
void __wrap_vgPlain_add_to_transtab(const VexGuestExtents *extents, Addr guest, Addr code,
                                    UInt size, Bool checks_itself, Int counter_offset,
                                    UInt instructions)
{
    if (!is_active)
        __real_vgPlain_add_to_transtab(extents, guest, code, size, checks_itself, counter_offset,
                                       instructions);
}

// The sector and entry are only asked for by VEX's chaining, which never happens.
Bool __wrap_vgPlain_search_transtab(Addr *code, void *sector, void *entry, Addr guest, Bool caches)
{
    if (!is_active)
        return __real_vgPlain_search_transtab(code, sector, entry, guest, caches);
    tl_assert(!sector && !entry);
    const uint8_t *found = fg_code_cache_find(guest);
    if (code)
        *code = (Addr)found;
    return found != NULL;
}

void __wrap_vgPlain_discard_translations(Addr start, ULong size, const HChar *who)
{
    fg_extents_remove(start, size, fg_links_discard);
    __real_vgPlain_discard_translations(start, size, who);
}

void __wrap_vgPlain_discard_translations_safely(Addr start, SizeT size, const HChar *who)
{
    fg_extents_remove(start, size, fg_links_discard);
    __real_vgPlain_discard_translations_safely(start, size, who);
}

void __wrap_vgPlain_disp_run_translations(UWord *result, VexGuestArchState *guest, Addr code)
{
    if (fg_code_cache_is_in_main_area(code))
        fg_dispatch_run(result, guest, (const uint8_t *)code);
    else
        __real_vgPlain_disp_run_translations(result, guest, code);
}

IRSB *__wrap_do_minimal_initial_iropt_BB(IRSB *block)
{
    return flattens ? block : __real_do_minimal_initial_iropt_BB(block);
}

IRSB *__wrap_do_iropt_BB(IRSB *block, fg_vex_specialiser *specialise, void *must_be_precise,
                         VexRegisterUpdates precision, Addr guest, VexArch architecture)
{
    IRSB *flat = flattens ? fg_flatten_block(block, specialise) : NULL;
    if (flat)
        return flat;
    if (flattens) {
        block = __real_do_minimal_initial_iropt_BB(block);
        // With any less, VEX drops loads, and moves them and divisions past writes of registers.
        precision = VexRegUpdAllregsAtEachInsn;
    }
    return __real_do_iropt_BB(block, specialise, must_be_precise, precision, guest, architecture);
}

// VEX's checks of its own IR are a tenth of a translation. --sanity-level=2 brings them back.
void __wrap_sanityCheckIRSB(const IRSB *block, const HChar *caller, Bool must_be_flat,
                            IRType guest_word)
{
    if (!is_active || VG_(clo_sanity_level) > 1)
        __real_sanityCheckIRSB(block, caller, must_be_flat, guest_word);
}
