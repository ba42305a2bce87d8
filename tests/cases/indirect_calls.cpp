// One call site reaches several targets: function pointers, virtual calls and a this-adjusting thunk.
// build: $CXX -O2 -g -fno-optimize-sibling-calls -o "$OUT" "$SRC"
// expect cpu: main;apply;ns::small;burn 42
// expect cpu: main;apply;ns::large;burn 2001
// expect cpu: main;draw;Circle::area;burn 402
// expect cpu: main;draw;Square::area;burn 601
// expect cpu: main;label;...;Square::name;burn 801
// expect cpu: main;burn 11
// expect cpu: burn 3858
// expect calls: main;draw;Circle::area 2
#include "burn.h"

namespace ns
{
FN void small() { burn(10); }
FN void large() { burn(1000); }
} // namespace ns

struct Shape {
    virtual void area() = 0;
};
struct Named {
    virtual void name() = 0;
};
struct Circle : Shape {
    FN void area() override { burn(100); }
};
struct Square : Shape, Named {
    FN void area() override { burn(300); }
    FN void name() override { burn(400); }
};

FN void apply(void (*f)()) { f(); }
FN void draw(Shape &s) { s.area(); }
FN void label(Named &n) { n.name(); }

int main()
{
    Circle circle;
    Square square;
    apply(ns::small);
    apply(ns::large);
    apply(ns::small);
    draw(circle);
    draw(square);
    draw(circle);
    label(square);
    burn(5);
}
