// arm64.
#include "tool/arch.h"

#if defined(VGA_arm64)

UWord fg_arch_argument(const VexGuestArchState *guest, unsigned index)
{
    const ULong arguments[FG_MAX_ARGUMENTS] = {guest->guest_X0, guest->guest_X1, guest->guest_X2,
                                               guest->guest_X3, guest->guest_X4, guest->guest_X5};
    return arguments[index];
}

// VEX also takes a plain B for a call.
bool fg_arch_is_call(Addr address, unsigned length, Addr direct_target)
{
    UInt instruction = *(const UInt *)address;
    bool is_bl = (instruction & 0xfc000000) == 0x94000000;
    bool is_blr = (instruction & 0xfeff0000) == 0xd63f0000;
    return is_blr || (is_bl && direct_target != address + length);
}

bool fg_arch_is_repeated(Addr address, unsigned length)
{
    (void)address, (void)length;
    return false;
}

bool fg_arch_is_conditional_jump(Addr address, unsigned length)
{
    (void)length;
    UInt instruction = *(const UInt *)address;
    bool tests_register = (instruction & 0x7c000000) == 0x34000000; // CBZ, TBZ and their opposites
    return tests_register || (instruction & 0xff000000) == 0x54000000;
}

unsigned fg_arch_popped_bytes(Addr address, unsigned length)
{
    (void)address, (void)length;
    return 0;
}

bool fg_arch_is_thunk(Addr address)
{
    (void)address;
    return false;
}

// Its stubs also set two registers.
unsigned fg_arch_decode_stub(Addr address, Addr *slot)
{
    (void)address;
    *slot = 0;
    return 0;
}

#endif
