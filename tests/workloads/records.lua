-- The work of records.py, with Lua's own syntax in the place of JSON.
local function encode(rows)
  local parts = {}
  for i, row in ipairs(rows) do
    parts[i] = ("{id=%d,mail=%q,tags={%s}}"):format(row.id, row.mail, table.concat(row.tags, ","))
  end
  return "return {" .. table.concat(parts, ",") .. "}"
end

local total = 0
for batch = 0, 39 do
  local rows = {}
  for i = 0, 2499 do
    rows[#rows + 1] = {id = i, mail = "user" .. i * batch .. "@host" .. i % 17 .. ".test",
                       tags = {i % 3, i % 5}}
  end
  rows = load(encode(rows))()
  table.sort(rows, function(a, b) return a.mail < b.mail end)
  for _, row in ipairs(rows) do
    total = total + #row.mail:match("(%w+)@(%w+)%.test")
  end
end
print(total)
