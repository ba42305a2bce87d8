// Which patterns name a function, and which only mention a part of it.
#include "unit.h"

#include "profile/match.h"

static const struct {
    const char *name, *matching[12], *others[8];
} examples[] = {
    {"app::work()", {"app::work", "app::work()", "work", "app::*", "w?rk"}, {"app", "wor", ""}},
    {"app::work", {"app::work", "work", "*::work"}, {"app", "other::work"}},
    {"int app::Queue<T>::pop<U>(bool)",
     {"pop", "pop<U>", "Queue::pop", "app::Queue::pop", "app::Queue<T>::pop<U>(bool)", "app::*",
      "int app::Queue<T>::pop<U>", "int app::Queue<T>::pop<U>(bool)", "app::Queue<*>::pop<*>"},
     {"Queue", "T", "po", "int", "in*", "bool"}},
    {"setup()::{lambda()#1}::operator()() const",
     {"setup()::{lambda()#1}::operator()", "setup::{lambda#1}", "operator()"},
     {"setup", "setup()"}},
    {"main::{lambda}::operator()", {"main::{lambda}", "operator()"}, {"main", "*::operator"}},
    {"std::_Function_handler<void (), setup()::{lambda()#1}>::_M_invoke(std::_Any_data const&)",
     {"_M_invoke", "std::*"},
     {"setup", "setup*"}},
    {"app::A* std::copy<app::A*>(app::A*)",
     {"std::copy", "std::copy<app::A*>", "app::A* std::copy<app::A*>(app::A*)", "*app::A*"},
     {"app::*", "app::A"}},
    {"shop::report[abi:cxx11](int) const", {"shop::report", "shop::report[abi:cxx11]"}, {"int"}},
    {"f(char const*)", {"f", "f(char const*)", "f(*)", "f(char *)"}, {"f(char*)"}},
    {"f(void (*)(int))", {"f(void (*)(int))"}, {"f(void (*)(long))"}},
    {"M::operator+(M)", {"operator+", "M::operator+(M)", "*operator*"}, {"operator*", "operator"}},
    {"M::operator*(M)", {"operator*", "M::operator*(M)"}, {"operator+"}},
    {"my_operator_new", {"my_operator*"}, {"operator*"}},
    {"operator new(unsigned long)", {"operator new", "operator new*"}, {"new", "operator"}},
    {"(anonymous namespace)::g(int)", {"g", "(anonymous namespace)::g"}, {"anonymous"}},
    {"app::main::h0123456789abcdef", {"app::main", "main"}, {"app"}},
    {"<app::A as core::ops::Drop>::drop", {"A::drop", "drop"}, {"core::ops::Drop"}},
    {"main.(*BigTree).Walk", {"main.(*BigTree).Walk"}, {"main.(*Tree).Walk"}},
    {"[signal SIGUSR1]", {"[signal SIGUSR1]", "[signal *]"}, {"signal"}},
    {"(below main)", {"(below main)"}, {"main", ""}},
};

TEST(a_pattern_names_a_whole_function)
{
    for (size_t i = 0; i < FG_COUNT_OF(examples); i++) {
        for (const char *const *pattern = examples[i].matching; *pattern; pattern++)
            if (!fg_match_name(*pattern, examples[i].name))
                fail_msg("%s should match %s", *pattern, examples[i].name);
        for (const char *const *pattern = examples[i].others; *pattern; pattern++)
            if (fg_match_name(*pattern, examples[i].name))
                fail_msg("%s should not match %s", *pattern, examples[i].name);
    }
}

TEST(any_text_matches_itself_and_a_star)
{
    static const char *const pieces[] = {"a", "::", "<", ">", "(", ")", " ",    "*",       "&",
                                         "[", "]",  "{", "}", ".", "/", "$LT$", "operator"};
    for (int i = 0; i < 20000; i++) {
        fg_chars name = {0};
        for (uint32_t count = 1 + random_below(8); count--;)
            fg_chars_append_text(&name, pieces[random_below(FG_COUNT_OF(pieces))]);
        if (!fg_match_name(name.items, name.items) || !fg_match_name("*", name.items))
            fail_msg("%s", name.items);
        FG_RELEASE(&name);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pattern_names_a_whole_function),
        cmocka_unit_test(any_text_matches_itself_and_a_star),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
