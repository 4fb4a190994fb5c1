local capped = require("support.capped")
local cg = require("cg")
local native = require("cg.native")
local support = require("support")
local np, raises, same = cg.np, support.raises, support.same

local function file(contents) return support.write(support.folder() .. "/t.csv", contents) end
local function loadtxt(contents, options) return np.loadtxt(file(contents), options or {}) end
local function read_csv(contents, options) return cg.datasets.read_csv(file(contents), options or {}) end
local function encoded(contents, encoding) return (native.convert_text(contents, "UTF-8", encoding)) end

local BOM = "\239\187\191"
local VALUES = { { 1.5, -2, 1234.5 }, { 0.25, 4, 6 } }

-- The same table. "H" is where the header may go.
local WAYS = {
  commas = { "H1.5,-2,1234.5\n0.25,4,6\n", "x,y,z\n" },
  ["spaces after commas"] = { "H1.5, -2, 1234.5\n0.25 , 4 , 6", "x, y, z\n" },
  ["aligned columns"] = { "H  1.5   -2  1234.5\n 0.25 \t 4  6 \n", "  x   y   z\n" },
  tabs = { "H1.5\t-2\t1234.5\n0.25\t4\t6\n", "x\ty\tz\n" },
  ["tabs and decimal commas"] = { "H1,5\t-2\t1234,5\n0,25\t4\t6\n", "x\ty\tz\n" },
  ["spaces and decimal commas"] = { "H1,5 -2 1234,5\n0,25 4,0 6\n", "x y z\n" },
  bars = { "H1.5|-2|1234.5\n0.25|4|6\n", "x|y|z\n" },
  semicolons = { "H1.5;-2;1234.5\n0.25;4;6\n", "x;y;z\n" },
  ["semicolons and decimal commas"] = { "H1,5;-2,0;1234,5\n0,25;4,0;6,0\n", "x;y;z\n" },
  ["quoted decimal commas"] = { 'H"1,5",-2,"1234,5"\n"0,25",4,6\n', "x,y,z\n" },
  quotes = { 'H"1.5","-2","1234.5"\n"0.25", "4" ,"6"\n', '"x","y","z"\n' },
  exponents = { "H15e-1,-2.,1.2345E+03\n.25,+4,06\n", "x,y,z\n" },
  ["thousands commas"] = { 'H1.5,-2,"1,234.5"\n0.25,4,6\n', "x,y,z\n" },
  ["thousands points"] = { "H1,5;-2;1.234,5\n0,25;4;6\n", "x;y;z\n" },
  ["thousands spaces and a minus sign"] = { "H1,5;−2;1\194\160234,5\n0,25;4;6\n", "x;y;z\n" },
  ["a title"] = { "Results of the year 2024\nH1.5,-2,1234.5\n0.25,4,6\n", "x,y,z\n" },
  ["a title above spaces"] = { "Results of week 12\nH1.5 -2 1234.5\n0.25 4 6\n", "x y z\n" },
  ["a title with commas"] = { "Lab 3, group B, May, 2024\n\nH1,5;-2;1234,5\n0,25;4;6\n", "x;y;z\n" },
  ["a padded title"] = { "Results;;\n;;\nH1,5;-2;1234,5\n0,25;4;6\n;;\n", "x;y;z\n" },
  ["export details"] = { "Author,Ann\nRows,2\nDay,Monday\n\nH1.5,-2,1234.5\n0.25,4,6\n", "x,y,z\n" },
  comments = { "# it's \"raw; a,b\nH1.5,-2,1234.5 # odd\n  # more\n#9,9,9\n0.25,4,6#\n", "x,y,z # names\n" },
  ["blank lines"] = { "\n\nH\n1.5,-2,1234.5\n  \n\n0.25,4,6\n\n", "x,y,z\n" },
  ["a sep= line"] = { "sep=;\nH1,5;-2;1234,5\n0,25;4;6\n", "x;y;z\n" },
  ["empty columns at both sides"] = { "H,1.5,-2,1234.5,\n,0.25,4,6,\n", ",x,y,z,\n" },
}

local DISGUISES = {
  function(text) return text end,
  function(text) return BOM .. text:gsub("\n", "\r\n") end,
  function(text) return (text:gsub("\n", "\r")) end,
  function(text) return encoded(BOM .. text:gsub("\n", "\r\n"), "UTF-16LE") end,
  function(text) return encoded(BOM .. text, "UTF-16BE") end,
  function(text) return encoded(text, "UTF-16LE") end,
}

