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
  title = "tf.set_random_seed(2); v = tf.get_variable(\"v\", [2, 3, 4], initializer=tf.orthogonal_initializer(2.0)); check(tf.get_variable(\"w\", [3, 5], initializer=tf.orthogonal_initializer())); check(v)",
  seed = 1026987289,
  body = function()
    cg.set_random_seed(2)
    v = cg.get_variable("v", {2, 3, 4}, {initializer = cg.orthogonal_initializer(2)})
    check(cg.get_variable("w", {3, 5}, {initializer = cg.orthogonal_initializer()}))
    check(v)
  end,
  expected = {
    {dtype = "float32", shape = {3, 5}, static = {3, 5}, samples = {0.522363782, 0.468079418, 0.123652369, -0.34889397, -0.609114587, -0.413704485, 0.651697338, 0.547295868, -0.0922878087, 0.309982568, 0.351052344, -0.120166592, 0.57904309, 0.720785916, -0.0865982175}, weighted = 2.95511759, norm = 1.73205076},
    {dtype = "float32", shape = {2, 3, 4}, static = {2, 3, 4}, samples = {-0.432023048, -0.655484557, 0.0414617173, -1.40687394, 0.783828259, -0.136533871, -0.696041942, -1.16045189, -1.47241843, -0.872209191, -0.612283826, 0.293801606, 0.349566489, -1.29280925, 1.10546958, 0.0103879822, 0.887513995, -0.992263258, -1.12996316, 0.713175356, -0.347959101, 0.367433786, -0.800021648, -0.281088412}, weighted = -0.727226411, norm = 3.99999993},
  },
},
{
  title = "mean, variance = tf.nn.moments(f(3, 2), [0]); names([mean, variance, tf.reduce_logsumexp(f(3)), tf.nn.sparse_softmax_cross_entropy_with_logits(labels=i(2, 3), logits=f(3, 2), name=\"b\")])",
  seed = 1027035560,
  body = function()
    mean, variance = cg.nn.moments(f(3, 2), {0})
    names({mean, variance, cg.reduce_logsumexp(f(3)), cg.nn.sparse_softmax_cross_entropy_with_logits({labels = i(2, 3), logits = f(3, 2), name = "b"})})
  end,
  expected = {
    {value = {"moments/Squeeze:0", "moments/Squeeze_1:0", "ReduceLogSumExp:0", "b/b:0"}},
  },
},
{
  title = "check(tf.train.natural_exp_decay(0.1, i(500), 100, 0.5))",
  seed = 1027083831,
  body = function()
    check(cg.train.natural_exp_decay(0.1, i(500), 100, 0.5))
  end,
  expected = {
    {dtype = "float32", shape = {}, static = {}, samples = {0.0431710556}, weighted = 0.0431710556, norm = 0.0431710556},
  },
},
{
  title = "check(tf.train.inverse_time_decay(0.1, i(500), 100, 0.5, staircase=True))",
  seed = 1027132102,
  body = function()
    check(cg.train.inverse_time_decay(0.1, i(500), 100, 0.5, {staircase = true}))
  end,
  expected = {
    {dtype = "float32", shape = {}, static = {}, samples = {0.0399999991}, weighted = 0.0399999991, norm = 0.0399999991},
  },
},
{
  title = "check(tf.train.polynomial_decay(0.1, i(500) + 100, 100, 0.01, 2.0, cycle=True))",
  seed = 1027180373,
  body = function()
    check(cg.train.polynomial_decay(0.1, (i(500) + 100), 100, 0.01, 2, {cycle = true}))
  end,
  expected = {
    {dtype = "float32", shape = {}, static = {}, samples = {0.0165609997}, weighted = 0.0165609997, norm = 0.0165609997},
  },
},
{
  title = "check(tf.train.polynomial_decay(0.1, i(1), 100, cycle=True))",
  seed = 1027228644,
  body = function()
    check(cg.train.polynomial_decay(0.1, i(1), 100, {cycle = true}))
  end,
  expected = {
    {dtype = "float32", shape = {}, static = {}, samples = {0.100000001}, weighted = 0.100000001, norm = 0.100000001},
  },
},
{
  title = "check(tf.train.cosine_decay(0.1, i(50) + 100, 100, alpha=0.1))",
  seed = 1027276915,
  body = function()
    check(cg.train.cosine_decay(0.1, (i(50) + 100), 100, {alpha = 0.1}))
  end,
  expected = {
    {dtype = "float32", shape = {}, static = {}, samples = {0.0100000007}, weighted = 0.0100000007, norm = 0.0100000007},
  },
},
{
  title = "check(tf.train.cosine_decay_restarts(0.1, i(500) + 100, 30, m_mul=0.8, alpha=0.1))",
  seed = 1027325186,
  body = function()
    check(cg.train.cosine_decay_restarts(0.1, (i(500) + 100), 30, {m_mul = 0.8, alpha = 0.1}))
  end,
  expected = {
    {dtype = "float32", shape = {}, static = {}, samples = {0.0560622402}, weighted = 0.0560622402, norm = 0.0560622402},
  },
},
{
  title = "check(tf.train.cosine_decay_restarts(0.1, i(500), 30, t_mul=1.0))",
  seed = 1027373457,
  body = function()
    check(cg.train.cosine_decay_restarts(0.1, i(500), 30, {t_mul = 1}))
  end,
  expected = {
    {dtype = "float32", shape = {}, static = {}, samples = {0.0989073515}, weighted = 0.0989073515, norm = 0.0989073515},
  },
},
{
  title = "check(tf.train.exponential_decay(d(), i(500), 100, 0.5))",
  seed = 1027421728,
  body = function()
    check(cg.train.exponential_decay(d(), i(500), 100, 0.5))
  end,
  expected = {
    {dtype = "float64", shape = {}, static = {}, samples = {0.124705032}, weighted = 0.124705032, norm = 0.124705032},
  },
},
{
  title = "grad(tf.losses.mean_squared_error(f(4, 3), f(4, 3), p(4, 1), reduction=tf.losses.Reduction.MEAN))",
  seed = 1027469999,
  body = function()
    grad(cg.losses.mean_squared_error(f(4, 3), f(4, 3), p(4, 1), {reduction = cg.losses.Reduction.MEAN}))
  end,
  expected = {
    {dtype = "float32", shape = {}, static = {}, samples = {0.800137401}, weighted = 0.800137401, norm = 0.800137401},
    {value = true},
    {dtype = "float32", shape = {4, 3}, static = {4, 3}, samples = {0.00199565361, -0.0308624469, 0.0520011261, 0.120083682, -0.0242986884, 0.147167847, 0.0584866516, 0.0300896708, -0.0408221632, 0.185853988, -0.113168217, -0.00438988209}, weighted = -0.0871917605, norm = 0.306088271},
    {value = true},
    {dtype = "float32", shape = {4, 3}, static = {4, 3}, samples = {-0.00199565361, 0.0308624469, -0.0520011261, -0.120083682, 0.0242986884, -0.147167847, -0.0584866516, -0.0300896708, 0.0408221632, -0.185853988, 0.113168217, 0.00438988209}, weighted = 0.0871917605, norm = 0.306088271},
    {value = true},
    {dtype = "float32", shape = {4, 1}, static = {4, 1}, samples = {-0.0963086486, -0.0147616863, -0.090785712, 0.101180315}, weighted = -0.166671988, norm = 0.167250605},
  },
},
{
  title = "grad(tf.losses.absolute_difference(f(4, 3), f(4, 3), 2.0, reduction=tf.losses.Reduction.NONE))",
  seed = 1027518270,
  body = function()
    grad(cg.losses.absolute_difference(f(4, 3), f(4, 3), 2, {reduction = cg.losses.Reduction.NONE}))
  end,
  expected = {
    {dtype = "float32", shape = {4, 3}, static = {4, 3}, samples = {0.519708931, 1.25226688, 1.15075517, 0.740629554, 0.239271402, 2.56547618, 2.04371572, 0.7302953, 2.07321477, 0.522178888, 0.260517478, 1.48262024}, weighted = 2.07897055, norm = 4.67942151},
    {value = true},
    {dtype = "float32", shape = {4, 3}, static = {4, 3}, samples = {0.133406669, 1.83422434, 0.192214787, -1.44605768, -0.109467722, -0.175971851, 1.55878747, -1.45998549, -1.97548378, -1.95486939, 0.509951293, 1.24821532}, weighted = 4.53990258, norm = 4.43358469},
    {value = true},
    {dtype = "float32", shape = {4, 3}, static = {4, 3}, samples = {-0.133406669, -1.83422434, -0.192214787, 1.44605768, 0.109467722, 0.175971851, -1.55878747, 1.45998549, 1.97548378, 1.95486939, -0.509951293, -1.24821532}, weighted = -4.53990258, norm = 4.43358469},
  },
},
{
  title = "grad(tf.losses.huber_loss(f(4, 3), f(4, 3), p(1, 3), 0.3, reduction=tf.losses.Reduction.SUM_OVER_BATCH_SIZE))",
  seed = 1027566541,
  body = function()
    grad(cg.losses.huber_loss(f(4, 3), f(4, 3), p(1, 3), 0.3, {reduction = cg.losses.Reduction.SUM_OVER_BATCH_SIZE}))
  end,
  expected = {
    {dtype = "float32", shape = {}, static = {}, samples = {0.0962546468}, weighted = 0.0962546468, norm = 0.0962546468},
    {value = true},
    {dtype = "float32", shape = {4, 3}, static = {4, 3}, samples = {0.0115575306, -0.00585174374, 0.00753706042, -0.0115575306, -0.00585174374, -0.00950095709, -0.0115575306, -0.00466869678, 0.0102996901, -0.0115575306, 0.00585174374, -0.0102996901}, weighted = 0.00729031467, norm = 0.031907275},
    {value = true},
    {dtype = "float32", shape = {4, 3}, static = {4, 3}, samples = {-0.0115575306, 0.00585174374, -0.00753706042, 0.0115575306, 0.00585174374, 0.00950095709, 0.0115575306, 0.00466869678, -0.0102996901, 0.0115575306, -0.00585174374, 0.0102996901}, weighted = -0.00729031467, norm = 0.031907275},
    {value = true},
    {dtype = "float32", shape = {1, 3}, static = {1, 3}, samples = {-0.036943119, -0.0436074212, -0.0272406898}, weighted = -0.0491681824, norm = 0.0633123717},
  },
},
{
  title = "grad(tf.losses.sigmoid_cross_entropy(p(4, 3), f(4, 3), label_smoothing=0.2, reduction=tf.losses.Reduction.SUM))",
  seed = 1027614812,
  body = function()
    grad(cg.losses.sigmoid_cross_entropy(p(4, 3), f(4, 3), {label_smoothing = 0.2, reduction = cg.losses.Reduction.SUM}))
  end,
  expected = {
    {dtype = "float32", shape = {}, static = {}, samples = {8.43353081}, weighted = 8.43353081, norm = 8.43353081},
    {value = true},
    {dtype = "float32", shape = {4, 3}, static = {4, 3}, samples = {0.528066754, 0.44874841, -0.566364765, 0.112743631, -0.445543885, -0.403602302, 0.459001988, -0.197762549, -0.42978701, 0.248051405, -0.471387506, 0.134168327}, weighted = 1.59561726, norm = 1.38251963},
    {value = true},
    {dtype = "float32", shape = {4, 3}, static = {4, 3}, samples = {-0.159305483, -0.167549342, -0.026842922, -0.239353135, 0.140100211, -0.0803683847, -0.163771182, 0.0104812682, 0.0674504638, -0.0565858185, 0.0217094123, -0.0256501138}, weighted = -0.242010089, norm = 0.416365507},
  },
},
{
  title = "grad(tf.losses.cosine_distance(f(4, 3), f(4, 3), axis=1))",
  seed = 1027663083,
  body = function()
    grad(cg.losses.cosine_distance(f(4, 3), f(4, 3), {axis = 1}))
  end,
  expected = {
    {dtype = "float32", shape = {}, static = {}, samples = {1.01080179}, weighted = 1.01080179, norm = 1.01080179},
    {value = true},
    {dtype = "float32", shape = {4, 3}, static = {4, 3}, samples = {-0.00323724444, 0.0128444713, 0.0129530327, 0.0167585798, -0.0206106082, 0.0185622778, 0.0151884798, 0.0258243065, 0.00813075155, 0.0272888038, 0.00763643533, 0.0140070263}, weighted = 0.00211915572, norm = 0.0579338516},
    {value = true},
    {dtype = "float32", shape = {4, 3}, static = {4, 3}, samples = {0.0250028614, 0.0265839249, 0.0295476969, 0.00612381054, 0.0148618314, -0.00181425782, -0.01095636, 0.025411319, 0.0130066071, -0.0269240625, -0.0141526265, -0.0148340454}, weighted = 0.0538644932, norm = 0.0674298215},
  },
},
{
  title = "grad(tf.losses.sparse_softmax_cross_entropy(i(3, 2, 4, 1), f(2, 4, 3), tf.cast(i(2, 2, 4), tf.float32)))",
  seed = 1027711354,
  body = function()
    grad(cg.losses.sparse_softmax_cross_entropy(i(3, 2, 4, 1), f(2, 4, 3), cg.cast(i(2, 2, 4), cg.float32)))
  end,
  expected = {
    {dtype = "float32", shape = {}, static = {}, samples = {1.10367846}, weighted = 1.10367846, norm = 1.10367846},
    {value = true},
    {dtype = "float32", shape = {2, 4, 3}, static = {2, 4, 3}, samples = {-0, 0, 0, 0.00533908792, -0.0196530353, 0.0143139446, 0, 0, -0, -0.0401911773, 0.0232350025, 0.016956171, 0, 0, -0, 0.0230147894, 0.0206914265, -0.0437062159, -0, 0, 0, 0.0160577986, -0.0378451496, 0.0217873529}, weighted = 0.0209856308, norm = 0.0899732763},
  },
},
{
  title = "x = f(3); grad(tf.cond(tf.less(p(), 2), lambda: x * x, lambda: x + 1))",
  seed = 1027759625,
  body = function()
    x = f(3)
    grad(cg.cond(cg.less(p(), 2), function() return (x * x) end, function() return (x + 1) end))
  end,
  expected = {
    {dtype = "float32", shape = {3}, static = {3}, samples = {0.0638423041, 0.397782475, 0.0303954985}, weighted = 0.266116102, norm = 0.404018098},
    {value = true},
    {dtype = "float32", shape = {3}, static = {3}, samples = {-0.368881524, -0.678978145, -0.265790045}, weighted = -0.625127295, norm = 0.817147017},
    {value = false},
  },
},
{
  title = "repeated rows and a dense use under MomentumOptimizer(0.1, 0.9, use_nesterov=True)",
  seed = 1027807896,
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
    {dtype = "float32", shape = {9, 3}, static = {9, 3}, samples = {0.161072627, 0.0727858692, 0.0286886264, 0.142714322, 0.055199042, -0.0384224057, 0.030989632, 0.0118115731, -0.0991098508, 0.0432440341, -0.00809348747, -0.463337809, -0.318490386, 0.131833315, -0.277393341, -0.149873704, -0.204140663, 0.00788463093, -0.483011752, 0.0214546211, -0.412178993, -0.492181927, -0.101521231, -0.267306745}, weighted = 0.0398196888, norm = 1.19096639},
    {dtype = "float32", shape = {4, 3}, static = {4, 3}, samples = {-0.334325075, -0.426853836, -0.558114648, -0.658666015, -0.624768674, -0.912342191, -0.160684526, -1.0498215, -0.775290966, -1.2021358, -1.51301789, -1.50799596}, weighted = 1.99417212, norm = 3.16218923},
    {value = {"momentum"}},
    {value = {"global_step:0", "table:0", "both:0", "table/Momentum:0", "both/Momentum:0"}},
  },
},
{
  title = "repeated rows and a dense use under RMSPropOptimizer(0.1, momentum=0.5, centered=True)",
  seed = 1027856167,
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
    {dtype = "float32", shape = {9, 3}, static = {9, 3}, samples = {0.0206615273, -0.0491431728, 0.0568047948, 0.00548932701, 0.00288537983, 0.0459890217, 0.0330400467, 0.0207604766, -0.0096197091, -0.00560423918, -0.0151399374, -0.0149905244, 0.0903539807, 0.0497733355, -0.119360857, -0.0979549065, -0.347263068, -0.450468123, -0.0175387003, 0.227052972, 0.0793483555, -0.392144918, 0.220450506, 0.111716107}, weighted = -0.341086964, norm = 0.94909988},
    {dtype = "float32", shape = {4, 3}, static = {4, 3}, samples = {-0.291625649, -0.00142900646, 0.333540052, 0.150585383, 0.149247795, -0.331442237, -0.293243617, 0.0667289943, 0.126938254, 0.0684888065, 0.351863563, 0.0319552347}, weighted = -1.37907597, norm = 0.766276102},
    {value = {"mg", "momentum", "rms"}},
    {value = {"global_step:0", "table:0", "both:0", "table/RMSProp:0", "table/RMSProp_1:0", "table/RMSProp_2:0", "both/RMSProp:0", "both/RMSProp_1:0", "both/RMSProp_2:0"}},
  },
},
{
  title = "repeated rows and a dense use under AdadeltaOptimizer(0.5, 0.7, 0.01)",
  seed = 1027904438,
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
    {dtype = "float32", shape = {9, 3}, static = {9, 3}, samples = {0.0134598371, -0.0314620696, -0.120454162, -0.406601012, 0.256968379, -0.132487014, 0.0331305936, -0.0111668445, 0.0956139266, -0.00311168469, -0.154604733, -0.0972311571, 0.0541717596, 0.110544026, 0.0386716239, -0.0460361168, -0.490385473, 0.0911791474, 0.447934359, 0.432651341, -0.429124296, -0.29210791, -0.457577765, 0.490738958}, weighted = 0.597663357, norm = 1.33396191},
    {dtype = "float32", shape = {4, 3}, static = {4, 3}, samples = {-0.186045125, -0.513123035, 0.288075924, 0.195271045, 0.158698559, 0.48489207, -0.337780416, 0.271301866, 0.117189795, -0.0438218229, -0.166190177, 0.188971221}, weighted = -0.69930578, norm = 0.972633291},
    {value = {"accum", "accum_update"}},
    {value = {"global_step:0", "table:0", "both:0", "table/Adadelta:0", "table/Adadelta_1:0", "both/Adadelta:0", "both/Adadelta_1:0"}},
  },
},
{
  title = "repeated rows and a dense use under AdamOptimizer(tf.train.exponential_decay(0.1, step, 2, 0.5))",
  seed = 1027952709,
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
    {dtype = "float32", shape = {9, 3}, static = {9, 3}, samples = {-0.362518132, 0.157635823, 0.385202229, -0.0497353785, 0.212698936, 0.00691692717, -0.0409046784, 0.0093890205, -0.00498075597, -0.00276412256, 0.024064865, -0.0580815934, -0.0457938015, -0.0332484134, 0.196704105, 0.00588267623, 0.366492093, -0.367173582, -0.0865925923, -0.361750305, 0.0624030419, -0.192070901, -0.135606006, -0.13023816}, weighted = -0.806470319, norm = 0.954272445},
    {dtype = "float32", shape = {4, 3}, static = {4, 3}, samples = {0.136591554, 0.192239046, -0.540332139, 0.135988951, 0.0641815513, 0.197258532, -0.177831709, -0.319639802, 0.311926872, -0.0214623753, -0.549573839, -0.519342721}, weighted = 0.365968213, norm = 1.1010886},
    {value = {"m", "v"}},
    {value = {"global_step:0", "table:0", "both:0", "beta1_power:0", "beta2_power:0", "table/Adam:0", "table/Adam_1:0", "both/Adam:0", "both/Adam_1:0"}},
  },
},
{
  title = "moving averages of tensors, with and without debiasing",
  seed = 1028000980,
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
    {dtype = "float32", shape = {3}, static = {3}, samples = {0.0458055958, -1.14537811, 0.629129767}, weighted = -0.834855202, norm = 1.3075907},
    {dtype = "float32", shape = {3}, static = {3}, samples = {0.0610741265, -1.52717078, 0.83883971}, weighted = -1.11314026, norm = 1.74345424},
  },
},
{
  title = "scope objects, default names and AUTO_REUSE",
  seed = 1028049251,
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
