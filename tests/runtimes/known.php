<?php
// A script whose calls and lines are known.
namespace Shop;

function fib($n) {
    return $n < 2 ? $n : fib($n - 1) + fib($n - 2);
}

function numbers($n) {
    for ($i = 0; $i < $n; $i++)
        yield $i;
}

function fail($depth) {
    if ($depth)
        fail($depth - 1);
    throw new \Exception();
}

function recover($n) {
    return $n . "!";
}

class Größe {
    public $value;
    function __construct($value) { $this->value = $value; }
    function __call($name, $arguments) { return $name; }
}

trait Counts {
    function count() { return 1; }
}
class Cart { use Counts; }
class Shelf { use Counts; }

function scan($count) {
    for ($i = 0; $i < $count; $i++) {
        $text = "abc$i";
        preg_match("/a{$i}[b-z]+(x|y)/", $text); // the regex
    }
}

function fill($size) {
    $text = str_repeat("x", $size); // the allocation
    return strlen($text);
}

function in_fiber() {
    for ($i = 0; $i < 4; $i++) {
        recover($i);
        \Fiber::suspend();
    }
}

function main() {
    fib(15);
    foreach (numbers(100) as $number);
    for ($i = 0; $i < 5; $i++) {
        try {
            fail(2);
        } catch (\Exception $error) {
            recover($i);
        }
    }
    for ($i = 0; $i < 2000; $i++)
        (new Größe($i))->missing();
    array_map(fn($x) => -$x, range(1, 50));
    $fibers = [new \Fiber('Shop\in_fiber'), new \Fiber('Shop\in_fiber')];
    foreach ($fibers as $fiber)
        $fiber->start();
    while (!$fibers[1]->isTerminated())
        foreach ($fibers as $fiber)
            $fiber->resume();
    foreach ([new Cart, new Shelf, new Cart, new Shelf, new Cart] as $counted)
        $counted->count();
    for ($i = 10; $i < 50; $i++) // each takes the address of one that has been freed
        eval(str_repeat("\n", $i) . '\Shop\recover($i);');
    scan(500);
    fill(3000000);
}

main();
