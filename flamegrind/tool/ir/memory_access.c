#include "tool/ir/memory_access.h"

static unsigned size_of(const IRSB *ir, const IRExpr *value)
{
    return (unsigned)sizeofIRType(typeOfIRExpr(ir->tyenv, value));
}

fg_memory_access fg_memory_access_of(const IRSB *ir, const IRStmt *statement)
{
    switch (statement->tag) {
    case Ist_WrTmp: {
        const IRExpr *value = statement->Ist.WrTmp.data;
        if (value->tag != Iex_Load)
            break;
        return (fg_memory_access){FG_READS, value->Iex.Load.addr, size_of(ir, value), NULL};
    }
    case Ist_Store:
        return (fg_memory_access){FG_WRITES, statement->Ist.Store.addr,
                                  size_of(ir, statement->Ist.Store.data), NULL};
    case Ist_LoadG: {
        const IRLoadG *load = statement->Ist.LoadG.details;
        IRType widened, loaded;
        typeOfIRLoadGOp(load->cvt, &widened, &loaded);
        return (fg_memory_access){FG_READS, load->addr, sizeofIRType(loaded), load->guard};
    }
    case Ist_StoreG: {
        const IRStoreG *store = statement->Ist.StoreG.details;
        return (fg_memory_access){FG_WRITES, store->addr, size_of(ir, store->data), store->guard};
    }
    case Ist_CAS: {
        const IRCAS *swap = statement->Ist.CAS.details;
        unsigned size = size_of(ir, swap->dataLo) * (swap->dataHi ? 2 : 1);
        return (fg_memory_access){FG_READS, swap->addr, size, NULL};
    }
    case Ist_LLSC: {
        const IRExpr *stored = statement->Ist.LLSC.storedata;
        unsigned size = size_of(ir, stored ? stored : IRExpr_RdTmp(statement->Ist.LLSC.result));
        return (fg_memory_access){stored ? FG_WRITES : FG_READS, statement->Ist.LLSC.addr, size,
                                  NULL};
    }
    case Ist_Dirty: {
        const IRDirty *call = statement->Ist.Dirty.details;
        return (fg_memory_access){call->mFx == Ifx_Write ? FG_WRITES : FG_READS, call->mAddr,
                                  call->mFx == Ifx_None ? 0 : call->mSize, NULL};
    }
    default:
        break;
    }
    return (fg_memory_access){0};
}

bool fg_memory_access_modifies(const IRStmt *statement)
{
    return statement->tag == Ist_CAS ||
           (statement->tag == Ist_Dirty && statement->Ist.Dirty.details->mFx == Ifx_Modify);
}
