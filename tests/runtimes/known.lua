-- A script whose calls and lines are known.
local function fib(n)
  if n < 2 then return n end
  return fib(n - 1) + fib(n - 2)
end

local function short(n) return n < 1 and 0 or short(n - 1) + 1 end

local function recover() end

local function fail(depth)
  if depth > 0 then fail(depth - 1) end
  error("failed")
end

local odd
local function even(n) if n == 0 then return true end return odd(n - 1) end
odd = function(n) if n == 0 then return false end return even(n - 1) end
local function count_down(n) if n > 0 then return count_down(n - 1) end end

local function drain(n)
  while n > 0 do
    n = n - 1
  end
end

shop = {cart = {}}
function shop.cart:add() self.count = (self.count or 0) + 1 end
function shop.open() end
local defaults = {__index = function() return 1 end}

local function give(n)
  recover()
  coroutine.yield(n)
end

local function numbers()
  for i = 1, 100 do give(i) end
  pcall(give, 0)
  pcall(fail, 0)
  recover()
end

local function fill(size)
  local text = string.rep("x", size) -- the allocation
  return #text
end

local function scan(count)
  local text = string.rep("abc ", 200)
  for i = 1, count do
    string.gsub(text, "%w+" .. i, "") -- the pattern
  end
end

local function spin(count)
  local total = 0
  for i = 1, count do
    total = total + 1 -- once
    total = total + 1 + i - i + i - i + i - i -- several times
  end
  return total
end

function main()
  fib(10)
  short(9)
  for _ = 1, 5 do
    if not pcall(fail, 2) then recover() end
  end
  even(10)
  count_down(7)
  drain(6)
  for _ = 1, 2000 do shop.cart:add() end
  shop.open()
  local table = setmetatable({}, defaults)
  for i = 1, 30 do local _ = table[i] end
  string.gsub(string.rep("a", 50), "a", function() end) -- the callback
  for _ in coroutine.wrap(numbers) do end
  for i = 1, 40 do -- each takes the address of one that has been freed
    load(("local function made_%d() end made_%d()"):format(i, i))()
    collectgarbage()
  end
  scan(100)
  fill(3000000)
  spin(1000)
end

main()