describe("both readers of text", function()
  for name, way in pairs(WAYS) do
    it("read " .. name .. ", with and without a header, in each encoding and with each line end", function()
      for _, disguise in ipairs(DISGUISES) do
        local bare, headed = disguise((way[1]:gsub("H", ""))), disguise((way[1]:gsub("H", way[2])))
        same({ VALUES, VALUES, VALUES }, { loadtxt(bare), loadtxt(headed), read_csv(bare).data })
        local named = read_csv(headed)
        same({ VALUES, { "x", "y", "z" } }, { named.data, named.names })
      end
    end)
  end

  -- The file, the place and the reason, then options that settle it and what they give.
  for _, case in ipairs({
    { "a;b\n1,234;5\n", "line 2, column 1 ('a')", "decimals or thousands", { thousands = "," }, { 1234, 5 } },
    { "a;b\n5;1.250\n", "line 2, column 2", "decimals or thousands", { decimal = "." }, { 5, 1.25 } },
    { "a;b\n0,5;1.250\n", "line 2, column 2", "decimals or thousands", { thousands = "." }, { 0.5, 1250 } },
    { 'a,b\n0.5,"1,250"\n', "line 2, column 2", "decimals or thousands", { thousands = "," }, { 0.5, 1250 } },
    { "1,5;2\n3;4.5\n", "line 2, column 2", "line 1, column 1 has '1,5'" },
    { "price\n1,5\n2,25\n", "line 2, column 1", "one number or several", { decimal = "," }, { 1.5, 2.25 } },
    { "1,5\n2\n3\n", "line 1, column 2", "columns", { decimal = "," }, { 1.5, 2, 3 } },
    { "a,b\n1,5,2,5\n3,5,4,5\n", "line 1, column 3", "has 2 columns" },
    { "a,b\n1,2\n3\n5,6\n", "line 3, column 2", "has 1 column, but the table has 2" },
    { "a,b\n1,2\n3,4,5\n5,6\n", "line 3, column 3", "has 3 columns" },
    { "1,2\n3,4,5\n6,7,8\n", "line 1, column 3", "skiprows = 1", { skiprows = 2 }, { 6, 7, 8 } },
    { "1 2 3\n4 5\n", "line 2, column 3", "has 2 columns" },
    { "1,2\n3,4,5\n", "line 2, column 3", "has 3 columns" },
    { "1,2\n3,4\n5,6,7,8,9,10\n", "line 3, column 3", "has 6 columns" },
    { "x,y\nfoo,bar\n1,2\n", "line 2, column 1", "may be the header", { skiprows = 1 }, { 1, 2 } },
    { "1,2,3\n3 4 5\n5 6 7\n", "line 1", "skiprows = 1", { skiprows = 2 }, { 5, 6, 7 } },
    { "1.0\t2.0\n3.0,4.0\n5.0,6.0\n", "line 1", "skiprows = 1" },
    { "1.5x\n2.5\n3.5\n", "line 1, column 1", "mistyped number", { header = true }, { 2.5, 3.5 } },
    { "O.5\n2.5\n3.5\n", "line 1, column 1", "mistyped number" },
    { "1,2\n3,4\nThe end\n", "line 3, column 2", "max_rows = 2", { max_rows = 1 }, { 1, 2 } },
    { "a,b\n1,\n3,4\n", "line 2, column 2", "empty", { filling_values = 9 }, { 1, 9, 3, 4 } },
    {
      "1\t\t3\n4\t5\t6\n",
      "line 1, column 2",
      "empty",
      { filling_values = { [1] = 0 } },
      { 1, 0, 3, 4, 5, 6 },
    },
    { "NA,?\n3,4\n", "line 1, column 1", "missing", { filling_values = 0 }, { 0, 0, 3, 4 } },
    { "1,2\n#N/A,4\n", "line 2, column 1", "missing" },
    { "1,2\n3,4\n#DIV/0!,4\n", "line 3, column 1", "not a number" },
    { "1,2\n3,0x10\n5,6\n", "line 2, column 2", "not a number" },
    { "1,2\nx,y\n3,4\n", "line 2, column 1", "not a number" },
    { "l,2\n3,4\n5,6\n", "line 1, column 1", "not a number", { header = true }, { 3, 4, 5, 6 } },
    { "a,b\n1,5%\n", "line 2, column 2", "not a number", { converters = { b = string.len } }, { 1, 2 } },
    { "a,b\n1,1e39\n", "line 2, column 2", "too large for float32" },
    { 'a,b\n1,"2\n3,4\n', "line 2, column 2", "never closed" },
    {
      "land,2019,2020\nA,1,2\n",
      "line 1, column 1",
      "header = true",
      { header = true, usecols = "2020" },
      { 2 },
    },
    {
      "n,x\na,1\nb,2\nTotal,3\n",
      "line 4, column 1",
      "sum of the rows",
      { max_rows = 2, usecols = 1 },
      { 1, 2 },
    },
    {
      "c,x\nred,1\n#ff0000,2\n",
      "line 3, column 1",
      "value or a comment",
      { comments = cg.None, usecols = 1 },
      { 1, 2 },
    },
    { "a,b;c\nd,e;f\n", "line 2, column 1", "option 'delimiter'" },
    { "é,b\n1,\255\n", "line 2, character 3", "not UTF-8" },
    { "1,2\n3,\0\n", "line 2, character 3", "zero byte" },
    { "", "t.csv", "no data" },
    { "a,b\n", "line 1, column 1", "'a'" },
    { "PK\3\4", "t.csv", "workbook" },
    { "<!DOCTYPE html>\n1,2", "t.csv", "HTML" },
  }) do
    it(("refuse %q"):format(case[1]):gsub("[\n\128-\255]", "/"), function()
      raises("ValueError", function() loadtxt(case[1]) end, case[2], case[3], "csv_spec.lua")
      raises("ValueError", function() read_csv(case[1]) end, case[2], case[3], "csv_spec.lua")
      if case[4] then
        same(
          { case[5], case[5] },
          { loadtxt(case[1], case[4]):ravel(), read_csv(case[1], case[4]).data:ravel() }
        )
      end
    end)
  end

  it("refuse options that make no sense", function()
    for reason, options in pairs({
      ["must differ"] = { decimal = ",", thousands = "," },
      ["within a line"] = { delimiter = "" },
      ["at least 1"] = { max_rows = 0 },
      ["counts lines"] = { skiprows = -1 },
      ["count from 0"] = { usecols = 2 },
      ["is not read"] = { usecols = 0, filling_values = { b = 1 } },
      ["made nil of '1'"] = { converters = { a = function() end } },
    }) do
      raises("ValueError", function() loadtxt("a,b\n1,2", options) end, reason)
      raises("ValueError", function() read_csv("a,b\n1,2", options) end, reason)
    end
    raises("KeyError", function() loadtxt("size,b\n1,2", { usecols = "Size" }) end, "did you mean 'size'")
    raises("LookupError", function() loadtxt("1", { encoding = "klingon" }) end, "klingon")
  end)

  it("answer any text with a table or an error of their own", function()
    local pieces =
      { ",", ",", ";", "\t", " ", "\n", "\n", "\n", '"', "#", "1", "25", "0.5", "a", "NA", "-", "\233" }
    local path = support.folder() .. "/t.csv"
    np.random.seed(1)
    for _ = 1, 1500 do
      support.write(path, table.concat(np.random.choice(pieces, np.random.randint(1, 25)):totable()))
      for _, read in ipairs({ np.loadtxt, cg.datasets.read_csv }) do
        local succeeded, err = pcall(read, path, { encoding = "latin-1" })
        assert(succeeded or type(err) == "table", ("%q: %s"):format(support.read(path), tostring(err)))
      end
    end
  end)

  it("read 100,000 rows #slow", function()
    local rows = ("1,5;2;a\n2,25;4;b\n"):rep(50000)
    local all = read_csv("x;y;kind\n" .. rows)
    same({ { 100000, 3 }, { 1.875, 3, 0.5 } }, { all.data.shape, all.data:mean(0, cg.float64) })
    raises("ValueError", function() read_csv(rows .. "1;oops;a") end, "line 100001, column 2")
  end)
end)

