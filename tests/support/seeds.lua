-- The first and the last seed of a random search: those of CGLUA_SEEDS, such as 17 or 1-500, or else the usual ones.
return function(usual_first, usual_last)
  local chosen = os.getenv("CGLUA_SEEDS")
  if not chosen then return usual_first, usual_last end
  local first, last = chosen:match("^(%d+)%-?(%d*)$")
  assert(first, "CGLUA_SEEDS must be a seed or a range, such as 17 or 1-500")
  return tonumber(first), tonumber(last) or tonumber(first)
end
