// Containers whose elements or nodes have one size, so that their functions have the same code.
#include <deque>
#include <list>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#define APART extern "C" __attribute__((noinline))
// The number keeps the functions below from having the same code themselves.
#define KEEP(value) asm volatile("" : : "r"(&(value)), "r"(__LINE__) : "memory")

struct Point {
    long x, y, z;
};
struct Order {
    long id, price, count;
};
namespace
{
struct Local {
    long a, b, c;
};
} // namespace

volatile int some = 5;

APART void wide()
{
    std::wstring text(100 * some, L'x');
    KEEP(text);
}
APART void numbers()
{
    std::vector<int> values(some);
    KEEP(values);
}
APART void points()
{
    std::vector<Point> values(some);
    KEEP(values);
}
APART void local()
{
    std::vector<Local> values(some);
    KEEP(values);
}
APART void rows()
{
    std::vector<std::vector<Point>> values(some, std::vector<Point>(some));
    values.insert(values.begin(), values[1]);
    KEEP(values);
}
APART void bits()
{
    std::vector<bool> values(100 * some);
    KEEP(values);
}
APART void queue()
{
    std::deque<Order> values(some);
    KEEP(values);
}
APART void list()
{
    std::list<Order> values(some);
    KEEP(values);
}
APART void set()
{
    std::set<long> values{some};
    KEEP(values);
}
APART void table()
{
    std::unordered_map<int, Order> values;
    KEEP(values[1]);
}
APART void shared()
{
    auto value = std::make_shared<long>(some);
    KEEP(value);
}
APART void unique()
{
    auto values = std::make_unique<Point[]>(some);
    KEEP(values);
}
APART void points_by_key()
{
    std::map<int, std::vector<Point>> values{{1, std::vector<Point>(some)}};
    auto copy = values;
    KEEP(copy);
}
APART void orders_by_key()
{
    std::map<int, std::vector<Order>> values{{1, std::vector<Order>(some)}};
    auto copy = values;
    KEEP(copy);
}

int main()
{
    wide(), numbers(), points(), local(), rows(), bits(), queue(), list(), set(), table();
    shared(), unique(), points_by_key(), orders_by_key();
}
