// Each function allocates in one way.
#include <cstdlib>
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

int main()
{
    vector(), string(), chars(), map(), unique(), shared(), inlined(), called(), derived(), array();
    declared(), numbers(), header(), untold(), owned();
}
