#include "tool/codegen/lookahead.h"

enum { MOST_INSTRUCTIONS = 16, LONGEST_INSTRUCTION = 16, MOST_PREFIXES = 3, NEARBY = 512 };

// What an opcode does with the flags, as a letter in the tables below. A "passing" instruction
// leaves them alone, or carries some over without showing them, as INC does.
//   .  reads them, or is not known      S  sets them all
//   p  passes, and has no operands      m  passes, and has a ModRM byte
//   b  as m, then an immediate byte     z  as m, then an immediate of two or four bytes
//   1  passes, with an immediate byte   v  passes, with an immediate of up to eight bytes
//   j  jumps by a byte                  J  jumps or calls by four bytes
//   g  depends on the ModRM byte
static const char one_byte[] = "SSSSSS..SSSSSS.."
                               "................"
                               "SSSSSS..SSSSSS.."
                               "SSSSSS..SSSSSS.."
                               "................"
                               "pppppppppppppppp"
                               "...m.....S1S...."
                               "................"
                               "gg.gSS..mmmm.m.."
                               "p.......pp......"
                               "........SS......"
                               "11111111vvvvvvvv"
                               ".g....gg.p......"
                               ".g.g............"
                               "........JJ.j...."
                               "......gg.......g";
static const char after_0f[] = "................"
                               "mmmmmmmmm.....mm"
                               "........mmmmmmSS"
                               "................"
                               "................"
                               "mmmmmmmmmmmmmmmm"
                               "mmmmmmmmmmmmmmmm"
                               "bbbbmmmp....mmmm"
                               "................"
                               "................"
                               "...............S"
                               "......mm......mm"
                               "..b.bbb.pppppppp"
                               "mmmmmmmmmmmmmmmm"
                               "mmmmmmmmmmmmmmmm"
                               "mmmmmmm.mmmmmmm.";

typedef struct {
    const uint8_t *next; // the first byte that is not yet decoded
    bool is_short, is_wide;
} decoder;

static VexGuestExtents *extents;
static Addr code_start, code_end;

// Other code can change without Valgrind's discarding anything.
void fg_lookahead_begin_block(VexGuestExtents *block_extents)
{
    extents = block_extents;
    const NSegment *segment = extents ? VG_(am_find_nsegment)(extents->base[0]) : NULL;
    bool is_fixed = segment && segment->kind == SkFileC && segment->hasR && !segment->hasW;
    code_start = is_fixed ? segment->start : 0;
    code_end = is_fixed ? segment->end - LONGEST_INSTRUCTION : 0;
}

static char effect_of_group(uint8_t opcode, const uint8_t *modrm, bool is_wide)
{
    unsigned member = *modrm >> 3 & 7;
    switch (opcode) {
    case 0xc1: // a shift by zero sets nothing
        return member >= 4 && *modrm >= 0xc0 && modrm[1] & (is_wide ? 63 : 31) ? 'S' : '.';
    case 0xc6: // the other member starts a transaction, or aborts one
    case 0xc7:
        return member ? '.' : opcode == 0xc6 ? 'b' : 'z';
    case 0xd1:
        return member >= 4 ? 'S' : '.';
    case 0xd3:
        return member >= 4 ? 'm' : '.';
    case 0xf6:
    case 0xf7:
        return member == 2 ? 'm' : member < 6 && member != 1 ? 'S' : '.';
    case 0xff:
        return member < 2 || member == 6 ? 'm' : '.';
    default: // ADC and SBB read the carry
        return member == 2 || member == 3 ? '.' : 'S';
    }
}

static char decode_opcode(decoder *code)
{
    for (unsigned i = 0; i < MOST_PREFIXES; i++, code->next++) {
        uint8_t byte = *code->next;
        if (byte != 0x66 && byte != 0xf2 && byte != 0xf3 && byte != 0x64 && byte != 0x2e)
            break;
        code->is_short |= byte == 0x66;
    }
    if ((*code->next & 0xf0) == 0x40)
        code->is_wide = *code->next++ & 8;
    uint8_t opcode = *code->next++;
    bool is_vex = opcode == 0xc5 || (opcode == 0xc4 && (*code->next & 0x1f) == 1);
    if (is_vex)
        code->next += opcode == 0xc5 ? 1 : 2;
    if (is_vex || opcode == 0x0f)
        return after_0f[*code->next++];
    return one_byte[opcode] == 'g' ? effect_of_group(opcode, code->next, code->is_wide)
                                   : one_byte[opcode];
}

static void skip_modrm(decoder *code)
{
    unsigned mode = *code->next >> 6, base = *code->next++ & 7;
    if (mode == 3)
        return;
    if (base == 4)
        base = *code->next++ & 7;
    code->next += mode == 1 ? 1 : mode == 2 || base == 5 ? 4 : 0;
}

static void skip_operands(decoder *code, char effect)
{
    unsigned immediate = code->is_short && !code->is_wide ? 2 : 4;
    if (effect == 'm' || effect == 'b' || effect == 'z')
        skip_modrm(code);
    if (effect == 'b' || effect == '1' || effect == 'j')
        code->next++;
    else if (effect == 'z' || effect == 'v' || effect == 'J')
        code->next += effect == 'v' && code->is_wide ? 8 : immediate;
}

// The first extent is the block's own, and must keep its start.
static bool depend_on(VexGuestExtents *all, Addr start, Addr end)
{
    for (unsigned i = 0; i < all->n_used; i++) {
        Addr low = FG_MIN(start, all->base[i]), high = FG_MAX(end, all->base[i] + all->len[i]);
        if (high - low <= NEARBY && (i || low == all->base[0])) {
            all->base[i] = low;
            all->len[i] = (UShort)(high - low);
            return true;
        }
    }
    if (all->n_used == FG_COUNT_OF(all->base))
        return false;
    all->base[all->n_used] = start;
    all->len[all->n_used++] = (UShort)(end - start);
    return true;
}

bool fg_lookahead_ignores_flags(Addr target)
{
    if (!code_end)
        return false;
    VexGuestExtents wider = *extents;
    Addr start = target, at = target;
    for (unsigned i = 0; i < MOST_INSTRUCTIONS && at >= code_start && at < code_end; i++) {
        decoder code = {(const uint8_t *)at, false, false};
        char effect = decode_opcode(&code);
        if (effect == '.' || (effect == 'J' && code.is_short))
            return false;
        if (effect == 'S') {
            // The ModRM byte and a shift's count may have been read.
            if (!depend_on(&wider, start, (Addr)code.next + 2))
                return false;
            *extents = wider;
            return true;
        }
        skip_operands(&code, effect);
        at = (Addr)code.next;
        if (effect != 'j' && effect != 'J')
            continue;
        if (!depend_on(&wider, start, at))
            return false;
        int32_t distance = (int32_t)(code.next[-1] ^ 0x80) - 0x80;
        if (effect == 'J')
            fg_copy(&distance, code.next - sizeof distance, sizeof distance);
        start = at += (Addr)(int64_t)distance;
    }
    return false;
}
