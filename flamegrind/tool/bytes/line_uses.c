#include "tool/bytes/line_uses.h"

#include "tool/bytes/shadow.h"
#include "tool/state.h"

enum {
    LINES = FG_SHADOW_SIZE / FG_CACHE_LINE,
    USES_IN_A_PAGE = 1 << 12,
    SLOTS = 1 << 14,
    // Most lines have few uses, which are found by walking. A stack's can have thousands, so those
    // further down a list are also in a map.
    MOST_WALKED = 8,
    DEEPEST_ALLOCATOR = 16, // in frames
    IN_ALLOCATOR = UINT32_MAX / 2
};

static FG_ARRAY(fg_line_use *) pages; // use 0 is none
static uint32_t use_count, first_free;
static fg_map far_uses; // by line and user
static FG_ARRAY(fg_line_user) users;
static fg_map place_ids;      // by context and site
static fg_map user_ids;       // plus 1, by phase and place
static FG_ARRAY(Addr) chunks; // that have lines, by serial

static struct user_slot {
    fg_line_user user;
    uint32_t id; // or IN_ALLOCATOR
} user_slots[SLOTS];

static struct use_slot {
    Addr line;
    fg_line_use *use;
} use_slots[SLOTS];

static struct use_slot *slot_for(Addr line, uint32_t user)
{
    return &use_slots[(line / FG_CACHE_LINE + (Addr)user * 61) % SLOTS];
}

static fg_line_use *use_at(uint32_t id)
{
    return &pages.items[id / USES_IN_A_PAGE][id % USES_IN_A_PAGE];
}

static uint32_t *head_of(Addr line)
{
    return &fg_shadow_at(line)->lines[line % FG_SHADOW_SIZE / FG_CACHE_LINE];
}

static uint64_t far_key(Addr line, uint32_t user)
{
    uint32_t row = (uint32_t)(line % FG_SHADOW_SIZE / FG_CACHE_LINE);
    return fg_map_pair(fg_shadow_at(line)->serial * LINES + row, user);
}

// Nothing tells when its own records are given to another thread.
static bool is_in_allocator(fg_context_id id)
{
    const fg_context *rows = fg_state.tracker->contexts.tree.contexts.items;
    const fg_function *functions = fg_state.tracker->symbols->functions.items;
    for (int i = 0; id && i < DEEPEST_ALLOCATOR; i++, id = rows[id].parent)
        if (functions[rows[id].function].kind == FG_KIND_ALLOCATOR)
            return true;
    return false;
}

static uint32_t find_user(fg_line_user user)
{
    uint64_t place = fg_map_pair(user.context, user.site);
    if (!fg_map_get(&place_ids, place))
        fg_map_set(&place_ids, place, (uint32_t)place_ids.count + 1);
    uint64_t key = fg_map_pair(user.phase, fg_map_get(&place_ids, place));
    uint32_t id = fg_map_get(&user_ids, key);
    if (id)
        return id - 1;
    id = is_in_allocator(user.context) ? IN_ALLOCATOR : (uint32_t)users.count;
    FG_PUSH(&users, user);
    FG_ASSERT(users.count < IN_ALLOCATOR);
    fg_map_set(&user_ids, key, id + 1);
    return id;
}

static uint32_t new_use(void)
{
    uint32_t id = first_free;
    if (id) {
        first_free = use_at(id)->next;
        return id;
    }
    if (use_count == UINT32_MAX)
        fg_host_out_of_memory();
    if (++use_count / USES_IN_A_PAGE == pages.count)
        FG_PUSH(&pages, fg_host_allocate(USES_IN_A_PAGE * sizeof(fg_line_use)));
    return use_count;
}

static fg_line_use *find_use(Addr line, uint32_t user)
{
    fg_shadow *chunk = fg_shadow_at(line);
    if (!chunk->lines) {
        chunk->lines = fg_host_allocate(LINES * sizeof *chunk->lines);
        chunk->serial = (uint32_t)chunks.count;
        FG_ASSERT(chunk->serial < UINT32_MAX / LINES);
        FG_PUSH(&chunks, line - line % FG_SHADOW_SIZE);
    }
    uint32_t *head = head_of(line), id = *head, last = 0, walked = 0;
    for (; id && walked < MOST_WALKED; last = id, id = use_at(id)->next, walked++)
        if (use_at(id)->user == user)
            return use_at(id);
    if (id && (id = fg_map_get(&far_uses, far_key(line, user))))
        return use_at(id);
    if (walked == MOST_WALKED) // the new one pushes it out of reach
        fg_map_set(&far_uses, far_key(line, use_at(last)->user), last);
    id = new_use();
    *use_at(id) = (fg_line_use){.next = *head, .user = user};
    return use_at(*head = id);
}

void fg_line_uses_add(Addr address, UWord size, uint32_t site)
{
    fg_line_user user = {(fg_phase_id)fg_phases_current, fg_state_cursor()->context->id, site};
    struct user_slot *known = &user_slots[(site + user.context * 61 + user.phase * 1021) % SLOTS];
    if (known->user.phase != user.phase || known->user.context != user.context ||
        known->user.site != site)
        *known = (struct user_slot){user, find_user(user)};
    if (known->id == IN_ALLOCATOR)
        return;
    for (size_t step; size; address += step, size -= step) {
        step = fg_shadow_step(address, size, FG_CACHE_LINE);
        Addr line = address - address % FG_CACHE_LINE;
        struct use_slot *slot = slot_for(line, known->id);
        if (!slot->use || slot->line != line || slot->use->user != known->id)
            *slot = (struct use_slot){line, find_use(line, known->id)};
        fg_line_use *use = slot->use;
        uint64_t bytes = fg_shadow_mask(address, step);
        use->repeated |= bytes & use->bytes;
        use->bytes |= bytes;
        use->count++;
    }
}

fg_line_use *fg_line_uses_first(Addr line)
{
    return *head_of(line) ? use_at(*head_of(line)) : NULL;
}

fg_line_use *fg_line_uses_next(const fg_line_use *use)
{
    return use->next ? use_at(use->next) : NULL;
}

fg_line_user fg_line_uses_user(const fg_line_use *use)
{
    return users.items[use->user];
}

void fg_line_uses_forget(Addr line, uint64_t bytes)
{
    for (uint32_t *link = head_of(line); *link;) {
        uint32_t id = *link;
        fg_line_use *use = use_at(id);
        use->repeated &= ~bytes;
        use->bytes &= ~bytes;
        if (use->bytes) {
            link = &use->next;
            continue;
        }
        slot_for(line, use->user)->use = NULL;
        fg_map_remove(&far_uses, far_key(line, use->user));
        *link = use->next;
        use->next = first_free;
        first_free = id;
    }
}

void fg_line_uses_visit(Addr address, size_t size, fg_line_visitor *visit)
{
    for (size_t step; chunks.count && size; address += step, size -= step) {
        if (!*fg_shadow_region(address) || !fg_shadow_at(address)->lines) {
            step = fg_shadow_step(address, size, FG_SHADOW_SIZE);
            continue;
        }
        step = fg_shadow_step(address, size, FG_CACHE_LINE);
        Addr line = address - address % FG_CACHE_LINE;
        if (*head_of(line))
            visit(line, fg_shadow_mask(address, step));
    }
}

void fg_line_uses_visit_all(fg_line_visitor *visit)
{
    for (size_t i = 0; i < chunks.count; i++)
        fg_line_uses_visit(chunks.items[i], FG_SHADOW_SIZE, visit);
}
