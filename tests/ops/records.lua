local cg = require("cg")

local function example(feature)
  return cg.train.Example({ features = { feature = feature } }):SerializeToString()
end

local RECORDS = {
  example({
    id = { int64_list = { value = { -2 ^ 40 } } },
    box = { float_list = { value = { 1, 2, 3, 4.5 } } },
    words = { bytes_list = { value = { "a", "", "\0\255" } } },
    steps = { int64_list = { value = { 1, 2, 3, 4 } } },
  }),
  example({
    id = { int64_list = { value = { 7 } } },
    box = {},
    name = { bytes_list = { value = { "损失" } } },
  }),
  example({ id = { int64_list = { value = { 0 } } }, steps = { int64_list = { value = { 5, 6 } } } }),
}

local function parsed(parse, records)
  local features = parse(records, {
    id = cg.FixedLenFeature({}, cg.int64),
    box = cg.FixedLenFeature({ 2, 2 }, cg.float32, { 9, 8, 7, 6 }),
    name = cg.FixedLenFeature({ 1 }, cg.string, "none"),
    words = cg.FixedLenSequenceFeature({}, cg.string, true),
    steps = cg.FixedLenSequenceFeature({ 2 }, cg.int64, true, -1),
  })
  return { features.id, features.box, features.name, features.words, features.steps }
end

return {
  {
    "records: parse_single_example",
    function(t) return parsed(cg.parse_single_example, cg.gather(RECORDS, t.i(3, {}))) end,
  },
  {
    "records: parse_example",
    function(t) return parsed(cg.parse_example, cg.gather(RECORDS, t.i(3, t.shape(1)))) end,
  },
  {
    "records: decode_raw",
    function(t)
      local bytes, results =
        cg.gather({ "abcdefghABCDEFGH", "\1\2\3\4\5\6\7\8\0\0\0\0\0\0\0\0" }, t.i(2, t.shape(2))), {}
      for _, dtype in ipairs({ cg.uint8, cg.int16, cg.int32, cg.int64, cg.float32, cg.float64 }) do
        table.insert(results, cg.decode_raw(bytes, dtype))
        table.insert(results, cg.decode_raw(bytes, dtype, { little_endian = false }))
      end
      return results
    end,
  },
  {
    "records: string_to_number",
    function(t)
      local whole = cg.gather({ "12", " -7 ", "+3", "2147483647" }, t.i(4, t.shape()))
      local real = cg.gather({ "1.5", "-2e3", ".25\n", "0x10" }, t.i(4, t.shape()))
      return {
        cg.string_to_number(whole, cg.int32),
        cg.string_to_number(whole, cg.int64),
        cg.string_to_number(real),
        cg.string_to_number(real, cg.float64),
      }
    end,
  },
  {
    "records: whole files",
    function()
      local path = require("support").folder() .. "/new/file"
      return cg.control_dependencies(
        { cg.write_file(path, "some\0bytes") },
        function()
          return { cg.read_file(path), cg.matching_files({ "tests/ops/re*.lua", "tests/*/oracle.p?" }) }
        end
      )
    end,
    stateful = true,
  },
}
