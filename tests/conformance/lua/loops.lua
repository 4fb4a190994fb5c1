-- Written by record.py from loops.txt, with TensorFlow 2.19.1.
return {
{
  title = "grad(tf.reverse_sequence(f(3, 4, 2), i(5, 3), 1))",
  seed = 1026552850,
  body = function()
    grad(cg.reverse_sequence(f(3, 4, 2), i(5, 3), 1))
  end,
  expected = {
    {dtype = "float32", shape = {3, 4, 2}, static = {3, 4, 2}, samples = {-0.636663139, -0.397872984, 0.948959231, -0.842214286, 0.904177904, 0.517564356, 0.70427388, 0.731231809, -0.187338278, -0.594379961, 0.256272137, -0.833961725, -0.394229501, 0.184961095, 0.641234457, -0.772475719, 0.82937777, -0.648205161, -0.965915978, -0.149888173, -0.999524593, 0.989768207, -0.383779764, -0.186288193}, weighted = -0.638559432, norm = 3.29558196},
    {value = true},
    {dtype = "float32", shape = {3, 4, 2}, static = {3, 4, 2}, samples = {-0.16613631, -0.252916008, -0.759391487, 0.907051027, 0.807060957, 0.273971617, 0.640918016, -0.0910571367, -0.39728865, 0.769753456, -0.753367484, 0.153049156, 0.297206402, -0.852135241, 0.162848607, 0.996604621, -0.491211385, 0.210358024, -0.408576697, -0.948324561, -0.0662532076, 0.482393742, -0.512734115, 0.477824837}, weighted = -2.88387577, norm = 2.80929018},
  },
},
{
  title = "grad(tf.reverse_sequence(f(4, 2, 3), i(5, 3), seq_axis=0, batch_axis=2))",
  seed = 1026601121,
  body = function()
    grad(cg.reverse_sequence(f(4, 2, 3), i(5, 3), {seq_axis = 0, batch_axis = 2}))
  end,
  expected = {
    {dtype = "float32", shape = {4, 2, 3}, static = {4, 2, 3}, samples = {0.118910171, -0.15434435, -0.239676148, 0.158821851, -0.895687044, 0.013785826, 0.485612452, -0.311272323, -0.0655950755, 0.527179956, 0.313837171, 0.188061386, 0.662214875, 0.523269951, 0.446274012, -0.456410766, -0.681187868, 0.661430478, 0.747839212, 0.933406353, 0.597974598, -0.237008438, 0.599274933, -0.724669158}, weighted = 3.55485106, norm = 2.53411132},
    {value = true},
    {dtype = "float32", shape = {4, 2, 3}, static = {4, 2, 3}, samples = {0.47832194, 0.775958359, 0.904395521, -0.899331808, 0.412767828, -0.583329439, 0.960000396, 0.726244509, -0.467419714, 0.962374449, 0.627767265, -0.611362398, 0.823155582, -0.843006909, -0.00862959679, 0.0770162866, 0.930208325, 0.884323359, 0.831934929, 0.330630362, -0.417022616, 0.175969362, -0.482809752, 0.0108859409}, weighted = 0.929726266, norm = 3.25743951},
  },
},
{
  title = "fails(lambda: run(tf.reverse_sequence(f(3, 4), i(2, 3) + 5, 1)))",
  seed = 1026649392,
  body = function()
    fails(function() return run(cg.reverse_sequence(f(3, 4), (i(2, 3) + 5), 1)) end)
  end,
  expected = {
    {fails = true, code = "InvalidArgumentError"},
  },
},
{
  title = "grad(tf.map_fn(lambda pair: pair[0] * tf.reduce_sum(pair[1]), [f(4, 3), f(4, 2)], dtype=tf.float32))",
  seed = 1026697663,
  body = function()
    grad(cg.map_fn(function(pair) return (pair[1] * cg.reduce_sum(pair[2])) end, {f(4, 3), f(4, 2)}, {dtype = cg.float32}))
  end,
  expected = {
    {dtype = "float32", shape = {4, 3}, static = {4, 3}, samples = {0.02140183, -0.0211480148, 0.00601626793, 0.112057149, 0.103132971, 0.550808966, -0.00499141403, 0.0409611799, 0.0296139661, -0.558201611, -0.310853273, 0.252024263}, weighted = 0.777684767, norm = 0.895455163},
    {value = true},
    {dtype = "float32", shape = {4, 3}, static = {4, 3}, samples = {0.0218554325, -0.0338655002, -0.0327084288, 0.288290441, 0.68689388, 0.0211271551, 0.0167788044, 0.0240591895, 0.00239687809, -0.194001108, 0.371094048, 0.596751273}, weighted = -0.809299956, norm = 1.04422255},
    {value = true},
    {dtype = "float32", shape = {4, 2}, static = {4, 2}, samples = {0.294952482, 0.294952482, 0.236635894, 0.236635894, 0.0910437331, 0.0910437331, 0.272947907, 0.272947907}, weighted = 0.555740973, norm = 0.671986658},
  },
},
{
  title = "[a, b] = tf.map_fn(lambda row: [tf.argmax(row), row * row], f(4, 3), dtype=[tf.int64, tf.float32]); check(a); grad(b)",
  seed = 1026745934,
  body = function()
    a, b = unpack(cg.map_fn(function(row) return {cg.argmax(row), (row * row)} end, f(4, 3), {dtype = {cg.int64, cg.float32}}))
    check(a)
    grad(b)
  end,
  expected = {
    {dtype = "int64", shape = {4}, static = {4}, samples = {0, 1, 1, 1}, weighted = -0.865837027, norm = 1.73205081},
    {dtype = "float32", shape = {4, 3}, static = {4, 3}, samples = {0.148710638, 0.508798718, 0.207006216, 0.702360809, 0.316648036, 0.203734607, 0.0290265512, 0.314962715, 0.120485932, 0.0116943177, 0.236713618, 0.726573765}, weighted = -0.465312601, norm = 1.28746553},
    {value = true},
    {dtype = "float32", shape = {4, 3}, static = {4, 3}, samples = {-0.129920334, -1.18085504, 0.169328466, -0.824298739, -0.6574471, 0.195947722, 0.0377868488, 0.205730215, 0.384017169, -0.215541214, -0.439397961, -1.04675198}, weighted = 1.1589117, norm = 2.02891865},
  },
},
{
  title = "w = f(3); grad(tf.map_fn(lambda m: tf.map_fn(lambda row: tf.tanh(row * w), m), f(2, 4, 3)))",
  seed = 1026794205,
  body = function()
    w = f(3)
    grad(cg.map_fn(function(m) return cg.map_fn(function(row) return cg.tanh((row * w)) end, m) end, f(2, 4, 3)))
  end,
  expected = {
    {dtype = "float32", shape = {2, 4, 3}, static = {2, 4, 3}, samples = {-0.139048338, 0.200385168, -0.242044553, 0.322200298, -0.0996994972, -0.658651233, 0.689641535, 0.112606443, -0.476336062, -0.642608643, 0.101169571, 0.616696179, -0.600403547, -0.0995035842, -0.658884346, 0.328425616, -0.151264489, 0.3933779, 0.468852043, 0.110019334, -0.575775981, -0.231178671, -0.0939932093, -0.560802698}, weighted = 0.751924632, norm = 2.05293756},
    {value = true},
    {dtype = "float32", shape = {3}, static = {3}, samples = {0.0739668012, 1.06893253, 0.386472225}, weighted = 0.49068432, norm = 1.13905603},
    {value = true},
    {dtype = "float32", shape = {2, 4, 3}, static = {2, 4, 3}, samples = {0.794898868, 0.158924326, -0.722669899, 0.0961000472, -0.118774228, -0.43740198, -0.106430709, -0.000933469913, 0.282880545, 0.134682074, 0.0313315541, 0.095183976, -0.509094954, -0.146449536, 0.450823933, -0.305441141, 0.0667852089, 0.671970308, 0.138035282, -0.113658093, -0.262286961, -0.0312273335, -0.0748030916, 0.457431018}, weighted = -0.0504730499, norm = 1.69213262},
  },
},
{
  title = "grad(tf.map_fn(lambda x: tf.cond(tf.less(x, 0), lambda: x * x, lambda: tf.exp(x)), f(6)))",
  seed = 1026842476,
  body = function()
    grad(cg.map_fn(function(x) return cg.cond(cg.less(x, 0), function() return (x * x) end, function() return cg.exp(x) end) end, f(6)))
  end,
  expected = {
    {dtype = "float32", shape = {6}, static = {6}, samples = {0.0106550129, 0.758668005, 2.3234458, 0.69889164, 0.369684279, 0.875790417}, weighted = -1.23144016, norm = 2.71407735},
    {value = true},
    {dtype = "float32", shape = {6}, static = {6}, samples = {0.125456274, -0.829567671, -0.896070838, -0.225685149, -0.731641412, -0.259023517}, weighted = 0.678320162, norm = 1.46975878},
  },
},
{
  title = "check(tf.map_fn(lambda x: x * 2, f(0, 3)))",
  seed = 1026890747,
  body = function()
    check(cg.map_fn(function(x) return (x * 2) end, f(0, 3)))
  end,
  expected = {
    {dtype = "float32", shape = {0, 3}, static = {0, 3}, samples = {}, weighted = 0, norm = 0},
  },
},
{
  title = "grad(tf.map_fn(lambda x: x * 2, f(3), back_prop=False))",
  seed = 1026939018,
  body = function()
    grad(cg.map_fn(function(x) return (x * 2) end, f(3), {back_prop = false}))
  end,
  expected = {
    {dtype = "float32", shape = {3}, static = {3}, samples = {-1.18415284, 1.94254076, 0.282164097}, weighted = -0.252015283, norm = 2.29244393},
    {value = false},
  },
},
{
  title = "w = f(2); grad(tf.scan(lambda total, row: tf.tanh(total * w + row), f(5, 2), f(2)))",
  seed = 1026987289,
  body = function()
    w = f(2)
    grad(cg.scan(function(total, row) return cg.tanh(((total * w) + row)) end, f(5, 2), f(2)))
  end,
  expected = {
    {dtype = "float32", shape = {5, 2}, static = {5, 2}, samples = {-0.340624154, 0.254838973, 0.522807181, -0.597952843, 0.676047564, -0.527715325, -0.35774368, -0.416595519, 0.614342988, 0.584577262}, weighted = -1.69969697, norm = 1.60251262},
    {value = true},
    {dtype = "float32", shape = {2}, static = {2}, samples = {-0.650265157, 0.541676581}, weighted = -0.357596052, norm = 0.846320443},
    {value = true},
    {dtype = "float32", shape = {5, 2}, static = {5, 2}, samples = {0.24376221, 0.0804086477, -0.0245376639, -0.129052699, 0.190946728, -0.229748756, -0.649572372, -0.760435343, 0.288699299, -0.253843188}, weighted = -0.77251804, norm = 1.14907669},
    {value = true},
    {dtype = "float32", shape = {2}, static = {2}, samples = {0.0398543663, -0.00865090173}, weighted = 0.0351802642, norm = 0.0407824548},
  },
},
{
  title = "grad(tf.scan(lambda total, row: tf.tanh(total) * row, f(5, 2), reverse=True))",
  seed = 1027035560,
  body = function()
    grad(cg.scan(function(total, row) return (cg.tanh(total) * row) end, f(5, 2), {reverse = true}))
  end,
  expected = {
    {dtype = "float32", shape = {5, 2}, static = {5, 2}, samples = {0.037263304, -0.0107881473, 0.0405668058, -0.0132612605, -0.0724526569, 0.0159431864, 0.0764563903, 0.169010088, 0.148784503, 0.621219277}, weighted = -0.307269653, norm = 0.671781397},
    {value = true},
    {dtype = "float32", shape = {5, 2}, static = {5, 2}, samples = {0.0337299332, -0.00159072946, -0.0675202534, 0.0141800027, -0.0723351315, -0.0588574186, 0.137898013, 0.518946111, 0.644410491, 0.883218229}, weighted = -0.297331911, norm = 1.22403313},
  },
},
{
  title = "grad(tf.scan(lambda total, row: tf.tanh(total) + row, f(5, 2), f(2), reverse=True))",
  seed = 1027083831,
  body = function()
    grad(cg.scan(function(total, row) return (cg.tanh(total) + row) end, f(5, 2), f(2), {reverse = true}))
  end,
  expected = {
    {dtype = "float32", shape = {5, 2}, static = {5, 2}, samples = {-0.877056301, -0.103726774, -0.620821655, 0.16300258, 0.299713373, -0.00618088245, 1.2029717, -1.29019094, 1.49353731, -0.623957694}, weighted = -0.500200664, norm = 2.64831137},
    {value = true},
    {dtype = "float32", shape = {5, 2}, static = {5, 2}, samples = {-0.773341298, 0.452601075, 0.328152299, 1.1450243, 0.443043292, 1.31597388, 0.0198597834, 0.110894009, -0.926584125, -0.0481674671}, weighted = -1.43384842, norm = 2.24127504},
    {value = true},
    {dtype = "float32", shape = {2}, static = {2}, samples = {-0.457991242, -0.0416891389}, weighted = -0.48051598, norm = 0.459884727},
  },
},
{
  title = "[a, b] = tf.scan(lambda s, x: [s[1] * x, s[0] + s[1]], f(6), [f(), f()]); grad(a); grad(b)",
  seed = 1027132102,
  body = function()
    a, b = unpack(cg.scan(function(s, x) return {(s[2] * x), (s[1] + s[2])} end, f(6), {f(), f()}))
    grad(a)
    grad(b)
  end,
  expected = {
    {dtype = "float32", shape = {6}, static = {6}, samples = {0.0951564983, 0.197749123, 0.292407066, -0.493242264, -0.106607132, -0.153200045}, weighted = 0.594848682, norm = 0.641704474},
    {value = true},
    {dtype = "float32", shape = {6}, static = {6}, samples = {0.166523263, 0.470577538, 0.34468019, -0.554809213, 0.251064897, 0.0445920005}, weighted = 0.675138875, norm = 0.860704909},
    {value = true},
    {dtype = "float32", shape = {}, static = {}, samples = {2.36043215}, weighted = 2.36043215, norm = 2.36043215},
    {value = true},
    {dtype = "float32", shape = {}, static = {}, samples = {2.68433261}, weighted = 2.68433261, norm = 2.68433261},
    {dtype = "float32", shape = {6}, static = {6}, samples = {0.301519424, 0.396675915, 0.594425023, 0.886832118, 0.393589854, 0.286982715}, weighted = -0.785342254, norm = 1.2748922},
    {value = true},
    {dtype = "float32", shape = {6}, static = {6}, samples = {-0.353675097, -0.123602085, -0.112679049, 0.266773313, 0.753493369, 0}, weighted = -1.13018627, norm = 0.889932793},
    {value = true},
    {dtype = "float32", shape = {}, static = {}, samples = {-1.70858836}, weighted = -1.70858836, norm = 1.70858836},
    {value = true},
    {dtype = "float32", shape = {}, static = {}, samples = {-2.39651322}, weighted = -2.39651322, norm = 2.39651322},
  },
},
{
  title = "grad(tf.scan(lambda total, row: total * row, f(1, 2)))",
  seed = 1027180373,
  body = function()
    grad(cg.scan(function(total, row) return (total * row) end, f(1, 2)))
  end,
  expected = {
    {dtype = "float32", shape = {1, 2}, static = {1, 2}, samples = {-0.814209759, -0.423015058}, weighted = -1.04276577, norm = 0.917539793},
    {value = true},
    {dtype = "float32", shape = {1, 2}, static = {1, 2}, samples = {0.386158824, 0.171255693}, weighted = 0.47868867, norm = 0.422430053},
  },
},
{
  title = "check(tf.scan(lambda total, k: total + k, i(9, 5), 0))",
  seed = 1027228644,
  body = function()
    check(cg.scan(function(total, k) return (total + k) end, i(9, 5), 0))
  end,
  expected = {
    {dtype = "int32", shape = {5}, static = {5}, samples = {4, 10, 14, 14, 21}, weighted = -24.0094436, norm = 30.8058436},
  },
},
{
  title = "grad(tf.foldl(lambda total, row: tf.sin(total) + row, f(5, 2)))",
  seed = 1027276915,
  body = function()
    grad(cg.foldl(function(total, row) return (cg.sin(total) + row) end, f(5, 2)))
  end,
  expected = {
    {dtype = "float32", shape = {2}, static = {2}, samples = {-1.57591438, -0.750953138}, weighted = -1.98165609, norm = 1.74569091},
    {value = true},
    {dtype = "float32", shape = {5, 2}, static = {5, 2}, samples = {-0.244689062, -0.0553095713, -0.319099218, -0.0661548078, -0.336847275, -0.0711039528, -0.396581918, -0.0802672729, -0.880252481, -0.403078943}, weighted = 0.177754849, norm = 1.17842761},
  },
},
{
  title = "grad(tf.foldr(lambda total, row: tf.sin(total) + row, f(5, 2), f(2)))",
  seed = 1027325186,
  body = function()
    grad(cg.foldr(function(total, row) return (cg.sin(total) + row) end, f(5, 2), f(2)))
  end,
  expected = {
    {dtype = "float32", shape = {2}, static = {2}, samples = {-1.54346311, -0.495934099}, weighted = -1.81141745, norm = 1.62118136},
    {value = true},
    {dtype = "float32", shape = {5, 2}, static = {5, 2}, samples = {0.508880615, 0.756073773, -0.0456208847, 0.414478987, -0.00508396653, 0.408801377, -0.000362787832, 0.241118267, -0.000257267413, 0.0320443437}, weighted = 0.79759964, norm = 1.10941002},
    {value = true},
    {dtype = "float32", shape = {2}, static = {2}, samples = {-0.000175007139, 0.01972555}, weighted = 0.010482753, norm = 0.0197263263},
  },
},
{
  title = "grad(tf.while_loop(lambda x: tf.less(tf.reduce_sum(x), 50), lambda x: x * 1.5, [p(3)]))",
  seed = 1027373457,
  body = function()
    grad(cg.while_loop(function(x) return cg.less(cg.reduce_sum(x), 50) end, function(x) return (x * 1.5) end, {p(3)}))
  end,
  expected = {
    {dtype = "float32", shape = {3}, static = {3}, samples = {22.4214516, 7.8663826, 34.3256187}, weighted = 12.3871786, norm = 41.7474498},
    {value = true},
    {dtype = "float32", shape = {3}, static = {3}, samples = {6.74297714, -1.80837357, -23.0815945}, weighted = 15.3712413, norm = 24.1142688},
  },
},
{
  title = "grad(tf.while_loop(lambda x: tf.constant(True), lambda x: tf.sin(x), [f(3)], maximum_iterations=i(1) + 4))",
  seed = 1027421728,
  body = function()
    grad(cg.while_loop(function(x) return cg.constant(true) end, function(x) return cg.sin(x) end, {f(3)}, {maximum_iterations = (i(1) + 4)}))
  end,
  expected = {
    {dtype = "float32", shape = {3}, static = {3}, samples = {0.619710743, 0.178739712, 0.503979683}, weighted = 0.506554671, norm = 0.818525999},
    {value = true},
    {dtype = "float32", shape = {3}, static = {3}, samples = {0.0834091604, 0.147306502, 0.377982795}, weighted = 0.0057028585, norm = 0.414158529},
  },
},
{
  title = "x = f(2); grad(tf.case([(tf.less(p(), 0), lambda: x), (tf.less(p(), 2), lambda: x * x), (tf.less(p(), 3), lambda: -x)]))",
  seed = 1027469999,
  body = function()
    x = f(2)
    grad(cg.case({{cg.less(p(), 0), function() return x end}, {cg.less(p(), 2), function() return (x * x) end}, {cg.less(p(), 3), function() return -x end}}))
  end,
  expected = {
    {dtype = "float32", shape = {2}, static = {2}, samples = {0.0788316131, 0.803098381}, weighted = 0.51274752, norm = 0.806958135},
    {value = true},
    {dtype = "float32", shape = {2}, static = {2}, samples = {-0.513880193, -0.98524797}, weighted = -1.04621194, norm = 1.11120944},
    {value = false},
    {value = false},
    {value = false},
  },
},
{
  title = "x = f(2); fails(lambda: run(tf.case([(tf.less(p(), 2), lambda: x * x), (tf.less(p(), 3), lambda: -x)], lambda: x + 1, exclusive=True)))",
  seed = 1027518270,
  body = function()
    x = f(2)
    fails(function() return run(cg.case({{cg.less(p(), 2), function() return (x * x) end}, {cg.less(p(), 3), function() return -x end}}, function() return (x + 1) end, {exclusive = true})) end)
  end,
  expected = {
    {fails = true, code = "InvalidArgumentError"},
  },
},
{
  title = "fails(lambda: run(tf.case([(tf.less(p(), 0), lambda: tf.constant(1.0)), (tf.less(p(), 0), lambda: tf.constant(2.0))])))",
  seed = 1027566541,
  body = function()
    fails(function() return run(cg.case({{cg.less(p(), 0), function() return cg.constant(1) end}, {cg.less(p(), 0), function() return cg.constant(2) end}})) end)
  end,
  expected = {
    {fails = true, code = "InvalidArgumentError"},
  },
},
{
  title = "x = f(2); grad(tf.switch_case(i(1) + 1, [lambda: x, lambda: x * x, lambda: -x]))",
  seed = 1027614812,
  body = function()
    x = f(2)
    grad(cg.switch_case((i(1) + 1), {function() return x end, function() return (x * x) end, function() return -x end}))
  end,
  expected = {
    {dtype = "float32", shape = {2}, static = {2}, samples = {0.000197393121, 0.0176169313}, weighted = 0.00971586175, norm = 0.0176180372},
    {value = true},
    {dtype = "float32", shape = {2}, static = {2}, samples = {0.0230251234, -0.00693674618}, weighted = 0.0192771834, norm = 0.024047344},
  },
},
{
  title = "x = f(2); grad(tf.switch_case(i(1) - 1, [lambda: x, lambda: x * x], default=lambda: -x))",
  seed = 1027663083,
  body = function()
    x = f(2)
    grad(cg.switch_case((i(1) - 1), {function() return x end, function() return (x * x) end}, {default = function() return -x end}))
  end,
  expected = {
    {dtype = "float32", shape = {2}, static = {2}, samples = {-0.741523683, -0.788414121}, weighted = -1.16750565, norm = 1.08233738},
    {value = true},
    {dtype = "float32", shape = {2}, static = {2}, samples = {-0.18161723, -0.44076553}, weighted = -0.419763862, norm = 0.476716971},
  },
},
{
  title = "loops within loops, whose inner length changes",
  seed = 1027711354,
  body = function()
    w = f(2, 2)
    zero = cg.constant(0, cg.int32)
    inner = function(n, h) return cg.while_loop(function(k, h) return cg.less(k, n) end, function(k, h) return {(k + 1), cg.tanh(cg.matmul(h, w))} end, {zero, h})[2] end
    grad(cg.while_loop(function(n, h) return cg.less(n, 4) end, function(n, h) return {(n + 1), (inner(n, h) + h)} end, {zero, f(3, 2)})[2])
  end,
  expected = {
    {dtype = "float32", shape = {3, 2}, static = {3, 2}, samples = {1.9513725, 0.69415772, -1.20238829, 0.133025199, -1.41001248, 0.918218613}, weighted = 3.87721322, norm = 2.92991527},
    {value = true},
    {dtype = "float32", shape = {2, 2}, static = {2, 2}, samples = {-1.37782621, -1.43215525, -1.97832882, 0.309342235}, weighted = -1.63459421, norm = 2.82116134},
    {value = true},
    {dtype = "float32", shape = {3, 2}, static = {3, 2}, samples = {-0.329187632, -2.40627241, 1.29289341, 1.2999959, -1.20352364, 0.185912848}, weighted = -2.61490986, norm = 3.2776679},
  },
},
{
  title = "a loop within a branch",
  seed = 1027759625,
  body = function()
    x = f(3)
    power = function() return cg.while_loop(function(k, h) return cg.less(k, 3) end, function(k, h) return {(k + 1), (h * x)} end, {cg.constant(0, cg.int32), x})[2] end
    grad(cg.cond(cg.less(p(), 2), power, function() return x end))
    grad(cg.cond(cg.less(p(), 0), power, function() return x end))
  end,
  expected = {
    {dtype = "float32", shape = {3}, static = {3}, samples = {0.00407583965, 0.158230901, 0.000923886371}, weighted = 0.0891838878, norm = 0.158286083},
    {value = true},
    {dtype = "float32", shape = {3}, static = {3}, samples = {-0.0471004918, -0.540171206, -0.016157642}, weighted = -0.332232288, norm = 0.54246148},
    {value = false},
    {dtype = "float32", shape = {3}, static = {3}, samples = {0.252670348, 0.630699992, 0.17434305}, weighted = 0.520886699, norm = 0.701441575},
    {value = true},
    {dtype = "float32", shape = {3}, static = {3}, samples = {-0.347031325, -0.555381954, -0.304602206}, weighted = -0.520346231, norm = 0.722261974},
    {value = false},
    {value = false},
  },
},
{
  title = "variables that swap places, stay the same, or are forgotten",
  seed = 1027807896,
  body = function()
    w = f(2)
    k, a, b, c, e = unpack(cg.while_loop(function(k, a, b, c, e) return cg.less(k, 3) end, function(k, a, b, c, e) return {(k + 1), (b * c), a, c, (w * w)} end, {cg.constant(0, cg.int32), f(2), f(2), f(2), f(2)}))
    grad(a)
    grad((a + c))
    grad(e)
  end,
  expected = {
    {dtype = "float32", shape = {2}, static = {2}, samples = {-0.303415358, 0.0306812525}, weighted = -0.286838207, norm = 0.304962651},
    {value = false},
    {value = true},
    {dtype = "float32", shape = {2}, static = {2}, samples = {-0, -0}, weighted = 0, norm = 0},
    {value = true},
    {dtype = "float32", shape = {2}, static = {2}, samples = {-0.23770164, 0.00646285154}, weighted = -0.234209746, norm = 0.237789482},
    {value = true},
    {dtype = "float32", shape = {2}, static = {2}, samples = {-0.152825177, -0.0075883735}, weighted = -0.156925192, norm = 0.153013457},
    {value = false},
    {dtype = "float32", shape = {2}, static = {2}, samples = {-1.28433847, -0.343193531}, weighted = -1.46976673, norm = 1.32940104},
    {value = false},
    {value = true},
    {dtype = "float32", shape = {2}, static = {2}, samples = {-0, -0}, weighted = 0, norm = 0},
    {value = true},
    {dtype = "float32", shape = {2}, static = {2}, samples = {-0.891656578, -0.0890386701}, weighted = -0.939764376, norm = 0.896091143},
    {value = true},
    {dtype = "float32", shape = {2}, static = {2}, samples = {-1.49994719, -0.532435775}, weighted = -1.78762347, norm = 1.59164362},
    {value = false},
    {dtype = "float32", shape = {2}, static = {2}, samples = {0.983580589, 0.200844795}, weighted = 1.09209749, norm = 1.00387719},
    {value = true},
    {dtype = "float32", shape = {2}, static = {2}, samples = {-0.522986114, 0.497263193}, weighted = -0.254313664, norm = 0.721654459},
    {value = false},
    {value = false},
    {value = false},
    {value = true},
    {dtype = "float32", shape = {2}, static = {2}, samples = {0, 0}, weighted = 0, norm = 0},
  },
},
{
  title = "a shape that grows",
  seed = 1027856167,
  body = function()
    row = f(1, 2)
    k, m = unpack(cg.while_loop(function(k, m) return cg.less(k, 3) end, function(k, m) return {(k + 1), cg.concat({cg.tanh(m), row}, 0)} end, {cg.constant(0, cg.int32), f(2, 2)}, {shape_invariants = {cg.TensorShape({}), cg.TensorShape({cg.None, 2})}}))
    check(m)
    fails(function() return cg.while_loop(function(m) return cg.less(cg.size(m), 9) end, function(m) return cg.concat({m, row}, 0) end, {f(2, 2)}) end)
  end,
  expected = {
    {dtype = "float32", shape = {5, 2}, static = {-1, 2}, samples = {-0.421153784, 0.179645985, 0.0983365849, 0.562352777, -0.227818295, 0.414148748, -0.231887147, 0.440608621, -0.236182958, 0.472985804}, weighted = -0.942410184, norm = 1.13418687},
    {fails = true},
  },
},
{
  title = "rows of a variable, looked up in a loop",
  seed = 1027904438,
  body = function()
    table = cg.get_variable("table", {5, 2}, {initializer = init(5, 2)})
    ids = i(5, 4, 3)
    grad(cg.scan(function(h, some) return cg.tanh((h + cg.nn.embedding_lookup(table, some))) end, ids, f(3, 2)))
  end,
  expected = {
    {dtype = "float32", shape = {4, 3, 2}, static = {4, 3, 2}, samples = {-0.537959933, -0.6148628, -0.57533437, 0.590570927, -0.0405218601, -0.400497019, -0.641699314, -0.207171217, -0.663159072, 0.75957936, 0.213128537, -0.487658769, -0.366808921, -0.32717225, -0.355986148, 0.485486507, 0.440477997, -0.658745646, -0.109400913, -0.429806471, -0.521998882, 0.71146065, 0.214020193, -0.248765767}, weighted = -5.2972727, norm = 2.3619875},
    {value = true},
    {dtype = "float32", shape = {3, 2}, static = {3, 2}, samples = {0.354531288, 1.33086443, -0.144465685, 0.0398772582, 1.9566524, -0.916449547}, weighted = -0.444674283, norm = 2.5666557},
    {value = true},
    {dtype = "float32", shape = {5, 2}, static = {-1, 2}, samples = {2.28583097, -0.77514267, 0, 0, 3.63202691, 2.02830291, -1.13468218, -0.376876801, 0.913070321, 1.13296258}, weighted = -2.47042342, norm = 5.16510822},
  },
},
{
  title = "a layer that is made in a loop",
  seed = 1027952709,
  body = function()
    y = cg.map_fn(function(x) return cg.layers.dense(x, 2, {kernel_initializer = init(3, 2)}) end, f(4, 2, 3))
    names(cg.trainable_variables())
    grad(y)
  end,
  expected = {
    {value = {"dense/kernel:0", "dense/bias:0"}},
    {dtype = "float32", shape = {4, 2, 2}, static = {4, 2, 2}, samples = {0.370177239, -0.143090218, 0.211753279, 0.0137492931, 0.0536561012, 0.00529348245, 0.171793044, -0.23157683, 0.0425797962, -0.000801049697, -0.13471581, 0.059718512, -0.218313456, -0.215618536, -0.0128746247, 0.286425918}, weighted = -0.343479788, norm = 0.698904987},
    {value = true},
    {dtype = "float32", shape = {4, 2, 3}, static = {4, 2, 3}, samples = {-0.12005268, 0.144436285, 0.00843486749, -0.073630996, 0.0285021625, 0.248346269, -0.0610124841, 0.194654331, -0.486438543, 0.0429831594, -0.152229264, 0.403790653, 0.145429552, -0.173537299, -0.0160057377, -0.0341994464, 0.00152509357, 0.162756056, -0.0218071565, -0.0170593169, 0.176759556, -0.0470410958, -0.0469413213, 0.422342062}, weighted = 0.15981295, norm = 0.929269151},
    {value = true},
    {dtype = "float32", shape = {3, 2}, static = {3, 2}, samples = {-0.747537434, 0.102875978, 0.179865539, 0.426282525, 0.300173759, 0.192467526}, weighted = -1.33043119, norm = 0.954259985},
    {value = true},
    {dtype = "float32", shape = {2}, static = {2}, samples = {1.94747865, -0.727579713}, weighted = 1.55436566, norm = 2.07895294},
  },
},
{
  title = "a loop that changes a variable",
  seed = 1028000980,
  body = function()
    v = cg.Variable(1)
    k, last = unpack(cg.while_loop(function(k, last) return cg.less(k, 5) end, function(k, last) return {(k + 1), cg.identity(cg.assign_add(v, 2))} end, {cg.constant(0, cg.int32), 0}, {parallel_iterations = 1}))
    check(last)
    check(v)
  end,
  expected = {
    {dtype = "float32", shape = {}, static = {}, samples = {11}, weighted = 11, norm = 11},
    {dtype = "float32", shape = {}, static = {}, samples = {11}, weighted = 11, norm = 11},
  },
},
{
  title = "a random op draws anew in each iteration",
  seed = 1028049251,
  body = function()
    cg.set_random_seed(3)
    noise = cg.map_fn(function(x) return (x + cg.random_uniform({2})) end, f(3, 2), {parallel_iterations = 1})
    check(noise)
    check(noise)
  end,
  expected = {
    {dtype = "float32", shape = {3, 2}, static = {3, 2}, samples = {0.913474441, 0.972248793, 0.958305836, 0.852663159, 0.323447526, 0.548165917}, weighted = 0.139931164, norm = 1.95708763},
    {dtype = "float32", shape = {3, 2}, static = {3, 2}, samples = {1.14152765, 0.897696376, 0.533742189, 0.431045651, -0.122053817, 0.159564242}, weighted = 1.10275003, norm = 1.61863619},
  },
},
{
  title = "a TensorArray, filled and read in a loop",
  seed = 1028097522,
  body = function()
    source = cg.TensorArray(cg.float32, 4, {clear_after_read = false}):unstack(f(4, 2))
    k, out = unpack(cg.while_loop(function(k, out) return cg.less(k, 4) end, function(k, out) return {(k + 1), out:write((3 - k), (source:read(k) * source:read(0)))} end, {cg.constant(0, cg.int32), cg.TensorArray(cg.float32, 4)}))
    grad(out:stack())
    check(out:size())
  end,
  expected = {
    {dtype = "float32", shape = {4, 2}, static = {4, 2}, samples = {0.134236977, 0.579404771, -0.0790475234, -0.705800235, 0.129497021, 0.745384276, 0.210053802, 0.84879303}, weighted = 2.14730985, norm = 1.48157732},
    {value = true},
    {dtype = "float32", shape = {4, 2}, static = {4, 2}, samples = {0.136458099, 1.44869089, 0.269494265, 0.619862854, -0.0450767726, 0.904174328, -0.0404485315, 0.649021089}, weighted = 0.929785562, norm = 1.95361481},
    {dtype = "int32", shape = {}, static = {}, samples = {4}, weighted = 4, norm = 4},
  },
},
{
  title = "a TensorArray that grows, and is read as it is written",
  seed = 1028145793,
  body = function()
    first = cg.TensorArray(cg.float32, 0, {dynamic_size = true, clear_after_read = false}):write(0, f(2)):write(1, f(2))
    k, out = unpack(cg.while_loop(function(k, out) return cg.less(k, 6) end, function(k, out) return {(k + 1), out:write(k, (cg.tanh(out:read((k - 1))) + out:read((k - 2))))} end, {cg.constant(2, cg.int32), first}))
    grad(out:stack())
    check(out:size())
  end,
  expected = {
    {dtype = "float32", shape = {6, 2}, static = {-1, 2}, samples = {0.297257096, -0.000156692695, -0.633534133, 0.191978768, -0.263223797, 0.189497828, -0.890842557, 0.379240453, -0.975033402, 0.551545501, -1.64175045, 0.880918145}, weighted = 1.04789806, norm = 2.50907494},
    {value = true},
    {dtype = "float32", shape = {2}, static = {2}, samples = {1.06412005, 1.45179307}, weighted = 1.8485272, norm = 1.80001517},
    {value = true},
    {dtype = "float32", shape = {2}, static = {2}, samples = {-0.62871778, 2.99463034}, weighted = 0.989287896, norm = 3.05991779},
    {dtype = "int32", shape = {}, static = {}, samples = {6}, weighted = 6, norm = 6},
  },
},
{
  title = "a TensorArray through a branch",
  seed = 1028194064,
  body = function()
    x = f(2)
    empty = cg.TensorArray(cg.float32, 2):write(0, x)
    grad(cg.cond(cg.less(p(), 2), function() return empty:write(1, (x * x)) end, function() return empty:write(1, -x) end):stack())
  end,
  expected = {
    {dtype = "float32", shape = {2, 2}, static = {2, 2}, samples = {-0.947169602, 0.920986235, 0.897130251, 0.84821564}, weighted = -1.66262365, norm = 1.80821967},
    {value = true},
    {dtype = "float32", shape = {2}, static = {2}, samples = {-1.34047818, -2.34329271}, weighted = -2.60656464, norm = 2.69961155},
    {value = false},
  },
},
{
  title = "gather and scatter",
  seed = 1028242335,
  body = function()
    array = cg.TensorArray(cg.float32, 4, {clear_after_read = false}):scatter({2, 0, 3}, f(3, 2)):write(1, f(2))
    grad(array:gather({3, 1}))
    grad(array:stack())
  end,
  expected = {
    {dtype = "float32", shape = {2, 2}, static = {-1, 2}, samples = {-0.583623528, -0.960608602, -0.948875844, 0.243588328}, weighted = -0.948921507, norm = 1.49100166},
    {value = true},
    {dtype = "float32", shape = {3, 2}, static = {3, 2}, samples = {0, 0, 0, 0, -0.0109085375, 0.660217226}, weighted = 0.194408957, norm = 0.660307338},
    {value = true},
    {dtype = "float32", shape = {2}, static = {2}, samples = {0.271048069, -0.495235234}, weighted = 0.00347132985, norm = 0.564557343},
    {dtype = "float32", shape = {4, 2}, static = {4, 2}, samples = {0.664496601, 0.194051072, -0.948875844, 0.243588328, -0.191596225, -0.157870859, -0.583623528, -0.960608602}, weighted = -0.281065398, norm = 1.66250709},
    {value = true},
    {dtype = "float32", shape = {3, 2}, static = {3, 2}, samples = {0.634790838, 0.930030048, 0.581323802, 0.309270084, -0.984484732, -0.234580085}, weighted = 1.16615776, norm = 1.65098112},
    {value = true},
    {dtype = "float32", shape = {2}, static = {2}, samples = {-0.0977991447, 0.289797992}, weighted = 0.0587793784, norm = 0.305855437},
  },
},
{
  title = "split and concat",
  seed = 1028290606,
  body = function()
    array = cg.TensorArray(cg.float32, 3, {infer_shape = false, clear_after_read = false}):split(f(6, 2), {1, 3, 2})
    check(array:read(1))
    grad(array:concat())
  end,
  expected = {
    {dtype = "float32", shape = {3, 2}, samples = {0.313511938, -0.804912746, -0.168989286, -0.202842116, 0.832462728, -0.798915744}, weighted = -0.621003883, norm = 1.46531127},
    {dtype = "float32", shape = {6, 2}, samples = {0.563977122, 0.763272047, 0.313511938, -0.804912746, -0.168989286, -0.202842116, 0.832462728, -0.798915744, 0.622703731, -0.218222842, 0.328613073, -0.999843061}, weighted = 1.72075822, norm = 2.14262581},
    {value = true},
    {dtype = "float32", shape = {6, 2}, static = {6, 2}, samples = {-0.362231821, -0.0300353803, -0.80462867, 0.605862975, 0.738628447, 0.128323272, 0.729270458, 0.848714411, 0.343437552, 0.154876307, -0.993811131, -0.983623683}, weighted = 0.888698829, norm = 2.24898061},
  },
},
{
  title = "an element that was not written",
  seed = 1028338877,
  body = function()
    check(cg.TensorArray(cg.float32, 3, {element_shape = {2}}):write(1, f(2)):stack())
    fails(function() return run(cg.TensorArray(cg.float32, 3):read(0)) end)
  end,
  expected = {
    {dtype = "float32", shape = {3, 2}, static = {3, 2}, samples = {0, 0, -0.680449545, -0.315585017, 0, 0}, weighted = 0.595593725, norm = 0.750070321},
    {fails = true, code = "InvalidArgumentError"},
  },
},
{
  title = "mistakes with a TensorArray",
  seed = 1028387148,
  body = function()
    array = cg.TensorArray(cg.float32, 2):write(0, f(2))
    fails(function() return run(array:write((i(1) + 2), f(2)):stack()) end)
    fails(function() return run(array:read((i(1) + 2))) end)
    fails(function() return array:write(1, f(3)) end)
    fails(function() return run(cg.TensorArray(cg.float32, 2):unstack(f(3, 2)):stack()) end)
    fails(function() return run(cg.TensorArray(cg.float32, 2, {infer_shape = false}):write(0, f(2)):write(1, f(3)):stack()) end)
  end,
  expected = {
    {fails = true, code = "InvalidArgumentError"},
    {fails = true, code = "InvalidArgumentError"},
    {fails = true},
    {fails = true, code = "InvalidArgumentError"},
    {fails = true, code = "InvalidArgumentError"},
  },
},
}
