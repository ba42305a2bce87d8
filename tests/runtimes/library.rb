# Work for the standard library. With an argument, it prints TracePoint's counts of calls.
require "csv"
require "erb"
require "json"
require "optparse"
require "pp"
require "set"

def work
  rows = CSV.parse(CSV.generate { |csv| 150.times { |i| csv << [i, "a,\"#{i}\"", i / 3.0] } },
                   converters: :numeric)
  rows.to_set { |row| row[0] % 7 }.classify(&:even?).pretty_inspect + rows.pretty_inspect
  ERB.new("<% rows.each do |row| %><%= row %><% end %>" * 20).result(binding)
  parser = OptionParser.new { |options| 20.times { |i| options.on("--option#{i}=N", Integer) } }
  20.times do |i|
    parser.parse(["--option#{i}=#{i.even? ? i : "x"}"])
  rescue OptionParser::InvalidArgument
    parser.help
  end
end

if ARGV.empty?
  work
else
  counts = Hash.new(0)
  TracePoint.new(:call, :b_call) do |event|
    label = caller_locations(1, 1)[0].label
    next if event.path.match?(/^<internal:\w/) # some only get a frame when they are traced
    counts[label] += 1 unless event.event == :call && label.start_with?("block ") # define_method
  end.enable(&method(:work))
  puts JSON.generate(counts)
end
