#include "random_code.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

enum { RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, ANY = 16 };
enum { JUMP_TO_NEXT = 0x00eb };

// How an instruction is encoded.
enum {
    BYTE = 1,        // it works on bytes
    SIZED = 2,       // on two, four or eight
    WIDE = 4,        // on four or eight
    IMM8 = 8,        // an immediate byte
    IMM = 16,        // an immediate of its size, up to four bytes
    REGISTER = 32,   // never memory
    MEMORY = 64,     // always memory
    LOCKS = 128,     // it can have a LOCK prefix
    LEGACY = 256,    // it has an SSE form
    VEX = 512,       // it has a VEX form
    L256 = 1024,     // which can be on 256 bits
    UNARY = 2048,    // and has no operand in the prefix
    NO_FAULT = 4096, // VEX can leave its load out, or spoil the flags before making it
    ALONE = 8192     // in a block of its own, since VEX panics at one that also has x87 code
};
enum { SSE = LEGACY | VEX, AVX = LEGACY | VEX | L256 };

// Opcodes in hexadecimal. "/" and a digit after one give the rest of it, in ModRM.
typedef struct {
    uint8_t prefix, map;
    unsigned traits;
    const char *opcodes;
} family;

static const family integers[] = {
    {0, 0, BYTE | LOCKS, "00 08 10 18 20 28 30 86 fe/0 fe/1 f6/2 f6/3"},
    {0, 0, SIZED | LOCKS, "01 09 11 19 21 29 31 87 ff/0 ff/1 f7/2 f7/3"},
    {0, 0, BYTE, "02 12 1a 2a 32 38 3a 88 8a f6/4 f6/5 f6/6 f6/7"},
    {0, 0, BYTE | NO_FAULT, "0a 22 84"},
    {0, 0, SIZED, "03 13 1b 2b 33 39 3b f7/4 f7/5"},
    {0, 0, SIZED | NO_FAULT, "0b 23 85"},
    {0, 0, SIZED, "01 03 29 39 3b 89 8b"},
    {0, 0, WIDE, "89 8b"},
    {0, 0, WIDE | MEMORY, "8d"},
    {0, 0, BYTE | IMM8, "80/0 80/1 80/2 80/3 80/4 80/5 80/6 80/7 c6/0"},
    {0, 0, BYTE | IMM8 | NO_FAULT, "f6/0"},
    {0, 0, SIZED | IMM8 | LOCKS, "83/0 83/1 83/2 83/3 83/4 83/5 83/6"},
    {0, 0, SIZED | IMM, "81/0 81/1 81/2 81/3 81/4 81/5 81/6 81/7 c7/0"},
    {0, 0, SIZED | IMM | NO_FAULT, "f7/0 69"},
    {0, 0, SIZED | IMM8, "83/7 6b c1/0 c1/1 c1/2 c1/3 c1/4 c1/5 c1/7"},
    {0, 0, BYTE | IMM8, "c0/0 c0/1 c0/2 c0/3 c0/4 c0/5 c0/7"},
    {0, 0, BYTE, "d0/0 d0/1 d0/4 d0/5 d0/7 d2/0 d2/1 d2/4 d2/5 d2/7"},
    {0, 0, SIZED, "d1/0 d1/1 d1/2 d1/4 d1/5 d1/7 d3/0 d3/1 d3/3 d3/4 d3/5 d3/7"},
    {0, 1, SIZED, "af b6 b7 be bf bc bd a5 ad"},
    {0, 1, SIZED | NO_FAULT, "40 41 42 43 44 45 46 47 48 49 4a 4b 4c 4d 4e 4f"},
    {0, 1, BYTE, "90/0 91/0 92/0 93/0 94/0 95/0 96/0 97/0 98/0 9a/0 9c/0 9d/0 9e/0 9f/0"},
    {0, 1, SIZED | REGISTER, "a3 ab b3 bb"},
    {0, 1, SIZED | IMM8, "a4 ac"},
    {0, 1, SIZED | IMM8 | NO_FAULT, "ba/4 ba/5 ba/6 ba/7"},
    {0, 1, SIZED | LOCKS, "b1 c1"},
    {0, 1, BYTE | LOCKS, "b0 c0"},
    {0, 1, WIDE | LOCKS | MEMORY, "c7/1"},
    {0, 0, WIDE, "63 f7/6 f7/7"},
    {0xf3, 1, SIZED, "b8 bc bd"},
    {0, 2, WIDE | VEX | NO_FAULT, "f2 f5 f7 f3/1 f3/2 f3/3"},
    {0x66, 2, WIDE | VEX, "f7"},
    {0xf2, 2, WIDE | VEX, "f5 f6 f7"},
    {0xf3, 2, WIDE | VEX, "f5 f7"},
    {0xf2, 3, WIDE | VEX | UNARY | IMM8, "f0"},
    {0xf2, 2, WIDE, "f1"},
    {0, 2, SIZED | MEMORY, "f0 f1"},
};

