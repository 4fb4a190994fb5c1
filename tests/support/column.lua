-- One field of each item of a list, such as the names of some variables.
return function(list, key)
  local values = {}
  for k, item in ipairs(list) do
    values[k] = item[key]
  end
  return values
end
