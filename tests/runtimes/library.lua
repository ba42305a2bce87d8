-- Work for two libraries. With an argument, it prints a hook's counts of calls, by file.
local json = require "dkjson"
local lexer = require "pl.lexer"
local pretty = require "pl.pretty"
local seq = require "pl.seq"
local template = require "pl.template"
local utils = require "pl.utils"
local xml = require "pl.xml"

function work()
  local tokens = {}
  for kind, text in lexer.lua(utils.readfile(package.searchpath("pl.seq", package.path))) do
    tokens[#tokens + 1] = {kind, tostring(text)}
  end
  assert(#json.decode(json.encode(tokens, {indent = true})) == #tokens)
  assert(#load("return " .. pretty.write(tokens))() == #tokens)
  local page = template.substitute("<a>\n# for i = 1, 200 do\n<b>$(i)</b>\n# end\n</a>")
  assert(#tostring(xml.basic_parse(page)) > 1000)
  assert(seq(tokens):map(function(token) return #token end):reduce("+") == 2 * #tokens)
end

if not arg[1] then return work() end
local counts = {}
debug.sethook(function()
  local called = debug.getinfo(2, "S")
  if called.source:match("^@") then
    local file = called.source:match("[^/@]*$")
    counts[file] = (counts[file] or 0) + 1
  end
end, "c")
work()
debug.sethook()
print(json.encode(counts))
