#!/usr/bin/env escript
%%! +S 1 +sbwt none +sbwtdcpu none +sbwtdio none
-module(known).
-mode(compile).

fib(N) when N < 2 -> N;
fib(N) -> fib(N - 1) + fib(N - 2).

leaf(N) -> length(atom_to_list(list_to_atom([$a + N rem 7]))) + 1.

fail(0) -> throw(failed);
fail(N) -> 1 + fail(N - 1) + erlang:phash2(N).

attempt(N) -> 1 + try fail(N) catch failed -> 1 + leaf(N) end.

% The collector moves the stack as it grows.
descend(0) -> 1 + leaf(0);
descend(N) -> 1 + descend(N - 1).

work(Parent, N) ->
    Sum = attempt(N) + descend(300 + N),
    receive go -> Parent ! Sum + leaf(N) end.

main(_) ->
    Parent = self(),
    Workers = [spawn(fun() -> work(Parent, N) end) || N <- [1, 2, 3, 4]],
    Result = fib(20),
    [begin Worker ! go, receive _ -> ok end end || Worker <- Workers],
    io:format("~p~n", [Result]).
