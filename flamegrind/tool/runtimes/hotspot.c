// HotSpot exports tables of its own fields and types for debuggers, so no version needs a row here.
#include "tool/runtimes/hotspot.h"

#include "base/text.h"
#include "tool/runtimes/peek.h"

enum { LONGEST_NAME = 80, FREE_SEGMENT = 0xff };

// Each is the address of a variable that says where something is.
typedef struct {
    Addr rows, stride, type, field, offset, address;
} table;

static table fields, types;

// Offsets, but for `heaps` and `only_heap`, which are addresses, and the two sizes.
static struct {
    Addr heaps, only_heap, array_count, array_items;
    Addr memory, segment_map, segment_shift, low, high;
    Addr block_size, is_used, blob_name, blob_size;
    Addr method, entry, code_offset, entry_offset, stub_offset;
    Addr body, pool, name_index, signature_index, pool_size, holder, class_name, length, text;
    const char *missing;
} layout;

bool fg_hotspot_recognize(const fg_mapped_object *object)
{
    Addr rows = fg_peek_symbol(object, "gHotSpotVMStructs");
    if (!rows)
        return false;
    fields = (table){rows,
                     fg_peek_symbol(object, "gHotSpotVMStructEntryArrayStride"),
                     fg_peek_symbol(object, "gHotSpotVMStructEntryTypeNameOffset"),
                     fg_peek_symbol(object, "gHotSpotVMStructEntryFieldNameOffset"),
                     fg_peek_symbol(object, "gHotSpotVMStructEntryOffsetOffset"),
                     fg_peek_symbol(object, "gHotSpotVMStructEntryAddressOffset")};
    types = (table){fg_peek_symbol(object, "gHotSpotVMTypes"),
                    fg_peek_symbol(object, "gHotSpotVMTypeEntryArrayStride"),
                    fg_peek_symbol(object, "gHotSpotVMTypeEntryTypeNameOffset"),
                    .offset = fg_peek_symbol(object, "gHotSpotVMTypeEntrySizeOffset")};
    return true;
}

static Addr column(Addr row, Addr where)
{
    return where ? fg_peek_word(row + fg_peek_word(where)) : 0;
}

// Finds "Type.field", or in the table of types "Type.", by a glob.
static bool look_up(const table *in, const char *wanted, Addr *value)
{
    static fg_chars name;
    Addr stride = fg_peek_word(in->stride);
    for (Addr row = fg_peek_word(in->rows); stride && column(row, in->type); row += stride) {
        name.count = 0;
        fg_peek_text(column(row, in->type), LONGEST_NAME, &name);
        fg_chars_append_text(&name, ".");
        fg_peek_text(column(row, in->field), LONGEST_NAME, &name);
        if (fg_text_matches_glob(wanted, name.items)) {
            *value = column(row, in->address) ? column(row, in->address) : column(row, in->offset);
            return true;
        }
    }
    return false;
}

static Addr need(const table *in, const char *wanted)
{
    Addr value = 0;
    if (!look_up(in, wanted, &value))
        layout.missing = wanted;
    return value;
}

const char *fg_hotspot_read_layout(void)
{
    if (!look_up(&fields, "CodeCache._heap", &layout.only_heap))
        layout.heaps = need(&fields, "CodeCache._heaps");
    layout.array_count = need(&fields, "*GrowableArray*._len");
    layout.array_items = need(&fields, "GrowableArray<int>._data");
    layout.memory = need(&fields, "CodeHeap._memory");
    layout.segment_map = need(&fields, "CodeHeap._segmap");
    layout.segment_shift = need(&fields, "CodeHeap._log2_segment_size");
    layout.low = need(&fields, "VirtualSpace._low");
    layout.high = need(&fields, "VirtualSpace._high");
    layout.block_size = need(&types, "HeapBlock.");
    layout.is_used = need(&fields, "HeapBlock::Header._used");
    layout.blob_name = need(&fields, "CodeBlob._name");
    layout.blob_size = need(&fields, "CodeBlob._size");
    if (!look_up(&fields, "CompiledMethod._method", &layout.method))
        layout.method = need(&fields, "nmethod._method");
    if (!look_up(&fields, "nmethod._verified_entry_point", &layout.entry)) {
        layout.code_offset = need(&fields, "CodeBlob._code_offset");
        layout.entry_offset = need(&fields, "nmethod._verified_entry_offset");
    }
    layout.stub_offset = need(&fields, "nmethod._stub_offset");
    layout.body = need(&fields, "Method._constMethod");
    layout.pool = need(&fields, "ConstMethod._constants");
    layout.name_index = need(&fields, "ConstMethod._name_index");
    layout.signature_index = need(&fields, "ConstMethod._signature_index");
    layout.pool_size = need(&types, "ConstantPool.");
    layout.holder = need(&fields, "ConstantPool._pool_holder");
    layout.class_name = need(&fields, "Klass._name");
    layout.length = need(&fields, "Symbol._length");
    layout.text = need(&fields, "Symbol._body");
    return layout.missing;
}

