# Prints the name that a backtrace gives to each piece of evaluated code.
def note = puts(caller_locations(1, 1)[0].label)

def render
  eval("note; 1.times { note }", binding, "view.erb")
  1.times { eval("note; 1.times { note }", binding, "row.erb") }
  eval("eval('note')")
  raise
rescue RuntimeError
  eval("note")
end

class Page
  class_eval("note")
end

render
eval("note; 1.times { note }")