describe("cg.np.loadtxt", function()
  it("shapes its result as NumPy does", function()
    same({ {}, { 1 }, { 2 }, { 2 } }, {
      loadtxt("7").shape,
      loadtxt("7", { ndmin = 1 }).shape,
      loadtxt("1 2").shape,
      loadtxt("x\n1\n2").shape,
    })
    same(
      { { { 1 }, { 2 } }, { { 1, 2 } } },
      { loadtxt("1\n2", { ndmin = 2 }), loadtxt("1,2", { ndmin = 2 }) }
    )
    same({ { 3, 6 }, { 1, 4 } }, loadtxt("1,a,3\n4,b,6", { usecols = { -1, 0 }, unpack = true }))
  end)

  it("takes NumPy's options", function()
    same(
      { 3, 4 },
      loadtxt(
        "1::2\n% note\n3::4 // x\n5::6",
        { delimiter = "::", comments = { "%", "//" }, skiprows = 1, max_rows = 1 }
      )
    )
    same(
      { { "name", "n" }, { "a,'b", "1" } },
      loadtxt("name,n\n'a,''b',1", { dtype = cg.string, quotechar = "'" })
    )
    same({ 1, 3 }, loadtxt("a,bcd", { converters = string.len, header = false }))
    support.close({ 0 / 0, -math.huge, 1.25 }, loadtxt("NaN -inf 1.250"))
  end)

  it("reads other types without losing a digit", function()
    same(
      { { 0.1, 2 }, { 16777217, 2 } },
      { loadtxt("0.1,2", { dtype = cg.float64 }), loadtxt("16777217,2.0", { dtype = cg.int32 }) }
    )
    raises("ValueError", function() loadtxt("1,2.5", { dtype = cg.int32 }) end, "column 2", "whole number")
    raises("ValueError", function() loadtxt("256", { dtype = cg.uint8 }) end, "does not fit uint8")
    raises("ValueError", function() loadtxt("9007199254740993", { dtype = cg.int64 }) end, "too many digits")
    raises("ValueError", function() loadtxt("1,a\n2,b") end, "line 1, column 2", "read_csv")
  end)
end)

