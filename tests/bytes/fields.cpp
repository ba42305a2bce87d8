// Each function writes some fields of one block.
#include <list>
#include <map>
#include <memory>

#define APART extern "C" __attribute__((noinline))
#define KEEP(value) asm volatile("" : : "r"(&(value)) : "memory")

struct Empty {
};
struct Base {
    long key;
};
struct Record : Empty, Base {
    Record() {}
    static int count;
    unsigned used : 1, dirty : 1, level : 10, kind : 4;
    int size;
    union {
        int small;
        long large;
    };
};
struct Order {
    Order() {}
    long id, price;
};

APART void record()
{
    auto record = std::make_unique<Record>();
    record->small = 1;
    KEEP(*record);
}
APART void shared()
{
    auto order = std::make_shared<Order>();
    order->price = 1;
    KEEP(*order);
}
APART void list()
{
    std::list<Order> orders(1);
    orders.back().price = 1;
    KEEP(orders);
}
APART void map()
{
    std::map<long, long> prices;
    KEEP(prices[1]);
}

int main() { record(), shared(), list(), map(); }
