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
  plot[name] = function(...) return method(current(), ...) end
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
