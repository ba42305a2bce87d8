// Each function allocates in one way.
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <map>
#include <memory>
#include <string>
#include <vector>

#define APART extern "C" __attribute__((noinline))

namespace shop
{
struct Order {
    long id = 1, price = 2, count = 3;
};
struct Called {
    __attribute__((noinline)) Called();
    long a[5];
};
Called::Called() : a{1} {}
struct Derived : Called {
    long b = 4;
};
struct Plain {
    long a, b;
};
} // namespace shop
using namespace shop;

const void *volatile kept;
volatile int some = 5;

APART void vector()
{
    std::vector<Order> orders(some);
    kept = orders.data();
}
APART void string()
{
    std::string text(100 * some, 'x');
    kept = text.data();
}
APART void chars()
{
    std::vector<char> text(some);
    kept = text.data();
}
APART void map()
{
    std::map<int, std::string> names;
    kept = &names[5];
}
APART void unique()
{
    auto order = std::make_unique<Order>();
    kept = order.get();
}
APART void shared()
{
    auto order = std::make_shared<Order>();
    kept = order.get();
}
APART void inlined() { kept = new Order; }
APART void called() { kept = new Called; }
APART void derived() { kept = new Derived; }
APART void array() { kept = new Order[some]; }
APART void declared()
{
    Plain *plain = new Plain;
    kept = plain;
}
APART void numbers()
{
    double *values = static_cast<double *>(malloc(some * sizeof(double)));
    kept = values;
}
APART void header()
{
    Plain *plain = static_cast<Plain *>(malloc(sizeof(Plain) + 32));
    kept = plain;
}
APART void untold() { kept = malloc(24); }
APART void owned()
{
    std::unique_ptr<long> number(new long);
    kept = number.get();
}

// In each of these, a type of the right size stands on the line and is not the block's.
struct Holder {
    void *block;
    long size;
    __attribute__((noinline)) Holder(void *block) : block(block), size(1) { kept = block; }
};
APART void held() { Holder holder(new Plain); }
APART void argument() { kept = new Plain{Holder(nullptr).size, 2}; }
Holder *volatile some_holder = new Holder(nullptr);
// clang-format off
APART void beside() { Order order; kept = new char[sizeof order * order.id]; }
APART void statements() { Holder *holder = some_holder; holder->block = malloc(16); }
// clang-format on
#define REFILL()                                                                                   \
    Holder *holder = some_holder;                                                                  \
    holder->block = malloc(16)
APART void macro() { REFILL(); }

APART void *wrapper(size_t size)
{
    void *block = malloc(size);
    kept = block;
    return block;
}
APART void wrapped()
{
    Plain *plain = static_cast<Plain *>(wrapper(sizeof *plain));
    kept = plain;
}

APART void spare() { kept = new (std::nothrow) Order; }
APART void measured()
{
    char *text = static_cast<char *>(malloc(strlen(program_invocation_name) + 1));
    kept = text;
}

int main()
{
    vector(), string(), chars(), map(), unique(), shared(), inlined(), called(), derived(), array();
    declared(), numbers(), header(), untold(), owned();
    held(), argument(), beside(), statements(), macro(), spare(), measured(), wrapped();
}
