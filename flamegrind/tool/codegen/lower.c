#include "tool/codegen/lower.h"

#include "base/text.h"
#include "tool/codegen/dispatch.h"
#include "tool/codegen/guest.h"
#include "tool/codegen/lanes.h"
#include "tool/codegen/operations.h"

enum { MOST_STEPS_OF_A_STATEMENT = 64, MAX_TEMPORARIES = 8192, MAX_ARGUMENTS = 6 };

static const IRTypeEnv *types;
static fg_parts temporaries[MAX_TEMPORARIES];
static bool is_understood;

// Gives up on the block, with a step that lets the statement at hand go on.
static fg_code_step *give_up(void)
{
    is_understood = false;
    return fg_steps_constant(0);
}

static bool is_vector(IRType type)
{
    return type == Ity_F32 || type == Ity_F64 || type == Ity_V128 || type == Ity_V256;
}

static bool is_integer(IRType type)
{
    return type >= Ity_I8 && type <= Ity_I64;
}

// Of a type that can be in memory.
static unsigned size_of(IRType type)
{
    if (is_integer(type))
        return 1U << (type - Ity_I8);
    is_understood &= is_vector(type);
    return type == Ity_F32 ? 4 : type == Ity_F64 ? 8 : type == Ity_V128 ? 16 : 32;
}

static IRType type_of(const IRExpr *atom)
{
    return atom->tag == Iex_RdTmp ? types->types[atom->Iex.RdTmp.tmp]
                                  : typeOfIRConst(atom->Iex.Const.con);
}

static fg_code_step *constant(const IRConst *number)
{
    switch (number->tag) {
    case Ico_U1:
        return fg_steps_constant(number->Ico.U1 & 1);
    case Ico_U8:
        return fg_steps_constant(number->Ico.U8);
    case Ico_U16:
        return fg_steps_constant(number->Ico.U16);
    case Ico_U32:
        return fg_steps_constant(number->Ico.U32);
    case Ico_U64:
        return fg_steps_constant(number->Ico.U64);
    case Ico_F64:
    case Ico_F64i:
        return fg_lanes_from_integer(8, fg_steps_constant(number->Ico.F64i));
    case Ico_V128:
        return fg_lanes_constant(16, number->Ico.V128);
    case Ico_V256:
        return fg_lanes_constant(32, number->Ico.V256);
    default:
        return give_up();
    }
}

static fg_parts parts_of(const IRExpr *atom)
{
    if (atom->tag == Iex_RdTmp)
        return temporaries[atom->Iex.RdTmp.tmp];
    return (fg_parts){atom->tag == Iex_Const ? constant(atom->Iex.Const.con) : give_up(), NULL};
}

static fg_code_step *value_of(const IRExpr *atom)
{
    return parts_of(atom).low;
}

static fg_parts apply(IROp operation, unsigned count, IRExpr *const *atoms)
{
    fg_parts operands[4];
    for (unsigned i = 0; i < count; i++)
        operands[i] = parts_of(atoms[i]);
    if (!is_understood || !fg_operations_is_known(operation))
        return (fg_parts){give_up(), NULL};
    return fg_operations_apply(operation, operands, count);
}

static fg_code_step *load(IRType type, fg_code_step *address)
{
    fg_step_kind kind = is_vector(type) ? FG_STEP_LOAD_VECTOR : FG_STEP_LOAD;
    fg_code_step *step = fg_steps_access(kind, size_of(type), address);
    step->is_vector = is_vector(type);
    step->bits = step->is_vector ? 64 : 8 * step->size;
    return step;
}

static void store(fg_code_step *address, const IRExpr *data)
{
    IRType type = type_of(data);
    fg_code_step *value = value_of(data);
    fg_step_kind kind = is_vector(type) ? FG_STEP_STORE_VECTOR : FG_STEP_STORE;
    fg_steps_add_operand(fg_steps_access(kind, size_of(type), address), value);
}

