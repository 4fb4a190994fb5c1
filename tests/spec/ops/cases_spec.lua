local cg = require("cg")
local native = require("cg.native")
local op_cases = require("support.op_cases")
local support = require("support")

local STEP = 1e-6

-- Along a random direction, the slope of each scalar must be what its gradient says.
local function check_derivatives(case, sess)
  for order, derivative in ipairs(case.derivatives) do
    for k, x in ipairs(case.floats) do
      local value, grad = case.feeds[x], derivative[2][k]
      local direction = case.array(value.shape, value.dtype, function(u) return u + 0.5 end)
      local function scalar_at(offset)
        case.feeds[x] = value + direction * offset
        return sess:run(derivative[1], case.feeds)
      end
      local slope = (scalar_at(STEP) - scalar_at(-STEP)) / (2 * STEP)
      case.feeds[x] = value
      local claimed = grad
          and (cg.array(sess:run(grad, case.feeds), cg.float64) * direction:reshape(value.shape))
        or 0
      claimed = type(claimed) == "number" and claimed or claimed:sum()
      support.close(
        slope,
        claimed,
        2e-5,
        ("derivative %d for input %d in round %s"):format(order, k, case.round)
      )
    end
  end
end

local function check_round(row, round)
  local wide_values
  for _, dtype in ipairs(op_cases.types_of(row)) do
    local case, place = op_cases.build(row, round, dtype), ("%s in round %s: fetch"):format(dtype.name, round)
    local sess = op_cases.session(case, true)
    local values = sess:run(case.fetches, case.feeds)
    for k, fetch in ipairs(case.fetches) do
      assert.is_true(
        fetch.shape:is_compatible_with(type(values[k]) == "userdata" and values[k].shape or {}),
        place
      )
    end
    local plain_values = op_cases.session(case, false):run(case.fetches, case.feeds)
    support.close(plain_values, values, dtype == cg.float32 and 1e-5 or 1e-12, place)
    if dtype == cg.float64 then check_derivatives(case, sess) end
    if dtype == cg.float32 and not row.stateful then support.close(wide_values, values, 1e-3, place) end
    wide_values = values
  end
end

describe("an op agrees with its static shapes, its plain plan, float64 and finite differences:", function()
  for _, row in ipairs(op_cases.rows) do
    it(row[1], function()
      for _, round in ipairs(op_cases.ROUNDS) do
        check_round(row, round)
      end
    end)
  end
end)

describe("every op in the registry", function()
  local derivative = require("cg.ops.derivative")
  local used, differentiated = {}, {}
  local function note(graph)
    for _, op in ipairs(graph:get_operations()) do
      used[op.type] = true
      for _, body in ipairs(op._bodies or {}) do
        note(body)
      end
    end
  end

  setup(function()
    local rules = {}
    for op_type, rule in pairs(derivative.of) do
      rules[op_type] = rule
      derivative.of[op_type] = function(...)
        differentiated[op_type] = true
        return rule(...)
      end
    end
    for _, row in ipairs(op_cases.rows) do
      for _, round in ipairs({ "small", "unknown" }) do
        note(op_cases.build(row, round, cg.float64).graph)
      end
    end
    for op_type, rule in pairs(rules) do
      derivative.of[op_type] = rule
    end
  end)

  local function ops_without(has)
    local missing = {}
    for _, op_type in ipairs(native.op_names()) do
      missing[#missing + 1] = not has(op_type) and op_type or nil
    end
    return table.concat(missing, " ")
  end

  it("has a row in tests/ops, unless it is the one that never runs", function()
    assert.are.equal("", ops_without(function(op_type) return used[op_type] or op_type == "Foreign" end))
  end)

  it("has a gradient that a row checks, or a reason for none", function()
    assert.are.equal(
      "",
      ops_without(function(op_type) return differentiated[op_type] or derivative.reasons[op_type] end)
    )
  end)
end)
