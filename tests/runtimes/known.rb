# A script whose calls and lines are known.
def fib(n)
  n < 2 ? n : fib(n - 1) + fib(n - 2)
end

def fail_at(depth)
  fail_at(depth - 1) if depth > 0
  raise "failed"
ensure
  tidy
end

def tidy; end

def recover; end

def attempt
  fail_at(2)
rescue RuntimeError
  recover
end

module Shop
  class Größe
    def initialize(tries = 0)
      raise "again" if ($tries += 1) % 3 != 0
    rescue RuntimeError
      retry
    end

    def self.load
      2.times { recover }
    end
  end

  class Stubborn
    def initialize
      raise "again" if ($tries += 1) % 3 != 0
    rescue RuntimeError
      retry
    end
  end
end

def leave_early
  [1, 2, 3].each { |n| break if n == 2 }
  recover
end

def give
  Fiber.yield
end

def in_fiber
  4.times { give }
end

def in_thread
  i = 0
  recover while (i += 1) <= 7
end

def fill(size)
  text = "x" * size # the allocation
  text.size
end

def scan(count)
  i = 0
  while (i += 1) <= count
    pattern = Regexp.new("a#{i}[[:alpha:]]+(x|y)", Regexp::IGNORECASE) # the regex
    pattern.match?("abc")
  end
end

def spin(count)
  total = i = 0
  while (i += 1) <= count
    total += 1 # once
    total = total + 1 + i - i + i - i + i - i + i - i # several times
  end
end

def main
  $tries = 0
  fib(10)
  5.times { attempt }
  20.times { Shop::Größe.new }
  20.times { Shop::Stubborn.new }
  Shop::Größe.load
  3.times { leave_early }
  fibers = Array.new(2) { Fiber.new { in_fiber } }
  5.times { fibers.each(&:resume) }
  Array.new(3) { Thread.new { in_thread } }.each(&:join)
  10.upto(29) do |i| # each takes the address of one that has been freed
    eval("def made_#{i}; end; made_#{i}; undef made_#{i}")
    GC.start(full_mark: false)
  end
  scan(100)
  fill(3_000_000)
  spin(1000)
end

main
