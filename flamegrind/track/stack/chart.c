#include "track/stack/chart.h"

#include "base/sort.h"
#include "base/text.h"

fg_chart_lane *fg_chart_add_lane(fg_chart *chart)
{
    fg_chart_lane *lane = fg_host_allocate(sizeof *lane);
    lane->number = ++chart->last_number;
    FG_PUSH(&chart->lanes, lane);
    return lane;
}

static void advance(fg_chart *chart, uint64_t clock)
{
    if (chart->running)
        chart->running->own += clock - chart->clock;
    chart->clock = clock;
}

static bool is_long(const fg_chart *chart, const fg_chart_call *call)
{
    return call->end.own - call->start.own >= chart->shortest;
}

static void coarsen(fg_chart *chart)
{
    chart->shortest *= 2;
    size_t kept = 0;
    for (size_t i = 0; i < chart->calls.count; i++)
        if (is_long(chart, &chart->calls.items[i]))
            chart->calls.items[kept++] = chart->calls.items[i];
    chart->calls.count = kept;
}

static void end_call(fg_chart *chart, fg_chart_lane *lane)
{
    fg_chart_call *call = &lane->open.items[--lane->open.count];
    call->end = (fg_chart_moment){chart->clock, lane->own};
    if (!is_long(chart, call))
        return;
    FG_PUSH(&chart->calls, *call);
    while (chart->calls.count > chart->most_calls)
        coarsen(chart);
}

// A context's id is above its parent's, so the higher of two cannot be the other's ancestor.
void fg_chart_move(fg_chart *chart, fg_chart_lane *lane, fg_context_id context, uint64_t clock)
{
    advance(chart, clock);
    chart->running = lane;
    for (;;) {
        fg_context_id top = lane->open.count ? FG_LAST(&lane->open).context : 0;
        if (top == context)
            break;
        if (top > context) {
            end_call(chart, lane);
        } else {
            FG_PUSH(&chart->path, context);
            context = chart->contexts->tree.contexts.items[context].parent;
        }
    }
    for (; chart->path.count; chart->path.count--)
        FG_PUSH(&lane->open, (fg_chart_call){.start = {clock, lane->own},
                                             .context = FG_LAST(&chart->path),
                                             .lane = lane->number});
}

void fg_chart_end_lane(fg_chart *chart, fg_chart_lane *lane, uint64_t clock)
{
    fg_chart_move(chart, lane, 0, clock);
    chart->running = NULL;
    if (chart->calls.count && FG_LAST(&chart->calls).lane == lane->number)
        fg_map_set(&chart->names, lane->number, lane->name);
    size_t index = 0;
    while (chart->lanes.items[index] != lane)
        index++;
    chart->lanes.items[index] = chart->lanes.items[--chart->lanes.count];
    FG_RELEASE(&lane->open);
    fg_host_release(lane);
}

void fg_chart_zero(fg_chart *chart, uint64_t shortest)
{
    for (size_t i = 0; i < chart->lanes.count; i++)
        chart->lanes.items[i]->open.count = chart->lanes.items[i]->own = 0;
    fg_map_release(&chart->names);
    chart->calls.count = chart->clock = 0;
    chart->running = NULL;
    chart->shortest = shortest;
}

// Of calls that start together, the caller comes first.
static int by_lane_and_start(const void *data, uint32_t a, uint32_t b)
{
    const fg_chart_call *first = (const fg_chart_call *)data + a;
    const fg_chart_call *second = (const fg_chart_call *)data + b;
    if (first->lane != second->lane)
        return FG_ORDER(first->lane, second->lane);
    if (first->start.own != second->start.own)
        return FG_ORDER(first->start.own, second->start.own);
    return FG_ORDER(first->context, second->context);
}

typedef struct {
    fg_profile *profile;
    fg_chart_calls open;
    uint64_t own; // at the start of the last step
} stepper;

// A step in which nothing ran gives way to the next.
static void add_step(stepper *state, fg_chart_moment at)
{
    fg_chart_step *last = &FG_LAST(&state->profile->chart);
    fg_context_id context = state->open.count ? FG_LAST(&state->open).context : 0;
    last->instructions = at.own - state->own;
    state->own = at.own;
    if (last->instructions)
        FG_PUSH(&state->profile->chart, (fg_chart_step){at.clock, 0, context, 0});
    else
        last->context = context;
}

static void end_calls(stepper *state, uint64_t until)
{
    while (state->open.count && FG_LAST(&state->open).end.own <= until)
        add_step(state, state->open.items[--state->open.count].end);
}

static void make_steps(const fg_chart_calls *calls, const fg_map *names, fg_profile *profile)
{
    uint32_t *order = fg_host_allocate(calls->count * sizeof *order), lane = 0;
    for (uint32_t i = 0; i < calls->count; i++)
        order[i] = i;
    fg_sort_ids(order, calls->count, by_lane_and_start, calls->items);
    stepper state = {.profile = profile};
    for (size_t i = 0; i < calls->count; i++) {
        fg_chart_call call = calls->items[order[i]];
        end_calls(&state, call.lane == lane ? call.start.own : UINT64_MAX);
        if (call.lane != lane) {
            fg_string_id name = fg_map_get(names, call.lane);
            if (!name)
                name = fg_strings_intern_text(&profile->symbols->strings, "[thread]");
            FG_PUSH(&profile->chart, (fg_chart_step){call.start.clock, 0, 0, name});
            state.own = call.start.own;
            lane = call.lane;
        }
        FG_PUSH(&state.open, call);
        add_step(&state, call.start);
    }
    end_calls(&state, UINT64_MAX);
    FG_RELEASE(&state.open);
    fg_host_release(order);
}

void fg_chart_export(fg_chart *chart, uint64_t clock, fg_profile *profile)
{
    advance(chart, clock);
    size_t ended = chart->calls.count;
    for (size_t i = 0; i < chart->lanes.count; i++) {
        const fg_chart_lane *lane = chart->lanes.items[i];
        fg_map_set(&chart->names, lane->number, lane->name);
        for (size_t depth = 0; depth < lane->open.count; depth++) {
            fg_chart_call call = lane->open.items[depth];
            call.end = (fg_chart_moment){clock, lane->own};
            if (is_long(chart, &call))
                FG_PUSH(&chart->calls, call);
        }
    }
    make_steps(&chart->calls, &chart->names, profile);
    chart->calls.count = ended;
    char shortest[FG_NUMBER_SIZE];
    fg_text_number(shortest, chart->shortest, 0);
    fg_profile_set_fact(profile, FG_FACT_CHART_SHORTEST, shortest);
}
