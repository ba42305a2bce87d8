#include "query/offsets.h"

#include "profile/known_metrics.h"

enum { LARGEST_BLOCK = 1 << 16 }; // well past what the tool records

typedef struct {
    uint64_t reads, writes, field_size;
    fg_string_id field; // that starts here
    fg_string_id owner; // a field that has this byte
    bool is_disputed;   // another has it too
} byte_use;

typedef FG_ARRAY(byte_use) block_use;

static uint64_t sum_in(const fg_groups *groups, uint32_t group, fg_known_metric known)
{
    const fg_metric *metric = fg_known_metrics_find(groups->profile, known);
    uint64_t sum = 0;
    for (size_t id = 1; metric && id < metric->self.count; id++)
        sum += groups->of_context[id] == group ? metric->self.items[id] : 0;
    return sum;
}

// Each stack's runs follow one another from offset 0 to its blocks' size. One whose own blocks
// differ has none, and then the runs do not add up to the place's metrics.
static bool add_runs(const fg_groups *groups, uint32_t group, block_use *bytes)
{
    const fg_details *details = &groups->profile->details;
    uint64_t reads = 0, writes = 0, covered = 0, stacks = 0;
    for (const fg_detail *run = details->items; run != details->items + details->count; run++) {
        if (run->kind != FG_DETAIL_ACCESSES || groups->of_context[run->context] != group)
            continue;
        if (run->offset > LARGEST_BLOCK || run->size > LARGEST_BLOCK)
            return false;
        size_t end = FG_MAX(bytes->count, run->offset + run->size);
        FG_RESIZE(bytes, end);
        for (size_t i = run->offset; i < run->offset + run->size; i++) {
            bytes->items[i].reads += run->reads;
            bytes->items[i].writes += run->writes;
        }
        reads += run->reads * run->size;
        writes += run->writes * run->size;
        covered += run->size;
        stacks += !run->offset;
    }
    return covered == stacks * bytes->count && reads == sum_in(groups, group, FG_HEAP_READ) &&
           writes == sum_in(groups, group, FG_HEAP_WRITTEN);
}

// One stack's fields lie apart. Those of merged builds, whose layouts differ, may not.
static void claim_bytes(const fg_detail *field, block_use *bytes)
{
    for (size_t i = field->offset; i < bytes->count && i - field->offset < field->size; i++) {
        byte_use *byte = &bytes->items[i];
        byte->is_disputed |= byte->owner && byte->owner != field->name;
        byte->owner = field->name;
    }
}

static void name_bytes(const fg_detail *field, block_use *bytes)
{
    for (size_t i = field->offset; i < bytes->count && i - field->offset < field->size; i++)
        if (bytes->items[i].is_disputed)
            return;
    if (field->offset < bytes->count) {
        bytes->items[field->offset].field = field->name;
        bytes->items[field->offset].field_size = field->size;
    }
}

// Only if all of the place's stacks have one type. Returns whether that is known.
static bool add_fields(const fg_groups *groups, uint32_t group, block_use *bytes)
{
    const fg_details *details = &groups->profile->details;
    const fg_detail *end = details->items + details->count, *type = NULL;
    for (const fg_detail *each = details->items; each != end; each++) {
        if (each->kind != FG_DETAIL_TYPE || groups->of_context[each->context] != group)
            continue;
        if (type && type->name != each->name)
            return false;
        type = each;
    }
    for (const fg_detail *each = details->items; each != end; each++)
        if (each->kind == FG_DETAIL_FIELD && groups->of_context[each->context] == group)
            claim_bytes(each, bytes);
    for (const fg_detail *each = details->items; each != end; each++)
        if (each->kind == FG_DETAIL_FIELD && groups->of_context[each->context] == group)
            name_bytes(each, bytes);
    return type && type->name;
}

// Text changes its counts at any byte, and a structure's members seldom start at odd ones.
static bool is_like_text(const block_use *bytes, bool has_type)
{
    enum { MOST_ODD_STARTS = 2 };
    size_t odd_starts = 0;
    for (size_t i = 0; i < bytes->count; i++) {
        const byte_use *own = &bytes->items[i];
        if (own->field)
            return false;
        odd_starts += i % 2 && (own->reads != own[-1].reads || own->writes != own[-1].writes);
    }
    return has_type || odd_starts > MOST_ODD_STARTS;
}

static bool continues(const fg_detail *row, byte_use next, bool is_coarse)
{
    if (is_coarse)
        return !next.reads == !row->reads && !next.writes == !row->writes;
    return next.reads == row->reads && next.writes == row->writes;
}

void fg_offsets_of_group(const fg_groups *groups, uint32_t group, bool is_brief, fg_details *rows)
{
    block_use bytes = {0};
    if (!add_runs(groups, group, &bytes))
        bytes.count = 0;
    bool has_type = add_fields(groups, group, &bytes);
    bool is_coarse = is_brief && is_like_text(&bytes, has_type);
    for (size_t offset = 0; offset < bytes.count; offset += FG_LAST(rows).size) {
        const byte_use *first = &bytes.items[offset];
        fg_detail row = {groups->rows.items[group].context,
                         FG_DETAIL_ACCESSES,
                         first->field,
                         .offset = offset,
                         .size = 1,
                         .reads = first->reads,
                         .writes = first->writes};
        for (; offset + row.size < bytes.count && !first[row.size].field; row.size++) {
            byte_use next = first[row.size];
            if (row.name ? row.size >= first->field_size : !continues(&row, next, is_coarse))
                break;
            row.reads = FG_MAX(row.reads, next.reads);
            row.writes = FG_MAX(row.writes, next.writes);
        }
        FG_PUSH(rows, row);
    }
    FG_RELEASE(&bytes);
}
