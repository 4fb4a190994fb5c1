-- Rows of tests/ops that differ only in the function that they call.

-- Adds a row for each name. `options` are words such as "twice"; `build(t, fn)` gets the function of that name.
return function(rows, namespace, names, options, build)
  for name in names:gmatch("%S+") do
    local row = { name, function(t) return build(t, namespace[name]) end }
    for option in options:gmatch("%S+") do
      row[option] = true
    end
    table.insert(rows, row)
  end
end
