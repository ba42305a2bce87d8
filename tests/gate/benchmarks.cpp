#include "flamegrind_benchmark.h"

#include <map>

// NOLINTBEGIN(clang-analyzer-deadcode.DeadStores): the loops have no use for their variable
static void BM_Map(benchmark::State &state)
{
    const std::vector<char> set_up(100000);
    for (auto _ : FLAMEGRIND_ITERATIONS(state)) {
        std::map<int, int> map;
        for (int i = 0; i < state.range(0); i++)
            map[i] = i;
        benchmark::DoNotOptimize(map);
    }
}
BENCHMARK(BM_Map)->Arg(10)->Arg(1000)->Iterations(5);

template <class Item> static void BM_New(benchmark::State &state)
{
    for (auto _ : FLAMEGRIND_ITERATIONS(state)) {
        Item *volatile item = new Item;
        delete item;
    }
}
BENCHMARK_TEMPLATE(BM_New, char);
BENCHMARK_TEMPLATE(BM_New, double);

class Table : public benchmark::Fixture
{
};

BENCHMARK_F(Table, Find)(benchmark::State &state)
{
    for (auto _ : FLAMEGRIND_ITERATIONS(state))
        benchmark::ClobberMemory();
}

// NOLINTEND(clang-analyzer-deadcode.DeadStores)

BENCHMARK_MAIN();