static fg_code_step *get(Int offset, IRType type)
{
    unsigned size = size_of(type);
    if (fg_guest_is_x87(offset))
        return load(type, fg_guest_x87_address(offset, size, NULL));
    bool can_access = fg_guest_can_access(offset, size, is_vector(type));
    fg_code_step *value = can_access ? fg_guest_get(offset, size, is_vector(type)) : NULL;
    return value ? value : give_up();
}

static void put(Int offset, const IRExpr *data)
{
    IRType type = type_of(data);
    unsigned size = size_of(type);
    if (fg_guest_is_x87(offset))
        store(fg_guest_x87_address(offset, size, NULL), data);
    else if (is_understood && fg_guest_can_access(offset, size, is_vector(type)))
        fg_guest_put(offset, size, value_of(data));
    else
        is_understood = false;
}

static fg_code_step *element_of(const IRRegArray *array, const IRExpr *index, Int bias)
{
    is_understood &= fg_guest_is_x87(array->base) && array->nElems == 8;
    fg_code_step *number = value_of(index);
    if (bias)
        number = fg_steps_arithmetic(4, FG_ADD, number, fg_steps_constant((uint32_t)bias));
    return fg_guest_x87_address(array->base, size_of(array->elemTy), number);
}

static fg_code_step *choose(const IRExpr *choice)
{
    IRType type = type_of(choice->Iex.ITE.iftrue);
    fg_code_step *condition = value_of(choice->Iex.ITE.cond);
    fg_code_step *if_true = value_of(choice->Iex.ITE.iftrue);
    fg_code_step *if_false = value_of(choice->Iex.ITE.iffalse);
    if (type == Ity_I1 || is_integer(type))
        return fg_steps_select(condition, if_true, if_false);
    fg_code_step *step =
        fg_steps_add(FG_STEP_SELECT_VECTOR, FG_MAX(size_of(type), 16), condition, if_true);
    fg_steps_add_operand(step, if_false);
    step->is_vector = true;
    return step;
}

// A helper's operands[0] is its guard, so the arguments of every kind of call start at 1. A NULL
// argument is the address of the guest's state.
static fg_code_step *call(fg_step_kind kind, fg_code_step *guard, const IRCallee *callee,
                          IRExpr **arguments)
{
    fg_code_step *values[MAX_ARGUMENTS];
    unsigned count = 0;
    for (; arguments[count]; count++) {
        const IRExpr *argument = arguments[count];
        if (count == MAX_ARGUMENTS || argument->tag == Iex_VECRET ||
            (argument->tag != Iex_GSPTR && type_of(argument) != Ity_I64))
            return give_up();
        values[count] = argument->tag == Iex_GSPTR ? NULL : value_of(argument);
    }
    fg_code_step *step = fg_steps_add(kind, 8, guard, NULL);
    step->count = 1;
    for (unsigned i = 0; i < count; i++)
        fg_steps_add_operand(step, values[i]);
    step->number = (int64_t)callee->addr;
    return step;
}

// VEX's functions for instructions on 64-bit vectors that its IR has no operation for.
static fg_code_step *call_as_instruction(const IRCallee *callee, IRExpr **arguments)
{
    unsigned opcode = fg_text_equal(callee->name, "amd64g_calculate_mmx_pmaddwd")  ? 0xf5
                      : fg_text_equal(callee->name, "amd64g_calculate_mmx_psadbw") ? 0xf6
                                                                                   : 0;
    if (!opcode)
        return NULL;
    fg_code_step *a = fg_lanes_from_integer(8, value_of(arguments[0]));
    fg_code_step *b = fg_lanes_from_integer(8, value_of(arguments[1]));
    return fg_lanes_extract(fg_lanes_instruction(FG_66 | FG_0F | opcode, a, b, 0), 0, 8, true);
}

