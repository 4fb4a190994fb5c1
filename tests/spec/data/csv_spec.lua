local cg = require("cg")
local datasets = require("support.datasets")
local support = require("support")

local all, file, raises, same = datasets.all, datasets.file, support.raises, support.same

local COLUMNS = { cg.string, cg.float32, cg.int32 }

local function rows(contents, options, columns)
  return all(cg.data.CsvDataset(file(contents), columns or COLUMNS, options))
end

local function decoded(...) return support.plain(support.evaluate(cg.decode_csv(...))) end

describe("CsvDataset", function()
  local TABLE = 'name,weight,age\nRex,1.5,3\n"Tom, ""the\ncat""",-2,4\n'
  local ROWS = { { "Rex", 1.5, 3 }, { 'Tom, "the\ncat"', -2, 4 } }

  for how, contents in pairs({
    plainly = TABLE,
    ["with a byte order mark"] = "\239\187\191" .. TABLE,
    ["with CRLF"] = TABLE:gsub("\n", "\r\n"),
    ["with lone CRs"] = TABLE:gsub("\n", "\r"),
    ["without a final newline"] = TABLE:sub(1, -2),
    ["with blank lines"] = "\n" .. TABLE:gsub("3\n", "3\n \n\n") .. "\n",
    ["with a spreadsheet's empty rows"] = ",,\n" .. TABLE .. ",,\n,,\n",
    ["as UTF-16"] = "\255\254" .. TABLE:gsub(".", "%0\0"),
    ["with quoted and spaced numbers"] = TABLE:gsub("1.5,3", '"1.5", +3 '),
    ["with a line break in the header"] = TABLE:gsub("weight", '"weight\nin kg"'),
  }) do
    it("reads a table saved " .. how, function() same(ROWS, rows(contents, { header = true })) end)
  end

  it("skips the header of each file, and has a scalar for each column", function()
    local dataset = cg.data.experimental.CsvDataset(
      { file(TABLE), file(""), file(TABLE) },
      COLUMNS,
      { header = true }
    )
    assert.are.equal(4, #all(dataset))
    assert.are.equal("<cg.data.Dataset of {string (), float32 (), int32 ()}>", tostring(dataset))
  end)

  it("takes other delimiters, plain quotes, missing values and some columns", function()
    same({ { 'a"', 1, 2 } }, rows('a"\t1\t2', { field_delim = "\t", use_quote_delim = false }))
    same(
      { { "?", 9, 2 }, { "?", 9, 0 } },
      rows(',NA,2\nNA,"",', { na_value = "NA" }, { "?", { 9 }, cg.array(0, cg.int64) })
    )
    same({ { "b", 4 } }, rows("a,b,c,4,e", { select_cols = { 1, 3 } }, { "", 0 }))
    same({ { 1 }, { 2 } }, rows("1,a\n\n2,b\n", { select_cols = { 0 } }, { 7 }))
    same({ { 1 }, { 7 }, { 2 } }, rows("1\n\n2\n", nil, { 7 }))
  end)

  for what, case in pairs({
    ["an undeclared header"] = { TABLE, 'line 1: column 2 holds "weight"', "header = true" },
    semicolons = { "a;1;2", "line 1", "1 field, where 3", 'field_delim = ";"' },
    ["semicolons with decimal commas"] = { "a;1,5;2,5;2", 'field_delim = ";"' },
    ["a decimal comma"] = { 'a,"1,5",2', 'column 2 holds "1,5"', "decimal point" },
    ["a marker of a missing value"] = {
      'a,1,2\n"b\nb",1,2\n\nc,N/A,2',
      'line 5: column 2 holds "N/A"',
      "na_value",
    },
    ["a fraction for an integer"] = { "a,1,2.5", "column 3", "int32", "float64" },
    ["an integer that is too large"] = { "a,1,3000000000", "3000000000", "int32" },
    ["a zero byte in a number"] = { "a,1\0,2", "column 2" },
    ["a missing required value"] = { "a,,2", "column 2 has no value", "record_defaults" },
    ["a delimiter at the end"] = { "a,1,2,", "ends with a delimiter", "select_cols" },
    ["too few fields"] = { "a,1", "2 fields, where 3" },
    ["too many fields"] = { "a,b,1,2", "4 fields, where 3", "select_cols", "quoted" },
    ["a quote that is never closed"] = { 'a,1,2\n"b,1,2\nc,1,2\n', "line 2: column 1", "no closing quote" },
    ["a stray quote"] = { '5" nail,1,2', '5" nail', "use_quote_delim = false" },
    ["text after a closing quote"] = { '"a"b,1,2', "after its closing quote" },
  }) do
    it("refuses " .. what .. ", with the place and the remedy", function()
      raises("InvalidArgumentError", function() rows(case[1]) end, "table.csv', line", unpack(case, 2))
    end)
  end

  it("refuses a title, an open quote in the header, and columns that have shifted", function()
    local function reading(...)
      local arguments = { ... }
      return function() rows(unpack(arguments)) end
    end
    raises(
      "InvalidArgumentError",
      reading("Pets\n" .. TABLE, { header = true }),
      "line 2",
      "remove any title"
    )
    raises(
      "InvalidArgumentError",
      reading('"a,b,c\nRex,1,2\n', { header = true }),
      "line 1",
      "no closing quote"
    )
    raises(
      "InvalidArgumentError",
      reading("a,1,5\nb,c,2,6", { select_cols = { 2 } }, { 0 }),
      "line 2",
      "4 fields"
    )
  end)

  it("goes on after a bad row", function()
    local next_row = cg.data.CsvDataset(file("a,x,2\nb,1,2"), COLUMNS):each()
    raises("InvalidArgumentError", next_row)
    same({ "b", 1, 2 }, next_row())
  end)

  it("checks its arguments where they are written", function()
    local function making(columns, options)
      return function() cg.data.CsvDataset("unread.csv", columns, options) end
    end
    raises("ValueError", making({}), "an entry for each column")
    raises("ValueError", making({ { 1, 2 } }), "one value")
    raises("TypeError", making({ 0, true }), "entry 2", "bool")
    raises("ValueError", making({ 0 }, { field_delim = ", " }), "one byte")
    raises("ValueError", making({ 0, 0 }, { select_cols = { 1 } }), "each selected column")
    raises("ValueError", making({ 0, 0 }, { select_cols = { 2, 1 } }), "rise")
  end)
end)

describe("decode_csv", function()
  it("gives each column the shape of the records and the type of its default", function()
    local columns =
      cg.io.decode_csv(cg.placeholder(cg.string, { cg.None, 2 }), { { 0 }, { "" }, cg.int64, {} })
    same(
      { "float32", "string", "int64", "float32" },
      require("cg.core.nest").map(columns, function(x) return x.dtype.name end)
    )
    assert.are.equal("(?, 2)", tostring(columns[3].shape))
    same(
      { 7, "b" },
      decoded(
        "\239\187\191-;a;b\r\n",
        { 7, "" },
        { field_delim = ";", na_value = "-", select_cols = { 0, 2 } }
      )
    )
    same({ {} }, decoded(cg.constant({}, cg.string), { 0 }))
  end)

  it("rounds numbers as Lua does", function()
    local texts =
      { "0.1", "-0", ".5", "5.", "16777217", "1234567.8", "0.3333333", "1e-3", "123456789012345.6", "1e999" }
    for k = 1, 500 do
      table.insert(texts, ("%." .. k % 14 .. "f"):format(math.sin(k) * 10 ^ (k % 5)))
    end
    local numbers = require("cg.core.nest").map(texts, tonumber)
    same({ numbers }, decoded(texts, { cg.float64 }))
    same({ cg.array(numbers) }, decoded(texts, { cg.float32 }))
    for _, text in ipairs({ "-", ".", "1.2.3", "1 2", " ", "1e" }) do
      raises("InvalidArgumentError", function() decoded(text, { 0 }) end, "not a valid float32")
    end
  end)

  it("names the record, or the file that it came from", function()
    raises(
      "InvalidArgumentError",
      function() decoded({ "1,2", "3,x" }, { 0, 0 }) end,
      'record 2: column 2 holds "x"'
    )
    local function reading(contents)
      local lines = cg.data.TextLineDataset(file(contents))
      return function()
        all(lines:map(function(line) return cg.decode_csv(line, { 0, 0 }) end))
      end
    end
    raises("InvalidArgumentError", reading("x,y\n1,2"), "offset 0 of", "table.csv", "header, skip it")
    raises("InvalidArgumentError", reading("1,2\n\n"), "offset 4 of", "blank")
  end)

  it("reads a decimal point under a locale with a comma #slow", function()
    local locales = support.folder()
    support.output(support.shell(("localedef -i de_DE -f UTF-8 %s/de_DE.UTF-8"):format(locales)))
    local source = [[
      assert(os.setlocale("de_DE.UTF-8"))
      print(unpack(cg.Session():run(cg.decode_csv("1.5,2.5e1,0.12500000000000000", { 0, 0, cg.float64 }))))]]
    assert.are.equal(
      "1.5\t25\t0.125\n",
      support.output(support.run(source, { before = "LOCPATH=" .. locales }))
    )
  end)
end)
