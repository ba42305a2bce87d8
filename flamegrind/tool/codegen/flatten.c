#include "tool/codegen/flatten.h"

#include "tool/codegen/guest.h"
#include "tool/codegen/operations.h"

enum { MAX_TEMPORARIES = 4096, MAX_INSTRUCTIONS = 100, INTEGER_WORDS = FG_GUEST_OFFSET(YMM0) / 8 };

static IRSB *out;
static fg_vex_specialiser *specialiser;
static bool is_unusual = true;
static IRExpr *atoms[MAX_TEMPORARIES]; // what each temporary stands for
static IRExpr *words[INTEGER_WORDS];   // what each register holds, if that is known

// Instructions that can fault. The flags are read at or after the first `confirmed` of them, and
// have not been read or set since the others.
static struct {
    Addr items[MAX_INSTRUCTIONS];
    unsigned count, confirmed;
} faulting;
static Addr current_instruction;
static bool has_read_flags; // in that instruction

static IRExpr *flatten(IRExpr *tree);

static void note_fault(void)
{
    if (!faulting.count || faulting.items[faulting.count - 1] != current_instruction) {
        tl_assert(faulting.count < MAX_INSTRUCTIONS);
        faulting.items[faulting.count++] = current_instruction;
    }
    if (has_read_flags)
        faulting.confirmed = faulting.count;
}

bool fg_flatten_needs_flags_at(Addr instruction)
{
    for (unsigned i = 0; i < faulting.confirmed; i++)
        if (faulting.items[i] == instruction)
            return true;
    return is_unusual;
}

static IRExpr *give_up(void)
{
    is_unusual = true;
    return mkIRExpr_HWord(0);
}

static IRExpr *assign(IRType type, IRExpr *value)
{
    IRTemp temporary = newIRTemp(out->tyenv, type);
    if (temporary >= MAX_TEMPORARIES)
        return give_up();
    addStmtToIRSB(out, IRStmt_WrTmp(temporary, value));
    return atoms[temporary] = IRExpr_RdTmp(temporary);
}

static IRType type_of(const IRExpr *atom)
{
    return atom->tag == Iex_RdTmp ? out->tyenv->types[atom->Iex.RdTmp.tmp]
                                  : typeOfIRConst(atom->Iex.Const.con);
}

static IRType result_of(IROp operation)
{
    static IRType results[Iop_LAST - Iop_INVALID];
    if (!fg_operations_is_known(operation)) {
        is_unusual = true;
        return Ity_I64;
    }
    IRType *result = &results[operation - Iop_INVALID], operands[4];
    if (!*result)
        typeOfPrimop(operation, result, &operands[0], &operands[1], &operands[2], &operands[3]);
    return *result;
}

static bool read_number(const IRExpr *atom, uint64_t *number)
{
    if (atom->tag != Iex_Const)
        return false;
    const IRConst *constant = atom->Iex.Const.con;
    *number = constant->tag == Ico_U64   ? constant->Ico.U64
              : constant->tag == Ico_U32 ? constant->Ico.U32
              : constant->tag == Ico_U16 ? constant->Ico.U16
              : constant->tag == Ico_U8  ? constant->Ico.U8
                                         : constant->Ico.U1 & 1;
    return constant->tag <= Ico_U64;
}

static IRExpr *make_number(IRType type, uint64_t number)
{
    return IRExpr_Const(type == Ity_I64   ? IRConst_U64(number)
                        : type == Ity_I32 ? IRConst_U32((UInt)number)
                        : type == Ity_I16 ? IRConst_U16((UShort)number)
                        : type == Ity_I8  ? IRConst_U8((UChar)number)
                                          : IRConst_U1(number & 1));
}

static IRExpr *unary(IROp operation, IRExpr *operand)
{
    IRType type = result_of(operation);
    uint64_t number;
    if (!read_number(operand, &number))
        return assign(type, IRExpr_Unop(operation, operand));
    switch (operation) {
    case Iop_64to32:
    case Iop_64to16:
    case Iop_64to8:
    case Iop_64to1:
    case Iop_1Uto64:
    case Iop_8Uto64:
    case Iop_16Uto64:
    case Iop_32Uto64:
        return make_number(type, number);
    default:
        return assign(type, IRExpr_Unop(operation, operand));
    }
}

