-- Written by record.py from modelling.txt, with TensorFlow 2.19.1.
return {
{
  title = "tf.set_random_seed(2); check(tf.get_variable(\"v\", [3, 2, 4, 5], initializer=tf.variance_scaling_initializer(2.0, \"fan_avg\", \"uniform\")))",
  seed = 1026552850,
  body = function()
    cg.set_random_seed(2)
    check(cg.get_variable("v", {3, 2, 4, 5}, {initializer = cg.variance_scaling_initializer(2, "fan_avg", "uniform")}))
  end,
  expected = {
    {dtype = "float32", shape = {3, 2, 4, 5}, static = {3, 2, 4, 5}, samples = {0.31024453, -0.229521066, -0.451500773, -0.192139834, 0.406180292, -0.335080922, -0.0675997138, -0.328871429, 0.227588624, -0.0590375066, 0.290687293, 0.111080796, 0.378981084, -0.436790049, -0.104258835, -0.314915419, 0.321416825, 0.377462238, -0.168984711, -0.317920536, 0.226074487, -0.378458917, -0.00856658816, 0.461272746}, weighted = 0.129648873, norm = 3.12246832},
  },
},
{
  title = "tf.set_random_seed(2); check(tf.get_variable(\"v\", [7, 5], initializer=tf.variance_scaling_initializer(mode=\"fan_out\", distribution=\"untruncated_normal\")))",
  seed = 1026601121,
  body = function()
    cg.set_random_seed(2)
    check(cg.get_variable("v", {7, 5}, {initializer = cg.variance_scaling_initializer({mode = "fan_out", distribution = "untruncated_normal"})}))
  end,
  expected = {
    {dtype = "float32", shape = {7, 5}, static = {7, 5}, samples = {-0.171105415, -0.213789821, -0.231991395, 0.310440153, -0.0127953645, -0.554008186, -0.583160639, -1.1037029, 0.570106685, -0.378014505, 0.687695742, 0.351505518, -0.267646492, -0.440139771, -0.137811393, 0.0984076932, 0.0459268689, 0.472083658, -0.0457605533, -0.0474549979, 0.152662501, 0.00424913224, 0.522378623, 0.601714075}, weighted = 2.91675405, norm = 2.65383249},
  },
},
{
  title = "tf.set_random_seed(2); check(tf.get_variable(\"v\", [7], initializer=tf.glorot_normal_initializer()))",
  seed = 1026649392,
  body = function()
    cg.set_random_seed(2)
    check(cg.get_variable("v", {7}, {initializer = cg.glorot_normal_initializer()}))
  end,
  expected = {
    {dtype = "float32", shape = {7}, static = {7}, samples = {-0.164400011, -0.205411673, -0.222899944, -0.793718934, 0.463810682, -0.473677427, -0.185890749}, weighted = -0.0128675578, norm = 1.10586684},
  },
},
{
  title = "tf.set_random_seed(2); check(tf.get_variable(\"v\", [7, 5], initializer=tf.initializers.he_normal()))",
  seed = 1026697663,
  body = function()
    cg.set_random_seed(2)
    check(cg.get_variable("v", {7, 5}, {initializer = cg.initializers.he_normal()}))
  end,
  expected = {
    {dtype = "float32", shape = {7, 5}, static = {7, 5}, samples = {-0.232496738, -0.290495992, -0.315228134, 0.65592742, -0.669881046, -0.266841203, -0.231991455, 0.0357270911, -0.058175154, 0.210385039, -0.116512954, -0.47298193, -0.325285167, -0.0713139772, -1.0257107, 0.23431927, -0.451635033, -0.262888193, 0.131958455, -0.0521244891, -0.257253051, -0.259099394, 1.10242331, 0.0165084768}, weighted = -0.00740810957, norm = 2.84293996},
  },
},
{
  title = "tf.set_random_seed(2); check(tf.get_variable(\"v\", [7, 5], initializer=tf.initializers.he_uniform()))",
  seed = 1026745934,
  body = function()
    cg.set_random_seed(2)
    check(cg.get_variable("v", {7, 5}, {initializer = cg.initializers.he_uniform()}))
  end,
  expected = {
    {dtype = "float32", shape = {7, 5}, static = {7, 5}, samples = {0.609308124, 0.198906422, -0.631930172, 0.528778195, -0.450770408, 0.0610862374, -0.310405135, -0.886729896, 0.603419423, -0.103461862, -0.415015697, 0.210840821, -0.271127999, -0.77939111, 0.79772234, 0.645655155, 0.48532021, -0.169939697, 0.905810952, 0.226098776, -0.671929836, -0.132763207, -0.547220469, -0.715129614}, weighted = -0.437240115, norm = 3.11527891},
  },
},
{
  title = "tf.set_random_seed(2); check(tf.get_variable(\"v\", [7, 5], initializer=tf.initializers.lecun_normal(seed=3)))",
  seed = 1026794205,
  body = function()
    cg.set_random_seed(2)
    check(cg.get_variable("v", {7, 5}, {initializer = cg.initializers.lecun_normal({seed = 3})}))
  end,
  expected = {
    {dtype = "float32", shape = {7, 5}, static = {7, 5}, samples = {-0.611712098, 0.26618436, -0.526457906, 0.490561575, 0.383218318, -0.736177802, 0.101891488, -0.00152701221, -0.120926119, -0.575250447, -0.463204771, -0.168773875, 0.245760903, 0.154937416, -0.30959481, 0.0299025048, -0.47598958, 0.182211712, -0.458066046, 0.482092083, -0.187704235, 0.295508325, 0.387756914, -0.590104282}, weighted = -2.2956804, norm = 2.37313245},
  },
},
{
  title = "tf.set_random_seed(2); check(tf.get_variable(\"v\", [7, 5], initializer=tf.random_uniform_initializer(-2, 3)))",
  seed = 1026842476,
  body = function()
    cg.set_random_seed(2)
    check(cg.get_variable("v", {7, 5}, {initializer = cg.random_uniform_initializer(-2, 3)}))
  end,
  expected = {
    {dtype = "float32", shape = {7, 5}, static = {7, 5}, samples = {2.14531994, 1.0371089, -1.20640647, 1.92786455, -0.717219234, 0.664951801, -0.338189721, -1.89444435, 2.12941885, 0.220621109, -0.620670438, 1.06933522, -0.232129216, -1.6045965, 2.6540966, 2.24346828, 1.81051421, 0.0411105156, 2.9459691, 1.11053634, -1.31441784, 0.141498327, -0.977664113, -1.43107069}, weighted = -0.900705383, norm = 8.8000256},
  },
},
{
  title = "tf.set_random_seed(2); check(tf.get_variable(\"v\", [7, 5], initializer=tf.truncated_normal_initializer(1, 2, seed=1)))",
  seed = 1026890747,
  body = function()
    cg.set_random_seed(2)
    check(cg.get_variable("v", {7, 5}, {initializer = cg.truncated_normal_initializer(1, 2, {seed = 1})}))
  end,
  expected = {
    {dtype = "float32", shape = {7, 5}, static = {7, 5}, samples = {3.37655878, -1.41285992, 1.09642673, 0.647378206, 1.35996747, 1.88865221, 1.85139775, 1.14407289, 0.930131495, -2.43668818, 2.31364608, 2.46601391, 0.774678886, 1.87982869, -0.0582425594, 0.950466752, 1.53944397, 0.910200834, 4.56277847, 3.42190647, 1.61341524, 2.32133961, -2.40749025, -0.019764185}, weighted = -14.1757067, norm = 11.9278054},
  },
},
{
  title = "tf.set_random_seed(2); check(tf.get_variable(\"v\", [2, 3], initializer=tf.constant_initializer([1, 2])))",
  seed = 1026939018,
  body = function()
    cg.set_random_seed(2)
    check(cg.get_variable("v", {2, 3}, {initializer = cg.constant_initializer({1, 2})}))
  end,
  expected = {
    {dtype = "float32", shape = {2, 3}, static = {2, 3}, samples = {1, 2, 2, 2, 2, 2}, weighted = -1.47163693, norm = 4.58257569},
  },
},
{
  title = "check(tf.train.natural_exp_decay(0.1, i(500), 100, 0.5))",
  seed = 1026987289,
  body = function()
    check(cg.train.natural_exp_decay(0.1, i(500), 100, 0.5))
  end,
  expected = {
    {dtype = "float32", shape = {}, static = {}, samples = {0.0234570317}, weighted = 0.0234570317, norm = 0.0234570317},
  },
},
{
  title = "check(tf.train.inverse_time_decay(0.1, i(500), 100, 0.5, staircase=True))",
  seed = 1027035560,
  body = function()
    check(cg.train.inverse_time_decay(0.1, i(500), 100, 0.5, {staircase = true}))
  end,
  expected = {
    {dtype = "float32", shape = {}, static = {}, samples = {0.0333333351}, weighted = 0.0333333351, norm = 0.0333333351},
  },
},
{
  title = "check(tf.train.polynomial_decay(0.1, i(500) + 100, 100, 0.01, 2.0, cycle=True))",
  seed = 1027083831,
  body = function()
    check(cg.train.polynomial_decay(0.1, (i(500) + 100), 100, 0.01, 2, {cycle = true}))
  end,
  expected = {
    {dtype = "float32", shape = {}, static = {}, samples = {0.0110240001}, weighted = 0.0110240001, norm = 0.0110240001},
  },
},
{
  title = "check(tf.train.polynomial_decay(0.1, i(1), 100, cycle=True))",
  seed = 1027132102,
  body = function()
    check(cg.train.polynomial_decay(0.1, i(1), 100, {cycle = true}))
  end,
  expected = {
    {dtype = "float32", shape = {}, static = {}, samples = {0.100000001}, weighted = 0.100000001, norm = 0.100000001},
  },
},
{
  title = "check(tf.train.cosine_decay(0.1, i(50) + 100, 100, alpha=0.1))",
  seed = 1027180373,
  body = function()
    check(cg.train.cosine_decay(0.1, (i(50) + 100), 100, {alpha = 0.1}))
  end,
  expected = {
    {dtype = "float32", shape = {}, static = {}, samples = {0.0100000007}, weighted = 0.0100000007, norm = 0.0100000007},
  },
},
{
  title = "check(tf.train.cosine_decay_restarts(0.1, i(500) + 100, 30, m_mul=0.8, alpha=0.1))",
  seed = 1027228644,
  body = function()
    check(cg.train.cosine_decay_restarts(0.1, (i(500) + 100), 30, {m_mul = 0.8, alpha = 0.1}))
  end,
  expected = {
    {dtype = "float32", shape = {}, static = {}, samples = {0.0315331109}, weighted = 0.0315331109, norm = 0.0315331109},
  },
},
{
  title = "check(tf.train.cosine_decay_restarts(0.1, i(500), 30, t_mul=1.0))",
  seed = 1027276915,
  body = function()
    check(cg.train.cosine_decay_restarts(0.1, i(500), 30, {t_mul = 1}))
  end,
  expected = {
    {dtype = "float32", shape = {}, static = {}, samples = {0.0956772193}, weighted = 0.0956772193, norm = 0.0956772193},
  },
},
{
  title = "check(tf.train.exponential_decay(d(), i(500), 100, 0.5))",
  seed = 1027325186,
  body = function()
    check(cg.train.exponential_decay(d(), i(500), 100, 0.5))
  end,
  expected = {
    {dtype = "float64", shape = {}, static = {}, samples = {-0.0536939652}, weighted = -0.0536939652, norm = 0.0536939652},
  },
},
{
  title = "grad(tf.losses.mean_squared_error(f(4, 3), f(4, 3), p(4, 1), reduction=tf.losses.Reduction.MEAN))",
  seed = 1027373457,
  body = function()
    grad(cg.losses.mean_squared_error(f(4, 3), f(4, 3), p(4, 1), {reduction = cg.losses.Reduction.MEAN}))
  end,
  expected = {
    {dtype = "float32", shape = {}, static = {}, samples = {0.682821274}, weighted = 0.682821274, norm = 0.682821274},
    {value = true},
    {dtype = "float32", shape = {4, 3}, static = {4, 3}, samples = {-0.0220615324, 0.0396505594, -0.0122563941, 0.0220767781, 0.0421961397, -0.00201658555, -0.0388746597, 0.0596785992, 0.00338820554, -0.00727223232, 0.0611580275, -0.0767912865}, weighted = -0.0834042057, norm = 0.138763857},
    {value = true},
    {dtype = "float32", shape = {4, 3}, static = {4, 3}, samples = {0.0220615324, -0.0396505594, 0.0122563941, -0.0220767781, -0.0421961397, 0.00201658555, 0.0388746597, -0.0596785992, -0.00338820554, 0.00727223232, -0.0611580275, 0.0767912865}, weighted = 0.0834042057, norm = 0.138763857},
    {value = true},
    {dtype = "float32", shape = {4, 1}, static = {4, 1}, samples = {0.00594121218, 0.0413304046, -0.00715716183, -0.0359314084}, weighted = 0.06682238, norm = 0.0555499003},
  },
},
{
  title = "grad(tf.losses.absolute_difference(f(4, 3), f(4, 3), 2.0, reduction=tf.losses.Reduction.NONE))",
  seed = 1027421728,
  body = function()
    grad(cg.losses.absolute_difference(f(4, 3), f(4, 3), 2, {reduction = cg.losses.Reduction.NONE}))
  end,
  expected = {
    {dtype = "float32", shape = {4, 3}, static = {4, 3}, samples = {0.683775187, 0.210473374, 1.42586541, 3.48051429, 1.00391519, 0.803369224, 1.77338219, 1.23348987, 0.737449884, 2.31927395, 0.0375238657, 1.33610713}, weighted = -3.28322725, norm = 5.35611829},
    {value = true},
    {dtype = "float32", shape = {4, 3}, static = {4, 3}, samples = {1.29081941, -1.19795859, 1.90985119, 1.13177538, 1.74910414, 1.19350362, 0.784318864, -1.95257473, 0.923141003, -0.768801153, -1.24074471, 1.19714844}, weighted = -1.18284506, norm = 4.62137894},
    {value = true},
    {dtype = "float32", shape = {4, 3}, static = {4, 3}, samples = {-1.29081941, 1.19795859, -1.90985119, -1.13177538, -1.74910414, -1.19350362, -0.784318864, 1.95257473, -0.923141003, 0.768801153, 1.24074471, -1.19714844}, weighted = 1.18284506, norm = 4.62137894},
  },
},
{
  title = "grad(tf.losses.huber_loss(f(4, 3), f(4, 3), p(1, 3), 0.3, reduction=tf.losses.Reduction.SUM_OVER_BATCH_SIZE))",
  seed = 1027469999,
  body = function()
    grad(cg.losses.huber_loss(f(4, 3), f(4, 3), p(1, 3), 0.3, {reduction = cg.losses.Reduction.SUM_OVER_BATCH_SIZE}))
  end,
  expected = {
    {dtype = "float32", shape = {}, static = {}, samples = {0.0564829819}, weighted = 0.0564829819, norm = 0.0564829819},
    {value = true},
    {dtype = "float32", shape = {4, 3}, static = {4, 3}, samples = {5.79390908e-05, -0.00110711146, 0.000533815473, 0.000423772843, -0.000705454964, 0.000533815473, 0.000423772843, 0.00110711146, -0.000533815473, 0.000423772843, -0.00110711146, -6.51757291e-05}, weighted = 0.00129238914, norm = 0.00236135258},
    {value = true},
    {dtype = "float32", shape = {4, 3}, static = {4, 3}, samples = {-5.79390908e-05, 0.00110711146, -0.000533815473, -0.000423772843, 0.000705454964, -0.000533815473, -0.000423772843, -0.00110711146, 0.000533815473, -0.000423772843, 0.00110711146, 6.51757291e-05}, weighted = -0.00129238914, norm = 0.00236135258},
    {value = true},
    {dtype = "float32", shape = {1, 3}, static = {1, 3}, samples = {0.00589773897, 0.00330078276, 0.00480235275}, weighted = 0.0056826756, norm = 0.00829102429},
  },
},
{
  title = "grad(tf.losses.sigmoid_cross_entropy(p(4, 3), f(4, 3), label_smoothing=0.2, reduction=tf.losses.Reduction.SUM))",
  seed = 1027518270,
  body = function()
    grad(cg.losses.sigmoid_cross_entropy(p(4, 3), f(4, 3), {label_smoothing = 0.2, reduction = cg.losses.Reduction.SUM}))
  end,
  expected = {
    {dtype = "float32", shape = {}, static = {}, samples = {8.48884392}, weighted = 8.48884392, norm = 8.48884392},
    {value = true},
    {dtype = "float32", shape = {4, 3}, static = {4, 3}, samples = {0.039203316, -0.0320788659, 0.026929142, -0.0240759794, -0.049241621, 0.0509950817, -0.0368635915, -0.0258274172, -0.0294401906, -0.022640232, -0.0385644548, -0.00986184366}, weighted = 0.0835112067, norm = 0.117837934},
    {value = true},
    {dtype = "float32", shape = {4, 3}, static = {4, 3}, samples = {-0.00159350783, 0.0102665927, -0.00975101441, -0.0101361237, -0.00276132487, -0.0218066741, 0.0181487966, 0.00538025238, 0.0193239767, 0.00348769687, -0.00109250285, -0.0166949667}, weighted = 0.0300008251, norm = 0.0425763191},
  },
},
{
  title = "grad(tf.losses.cosine_distance(f(4, 3), f(4, 3), axis=1))",
  seed = 1027566541,
  body = function()
    grad(cg.losses.cosine_distance(f(4, 3), f(4, 3), {axis = 1}))
  end,
  expected = {
    {dtype = "float32", shape = {}, static = {}, samples = {1.09204221}, weighted = 1.09204221, norm = 1.09204221},
    {value = true},
    {dtype = "float32", shape = {4, 3}, static = {4, 3}, samples = {0.0301460102, 0.135716885, 0.0291774273, 0.0194979459, 0.118180595, -0.022212971, 0.140999168, -0.0864845291, -0.0547289997, 0.00188675174, -0.0375738069, -0.00220305077}, weighted = 0.0964239565, norm = 0.258447718},
    {value = true},
    {dtype = "float32", shape = {4, 3}, static = {4, 3}, samples = {0.111064322, -0.136535823, 0.0608581938, -0.0259101354, 0.0560648777, -0.0621486455, -0.0162181463, -0.121024996, 0.127206475, -0.138303623, 0.0771859959, -0.0821519792}, weighted = -0.0810943548, norm = 0.324475233},
  },
},
{
  title = "grad(tf.losses.sparse_softmax_cross_entropy(i(3, 2, 4, 1), f(2, 4, 3), tf.cast(i(2, 2, 4), tf.float32)))",
  seed = 1027614812,
  body = function()
    grad(cg.losses.sparse_softmax_cross_entropy(i(3, 2, 4, 1), f(2, 4, 3), cg.cast(i(2, 2, 4), cg.float32)))
  end,
  expected = {
    {dtype = "float32", shape = {}, static = {}, samples = {1.45933092}, weighted = 1.45933092, norm = 1.45933092},
    {value = true},
    {dtype = "float32", shape = {2, 4, 3}, static = {2, 4, 3}, samples = {0.101157479, -0.181576386, 0.080418922, 0, -0, 0, -0, 0, 0, -0.271542072, 0.201365486, 0.0701766014, 0, -0, 0, -0, 0, 0, 0.137169212, -0.262811631, 0.125642419, 0, -0, 0}, weighted = -0.0696495406, norm = 0.522062542},
  },
},
{
  title = "x = f(3); grad(tf.cond(tf.less(p(), 2), lambda: x * x, lambda: x + 1))",
  seed = 1027663083,
  body = function()
    x = f(3)
    grad(cg.cond(cg.less(p(), 2), function() return (x * x) end, function() return (x + 1) end))
  end,
  expected = {
    {dtype = "float32", shape = {3}, static = {3}, samples = {0.549857378, 0.621596813, 0.767923355}, weighted = 0.566138695, norm = 1.13067768},
    {value = true},
    {dtype = "float32", shape = {3}, static = {3}, samples = {0.653676152, -0.0848435238, -0.569495797}, weighted = 0.844828875, norm = 0.871100682},
    {value = false},
  },
},
{
  title = "repeated rows and a dense use under MomentumOptimizer(0.1, 0.9, use_nesterov=True)",
  seed = 1027711354,
  body = function()
    step = cg.train.create_global_step()
    table = cg.get_variable("table", {9, 3}, {initializer = init(9, 3)})
    both = cg.get_variable("both", {4, 3}, {initializer = init(4, 3)})
    opt = cg.train.MomentumOptimizer(0.1, 0.9, {use_nesterov = true})
    train = opt:minimize((cg.reduce_sum((cg.nn.embedding_lookup(table, i(5, 4, 2)) ^ 2)) + (cg.reduce_sum(cg.gather(both, i(4, 3))) * cg.reduce_sum(both))), step)
    for _ = 0, 4 - 1 do
      run(train)
    end
    check(table)
    check(both)
    same(opt:get_slot_names())
    names(cg.global_variables())
  end,
  expected = {
    {dtype = "float32", shape = {9, 3}, static = {9, 3}, samples = {0.0880335271, 0.0508422442, -0.0919589773, 0.143077105, -0.149738342, -0.123228706, -0.271800101, -0.14443329, -0.0565515496, 0.063397631, 0.16534403, -0.168124944, -0.00728738122, 0.056484364, 0.406541705, -0.253711283, 0.0821041614, -0.0754098892, -0.413957864, -0.389742076, -0.395233661, 0.307744056, 0.254535288, -0.025352478}, weighted = -0.122308884, norm = 1.17701307},
    {dtype = "float32", shape = {4, 3}, static = {4, 3}, samples = {-10.6961966, -10.5541763, -10.617897, -3.73832488, -3.63395786, -3.53529835, -6.78149414, -7.16884995, -6.46567726, -3.81892729, -3.31832314, -3.6634407}, weighted = -11.6342492, norm = 23.5885646},
    {value = {"momentum"}},
    {value = {"global_step:0", "table:0", "both:0", "table/Momentum:0", "both/Momentum:0"}},
  },
},
{
  title = "repeated rows and a dense use under RMSPropOptimizer(0.1, momentum=0.5, centered=True)",
  seed = 1027759625,
  body = function()
    step = cg.train.create_global_step()
    table = cg.get_variable("table", {9, 3}, {initializer = init(9, 3)})
    both = cg.get_variable("both", {4, 3}, {initializer = init(4, 3)})
    opt = cg.train.RMSPropOptimizer(0.1, {momentum = 0.5, centered = true})
    train = opt:minimize((cg.reduce_sum((cg.nn.embedding_lookup(table, i(5, 4, 2)) ^ 2)) + (cg.reduce_sum(cg.gather(both, i(4, 3))) * cg.reduce_sum(both))), step)
    for _ = 0, 4 - 1 do
      run(train)
    end
    check(table)
    check(both)
    same(opt:get_slot_names())
    names(cg.global_variables())
  end,
  expected = {
    {dtype = "float32", shape = {9, 3}, static = {9, 3}, samples = {-0.0289990604, -0.0679910332, -0.0201033596, 0.00542527065, -0.0286510289, -0.018616315, 0.0908274502, -0.0773595572, -0.0194098987, -0.00935513526, 0.0191975757, 0.000487228157, -0.00911770388, 0.0454395115, -0.435425818, -0.201792493, -0.0610182509, 0.466237366, 0.0515151918, -0.184143737, 0.0962936729, 0.407781065, -0.423492968, 0.353670388}, weighted = 0.881803354, norm = 1.11205372},
    {dtype = "float32", shape = {4, 3}, static = {4, 3}, samples = {-0.0981388912, 0.426606894, -0.170883805, -0.500610352, -0.431478113, -0.525935173, 0.508329928, 0.370083272, -0.141064823, -0.581710815, -0.486849755, -0.156897604}, weighted = 2.5573526, norm = 1.39624679},
    {value = {"mg", "momentum", "rms"}},
    {value = {"global_step:0", "table:0", "both:0", "table/RMSProp:0", "table/RMSProp_1:0", "table/RMSProp_2:0", "both/RMSProp:0", "both/RMSProp_1:0", "both/RMSProp_2:0"}},
  },
},
{
  title = "repeated rows and a dense use under AdadeltaOptimizer(0.5, 0.7, 0.01)",
  seed = 1027807896,
  body = function()
    step = cg.train.create_global_step()
    table = cg.get_variable("table", {9, 3}, {initializer = init(9, 3)})
    both = cg.get_variable("both", {4, 3}, {initializer = init(4, 3)})
    opt = cg.train.AdadeltaOptimizer(0.5, 0.7, 0.01)
    train = opt:minimize((cg.reduce_sum((cg.nn.embedding_lookup(table, i(5, 4, 2)) ^ 2)) + (cg.reduce_sum(cg.gather(both, i(4, 3))) * cg.reduce_sum(both))), step)
    for _ = 0, 4 - 1 do
      run(train)
    end
    check(table)
    check(both)
    same(opt:get_slot_names())
    names(cg.global_variables())
  end,
  expected = {
    {dtype = "float32", shape = {9, 3}, static = {9, 3}, samples = {-0.170418799, -0.00985484198, -1.90910214e-06, -0.0977686793, 1.80736242e-05, -0.000504088122, -0.161108285, -0.000268175732, 0.0235192999, 0.000101471553, 0.0147872418, -0.463337809, -0.318490386, 0.131833315, -0.277393341, -0.149873704, -0.204140663, 0.00788463093, -0.483011752, 0.0214546211, -0.412178993, -0.492181927, -0.101521231, -0.267306745}, weighted = -0.309795233, norm = 1.18908848},
    {dtype = "float32", shape = {4, 3}, static = {4, 3}, samples = {0.297934949, 0.205406129, 0.0741453171, -0.0264059901, 0.00749134272, -0.280082196, 0.471575469, -0.417561471, -0.143030927, -0.400403291, -0.711285353, -0.706263542}, weighted = 1.43717371, norm = 1.34086187},
    {value = {"accum", "accum_update"}},
    {value = {"global_step:0", "table:0", "both:0", "table/Adadelta:0", "table/Adadelta_1:0", "both/Adadelta:0", "both/Adadelta_1:0"}},
  },
},
{
  title = "repeated rows and a dense use under AdamOptimizer(tf.train.exponential_decay(0.1, step, 2, 0.5))",
  seed = 1027856167,
  body = function()
    step = cg.train.create_global_step()
    table = cg.get_variable("table", {9, 3}, {initializer = init(9, 3)})
    both = cg.get_variable("both", {4, 3}, {initializer = init(4, 3)})
    opt = cg.train.AdamOptimizer(cg.train.exponential_decay(0.1, step, 2, 0.5))
    train = opt:minimize((cg.reduce_sum((cg.nn.embedding_lookup(table, i(5, 4, 2)) ^ 2)) + (cg.reduce_sum(cg.gather(both, i(4, 3))) * cg.reduce_sum(both))), step)
    for _ = 0, 4 - 1 do
      run(train)
    end
    check(table)
    check(both)
    same(opt:get_slot_names())
    names(cg.global_variables())
  end,
  expected = {
    {dtype = "float32", shape = {9, 3}, static = {9, 3}, samples = {0.0577191934, -0.00135108829, -0.0219569355, -0.0491726026, -0.00982730649, 0.23664552, 0.150071636, 0.0471124798, 0.0529470593, 0.0501667522, 0.0072895363, -0.0265678223, -0.236166149, 0.0133014489, -0.119360857, -0.0979549065, -0.347263068, -0.450468123, -0.0175387003, 0.227052972, 0.0793483555, -0.392144918, 0.220450506, 0.111716107}, weighted = -0.435758499, norm = 1.03475386},
    {dtype = "float32", shape = {4, 3}, static = {4, 3}, samples = {-0.300449669, -0.0102529963, 0.324716061, 0.223088816, 0.221751228, -0.258938789, -0.273860663, 0.0861119702, 0.146321237, 0.140992224, 0.424367011, 0.10445866}, weighted = -1.58376948, norm = 0.822502151},
    {value = {"m", "v"}},
    {value = {"global_step:0", "table:0", "both:0", "beta1_power:0", "beta2_power:0", "table/Adam:0", "table/Adam_1:0", "both/Adam:0", "both/Adam_1:0"}},
  },
},
{
  title = "moving averages of tensors, with and without debiasing",
  seed = 1027904438,
  body = function()
    x = (f(3) * 2)
    plain = cg.train.ExponentialMovingAverage(0.5)
    debiased = cg.train.ExponentialMovingAverage(0.5, {zero_debias = true, name = "Debiased"})
    update = cg.group(plain:apply({x}), debiased:apply({x}))
    run(update)
    run(update)
    check(plain:average(x))
    check(debiased:average(x))
  end,
  expected = {
    {dtype = "float32", shape = {3}, static = {3}, samples = {0.779085636, -0.90880692, -1.31791639}, weighted = 0.8365019, norm = 1.78039548},
    {dtype = "float32", shape = {3}, static = {3}, samples = {1.03878081, -1.21174252, -1.75722182}, weighted = 1.11533583, norm = 2.37386057},
  },
},
{
  title = "scope objects, default names and AUTO_REUSE",
  seed = 1027952709,
  body = function()
    cg.variable_scope("a", {reuse = cg.AUTO_REUSE, initializer = cg.ones_initializer()}, function(scope)
      outer = scope
      v = cg.get_variable("v", {2})
      same(cg.get_variable("v").name)
    end)
    cg.variable_scope("b", function()
      cg.variable_scope(outer, function()
        w = cg.get_variable("w", {3})
        names({w, (w * 2)})
      end)
      cg.variable_scope(cg.None, "c", function()
        cg.get_variable("u", {1}, cg.int32)
      end)
      cg.variable_scope(cg.None, "c", function()
        cg.get_variable("u", {initializer = {1, 2}})
      end)
    end)
    names(cg.global_variables())
    names(cg.trainable_variables("b/"))
    check(w)
    check(cg.global_variables()[3])
  end,
  expected = {
    {value = "a/v:0"},
    {value = {"a/w:0", "b/a/mul:0"}},
    {value = {"a/v:0", "a/w:0", "b/c/u:0", "b/c_1/u:0"}},
    {value = {"b/c/u:0", "b/c_1/u:0"}},
    {dtype = "float32", shape = {3}, static = {3}, samples = {1, 1, 1}, weighted = 1.12415547, norm = 1.73205081},
    {dtype = "int32", shape = {1}, static = {1}, samples = {0}, weighted = 0, norm = 0},
  },
},
}
