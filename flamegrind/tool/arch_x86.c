// amd64 and x86.
#include "tool/arch.h"

#include "base/text.h"

#if defined(VGA_amd64) || defined(VGA_x86)

static bool has_bytes(Addr address, const char *bytes, size_t length)
{
    return fg_client_can_read(address, length) && !fg_compare((const void *)address, bytes, length);
}

UWord fg_arch_argument(const VexGuestArchState *guest, unsigned index)
{
#if defined(VGA_amd64)
    switch (index) {
    case 0:
        return guest->guest_RDI;
    case 1:
        return guest->guest_RSI;
    case 2:
        return guest->guest_RDX;
    case 3:
        return guest->guest_RCX;
    case 4:
        return guest->guest_R8;
    default:
        return guest->guest_R9;
    }
#else
    Addr slot = guest->guest_ESP + (index + 1) * sizeof(UWord);
    return fg_client_can_read(slot, sizeof(UWord)) ? *(const UWord *)slot : 0;
#endif
}

// A retpoline's call is followed by "pause; lfence", which only speculation reaches.
static bool is_speculation_trap(Addr address)
{
    return has_bytes(address, "\xf3\x90\x0f\xae\xe8", 5);
}

bool fg_arch_is_call(Addr address, unsigned length, Addr direct_target)
{
    Addr next = address + length;
    bool is_near = direct_target >= next && direct_target - next < 32;
    return !is_near || (direct_target != next && !is_speculation_trap(next));
}

bool fg_arch_is_repeated(Addr address, unsigned length)
{
    enum { REPNE = 0xf2, REP = 0xf3, MOVS = 0xa4, TEST = 0xa8, SCAS = 0xae };
    const UChar *bytes = (const UChar *)address;
    bool has_prefix = false;
    for (unsigned i = 0; i + 1 < length; i++) {
        bool is_repeat = bytes[i] == REP || bytes[i] == REPNE;
        bool is_size = (bytes[i] | 1) == 0x67 || (VG_WORDSIZE == 8 && bytes[i] >> 4 == 4);
        if (!is_repeat && !is_size)
            return false;
        has_prefix |= is_repeat;
    }
    unsigned opcode = has_prefix ? bytes[length - 1] & ~1U : 0; // the low bit is the width
    return opcode >= MOVS && opcode <= SCAS && opcode != TEST;
}

bool fg_arch_is_conditional_jump(Addr address, unsigned length)
{
    enum { SHORT = 0x70, ESCAPE = 0x0f, NEAR = 0x80, LOOPNE = 0xe0, JCXZ = 0xe3 };
    const UChar *byte = (const UChar *)address, *last = byte + length - 1;
    while (byte < last && (fg_text_is_one_of((char)*byte, "\x2e\x3e\x26\x36\x66\x67\xf2\xf3") ||
                           (VG_WORDSIZE == 8 && *byte >> 4 == 4)))
        byte++;
    return byte < last && ((*byte & 0xf0) == SHORT || (*byte >= LOOPNE && *byte <= JCXZ) ||
                           (*byte == ESCAPE && (byte[1] & 0xf0) == NEAR));
}

unsigned fg_arch_popped_bytes(Addr address, unsigned length)
{
    const UChar *end = (const UChar *)address + length;
    return length >= 3 && end[-3] == 0xc2 ? end[-2] | end[-1] << 8 : 0;
}

bool fg_arch_is_thunk(Addr address)
{
#if defined(VGA_x86)
    // "mov (%esp), REGISTER; ret" is how position-independent code finds its own address.
    if (has_bytes(address, "\x8b", 1) && has_bytes(address + 2, "\x24\xc3", 2) &&
        (*(const UChar *)(address + 1) & 0xc7) == 4)
        return true;
#endif
    return has_bytes(address, "\xe8", 1) && is_speculation_trap(address + 5);
}

// "[endbr64;] [bnd] jmp *OFFSET(%rip)". On x86 the word's address is usually in a register.
unsigned fg_arch_decode_stub(Addr address, Addr *slot)
{
    bool has_landing_pad = has_bytes(address, "\xf3\x0f\x1e\xfa", 4);
    address += has_landing_pad ? 4 : 0;
    address += has_bytes(address, "\xf2", 1);
    if (VG_WORDSIZE != 8 || !fg_client_can_read(address, 6) || !has_bytes(address, "\xff\x25", 2))
        return 0;
    Int offset;
    fg_copy(&offset, (const void *)(address + 2), sizeof offset);
    *slot = address + 6 + offset;
    return fg_client_can_read(*slot, sizeof(Addr)) ? 1 + has_landing_pad : 0;
}

#endif
