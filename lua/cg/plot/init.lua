-- cg.plot: figures under matplotlib's names. Most functions are methods of the current Axes or Figure.
local Axes = require("cg.plot.axes")
local Figure = require("cg.plot.figure")
local api = require("cg.core.api")
local figures = require("cg.plot.figures")

local plot = api.namespace("cg.plot", { figures })

---@param name string
---@param method function
---@param current fun(): any
local function delegate(name, method, current)
  local annotation, names = api.annotation_of(api.originals[method] or method), {}
  for parameter in (annotation or ""):gmatch("([%w_]+)%??:%S+") do
    table.insert(names, parameter)
  end
  if not names[1] or name == "plot" then -- these take their arguments as they come
    plot[name] = function(...) return method(current(), ...) end
  else
    plot[name] = api.wrap_named("cg.plot." .. name, annotation or "", function(by_name)
      local arguments = {}
      for k, parameter in ipairs(names) do
        arguments[k] = by_name[parameter]
      end
      return api.originals[method](current(), unpack(arguments, 1, #names))
    end)
  end
  api.originals[plot[name]] = method
end

---@return cg.Axes
local function current_axes() return figures.gcf():gca() end

local OF_AXES =
  "plot semilogx semilogy loglog scatter hist bar imshow image_grid contour contourf text annotate axhline axvline legend grid axis"
for name in OF_AXES:gmatch("%S+") do
  delegate(name, Axes[name], current_axes)
end
for name in ("title xlabel ylabel xlim ylim xscale yscale"):gmatch("%S+") do
  delegate(name, Axes["set_" .. name], current_axes)
end
for name in ("gca suptitle colorbar tight_layout clf savefig summary to_array"):gmatch("%S+") do
  delegate(name, Figure[name], figures.gcf)
end
delegate("subplot", Figure.add_subplot, figures.gcf)

return plot