// How many words the function adds up, if it is one of VEX's checksums. Otherwise 0.
static uint64_t checked_words(const char *name, IRExpr **arguments)
{
    static const char family[] = "genericg_compute_checksum_8al";
    if (VG_(strncmp)(name, family, sizeof family - 1) || arguments[0]->tag != Iex_Const)
        return 0;
    if (name[sizeof family - 1] == '_')
        return (uint64_t)VG_(strtoll10)(name + sizeof family, NULL);
    return arguments[1]->tag == Iex_Const ? arguments[1]->Iex.Const.con->Ico.U64 : 0;
}

static fg_code_step *call_other(const IRCallee *callee, IRExpr **arguments)
{
    fg_code_step *step = call_as_instruction(callee, arguments);
    if (step)
        return step;
    uint64_t words = checked_words(callee->name, arguments);
    bool is_short_checksum = words && words <= FG_MAX_CHECKED_WORDS;
    step = call(is_short_checksum ? FG_STEP_CHECKSUM : FG_STEP_CALL, NULL, callee, arguments);
    step->code = (uint8_t)words;
    return step;
}

static fg_code_step *call_pure(const IRCallee *callee, IRExpr **arguments, IRType result)
{
    unsigned condition = FG_IF_BELOW;
    if (fg_text_equal(callee->name, "amd64g_calculate_condition") &&
        arguments[0]->tag == Iex_Const && arguments[0]->Iex.Const.con->Ico.U64 < FG_ALWAYS) {
        condition = (unsigned)(*arguments++)->Iex.Const.con->Ico.U64;
    } else if (!fg_text_equal(callee->name, "amd64g_calculate_rflags_c")) {
        is_understood &= is_integer(result);
        return call_other(callee, arguments);
    }
    fg_code_step *step = call(FG_STEP_CONDITION, NULL, callee, arguments);
    step->code = (uint8_t)condition;
    step->bits = 1;
    return step;
}

static fg_parts evaluate(const IRExpr *value)
{
    const IRTriop *three = value->Iex.Triop.details;
    const IRQop *four = value->Iex.Qop.details;
    switch (value->tag) {
    case Iex_Get:
        return (fg_parts){get(value->Iex.Get.offset, value->Iex.Get.ty), NULL};
    case Iex_Load:
        return (fg_parts){load(value->Iex.Load.ty, value_of(value->Iex.Load.addr)), NULL};
    case Iex_GetI:
        return (fg_parts){
            load(value->Iex.GetI.descr->elemTy,
                 element_of(value->Iex.GetI.descr, value->Iex.GetI.ix, value->Iex.GetI.bias)),
            NULL};
    case Iex_Unop:
        return apply(value->Iex.Unop.op, 1, &value->Iex.Unop.arg);
    case Iex_Binop:
        return apply(value->Iex.Binop.op, 2,
                     (IRExpr *[]){value->Iex.Binop.arg1, value->Iex.Binop.arg2});
    case Iex_Triop:
        return apply(three->op, 3, (IRExpr *[]){three->arg1, three->arg2, three->arg3});
    case Iex_Qop:
        return apply(four->op, 4, (IRExpr *[]){four->arg1, four->arg2, four->arg3, four->arg4});
    case Iex_ITE:
        return (fg_parts){choose(value), NULL};
    case Iex_CCall:
        return (fg_parts){
            call_pure(value->Iex.CCall.cee, value->Iex.CCall.args, value->Iex.CCall.retty), NULL};
    default:
        return parts_of(value);
    }
}

static fg_helper_reach reach_of(const IRDirty *helper)
{
    bool is_in_cursor = helper->mFx == Ifx_None;
    for (Int i = 0; i < helper->nFxState; i++) {
        is_in_cursor &= helper->fxState[i].offset >= FG_CURSOR_OFFSET(clock);
        // This is a debugger's stop, at which the user can change any register.
        is_understood &= helper->fxState[i].offset != FG_GUEST_OFFSET(RIP);
    }
    return is_in_cursor ? FG_REACHES_CURSOR : FG_REACHES_EVERYTHING;
}

