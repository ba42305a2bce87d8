# The work of records.py.
require "json"

total = 0
40.times do |batch|
  rows = (0...2500).map do |i|
    {"id" => i, "mail" => "user#{i * batch}@host#{i % 17}.test", "tags" => [i % 3, i % 5]}
  end
  rows = JSON.parse(JSON.generate(rows))
  rows.sort_by! { |row| row["mail"] }
  total += rows.sum { |row| row["mail"].match(/(\w+)@(\w+)\.test/)[1].size }
end
puts total
