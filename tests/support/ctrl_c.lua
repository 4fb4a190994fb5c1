-- Ctrl-C for a script that is busy. It comes after a tenth of a second of the process's own work, so that the script
-- has reached its long loop however loaded the machine is.
local M = {}

local PRESSER = table.concat({
  "used() { set -- $(cat /proc/$PPID/stat); echo $((${14} + ${15})); }", -- in hundredths of a second
  "goal=$(($(used) + 10))",
  "while now=$(used) || exit; [ $now -lt $goal ]; do sleep 0.01; done",
  "kill -INT $PPID",
}, "; ")

-- A statement of one line, to stand just before the loop.
M.SOON = (" os.execute(%q) "):format("(" .. PRESSER .. ") 2>/dev/null &")

return M