describe("cg.datasets.read_csv", function()
  local IRIS = "length,width,species\n6.5,3,virginica\n5,3.5,setosa\n7,2.5,virginica\n"

  it("names the columns, and numbers classes in sorted order", function()
    same({
      names = { "length", "width", "species" },
      feature_names = { "length", "width" },
      columns = { length = { 6.5, 5, 7 }, width = { 3, 3.5, 2.5 }, species = { 1, 0, 1 } },
      classes = { species = { "setosa", "virginica" } },
      data = { { 6.5, 3 }, { 5, 3.5 }, { 7, 2.5 } },
      target = { 1, 0, 1 },
      num_examples = 3,
    }, read_csv(IRIS, { target = "species" }))
    local iris = read_csv(IRIS, { target = -1, usecols = { "width" }, dtype = cg.float64 })
    same({ "float64", "int64", { 3, 1 } }, { iris.data.dtype.name, iris.target.dtype.name, iris.data.shape })
    raises("KeyError", function() return iris.columns.widht end, "did you mean 'width'")
  end)

  it("picks more columns than Lua's stack holds", function()
    local wide = read_csv((("1,"):rep(8999) .. "2\n"):rep(2), { usecols = np.arange(8500), target = -1 })
    same({ { 2, 8500 }, { 2, 2 } }, { wide.data.shape, wide.target })
  end)

  it("names columns by position or as told", function()
    same({ "column_0", "column_1" }, read_csv("1,a\n2,b").names)
    same({ "column_0", "x" }, read_csv(",x\n0,5\n1,6").names)
    same({ "#", "x" }, read_csv("#,x\n0,5\n1,6").names)
    same({ 1, 0, 1 }, read_csv(IRIS, { names = { "a", "b", "c" }, target = "c" }).target)
    raises("ValueError", function() read_csv(IRIS, { names = { "a" } }) end, "has 3 columns")
    raises("ValueError", function() read_csv("a,a\n1,2") end, "line 1, column 2", "too")
  end)

  it("gives a second file the classes of the first", function()
    local classes = read_csv(IRIS).classes
    same({ 1 }, read_csv("n,species\n1,virginica", { classes = classes }).columns.species)
    raises(
      "ValueError",
      function() read_csv("n,species\n1,Setosa", { classes = classes }) end,
      "line 2, column 2",
      "'setosa'"
    )
  end)

  it("makes no classes of numbers or empty cells unless told to", function()
    local mixed, gap = "n,ticket\n1,A5\n2,113\n3,PC\n", "n,port\n1,S\n2,\n"
    raises("ValueError", function() read_csv(mixed) end, "line 3, column 2", "number in a column of text")
    same({ "113", "A5", "PC" }, read_csv(mixed, { classes = { ticket = true } }).classes.ticket)
    raises("ValueError", function() read_csv(gap) end, "line 3, column 2", "empty")
    same({ "S", "" }, read_csv(gap, { filling_values = 0 }).classes.port)
  end)

  it("keeps what text holds", function()
    local found = read_csv('n,t\n1,"a, ""b""\nc"\n2,C#\n3,Flat #3\n4,5" nail\n5,New York\n6,None\n')
    same({ '5" nail', "C#", "Flat #3", "New York", "None", 'a, "b"\nc' }, found.classes.t)
    raises("ValueError", function() read_csv('n,t\n1,"a\nb"\n,c') end, "line 4, column 1")
    same({ "Iris setosa" }, read_csv("kind\nIris setosa\nIris setosa", { header = true }).classes.kind)
  end)

  it("asks which line is the header when it cannot tell", function()
    local words, units = "sky,play\nsun,yes\nrain,no\n", "x,y\ncm,kg\n1,2\n"
    raises("ValueError", function() read_csv(words) end, "line 1, column 1", "header = true")
    same(
      { { 1, 0 }, 3 },
      { read_csv(words, { target = "play" }).target, read_csv(words, { header = false }).num_examples }
    )
    raises("ValueError", function() read_csv(units) end, "line 2, column 1", "skiprows = { 1 }")
    same({ "x", "y" }, read_csv(units, { skiprows = { 1 } }).names)
    raises("ValueError", function() read_csv("Ann,,\nBob,1,2") end, "line 1, column 2", "empty")
    raises("ValueError", function() read_csv("oops,a\n1,a\n2,b") end, "line 1, column 1", "not a number")
  end)

  it("reads Latin-1 with a warning, and other encodings by name", function()
    local source = "print(cg.datasets.read_csv(%q).names[1])"
    local result = support.run(source:format(file(encoded("Größe;n\n1;2", "LATIN1"))))
    same("Größe\n", support.output(result))
    support.contains(result.err, "warning", "Windows-1252")
    same({ "вес" }, read_csv(encoded("вес\n1", "CP1251"), { encoding = "cp1251" }).names)
  end)
end)