static const family vectors[] = {
    {0, 1, AVX | UNARY, "10 11 28 29 51 52 53 5a 5b"},
    {0x66, 1, AVX | UNARY, "10 11 28 29 51 5a 5b 6f 7f e6"},
    {0xf3, 1, AVX | UNARY, "6f 7f 5b e6 12 16"},
    {0xf2, 1, AVX | UNARY, "12 e6"},
    {0, 1, AVX, "14 15 54 55 56 57 58 59 5c 5d 5e 5f"},
    {0x66, 1, AVX, "14 15 54 55 56 57 58 59 5c 5d 5e 5f 7c 7d d0"},
    {0xf3, 1, SSE, "51 52 53 58 59 5a 5c 5d 5e 5f"},
    {0xf2, 1, SSE, "51 58 59 5a 5c 5d 5e 5f 7c d0"},
    {0xf3, 1, SSE | UNARY, "10 11 7e"},
    {0xf2, 1, SSE | UNARY, "10 11"},
    {0xf3, 1, SSE | WIDE, "2a"},
    {0xf2, 1, SSE | WIDE, "2a"},
    {0xf3, 1, SSE | WIDE | UNARY, "2c 2d"},
    {0xf2, 1, SSE | WIDE | UNARY, "2c 2d"},
    {0, 1, SSE | UNARY, "2e 2f"},
    {0x66, 1, SSE | UNARY, "2e 2f d6"},
    {0x66, 1, SSE | WIDE | UNARY, "6e 7e"},
    {0, 1, SSE, "12 16"},
    {0x66, 1, SSE | MEMORY | UNARY, "13 17"},
    {0x66, 1, AVX | REGISTER | UNARY, "50 d7"},
    {0, 1, AVX | REGISTER | UNARY, "50"},
    {0, 1, AVX | IMM8 | NO_FAULT, "c2 c6"},
    {0x66, 1, AVX | IMM8 | NO_FAULT, "c2 c6"},
    {0xf3, 1, SSE | IMM8 | NO_FAULT, "c2"},
    {0xf2, 1, SSE | IMM8 | NO_FAULT, "c2"},
    {0x66, 1, AVX, "60 61 62 63 64 65 66 67 68 69 6a 6b 6c 6d 74 75 76"},
    {0x66, 1, AVX, "d4 d5 d8 d9 da db dc dd de df e0 e3 e4 e5 e8 e9 ea eb ec ed ee ef"},
    {0x66, 1, AVX, "f4 f5 f6 f8 f9 fa fb fc fd fe d1 d2 d3 e1 e2 f1 f2 f3"},
    {0x66, 1, AVX | IMM8 | REGISTER, "71/2 71/4 71/6 72/2 72/4 72/6 73/2 73/3 73/6 73/7"},
    {0x66, 1, AVX | IMM8 | UNARY, "70"},
    {0xf2, 1, AVX | IMM8 | UNARY, "70"},
    {0xf3, 1, AVX | IMM8 | UNARY, "70"},
    {0x66, 1, SSE | IMM8, "c4"},
    {0x66, 1, SSE | IMM8 | UNARY | REGISTER, "c5"},
    {0x66, 2, AVX, "00 01 02 03 04 05 06 08 09 0a 0b 28 29 2b 37 38 39 3a 3b 3c 3d 3e 3f 40"},
    {0x66, 2, AVX | UNARY, "17 1c 1d 1e 20 21 22 23 24 25 30 31 32 33 34 35"},
    {0x66, 2, LEGACY, "10 14 15 41 db dc dd de"},
    {0x66, 2, VEX | L256, "0c 0d 16 36 46"},
    {0x66, 2, VEX | L256 | WIDE, "45 47"},
    {0x66, 2, VEX | L256 | UNARY, "0e 0f 18 19 58 59 78 79"},
    {0x66, 2, VEX | L256 | MEMORY | NO_FAULT | ALONE, "2c 2e 8c 8e"},
    {0x66, 3, AVX | IMM8 | UNARY, "08 09"},
    {0x66, 3, AVX | IMM8 | NO_FAULT, "0c 0d 0e 0f 40 42"},
    {0x66, 3, SSE | IMM8 | NO_FAULT, "0a 0b 20 21 41 44"},
    {0x66, 3, SSE | IMM8 | UNARY, "14 15 17"},
    {0x66, 3, SSE | IMM8 | WIDE, "22"},
    {0x66, 3, SSE | IMM8 | WIDE | UNARY, "16"},
    {0x66, 3, VEX | L256 | IMM8 | NO_FAULT, "02 06 18 38 46 4a 4b 4c"},
    {0x66, 3, VEX | L256 | IMM8 | UNARY | WIDE, "00 01 04 05 19 39"},
    {0x66, 3, LEGACY | IMM8 | REGISTER, "62 63"},
};

