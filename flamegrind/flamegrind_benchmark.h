/* Gives each Google Benchmark case a frame with its arguments, such as BM_Map/10. Write its loop as
 *
 *     for (auto _ : FLAMEGRIND_ITERATIONS(state))
 *
 * The frame is entered once for each iteration, so its cost per call is the cost of one, without
 * what comes before the loop. Then: flamegrind report --each='pushed:*' PROFILE
 *
 * SPDX-License-Identifier: 0BSD
 *
 * Unlike the rest of Flamegrind, this file may be used, copied, changed and distributed for any
 * purpose, with or without fee. It is provided as is, without any warranty.
 */
#ifndef FLAMEGRIND_BENCHMARK_H
#define FLAMEGRIND_BENCHMARK_H

#include "flamegrind.h"

#include <benchmark/benchmark.h>
#include <string>
#include <vector>

#define FLAMEGRIND_ITERATIONS(state)                                                               \
    FLAMEGRIND_NAMED_ITERATIONS(state, flamegrind::case_name(__func__, __PRETTY_FUNCTION__))

/* For cases that share a function and its arguments, as those of BENCHMARK_CAPTURE do. */
#define FLAMEGRIND_NAMED_ITERATIONS(state, name) flamegrind::Iterations(state, name)

namespace flamegrind
{

namespace
{

// A State does not tell how many arguments it has. An explicit instantiation may name the private
// member that holds them.
const std::vector<int64_t> &arguments_of(const benchmark::State &state);

template <std::vector<int64_t> benchmark::State::*member> struct Arguments {
    friend const std::vector<int64_t> &arguments_of(const benchmark::State &state)
    {
        return state.*member;
    }
};
template struct Arguments<&benchmark::State::range_>;

// Only its signature tells a fixture's case, or an instance of a template, from the others.
inline std::string case_name(const std::string &function, const std::string &signature)
{
    const size_t end = signature.find("_Benchmark::BenchmarkCase");
    const size_t start = end == std::string::npos ? 0 : signature.rfind(' ', end) + 1;
    const size_t types = signature.find(" [");
    return (end == std::string::npos ? function : signature.substr(start, end - start)) +
           (types == std::string::npos ? "" : signature.substr(types));
}

class Iterations
{
  public:
    // Outside Valgrind it makes no requests, so timings stay as they were.
    Iterations(benchmark::State &state, const std::string &name)
        : state(state), name(name), is_profiled(RUNNING_ON_VALGRIND)
    {
        for (const int64_t argument : arguments_of(state))
            this->name += "/" + std::to_string(argument);
        if (state.threads() > 1)
            this->name += "/threads:" + std::to_string(state.threads());
    }

    ~Iterations()
    {
        leave();
    } // after a break

    struct Iterator {
        Iterations *loop;
        benchmark::State::StateIterator position;

        benchmark::State::StateIterator::value_type operator*() const
        {
            loop->enter();
            return *position;
        }
        void operator++()
        {
            loop->leave();
            ++position;
        }
        bool operator!=(const Iterator &end) const
        {
            return position != end.position;
        }
    };

    Iterator begin()
    {
        return {this, state.begin()};
    }
    Iterator end()
    {
        return {this, state.end()};
    }

  private:
    void enter()
    {
        is_inside = is_profiled;
        if (is_inside)
            FLAMEGRIND_PUSH_FRAME(name.c_str());
    }

    void leave()
    {
        if (is_inside)
            FLAMEGRIND_POP_FRAME();
        is_inside = false;
    }

    benchmark::State &state;
    std::string name;
    bool is_profiled, is_inside = false;
};

} // namespace

} // namespace flamegrind

#endif
