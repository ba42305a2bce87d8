// A stackless coroutine runs under whoever resumes it, and its frame is allocated by its creator.
// build: $CXX -O2 -g -fno-optimize-sibling-calls -fno-builtin -o "$OUT" "$SRC" -std=c++20 $VARIANT
// variant plain:
// variant tail_calls: -foptimize-sibling-calls
// variant unoptimised: -O0
// only[plain,unoptimised]: native
// expect cpu: main;first;...;step;burn 201
// expect cpu: main;second;...;step;burn 1002
// expect cpu: main;create;...;step;burn 0
// expect cpu: main;first;burn 21
// expect cpu: main;second;burn 82
// expect cpu: first;...;second;... 0
// expect cpu: main;burn 11
// expect cpu: burn 1317
// expect allocs: main;create;...;operator new 1
// expect live: main;... 0
#include <coroutine>

#include "burn.h"

struct Task {
    struct promise_type {
        Task get_return_object()
        {
            return {std::coroutine_handle<promise_type>::from_promise(*this)};
        }
        std::suspend_always initial_suspend() { return {}; }
        std::suspend_never final_suspend() noexcept { return {}; }
        void return_void() {}
        void unhandled_exception() {}
    };
    std::coroutine_handle<> handle;
};

FN void step(long n)
{
    burn(n);
    BARRIER();
}

FN Task counter()
{
    step(100);
    co_await std::suspend_always{};
    step(200);
    co_await std::suspend_always{};
    step(300);
}

FN Task create()
{
    Task task = counter();
    BARRIER();
    return task;
}
FN void first(Task task)
{
    task.handle.resume();
    burn(10);
    BARRIER();
}
FN void second(Task task)
{
    task.handle.resume();
    burn(20);
    BARRIER();
}

int main()
{
    Task task = create();
    first(task);
    second(task);
    second(task);
    burn(5);
}