static const family x87[] = {
    {0, 0, 0, "d8/0 d8/1 d8/2 d8/4 d8/6 dc/0 dc/1 dc/5 dc/7 de/0 de/1 de/4 d9/0 dd/2 dd/3"},
    {0, 0, MEMORY, "dd/0 d9/3 db/0 db/3 df/5 df/7 db/5 db/7"},
    {0, 0, REGISTER, "d9/1 d9/4 d9/5 d9/7 db/5 db/6 df/5 da/0 da/1 db/2"},
    {0, 1, 0, "6f 7f fc fd fe f8 f9 fa ef f5 f6 61 62 64 65 66 69 6a d2 e1 e2 e9 ed"}, // MMX
};

static sequence *out;
static uint64_t state;
static unsigned favourites[3], share_of_vectors;
static bool has_x87;

void seed_random(uint64_t seed)
{
    state = seed;
}

// SplitMix64.
uint64_t random_word(void)
{
    uint64_t bits = state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

unsigned random_below(unsigned limit)
{
    return (unsigned)((random_word() >> 32) * limit >> 32);
}

static bool one_in(unsigned count)
{
    return !random_below(count);
}

uint64_t random_value(void)
{
    static const uint64_t floats[] = {0x3ff8000000000000, 0xc004000000000000, 0x7ff0000000000000,
                                      0x7ff4000000000001, 0x41dfffffffe00000, 0x3fc00000c0200000,
                                      0x7f8000007fa00001, 0x4f0000003f000000};
    uint64_t bits = random_word();
    switch (bits & 7) {
    case 0:
        return (bits >> 8 & 7) - 3;
    case 1:
        return (UINT64_C(1) << ((8 << (bits >> 8 & 3)) - 1) << (bits >> 10 & 1)) - (bits >> 11 & 1);
    case 2:
        return floats[bits >> 8 & 7];
    case 3:
        return bits >> (bits >> 3 & 63);
    case 4: // a double near 1000
        return (bits >> 3 & 0x803fffffffffffff) | 0x4080000000000000;
    default:
        return random_word();
    }
}

static void emit(unsigned count, uint64_t bytes)
{
    for (; count--; bytes >>= 8)
        out->bytes[out->size++] = (uint8_t)bytes;
}

// Starts an instruction.
static void begin(unsigned count, uint64_t bytes)
{
    out->starts_instruction[out->size] = true;
    emit(count, bytes);
}

static unsigned any_register(void)
{
    unsigned number = random_below(15);
    return number + (number >= RSP);
}

// A few registers are used most, so that instructions depend on each other.
static unsigned pick_register(void)
{
    return one_in(3) ? any_register() : favourites[random_below(3)];
}

typedef struct {
    bool is_memory;
    unsigned base, index, scale; // ANY if there is none
    int32_t offset;
} operand;

// "and $mask, name", or "movzbl", which leaves the flags alone.
static void limit(unsigned name, unsigned mask)
{
    unsigned high = name >> 3, low = name & 7;
    if (mask == 0xff) {
        begin(4, (0x40 | high * 5) | 0xb60f << 8 | (0xc0 | low * 9) << 24);
        return;
    }
    begin(3, (0x40 | high) | 0x81 << 8 | (0xe0 | low) << 16);
    emit(4, mask);
}

// Emits what keeps the address within the data, or within a page that faults.
static operand pick_memory(bool is_aligned, bool may_fault)
{
    operand place = {true, one_in(4) ? ANY : pick_register(), ANY, 0, DATA};
    place.offset += is_aligned ? 32 * (int32_t)random_below(4) : (int32_t)random_below(128);
    if (may_fault && one_in(12))
        place.offset += PAGE << random_below(2);
    if (place.base != ANY)
        limit(place.base, is_aligned ? 0xe0 : 0xff);
    if (one_in(3)) {
        place.index = pick_register();
        place.scale = random_below(4);
        limit(place.index, is_aligned ? 0x20 : 0x1f);
    }
    if (place.base == ANY || place.base == place.index || one_in(2))
        return place;
    // lea OFFSET(base), base
    int32_t left = is_aligned ? 0 : (int32_t)random_below(3) * 8;
    unsigned low = place.base & 7;
    begin(4, (0x48 | (place.base >> 3) * 5) | 0x8d << 8 | (0x84 | low << 3) << 16 |
                 (0x20 | low) << 24);
    emit(4, (uint32_t)(place.offset - left));
    place.offset = left;
    return place;
}

static void emit_modrm(unsigned field, operand place)
{
    field = (field & 7) << 3;
    if (!place.is_memory) {
        emit(1, 0xc0 | field | (place.base & 7));
        return;
    }
    bool is_short = place.offset < 128;
    emit(1, (place.base == ANY ? 0 : is_short ? 0x40 : 0x80) | field | RSP);
    emit(1, place.scale << 6 | (place.index == ANY ? RSP : place.index & 7) << 3 |
                (place.base == ANY ? RBP : place.base & 7));
    emit(is_short ? 1 : 4, (uint32_t)place.offset);
}

// R, X and B.
static unsigned high_bits(unsigned field, operand place)
{
    return (field >> 3 & 1) << 2 | (place.index >> 3 & 1) << 1 | (place.base >> 3 & 1);
}

static void emit_vex_prefix(const family *kind, unsigned high, bool is_wide, unsigned source)
{
    unsigned prefix = kind->prefix == 0x66 ? 1 : kind->prefix == 0xf3 ? 2 : kind->prefix ? 3 : 0;
    unsigned last = (~source & 15) << 3 | (kind->traits & L256 && !one_in(3)) << 2 | prefix;
    if (kind->map == 1 && !is_wide && !(high & 3))
        begin(2, 0xc5 | ((~high & 4) << 5 | last) << 8);
    else
        begin(3, 0xc4 | ((~high & 7) << 5 | kind->map) << 8 | (is_wide << 7 | last) << 16);
}

static void emit_prefixes(const family *kind, unsigned high, unsigned size, bool is_locked)
{
    static const uint16_t escapes[] = {0, 0x0f, 0x380f, 0x3a0f};
    begin(is_locked, 0xf0);
    emit(size == 2, 0x66);
    emit(kind->prefix != 0, kind->prefix);
    if (high || size == 8 || (size == 1 && one_in(2)))
        emit(1, 0x40 | (size == 8) << 3 | high);
    emit(kind->map > 1 ? 2 : kind->map, escapes[kind->map]);
}

static const char *pick_opcode(const char *list)
{
    const char *at = list + random_below((unsigned)strlen(list));
    while (at > list && at[-1] != ' ')
        at--;
    return at;
}

static void emit_instruction(const family *kind)
{
    unsigned traits = kind->traits;
    char *rest;
    unsigned opcode = (unsigned)strtoul(pick_opcode(kind->opcodes), &rest, 16);
    unsigned field = *rest == '/' ? (unsigned)(rest[1] - '0') : pick_register();
    unsigned size = traits & BYTE                 ? 1
                    : traits & SIZED && one_in(5) ? 2
                    : traits & (SIZED | WIDE)     ? 4 << random_below(2)
                                                  : 4;
    operand place = {false, pick_register(), ANY, 0, 0};
    if (traits & MEMORY || (!(traits & REGISTER) && one_in(3)))
        place = pick_memory(traits & SSE && !one_in(8), !(traits & NO_FAULT));
    if (opcode == 0x63 && !kind->map)
        size = 8;
    if (opcode == 0xf7 && !kind->map && field >= 6 && !place.is_memory && !one_in(4))
        begin(2, size == 8 ? 0x9948 : 0x9940); // cqo or cdq, so that the quotient may fit

    begin(traits & ALONE ? 2 : 0, JUMP_TO_NEXT);
    unsigned high = high_bits(field, place);
    if (traits & VEX && (!(traits & LEGACY) || one_in(2)))
        emit_vex_prefix(kind, high, size == 8, traits & UNARY ? 0 : pick_register());
    else
        emit_prefixes(kind, high, size, traits & LOCKS && place.is_memory && one_in(4));
    emit(1, opcode);
    emit_modrm(field, place);
    if (traits & IMM8)
        emit(1, one_in(2) ? random_below(34) : random_value());
    if (traits & IMM)
        emit(size == 2 ? 2 : 4, random_value());
    begin(traits & ALONE ? 2 : 0, JUMP_TO_NEXT);
}

#define EMIT_FROM(table) emit_instruction(&(table)[random_below(sizeof(table) / sizeof(*(table)))])

// Old releases of VEX do this in software, with NaNs and signs of zero that no processor gives. So
// the operands are whole numbers, and one is then added to the result.
static void emit_multiply_add(void)
{
    static const family fused = {0x66, 2, VEX | L256, NULL};
    bool is_double = one_in(2);
    unsigned names[3];
    for (unsigned i = 0; i < 3; i++) {
        names[i] = 2 * i + random_below(2);
        begin(4, (is_double ? 0xe6fec5 : 0x5bfcc5) | (0xc0 | names[i] * 9) << 24); // vcvtdq2p?
    }
    emit_vex_prefix(&fused, 0, is_double, names[1]);
    emit(1, 0x96 + 0x10 * random_below(3) + random_below(6));
    emit(1, 0xc0 | names[0] << 3 | names[2]);
    begin(4, 0x5884c5 | ((~names[1] & 15) << 3 | is_double) << 8 | (0xc0 | names[0] * 9) << 24);
}

static void emit_string_instruction(void)
{
    static const uint8_t opcodes[] = {0xa4, 0xa5, 0xa6, 0xa7, 0xaa, 0xab, 0xae, 0xaf};
    bool goes_down = one_in(4);
    limit(RCX, 7);
    begin(5, 0xbe | (uint64_t)(DATA + 64 + random_below(512)) << 8);
    begin(5, 0xbf | (uint64_t)(one_in(8) ? DATA + PAGE - 8 : DATA + 64 + random_below(512)) << 8);
    begin(goes_down, 0xfd);
    begin(!one_in(4), 0xf3);
    emit(one_in(2), 0x48);
    emit(1, opcodes[random_below(sizeof opcodes)]);
    begin(goes_down, 0xfc);
}

static void emit_odd_instruction(void)
{
    // cbw and the like, cmc, stc, clc, sahf, lahf, pause, vzeroupper, mfence, emms, ud2, nop
    static const uint32_t simple[] = {0x98,     0x9848,   0x9866, 0x99, 0x9948, 0xf5,
                                      0xf9,     0xf8,     0x9e,   0x9f, 0x90f3, 0x770f,
                                      0x77f8c5, 0xf0ae0f, 0x0b0f, 0x90};
    unsigned name = pick_register(), other = pick_register();
    uint32_t bytes = simple[random_below(sizeof simple / sizeof *simple)];
    switch (random_below(6)) {
    case 0: // bswap
        begin(3, (0x40 | one_in(2) << 3 | name >> 3) | 0x0f << 8 | (0xc8 | (name & 7)) << 16);
        break;
    case 1: // mov $value
        begin(2, (0x48 | name >> 3) | (0xb8 | (name & 7)) << 8);
        emit(8, random_value());
        break;
    case 2: // push or pushf, then pop
        begin(2, one_in(2) ? 0x9c40 : (0x40 | name >> 3) | (0x50 | (name & 7)) << 8);
        begin(2, (0x40 | other >> 3) | (0x58 | (other & 7)) << 8);
        break;
    default:
        begin(bytes >> 16 ? 3 : bytes >> 8 ? 2 : 1, bytes);
    }
}

// "mov DATA + ..., name" or the reverse, which can fault between setting flags and reading them.
static void emit_plain_access(void)
{
    unsigned name = pick_register();
    begin(2, (0x48 | name >> 3 << 2) | (one_in(2) ? 0x89 : 0x8b) << 8);
    emit_modrm(name, (operand){true, ANY, ANY, 0, DATA + PAGE * (int32_t)random_below(3)});
}

static void emit_items(unsigned count, unsigned depth);

static void aim(unsigned jump_end, unsigned target)
{
    int32_t distance = (int32_t)(target - jump_end);
    memcpy(&out->bytes[jump_end - sizeof distance], &distance, sizeof distance);
}

static unsigned jump(unsigned opcode)
{
    begin(opcode >> 8 ? 6 : 5, opcode);
    return out->size;
}

static void emit_control(unsigned depth)
{
    unsigned choice = random_below(8), count = 1 + random_below(3), from;
    if (choice < 5) { // a branch over some, or a jump to them, which ends a block
        from = jump(choice ? 0x800f + (random_below(16) << 8) : 0xe9);
        emit_items(choice ? count : 0, depth);
        aim(from, out->size);
    } else if (choice == 5) { // a call of some
        unsigned call = jump(0xe8);
        from = jump(0xe9);
        aim(call, out->size);
        emit_items(count, depth);
        begin(1, 0xc3);
        aim(from, out->size);
    } else if (choice == 6) { // a loop, while LOOP_COUNTER lasts
        from = out->size;
        emit_items(count, depth);
        begin(7, 0x250cff | (uint64_t)LOOP_COUNTER << 24);
        aim(jump(0x8f0f), from);
    } else { // a return that no call matches: lea 2(%rip),%rax; push %rax; ret
        begin(7, 0x02058d48);
        begin(1, 0x50);
        begin(1, 0xc3);
    }
}

static void emit_items(unsigned count, unsigned depth)
{
    enum { ROOM_TO_FINISH = 256 };
    while (count-- && out->size < SEQUENCE_SIZE - ROOM_TO_FINISH) {
        unsigned choice = random_below(100);
        if (choice < 12 && depth)
            emit_control(depth - 1);
        else if (choice < 14)
            emit_plain_access();
        else if (choice < 20)
            emit_odd_instruction();
        else if (choice < 21)
            emit_string_instruction();
        else if (choice < 22 + share_of_vectors / 32)
            emit_multiply_add();
        else if (choice < 22 + share_of_vectors && has_x87 && one_in(2))
            EMIT_FROM(x87);
        else if (choice < 22 + share_of_vectors)
            EMIT_FROM(vectors);
        else
            EMIT_FROM(integers);
    }
}

void make_sequence(sequence *made)
{
    static const unsigned shares[] = {0, 0, 30, 70};
    out = made;
    memset(out->starts_instruction, 0, sizeof out->starts_instruction);
    out->size = 0;
    for (unsigned i = 0; i < 3; i++)
        favourites[i] = any_register();
    has_x87 = one_in(4);
    share_of_vectors = shares[random_below(4)];
    emit_items(2 + random_below(one_in(8) ? 40 : 12), 2);
    // Flags that are then overwritten let a generator leave out the ones before.
    begin(one_in(2) ? 3 : 0, 0xd83948);
    begin(1, 0xc3);
}