// A heap is cut into segments. A map has a byte for each: 0 for the first of a block, and for the
// others a distance back towards that.
static Addr find_in_heap(Addr heap, Addr address)
{
    Addr low = fg_peek_word(heap + layout.memory + layout.low);
    if (address < low || address >= fg_peek_word(heap + layout.memory + layout.high))
        return 0;
    Addr map = fg_peek_word(heap + layout.segment_map + layout.low);
    unsigned shift = fg_peek_u32(heap + layout.segment_shift) % (8 * sizeof(Addr));
    Addr segment = (address - low) >> shift;
    for (uint8_t back; (back = fg_peek_byte(map + segment)); segment -= back)
        if (back == FREE_SEGMENT || back > segment)
            return 0;
    Addr block = low + (segment << shift);
    return fg_peek_byte(block + layout.is_used) ? block + layout.block_size : 0;
}

fg_range fg_hotspot_find_blob(Addr address)
{
    enum { MOST_HEAPS = 16 };
    Addr blob = layout.only_heap ? find_in_heap(fg_peek_word(layout.only_heap), address) : 0;
    Addr array = fg_peek_word(layout.heaps), heaps = fg_peek_word(array + layout.array_items);
    size_t count = array ? fg_peek_u32(array + layout.array_count) : 0;
    for (size_t i = 0; !blob && i < FG_MIN(count, (size_t)MOST_HEAPS); i++)
        blob = find_in_heap(fg_peek_word(heaps + i * sizeof(Addr)), address);
    Addr end = blob ? blob + fg_peek_u32(blob + layout.blob_size) : 0;
    return address >= blob && address < end ? (fg_range){blob, end} : (fg_range){0};
}

void fg_hotspot_blob_name(Addr blob, fg_chars *out)
{
    fg_peek_text(fg_peek_word(blob + layout.blob_name), LONGEST_NAME, out);
}

static unsigned peek_u16(Addr address)
{
    return fg_peek_byte(address) | (unsigned)fg_peek_byte(address + 1) << 8;
}

fg_range fg_hotspot_method_code(Addr blob)
{
    Addr end = blob + fg_peek_u32(blob + layout.stub_offset);
    if (layout.entry)
        return (fg_range){fg_peek_word(blob + layout.entry), end};
    Addr code = blob + fg_peek_u32(blob + layout.code_offset);
    return (fg_range){code + peek_u16(blob + layout.entry_offset), end};
}

static const char *read_symbol(Addr symbol, fg_chars *out)
{
    symbol &= ~(Addr)1; // a pool may keep a flag there
    out->count = 0;
    fg_peek_text(symbol + layout.text, peek_u16(symbol + layout.length), out);
    return out->items;
}

// A lambda's class has its address after a +, which would differ from run to run.
static const char *append_class(const char *at, fg_chars *out)
{
    for (; *at && *at != ';' && !fg_text_starts_with(at, "+0x"); at++)
        fg_chars_append(out, *at == '/' ? "." : at, 1);
    at += fg_text_length_before(at, ";");
    return at + (*at == ';');
}

// Appends the first type of a descriptor, such as "[Ljava/lang/String;", and returns the rest.
static const char *append_type(const char *at, fg_chars *out)
{
    static const char *const primitives[] = {"Zboolean", "Bbyte",  "Cchar",   "Sshort", "Iint",
                                             "Jlong",    "Ffloat", "Ddouble", "Vvoid"};
    size_t dimensions = fg_text_length_of(at, "[");
    at += dimensions;
    for (size_t i = 0; i < FG_COUNT_OF(primitives); i++)
        if (*at == *primitives[i])
            fg_chars_append_text(out, primitives[i] + 1);
    at = *at == 'L' ? append_class(at + 1, out) : at + (*at != '\0');
    while (dimensions--)
        fg_chars_append_text(out, "[]");
    return at;
}

void fg_hotspot_method_name(Addr blob, fg_chars *out)
{
    static fg_chars signature, part;
    Addr body = fg_peek_word(fg_peek_word(blob + layout.method) + layout.body);
    Addr pool = fg_peek_word(body + layout.pool), constants = pool + layout.pool_size;
    Addr name = fg_peek_word(constants + peek_u16(body + layout.name_index) * sizeof(Addr));
    const char *parameters = read_symbol(
        fg_peek_word(constants + peek_u16(body + layout.signature_index) * sizeof(Addr)),
        &signature);
    const char *end = fg_text_find_last(parameters, ')');
    if (*parameters != '(' || !end)
        return;
    append_type(end + 1, out);
    fg_chars_append_text(out, " ");
    Addr holder = fg_peek_word(pool + layout.holder);
    append_class(read_symbol(fg_peek_word(holder + layout.class_name), &part), out);
    FG_APPEND(out, ".", read_symbol(name, &part), "(");
    for (const char *at = parameters + 1; at < end;) {
        at = append_type(at, out);
        fg_chars_append_text(out, at < end ? ", " : "");
    }
    fg_chars_append_text(out, ")");
}
