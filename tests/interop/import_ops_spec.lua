local attributes = require("cg.exchange.attributes")
local attrs = require("cg.core.attrs")
local cg = require("cg")
local contents = require("cg.core.proto.contents")
local errors = require("cg.core.errors")
local imported = require("support.imported")
local native = require("cg.native")
local op_types = require("cg.exchange.op_types")
local single_nodes = require("support.single_nodes")
local support = require("support")
local tensor_shape = require("cg.core.tensor_shape")
local text = require("cg.core.text")

-- The files of cg.exchange.translations that export_ops.py must cover. import_spec.lua has control flow and variables.
local SUBJECTS =
  "arithmetic batch_norm block_cells case colors composed fused images input old_ops quantized sparse windows"

local function read(kind, path)
  return contents.parse(kind, cg.with(cg.gfile.GFile(path, "rb"), function(file) return file:read() end))
end

local function translated_ops()
  local ops = {}
  for subject in SUBJECTS:gmatch("%S+") do
    for op, translation in pairs(require("cg.exchange.translations." .. subject)) do
      ops[op] = translation
    end
  end
  return ops
end

local function copy(fields)
  local same = {}
  for key, value in pairs(fields) do
    same[key] = value
  end
  return same
end

-- Versions of a node that lack an input or an attribute, or have a wrong one.
local function damaged_forms(node)
  local forms = {}
  local function add(field, key, value)
    local form = copy(node)
    form.name, form[field] = node.name .. "_damaged" .. #forms, key and copy(node[field]) or {}
    form[field][key or 1] = value
    table.insert(forms, form)
  end
  add("input")
  add("input", #node.input, nil)
  add("input", #node.input + 1, node.input[1])
  for k in ipairs(node.input) do
    add("input", k, "word")
    add("input", k, "anything")
  end
  for _, name in ipairs(text.sorted_keys(node.attr)) do
    local list = node.attr[name].list
    add("attr", name, nil)
    add("attr", name, { s = "x" })
    for _, number in ipairs((node.attr[name].i or list and list.i[1]) and { 0, -2, 2 ^ 40 } or {}) do
      add(
        "attr",
        name,
        list and { list = { i = { 1, number, number, unpack(list.i, 4) } } } or { i = number }
      )
    end
  end
  return forms
end

describe("the ops that are translated", function()
  local folder
  local function models()
    support.needs(pending, "oracle")
    if not folder then
      folder = support.folder()
      support.oracle("export_ops.py", folder)
    end
    return cg.gfile.ListDirectory(folder)
  end

  it("give TensorFlow's values and gradients, and no warning about their own nodes", function()
    for _, name in ipairs(models()) do
      local succeeded, problem, said = pcall(
        support.quietly,
        function() imported.replay(folder .. "/" .. name) end
      )
      assert(succeeded, name .. ": " .. tostring(problem))
      assert(not said:find("column_broadcast"), said)
    end
  end)

  it("are all among those models, or among the nodes that are written by hand", function()
    local ops, is_tested, import = translated_ops(), {}, single_nodes.import
    for _, name in ipairs(models()) do
      for _, node in ipairs(read("MetaGraphDef", folder .. "/" .. name .. "/model.meta").graph_def.node) do
        is_tested[ops[node.op] or node.op] = true
      end
    end
    errors.with_field(single_nodes, "import", function(op, ...)
      is_tested[ops[op] or op] = true
      return import(op, ...)
    end, function()
      for _, case in pairs(single_nodes.cases) do
        cg.Graph():as_default(case)
      end
    end)
    local untested = {}
    for _, op in ipairs(text.sorted_keys(ops)) do
      untested[#untested + 1] = not is_tested[ops[op]] and op or nil
    end
    assert.are.same({}, untested)
  end)

  it("do not end an import when their inputs or attributes are damaged", function()
    local ops, count = translated_ops(), 0
    local extras = contents.parse(
      "GraphDef",
      [[node { name: "anything" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
        node { name: "word" op: "Const" attr { key: "dtype" value { type: DT_STRING } }
               attr { key: "value" value { tensor { dtype: DT_STRING string_val: "x" } } } }]]
    )
    for _, name in ipairs(models()) do
      local def = read("MetaGraphDef", folder .. "/" .. name .. "/model.meta").graph_def
      for k = 1, #def.node do
        local node = def.node[k]
        local forms = ops[node.op] and damaged_forms(node) or {}
        ops[node.op], count = nil, count + #forms
        table.move(forms, 1, #forms, #def.node + 1, def.node)
      end
      table.move(extras.node, 1, 2, #def.node + 1, def.node)
      local succeeded, problem = pcall(
        cg.Graph().as_default,
        cg.Graph(),
        function() cg.import_graph_def(native.encode("GraphDef", def)) end
      )
      assert(succeeded, name .. ": " .. tostring(problem))
    end
    assert.is_true(count > 1000)
  end)
end)

describe("TensorFlow's registry of ops", function()
  local function plain(value)
    if type(value) == "number" then return tonumber(("%.6g"):format(value)) end
    if type(value) ~= "table" or value.as_datatype_enum then return tostring(value) end
    local parts = {}
    for k, part in ipairs(value) do
      parts[k] = plain(part)
    end
    return table.concat(parts, ",")
  end

  local function check_attribute(signature, name, value)
    local kind, ours = signature.attrs[name], signature.defaults[name]
    if not kind or name == "use_locking" then return attributes.check_unused(name, value) end
    for _, input in ipairs(signature.inputs) do
      if name == input.type_attr or name == input.types_attr then return end
    end
    assert(ours ~= nil, "it has no default")
    ours = attrs.decode(kind, ours)
    if kind == "shape" then ours = tensor_shape.to_dims(ours) or cg.None end
    assert.are.equal(plain(attributes.convert(name, value, kind)), plain(ours))
  end

  it("has our defaults, and our order of outputs", function()
    support.needs(pending, "oracle")
    local path, problems, ops, count = support.folder() .. "/defaults.pb", {}, translated_ops(), 0
    support.oracle("export_defaults.py", path)
    for _, node in ipairs(read("GraphDef", path).node) do
      local op_type = op_types.native_of(node.op)
      local signature = op_type and attrs.signature(op_type)
      for _, name in ipairs(signature and text.sorted_keys(node.attr) or {}) do
        local agrees, problem = pcall(check_attribute, signature, name, node.attr[name])
        problems[#problems + 1] = not agrees and ("%s %s: %s"):format(node.op, name, tostring(problem)) or nil
        count = count + 1
      end
      for port, name in ipairs((signature or ops[node.op]) and node.input[2] and node.input or {}) do
        local is_known = signature and (signature.outputs[port] or {}).name == name
          or op_types.port_of(node.op, name) == port - 1
          or node.op:find("^Parse") -- we take only dense features, so the first output that is used is the first
        problems[#problems + 1] = not is_known and ("%s has the output %s"):format(node.op, name) or nil
      end
    end
    assert.are.equal("", table.concat(problems, "\n"))
    assert.is_true(count > 300)
  end)
end)