// The first member of an operation's family, which has one for each of 8, 16, 32 and 64 bits.
static IROp family_of(IROp operation)
{
    bool has_family = operation >= Iop_Add8 && operation <= Iop_CmpNE64;
    return has_family ? Iop_Add8 + ((operation - Iop_Add8) & ~3) : operation;
}

static IRExpr *fold(IROp family, IRType type, uint64_t a, uint64_t b)
{
    switch (family) {
    case Iop_Add8:
        return make_number(type, a + b);
    case Iop_Sub8:
        return make_number(type, a - b);
    case Iop_And8:
        return make_number(type, a & b);
    case Iop_Or8:
        return make_number(type, a | b);
    case Iop_Xor8:
        return make_number(type, a ^ b);
    case Iop_CmpEQ8:
        return make_number(type, a == b);
    case Iop_CmpNE8:
        return make_number(type, a != b);
    default:
        return NULL;
    }
}

static IRExpr *binary(IROp operation, IRExpr *a, IRExpr *b)
{
    IRType type = result_of(operation);
    IROp family = family_of(operation);
    bool cancels = family == Iop_Xor8 || family == Iop_Sub8;
    uint64_t left, right;
    if (read_number(b, &right)) {
        IRExpr *folded = read_number(a, &left) ? fold(family, type, left, right) : NULL;
        if (folded)
            return folded;
        if (!right && (cancels || family == Iop_Add8 || family == Iop_Or8 || family == Iop_Shl8))
            return a;
    }
    if (a == b && (family == Iop_And8 || family == Iop_Or8))
        return a;
    return a == b && cancels ? make_number(type, 0) : assign(type, IRExpr_Binop(operation, a, b));
}

static IRExpr *get(IRExpr *tree)
{
    static const IROp narrowings[] = {Iop_64to8, Iop_64to16, Iop_64to32};
    Int offset = tree->Iex.Get.offset;
    IRType type = tree->Iex.Get.ty;
    if (fg_guest_is_flags(offset)) {
        has_read_flags = true;
        faulting.confirmed = faulting.count;
    }
    if (offset % 8 || offset / 8 >= INTEGER_WORDS || type < Ity_I8 || type > Ity_I64)
        return assign(type, tree);
    IRExpr **word = &words[offset / 8];
    if (!*word && type != Ity_I64)
        return assign(type, tree);
    if (!*word)
        *word = assign(type, tree);
    return type == Ity_I64 ? *word : unary(narrowings[type - Ity_I8], *word);
}

static IRExpr *choose(IRExpr *tree)
{
    IRExpr *condition = flatten(tree->Iex.ITE.cond);
    uint64_t number;
    if (read_number(condition, &number))
        return flatten(number ? tree->Iex.ITE.iftrue : tree->Iex.ITE.iffalse);
    IRExpr *if_true = flatten(tree->Iex.ITE.iftrue), *if_false = flatten(tree->Iex.ITE.iffalse);
    return assign(type_of(if_true), IRExpr_ITE(condition, if_true, if_false));
}

static IRExpr *call(IRExpr *tree)
{
    IRExpr **arguments = shallowCopyIRExprVec(tree->Iex.CCall.args);
    for (IRExpr **argument = arguments; *argument; argument++)
        *argument = flatten(*argument);
    IRCallee *callee = tree->Iex.CCall.cee;
    IRType type = tree->Iex.CCall.retty;
    IRExpr *simpler = specialiser(callee->name, arguments, out->stmts, out->stmts_used);
    return simpler ? flatten(simpler) : assign(type, IRExpr_CCall(callee, type, arguments));
}

