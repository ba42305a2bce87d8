#include "tool/ir/precision.h"

#include "tool/ir/ir.h"

// Another thread's block may take a request. The block that made it then makes it again.
static bool is_requested;
static VexRegisterUpdates usual;

bool fg_precision_take(void)
{
    bool is_precise = is_requested;
    if (is_requested)
        VG_(clo_px_file_backed) = usual;
    is_requested = false;
    return is_precise;
}

IRSB *fg_precision_request(const IRSB *block, Addr start)
{
    is_requested = true;
    usual = VG_(clo_px_file_backed);
    VG_(clo_px_file_backed) = VexRegUpdAllregsAtEachInsn;

    IRSB *out = deepCopyIRSBExceptStmts(block);
    fg_ir_put(out, offsetof(VexGuestArchState, guest_CMSTART), fg_ir_word(start));
    fg_ir_put(out, offsetof(VexGuestArchState, guest_CMLEN), fg_ir_word(1));
    out->next = fg_ir_word(start);
    out->jumpkind = Ijk_InvalICache;
    return out;
}