describe("cg.datasets.read_csv, in doubt,", function()
  it("refuses measurements as classes, but takes ordinals", function()
    for _, column in ipairs({ "5 EUR\n2,10 EUR", "0x10\n2,0xff", "1.5D+00\n2,2.5D-01" }) do
      raises("ValueError", function() read_csv("t,v\n1," .. column) end, "line 2, column 2", "measurement")
    end
    same({ "10mg", "5mg" }, read_csv("t,v\n1,5mg\n2,10mg", { classes = { v = true } }).classes.v)
    same({ "1st", "2nd" }, read_csv("t,v\n1,1st\n2,2nd").classes.v)
  end)

  it("finds the header that savetxt writes", function()
    local path = file("")
    np.savetxt(path, { { 1, 2 } }, { delimiter = ",", header = "x,y" })
    same({ "x", "y" }, cg.datasets.read_csv(path).names)
    same({ "column_0", "column_1" }, read_csv("# Week 3, 2024\n1,2\n").names)
  end)

  it("warns of classes that differ by case, and of a title that may be a header", function()
    local function warnings(contents)
      return support.run(("cg.datasets.read_csv(%q)"):format(file(contents))).err
    end
    support.contains(warnings("t,v\n1,TRUE\n2,true\n"), "'TRUE' and 'true' are different classes")
    support.contains(warnings("Time (s)  Speed (m/s)\n1  2\n3  4\n"), "4 words for 2 columns")
  end)
end)

describe("a cell of a table with a great many '#'", function()
  it("is read whole, within the cap on time", function()
    local path = file("n,text\n1," .. ("a#"):rep(2e5) .. "\n2,b\n")
    local source = "print(#cg.datasets.read_csv(arg[1]).classes.text[1])"
    assert.are.equal("400000\n", capped.output(source, { arguments = path }))
  end)
end)