static IRExpr *with_many_operands(IRExpr *tree)
{
    if (tree->tag == Iex_Triop) {
        const IRTriop *three = tree->Iex.Triop.details;
        IRExpr *a = flatten(three->arg1), *b = flatten(three->arg2), *c = flatten(three->arg3);
        return assign(result_of(three->op), IRExpr_Triop(three->op, a, b, c));
    }
    const IRQop *four = tree->Iex.Qop.details;
    IRExpr *a = flatten(four->arg1), *b = flatten(four->arg2), *c = flatten(four->arg3);
    return assign(result_of(four->op), IRExpr_Qop(four->op, a, b, c, flatten(four->arg4)));
}

static IRExpr *flatten(IRExpr *tree)
{
    IRExpr *first;
    switch (tree->tag) {
    case Iex_Const:
        return tree;
    case Iex_RdTmp:
        return atoms[tree->Iex.RdTmp.tmp];
    case Iex_Get:
        return get(tree);
    case Iex_Load:
        note_fault();
        first = flatten(tree->Iex.Load.addr);
        return assign(tree->Iex.Load.ty, IRExpr_Load(Iend_LE, tree->Iex.Load.ty, first));
    case Iex_Unop:
        return unary(tree->Iex.Unop.op, flatten(tree->Iex.Unop.arg));
    case Iex_Binop:
        if (fg_operations_can_fault(tree->Iex.Binop.op))
            note_fault();
        first = flatten(tree->Iex.Binop.arg1);
        return binary(tree->Iex.Binop.op, first, flatten(tree->Iex.Binop.arg2));
    case Iex_Triop:
    case Iex_Qop:
        return with_many_operands(tree);
    case Iex_ITE:
        return choose(tree);
    case Iex_CCall:
        return call(tree);
    default:
        return give_up();
    }
}

static void put(Int offset, IRExpr *value)
{
    if (offset == FG_GUEST_OFFSET(CC_OP))
        faulting.count = faulting.confirmed;
    if (offset / 8 < INTEGER_WORDS)
        words[offset / 8] = type_of(value) == Ity_I64 ? value : NULL;
    addStmtToIRSB(out, IRStmt_Put(offset, value));
}

static void flatten_statement(IRStmt *statement)
{
    IRExpr *first;
    uint64_t number;
    switch (statement->tag) {
    case Ist_NoOp:
    case Ist_AbiHint:
        break;
    case Ist_IMark:
        current_instruction = statement->Ist.IMark.addr;
        has_read_flags = false;
        addStmtToIRSB(out, statement);
        break;
    case Ist_MBE:
        addStmtToIRSB(out, statement);
        break;
    case Ist_WrTmp:
        atoms[statement->Ist.WrTmp.tmp] = flatten(statement->Ist.WrTmp.data);
        break;
    case Ist_Put:
        put(statement->Ist.Put.offset, flatten(statement->Ist.Put.data));
        break;
    case Ist_Store:
        note_fault();
        first = flatten(statement->Ist.Store.addr);
        addStmtToIRSB(out, IRStmt_Store(Iend_LE, first, flatten(statement->Ist.Store.data)));
        break;
    case Ist_Exit:
        if (statement->Ist.Exit.jk == Ijk_SigSEGV)
            note_fault();
        first = flatten(statement->Ist.Exit.guard);
        if (!read_number(first, &number) || number)
            addStmtToIRSB(out, IRStmt_Exit(first, statement->Ist.Exit.jk, statement->Ist.Exit.dst,
                                           statement->Ist.Exit.offsIP));
        break;
    default:
        is_unusual = true;
    }
}

IRSB *fg_flatten_block(IRSB *block, fg_vex_specialiser *specialise)
{
    out = emptyIRSB();
    out->tyenv = block->tyenv;
    out->jumpkind = block->jumpkind;
    out->offsIP = block->offsIP;
    specialiser = specialise;
    // The decoder can leave a load behind from an instruction that it then refuses.
    is_unusual = block->tyenv->types_used > MAX_TEMPORARIES || block->jumpkind == Ijk_NoDecode;
    fg_fill(words, 0, sizeof words);
    faulting.count = faulting.confirmed = 0;
    for (Int i = 0; i < block->stmts_used && !is_unusual; i++)
        flatten_statement(block->stmts[i]);
    if (!is_unusual)
        out->next = flatten(block->next);
    return is_unusual ? NULL : out;
}
