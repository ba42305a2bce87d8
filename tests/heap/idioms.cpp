// Pointers into a block that stand for all of it.
#include "common.h"

struct Element {
    long value = 0;
    ~Element() { KEEP(value); }
};
struct First {
    virtual ~First() = default;
    long a = 0;
};
struct Second {
    virtual ~Second() = default;
    long b = 0;
};
struct Both : First, Second {
};

void *volatile globals[4];

FN void array() { globals[0] = new Element[10]; }
FN void second_base() { globals[1] = static_cast<Second *>(new Both); }
FN void member() { globals[2] = &(new Both)->b; }

FN void old_string()
{
    auto *header = reinterpret_cast<size_t *>(BLOCK(3 * sizeof(size_t) + 41));
    header[0] = 30;
    header[1] = 40;
    globals[3] = header + 3;
}

int main()
{
    array();
    second_base();
    member();
    old_string();
}