static void call_helper(const IRDirty *helper)
{
    fg_code_step *guard = value_of(helper->guard);
    if (fg_steps_is_constant(guard) && guard->number)
        guard = NULL;
    fg_code_step *step = call(FG_STEP_HELPER, guard, helper->cee, helper->args);
    step->code = reach_of(helper);
    fg_guest_after_helper(step->code);
    if (helper->tmp == IRTemp_INVALID)
        return;
    is_understood &= !guard && is_integer(types->types[helper->tmp]);
    temporaries[helper->tmp] = (fg_parts){step, NULL};
}

static void compare_and_swap(const IRCAS *swap)
{
    is_understood &= swap->oldHi == IRTemp_INVALID;
    fg_code_step *expected = value_of(swap->expdLo), *wanted = value_of(swap->dataLo);
    fg_code_step *step =
        fg_steps_access(FG_STEP_SWAP, size_of(type_of(swap->dataLo)), value_of(swap->addr));
    fg_steps_add_operand(step, expected);
    fg_steps_add_operand(step, wanted);
    temporaries[swap->oldLo] = (fg_parts){step, NULL};
}

static void exit_block(fg_code_step *guard, fg_code_step *target, IRJumpKind kind)
{
    is_understood &= fg_dispatch_reason(kind) != 0;
    fg_steps_add(FG_STEP_EXIT, 8, guard, target)->number = kind;
}

static void begin_instruction(Addr address, unsigned length)
{
    if (!fg_steps.start)
        fg_steps.start = address;
    is_understood &= address - fg_steps.start <= UINT16_MAX;
    fg_steps.instruction = (uint16_t)(address - fg_steps.start);
    fg_steps.end = address + length;
    fg_guest_begin_instruction();
}

static void lower_statement(const IRStmt *statement)
{
    const IRPutI *element = statement->Ist.PutI.details;
    switch (statement->tag) {
    case Ist_NoOp:
    case Ist_AbiHint:
        break;
    case Ist_IMark:
        begin_instruction(statement->Ist.IMark.addr, statement->Ist.IMark.len);
        break;
    case Ist_WrTmp:
        temporaries[statement->Ist.WrTmp.tmp] = evaluate(statement->Ist.WrTmp.data);
        break;
    case Ist_Put:
        put(statement->Ist.Put.offset, statement->Ist.Put.data);
        break;
    case Ist_Store:
        store(value_of(statement->Ist.Store.addr), statement->Ist.Store.data);
        break;
    case Ist_PutI:
        store(element_of(element->descr, element->ix, element->bias), element->data);
        break;
    case Ist_CAS:
        compare_and_swap(statement->Ist.CAS.details);
        break;
    case Ist_Dirty:
        call_helper(statement->Ist.Dirty.details);
        break;
    case Ist_MBE:
        fg_steps_add(FG_STEP_FENCE, 0, NULL, NULL);
        break;
    case Ist_Exit:
        exit_block(value_of(statement->Ist.Exit.guard), constant(statement->Ist.Exit.dst),
                   statement->Ist.Exit.jk);
        break;
    default:
        is_understood = false;
    }
}

bool fg_lower_block(const IRSB *block)
{
    types = block->tyenv;
    is_understood = types->types_used <= MAX_TEMPORARIES;
    fg_steps.count = fg_steps.instruction = 0;
    fg_steps.start = 0;
    fg_steps.can_fault = false;
    fg_guest_begin_block();
    fg_lanes_begin_block();
    for (Int i = 0; i < block->stmts_used && is_understood; i++) {
        lower_statement(block->stmts[i]);
        is_understood &= fg_steps.count + MOST_STEPS_OF_A_STATEMENT < FG_MAX_STEPS;
    }
    if (is_understood)
        exit_block(NULL, value_of(block->next), block->jumpkind);
    return is_understood;
}
