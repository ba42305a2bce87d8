"""A script whose calls and lines are known."""
import asyncio
import re
import threading
import zlib


def fib(n):
    return n if n < 2 else fib(n - 1) + fib(n - 2)


def numbers(n):
    for i in range(n):
        yield i


def fail(depth):
    if depth:
        fail(depth - 1)
    raise ValueError


def recover():
    pass


class Größe:
    def __init__(self):
        self.value = 1


def scan(count):
    for i in range(count):
        pattern = re.compile(f"a{i}[b-z]+(x|y)")  # the regex
        pattern.match("abc")


def pack():
    data = bytes(3_000_000)  # the allocation
    return zlib.compress(data[:50_000])  # the library


def spin(count):
    total = 0
    for i in range(count):
        total += 1  # once
        total = total + 1 + i - i + i - i + i - i  # several times
    return total


def in_thread():
    for _ in range(7):
        recover()


async def task():
    for _ in range(3):
        await asyncio.sleep(0)


async def tasks():
    await asyncio.gather(task(), task())


def main():
    fib(10)
    sum(numbers(100))
    for _ in range(5):
        try:
            fail(2)
        except ValueError:
            recover()
    for _ in range(2000):
        Größe()
    sorted(range(50), key=lambda x: -x)
    for i in range(40):  # each takes the address of one that has been freed
        exec(f"def made_{i}(): pass\nmade_{i}()", {})
    threads = [threading.Thread(target=in_thread) for _ in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    asyncio.run(tasks())
    scan(300)
    pack()
    spin(1000)


main()
