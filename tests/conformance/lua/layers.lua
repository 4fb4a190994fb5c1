-- Written by record.py from layers.txt, with TensorFlow 2.19.1.
return {
{
  title = "grad(tf.layers.dense(f(3, 2, 2, 4), 3, \"tanh\", True, init(4, 3), init(3)))",
  seed = 1026552850,
  body = function()
    grad(cg.layers.dense(f(3, 2, 2, 4), 3, "tanh", true, init(4, 3), init(3)))
  end,
  expected = {
    {dtype = "float32", shape = {3, 2, 2, 3}, static = {3, 2, 2, 3}, samples = {-0.402920574, -0.554650187, -0.216342181, -0.119593583, -0.379571408, -0.455190718, -0.154765591, -0.470647305, 0.108161464, 0.521434903, -0.379332662, -0.201781169, -0.460825801, -0.0131200412, -0.710441411, 0.0744958818, 0.0794914067, -0.204774663, -0.537394166, -0.156067178, -0.378629297, -0.180480942, -0.219803005, -0.0439082943}, weighted = -0.58658817, norm = 2.19330414},
    {value = true},
    {dtype = "float32", shape = {3, 2, 2, 4}, static = {3, 2, 2, 4}, samples = {0.39990136, -0.0655148402, 0.00673040422, -0.538554192, 0.239366755, -0.00727321161, 0.204411507, -0.2264577, -0.128912702, 0.295716077, 0.0194406938, -0.163032323, -0.202560782, -0.386185557, -0.196299464, -0.195491463, 0.107558943, 0.365294784, -0.285879493, 0.0634980723, -0.0592419691, -0.336027503, 0.0971478149, 0.248241603}, weighted = 2.67549037, norm = 1.85998661},
    {value = true},
    {dtype = "float32", shape = {4, 3}, static = {4, 3}, samples = {-2.19378948, -0.301323891, 0.303299099, 0.167452738, -0.532506943, -0.506446064, 2.39946818, 1.98919213, 2.02844834, -0.898980439, 2.54710937, -0.930978715}, weighted = -0.258002938, norm = 5.24930274},
    {value = true},
    {dtype = "float32", shape = {3}, static = {3}, samples = {-0.0967247412, 0.764480829, 1.70700276}, weighted = -0.394037784, norm = 1.8728708},
  },
},
{
  title = "grad(tf.layers.dense(d(5, 4), 3, activation=tf.nn.softmax, kernel_initializer=init(4, 3)))",
  seed = 1026601121,
  body = function()
    grad(cg.layers.dense(d(5, 4), 3, {activation = cg.nn.softmax, kernel_initializer = init(4, 3)}))
  end,
  expected = {
    {dtype = "float64", shape = {5, 3}, static = {5, 3}, samples = {0.387814556, 0.304040845, 0.308144599, 0.412089585, 0.450356279, 0.137554136, 0.296457952, 0.218209695, 0.485332353, 0.317565127, 0.368497024, 0.313937849, 0.421842282, 0.280123977, 0.29803374}, weighted = 0.192852971, norm = 1.33448237},
    {value = true},
    {dtype = "float64", shape = {5, 4}, static = {5, 4}, samples = {0.0268517689, -0.00519177614, -0.0825144819, 0.0105640234, 0.00670509929, -0.027848963, -0.054517121, -0.0381192148, -0.00863561573, -0.0053164555, 0.0176142948, -0.0141208956, 0.0531355842, 0.0277549643, -0.114713829, 0.0792772199, 0.0324060245, -0.0143356253, -0.109889335, 0.000362132077}, weighted = -0.15936132, norm = 0.223373571},
    {value = true},
    {dtype = "float64", shape = {4, 3}, static = {4, 3}, samples = {0.291115731, -0.294276123, 0.00316039126, 0.0327748568, -0.0389356464, 0.00616078964, -0.423109659, 0.33513165, 0.0879780091, -0.151708299, 0.146304257, 0.00540404207}, weighted = -0.0253581828, norm = 0.719381407},
    {value = true},
    {dtype = "float64", shape = {3}, static = {3}, samples = {-0.834574091, 0.573060678, 0.261513413}, weighted = -0.633776064, norm = 1.04561069},
  },
},
{
  title = "grad(tf.layers.conv1d(f(2, 9, 3), 4, 3, strides=2, padding=\"SAME\", kernel_initializer=init(3, 3, 4), bias_initializer=init(4)))",
  seed = 1026649392,
  body = function()
    grad(cg.layers.conv1d(f(2, 9, 3), 4, 3, {strides = 2, padding = "SAME", kernel_initializer = init(3, 3, 4), bias_initializer = init(4)}))
  end,
  expected = {
    {dtype = "float32", shape = {2, 5, 4}, static = {2, 5, 4}, samples = {-0.134479851, -0.108369663, -0.285252631, 0.291633368, 0.946453214, -0.908891678, -0.483346343, -0.201643825, 0.97562784, 0.247060552, -0.459219545, 0.530468643, -0.715289831, 0.461535096, -0.0117779076, 1.11775684, -0.231591046, 0.333203286, 0.371351838, -0.612456024, -0.06249547, -0.449593544, -0.487734973, 0.333671927}, weighted = 2.80595216, norm = 3.19419023},
    {value = true},
    {dtype = "float32", shape = {2, 9, 3}, static = {2, 9, 3}, samples = {0.145026803, -0.201723665, -0.457443237, 0.127029598, 0.371839464, 0.401791334, -0.448889852, -0.770353317, 0.0843922198, 0.336838245, 0.389851719, 0.119628154, 0.501808047, -0.294711411, 0.143405452, 0.164371014, -0.190430522, 0.797615051, 0.258503497, -0.404031903, 0.382385164, 0.162997514, 0.186243415, 0.199043319}, weighted = -0.623452169, norm = 2.77633545},
    {value = true},
    {dtype = "float32", shape = {3, 3, 4}, static = {3, 3, 4}, samples = {-0.703492105, -1.17960751, -0.849036753, -1.11348736, -0.619368255, -0.596352756, -0.364813954, -0.0992593393, 0.723880172, 0.182924569, -0.268736154, -0.0876100659, 0.728606701, -0.852749527, 1.00445187, 0.530715525, 0.555951118, 0.818331003, -0.876168668, 1.25296652, 0.234966546, 0.411782324, 0.668541729, 0.551860213}, weighted = 1.15330655, norm = 5.06023717},
    {value = true},
    {dtype = "float32", shape = {4}, static = {4}, samples = {-1.74615741, 0.331776679, 2.17076445, 0.0374860168}, weighted = -2.50736534, norm = 2.80584478},
  },
},
{
  title = "grad(tf.layers.conv1d(f(2, 9, 3), 4, 3, padding=\"causal\", dilation_rate=2, kernel_initializer=init(3, 3, 4)))",
  seed = 1026697663,
  body = function()
    grad(cg.layers.conv1d(f(2, 9, 3), 4, 3, {padding = "causal", dilation_rate = 2, kernel_initializer = init(3, 3, 4)}))
  end,
  expected = {
    {dtype = "float32", shape = {2, 9, 4}, static = {2, 9, 4}, samples = {0.201462522, 0.313394994, 0.0488223322, 0.0862404257, -0.300628871, -0.463245332, 0.533111453, -0.631474733, 0.129404351, -0.512012124, -0.567162097, -0.543078363, -0.0245748144, -0.0174489059, 0.24820748, 0.219644964, 0.370310754, 0.611510038, 0.253507227, -0.140559033, 0.133704931, 0.392886639, 0.0128716007, 0.210950151}, weighted = 2.78069078, norm = 3.12780511},
    {value = true},
    {dtype = "float32", shape = {2, 9, 3}, static = {2, 9, 3}, samples = {0.00670260191, 0.910549402, 1.10711765, 0.681322515, -0.73444587, -0.686964869, -0.17828384, -0.604646206, 0.870638371, 1.06118345, -0.00269269943, 0.549363434, 0.423458576, 0.270849764, -0.591687918, 0.342904508, 0.512825727, 0.417550862, -0.139123976, 0.324029714, -0.331889659, -0.233844072, -0.290670097, -0.0397034958}, weighted = 3.94061408, norm = 4.69624687},
    {value = true},
    {dtype = "float32", shape = {3, 3, 4}, static = {3, 3, 4}, samples = {-0.302902997, 0.641650736, 0.0915275216, 0.530188143, 0.488556504, 1.70207083, 0.804382265, -0.0809626952, -1.48412526, 1.45777404, -0.586649895, 0.429181188, -2.35332608, 2.41851473, 1.92766118, -1.97503555, -0.615718901, 0.205451503, -1.07222152, -0.446600795, -0.285639703, 2.50822592, 2.34428883, 1.90151274}, weighted = 3.05475232, norm = 8.60842419},
    {value = true},
    {dtype = "float32", shape = {4}, static = {4}, samples = {1.71980679, -1.20816898, -1.69562912, -2.44036865}, weighted = 4.18860765, norm = 3.6397754},
  },
},
{
  title = "grad(tf.layers.conv2d(f(2, 9, 8, 3), 4, (2, 3), dilation_rate=(2, 1), kernel_initializer=init(2, 3, 3, 4), use_bias=False))",
  seed = 1026745934,
  body = function()
    grad(cg.layers.conv2d(f(2, 9, 8, 3), 4, {2, 3}, {dilation_rate = {2, 1}, kernel_initializer = init(2, 3, 3, 4), use_bias = false}))
  end,
  expected = {
    {dtype = "float32", shape = {2, 7, 6, 4}, static = {2, 7, 6, 4}, samples = {0.57764256, -0.375789583, -0.965327144, 1.05432713, -1.32995105, -0.0649975166, 1.37810171, 0.384862453, -1.45322227, 0.631168246, 0.260841757, -0.180789486, -0.164909482, -0.373868197, 0.856873453, 0.324795574, -2.01450682, -0.295506299, -0.956783891, -1.05853105, 1.2458303, 0.527979672, 1.43763101, -0.0799063817}, weighted = 0.0228347653, norm = 13.528717},
    {value = true},
    {dtype = "float32", shape = {2, 9, 8, 3}, static = {2, 9, 8, 3}, samples = {0.598088622, 0.191580579, 0.341123104, -0.267436862, 0.697874665, -0.156866789, -1.26754773, 0.5995543, 0.776379347, -0.241054192, 0.223901525, 0.918832541, -0.576229036, -0.125853926, 0.00280562043, -0.0608553886, -0.810985863, 0.09737207, -1.18904197, -0.430954665, 0.120923698, 1.57040942, -0.0793331712, 0.374069214}, weighted = 9.60418822, norm = 12.0611301},
    {value = true},
    {dtype = "float32", shape = {2, 3, 3, 4}, static = {2, 3, 3, 4}, samples = {-3.6764245, -1.48430109, 0.51751852, -0.162499428, 6.11693001, 1.15011573, -2.86126876, -3.18494415, -1.52700543, 1.00101364, -0.156553075, -3.4599793, 6.02569151, 4.85464525, -0.619211137, -4.60220385, -3.82407022, 0.615956366, 5.06989813, -0.496121317, 1.82576263, 0.933128953, 1.36071062, -3.04155445}, weighted = 5.5219941, norm = 23.4729371},
  },
},
{
  title = "grad(tf.layers.conv2d_transpose(f(2, 3, 4, 2), 3, (3, 1), strides=(2, 3), kernel_initializer=init(3, 1, 3, 2), bias_initializer=init(3)))",
  seed = 1026794205,
  body = function()
    grad(cg.layers.conv2d_transpose(f(2, 3, 4, 2), 3, {3, 1}, {strides = {2, 3}, kernel_initializer = init(3, 1, 3, 2), bias_initializer = init(3)}))
  end,
  expected = {
    {dtype = "float32", shape = {2, 7, 12, 3}, static = {2, 7, 12, 3}, samples = {0.154799759, 0.209029913, 0.209029913, 0.0988757834, 0.209029913, 0.209029913, 0.474258184, 0.209029913, 0.209029913, 0.102053948, 0.209029913, 0.209029913, 0.296644598, 0.209029913, 0.209029913, 0.183232605, 0.209029913, 0.209029913, 0.122473598, 0.209029913, 0.209029913, 0.325626493, 0.209029913, 0.209029913}, weighted = 1.71095374, norm = 5.01407064},
    {value = true},
    {dtype = "float32", shape = {2, 3, 4, 2}, static = {2, 3, 4, 2}, samples = {-0.174477994, 0.153161347, 0.566444755, 0.616574347, 0.560742795, -0.389628261, 0.163612157, 0.465160459, -0.369312972, -0.614384294, -0.170129925, 0.781736374, -0.104364954, 0.00632861443, -0.204854786, 0.139574006, -0.251658082, -0.818050444, -0.574821651, 0.866633058, -0.230960041, 0.224501461, -0.75097841, 0.0170723312}, weighted = 1.21856479, norm = 2.7766301},
    {value = true},
    {dtype = "float32", shape = {3, 1, 3, 2}, static = {3, 1, 3, 2}, samples = {1.92740548, -0.0208672862, 2.09170794, -0.655144036, 0.530908585, 0.154359668, 1.37671399, 1.76850116, -0.120555609, 1.22660375, 2.74376321, -0.186771721, -1.07758737, 2.21906757, 2.03185487, 0.809506476, -3.51240063, -0.850247681}, weighted = 5.00794162, norm = 6.84541394},
    {value = true},
    {dtype = "float32", shape = {3}, static = {3}, samples = {-3.29116583, -4.62338972, -1.2951256}, weighted = -5.25023153, norm = 5.82106995},
  },
},
{
  title = "grad(tf.layers.separable_conv2d(f(2, 7, 7, 3), 5, 3, strides=2, padding=\"same\", depth_multiplier=2, depthwise_initializer=init(3, 3, 3, 2), pointwise_initializer=init(1, 1, 6, 5)))",
  seed = 1026842476,
  body = function()
    grad(cg.layers.separable_conv2d(f(2, 7, 7, 3), 5, 3, {strides = 2, padding = "same", depth_multiplier = 2, depthwise_initializer = init(3, 3, 3, 2), pointwise_initializer = init(1, 1, 6, 5)}))
  end,
  expected = {
    {dtype = "float32", shape = {2, 4, 4, 5}, static = {2, 4, 4, 5}, samples = {-0.122281551, -0.135430694, -0.0958740637, -0.502946019, 0.20020546, 0.0132226991, 0.144300401, -0.26671195, 0.363667846, 0.92429471, -0.0550104715, -0.304701716, -0.0398823954, -0.0996390581, 0.237437516, 0.769911587, 0.388270825, -0.852120221, -0.301945508, 0.0376830548, 0.0929727703, 0.598983705, 0.117301434, 0.00493351324}, weighted = -4.61979466, norm = 3.31246958},
    {value = true},
    {dtype = "float32", shape = {2, 7, 7, 3}, static = {2, 7, 7, 3}, samples = {0.0555995479, -0.112801, 0.627096117, 0.19938907, 0.166278765, 0.128769398, 0.37155965, -0.182779923, 0.0438619554, -0.259076208, 0.354996026, 0.0749581754, 0.090367794, 0.0868025273, -0.463977635, -0.391340315, -0.0772130489, -0.158251822, -0.406407893, 0.208385065, 0.0966925099, -0.0363719873, -0.450588435, 0.0725694373}, weighted = -3.72626736, norm = 3.56991438},
    {value = true},
    {dtype = "float32", shape = {3, 3, 3, 2}, static = {3, 3, 3, 2}, samples = {0.659688354, -0.155159712, -0.342583209, 0.89955914, 0.0777393579, 0.242760643, 1.97691917, 0.655936837, 0.644421339, 0.840293527, -2.60559297, 0.328139722, 0.588907838, -0.32330516, 1.57818937, 0.988594174, 0.610925436, -0.231127307, -0.816974103, -1.4176116, -1.17664897, -0.352596223, -0.400922507, 0.0285075158}, weighted = 12.6788038, norm = 6.85526401},
    {value = true},
    {dtype = "float32", shape = {1, 1, 6, 5}, static = {1, 1, 6, 5}, samples = {-0.856985986, 0.370283723, 1.81893682, 2.50883889, -0.379666328, -0.193416804, 0.44620055, 1.89716399, 1.90828836, -0.0628622696, -0.453444302, -0.724320531, -1.9213953, -0.357822716, -0.597768307, 2.8075633, 1.55622232, -2.1335218, -0.846993983, 0.719540536, -1.2345165, 0.0296873022, 1.02297688, -0.226906702}, weighted = 1.74983458, norm = 7.10652274},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {3.17942524, -3.39501166, -5.96438837, -1.46890974, 2.03512335}, weighted = 3.95111819, norm = 7.96920326},
  },
},
{
  title = "grad(tf.layers.max_pooling1d(f(2, 9, 3), 3, 2, padding=\"same\"))",
  seed = 1026890747,
  body = function()
    grad(cg.layers.max_pooling1d(f(2, 9, 3), 3, 2, {padding = "same"}))
  end,
  expected = {
    {dtype = "float32", shape = {2, 5, 3}, static = {2, 5, 3}, samples = {0.652350247, 0.0501274504, 0.492066711, 0.165038764, 0.247947678, -0.560020983, 0.659227312, -0.306572258, 0.497603029, -0.622179449, 0.230171815, 0.497603029, 0.345071495, -0.330907822, 0.432371885, 0.874494553, 0.432371885, 0.55948633, 0.914575577, 0.826100707, 0.00435997127, 0.826100707, -0.0303625427, 0.635936737}, weighted = -0.101738634, norm = 2.92678091},
    {value = true},
    {dtype = "float32", shape = {2, 9, 3}, static = {2, 9, 3}, samples = {0.941502392, 0.739828408, 0, 0, 0, 0, 0, 0.529988945, 0, 0, -0.73473388, 0, 0.870839298, 0, 0.195732281, 0.755889654, 0, 0, 0, -0.656743288, 0, 0, 0, 0}, weighted = 2.84558087, norm = 2.60727559},
  },
},
{
  title = "grad(tf.layers.average_pooling1d(f(2, 9, 3), 2, 2))",
  seed = 1026939018,
  body = function()
    grad(cg.layers.average_pooling1d(f(2, 9, 3), 2, 2))
  end,
  expected = {
    {dtype = "float32", shape = {2, 4, 3}, static = {2, 4, 3}, samples = {-0.713000774, 0.596261144, 0.360389143, 0.66654098, 0.553995669, 0.0053678751, -0.0933152288, -0.34915325, 0.781355977, 0.692746997, -0.00143718719, -0.154374748, 0.722758889, -0.590701818, 0.0744228438, -0.247850806, 0.371533155, 0.357613355, 0.0723489821, -0.0307356194, -0.573476672, -0.274617434, -0.495012164, 0.331117302}, weighted = -2.58797969, norm = 2.22692762},
    {value = true},
    {dtype = "float32", shape = {2, 9, 3}, static = {2, 9, 3}, samples = {-0.449432701, 0.0505095832, 0.384604663, -0.0854072869, -0.0854072869, -0.442448109, -0.413003832, -0.225585356, -0.19330439, 0.291211605, 0.133116633, 0, 0.393554389, -0.35072428, 0.468474388, 0.37702921, 0.37702921, -0.238210648, 0.000402735779, 0.393526524, -0.110475302, -0.448378563, 0.24159883, 0}, weighted = -0.179868903, norm = 2.22989298},
  },
},
{
  title = "grad(tf.layers.average_pooling2d(f(2, 7, 6, 3), (3, 2), (2, 1), \"same\"))",
  seed = 1026987289,
  body = function()
    grad(cg.layers.average_pooling2d(f(2, 7, 6, 3), {3, 2}, {2, 1}, "same"))
  end,
  expected = {
    {dtype = "float32", shape = {2, 4, 6, 3}, static = {2, 4, 6, 3}, samples = {-0.0397365391, 0.179971725, -0.162964135, -0.388715655, 0.369918466, 0.172202155, -0.0445755236, -0.16034551, 0.227419734, 0.196120739, -0.139300376, -0.15678069, 0.600426435, 0.194659635, 0.118410982, 0.329716116, -0.0318793245, 0.0957739651, 0.235234693, -0.0640321895, 0.30378437, 0.226966456, 0.153829128, 0.313727856}, weighted = 1.20700962, norm = 3.40958162},
    {value = true},
    {dtype = "float32", shape = {2, 7, 6, 3}, static = {2, 7, 6, 3}, samples = {-0.00924867112, 0.0419006795, -0.12208654, -0.357528925, -0.268500835, 0.250509709, 0.199234664, -0.0983757079, 0.167002767, -0.222234815, 0.307949603, -0.28032726, -0.12255986, -0.0466683134, 0.0516753569, -0.214906186, -0.0954070464, 0.218454033, -0.142622426, -0.12816906, -0.135470346, -0.175923824, -0.0847804546, -0.31791237}, weighted = 0.0122665144, norm = 3.26952727},
  },
},
{
  title = "grad(tf.layers.flatten(f(2, 3, 4, 5), data_format=\"channels_first\"))",
  seed = 1027035560,
  body = function()
    grad(cg.layers.flatten(f(2, 3, 4, 5), {data_format = "channels_first"}))
  end,
  expected = {
    {dtype = "float32", shape = {2, 60}, static = {2, 60}, samples = {0.919070244, -0.139834553, -0.185548052, 0.0952292308, -0.158775225, -0.15382494, 0.831922412, 0.602742553, -0.168258354, 0.388173908, 0.823400676, -0.534208536, -0.413490057, 0.181269303, 0.589121342, -0.423333555, -0.638705492, -0.106675752, -0.0112318629, 0.542946517, -0.569077671, 0.836714268, 0.98598057, 0.034881711}, weighted = 2.80489034, norm = 6.49211611},
    {value = true},
    {dtype = "float32", shape = {2, 3, 4, 5}, static = {2, 3, 4, 5}, samples = {-0.279453069, 0.477379054, 0.71298945, 0.931034029, -0.76761502, -0.690168083, -0.786105335, -0.111411743, 0.694731712, 0.344957978, -0.0725161433, -0.497139752, 0.394968033, -0.611450374, -0.690003574, -0.0735233575, 0.227817073, -0.646450579, -0.890173614, 0.292984515, 0.921516359, -0.894474328, 0.852508187, 0.190980062}, weighted = -3.75340192, norm = 6.41942857},
  },
},
{
  title = "grad(tf.layers.flatten(f(5)))",
  seed = 1027083831,
  body = function()
    grad(cg.layers.flatten(f(5)))
  end,
  expected = {
    {dtype = "float32", shape = {5, 1}, static = {5, 1}, samples = {-0.325356424, -0.26530087, -0.91187191, 0.169183388, -0.534845412}, weighted = 0.0928815216, norm = 1.14997146},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {0.852995694, 0.298998266, -0.736313283, 0.782396793, -0.257220834}, weighted = 0.714523393, norm = 1.42739839},
  },
},
{
  title = "grad(tf.layers.dropout(f(6, 9), 0.25, seed=3, training=False))",
  seed = 1027132102,
  body = function()
    grad(cg.layers.dropout(f(6, 9), 0.25, {seed = 3, training = false}))
  end,
  expected = {
    {dtype = "float32", shape = {6, 9}, static = {6, 9}, samples = {0.430216938, 0.737143457, -0.120211177, 0.0803368315, 0.864339113, -0.889255464, 0.113295607, -0.979696155, -0.400853842, 0.000731014181, -0.587123573, 0.781748831, -0.432637244, -0.650965035, 0.284828752, 0.46990639, -0.918794513, 0.928339899, 0.684988379, -0.0384552851, 0.477562875, 0.256071746, -0.153641701, 0.96285671}, weighted = 1.5649428, norm = 4.2056176},
    {value = true},
    {dtype = "float32", shape = {6, 9}, static = {6, 9}, samples = {-0.260336667, -0.454217762, 0.193676472, -0.375809401, -0.0737860799, 0.570909679, -0.922501147, 0.286935061, 0.911706686, -0.970911264, 0.830007434, 0.642539144, 0.515126169, 0.292496651, -0.76022768, 0.559363246, 0.321980506, 0.0937924907, 0.0869386718, -0.901712894, 0.310863078, -0.461551338, -0.231965348, -0.0544375144}, weighted = -2.34305618, norm = 4.36751555},
  },
},
{
  title = "check(tf.layers.dropout(f(6, 9), 0.25, [6, 1], 3, True))",
  seed = 1027180373,
  body = function()
    check(cg.layers.dropout(f(6, 9), 0.25, {6, 1}, 3, true))
  end,
  expected = {
    {dtype = "float32", shape = {6, 9}, static = {6, 9}, samples = {-1.08561301, 0.514878452, 0.392564118, -0.18443279, -0.0188013241, 0.80818224, -0.301346481, -0.884841621, -0.916131616, 1.24223614, 0.527908206, -0.765743613, 0, 0, 0, 0, -0.96823138, -0.453847855, 0.417442679, -1.27739155, -0.375900686, -0.464428484, -0.16495645, 0.190551743}, weighted = -4.48206959, norm = 4.66358719},
  },
},
{
  title = "fails(lambda: tf.layers.dense(f(3), 2))",
  seed = 1027228644,
  body = function()
    fails(function() return cg.layers.dense(f(3), 2) end)
  end,
  expected = {
    {fails = true},
  },
},
{
  title = "fails(lambda: tf.layers.dense(i(3, 2, 2), 2))",
  seed = 1027276915,
  body = function()
    fails(function() return cg.layers.dense(i(3, 2, 2), 2) end)
  end,
  expected = {
    {fails = true},
  },
},
{
  title = "fails(lambda: tf.layers.dense(tf.placeholder(tf.float32, [2, None]), 2))",
  seed = 1027325186,
  body = function()
    fails(function() return cg.layers.dense(cg.placeholder(cg.float32, {2, cg.None}), 2) end)
  end,
  expected = {
    {fails = true},
  },
},
{
  title = "fails(lambda: tf.layers.conv2d(f(2, 3, 3), 2, 1))",
  seed = 1027373457,
  body = function()
    fails(function() return cg.layers.conv2d(f(2, 3, 3), 2, 1) end)
  end,
  expected = {
    {fails = true},
  },
},
{
  title = "fails(lambda: tf.layers.conv2d(f(2, 3, 3, 1), 2, 1, padding=\"full\"))",
  seed = 1027421728,
  body = function()
    fails(function() return cg.layers.conv2d(f(2, 3, 3, 1), 2, 1, {padding = "full"}) end)
  end,
  expected = {
    {fails = true},
  },
},
{
  title = "fails(lambda: tf.layers.conv2d(f(2, 3, 3, 1), 2, [1, 1, 1]))",
  seed = 1027469999,
  body = function()
    fails(function() return cg.layers.conv2d(f(2, 3, 3, 1), 2, {1, 1, 1}) end)
  end,
  expected = {
    {fails = true},
  },
},
{
  title = "fails(lambda: tf.layers.batch_normalization(f(2, 3), axis=2))",
  seed = 1027518270,
  body = function()
    fails(function() return cg.layers.batch_normalization(f(2, 3), {axis = 2}) end)
  end,
  expected = {
    {fails = true},
  },
},
{
  title = "a graph seed fixes the initial weights of layers",
  seed = 1027566541,
  body = function()
    cg.set_random_seed(5)
    h = cg.layers.conv2d(f(2, 6, 6, 2), 3, 3)
    h = cg.layers.conv2d_transpose(cg.layers.separable_conv2d(h, 4, 2), 2, 2)
    h = cg.layers.dense(cg.layers.flatten(h), 7, {kernel_initializer = cg.variance_scaling_initializer()})
    grad(cg.layers.dense(h, 2, {bias_initializer = cg.random_normal_initializer()}))
    names(cg.trainable_variables())
  end,
  expected = {
    {dtype = "float32", shape = {2, 2}, static = {2, 2}, samples = {0.651050508, -0.376422167, 0.512589931, -0.196594849}, weighted = 0.42898349, norm = 0.931106001},
    {value = true},
    {dtype = "float32", shape = {2, 6, 6, 2}, static = {2, 6, 6, 2}, samples = {-0.00169954076, -0.0158590842, -9.4342744e-05, -0.0253647417, 0.00328965858, 0.00555740483, 0.00512461038, 0.0299391039, -0.00938001089, 0.0121370964, 0.00652437517, 0.00955344643, -0.00631674379, 0.0457924306, 0.0204894375, 0.20363757, -0.0174045209, 0.165828109, -0.00484001264, -0.0734761208, 0.0180298947, -0.0745691955, -0.0200857017, -0.00239900686}, weighted = -0.104980321, norm = 0.509288069},
    {value = true},
    {dtype = "float32", shape = {3, 3, 2, 3}, static = {3, 3, 2, 3}, samples = {0.0373011753, 0.0817930624, 0.528757691, 0.425330281, -0.276493907, -0.0621040091, -0.139007688, -0.0194208194, 0.0330519639, -0.07112699, -0.446813583, 0.176303431, 0.0456086695, -0.113749936, 0.127327889, -0.0730022788, -0.715923905, -0.208959222, 0.0772103816, -0.051549647, 0.166108787, 0.247485742, 0.0735466182, -0.178120106}, weighted = 1.95528023, norm = 1.97830851},
    {value = true},
    {dtype = "float32", shape = {3}, static = {3}, samples = {-0.302675337, -0.115928829, -0.00773276342}, weighted = -0.362093985, norm = 0.324209266},
    {value = true},
    {dtype = "float32", shape = {2, 2, 3, 1}, static = {2, 2, 3, 1}, samples = {0.409289867, 0.104434341, -0.166009188, 0.564557374, -0.547255993, -0.334140599, -0.389502496, 0.258751452, 0.053626854, -0.289451689, 0.191901416, 0.247870013}, weighted = 0.155908, norm = 1.15734014},
    {value = true},
    {dtype = "float32", shape = {1, 1, 3, 4}, static = {1, 1, 3, 4}, samples = {-0.111802839, 0.00972345006, 0.0582603067, 0.044746425, 0.0438578576, 0.301472247, 0.391226262, 0.129013836, 0.0845338628, 0.0399471559, 0.0236815028, 0.0463186055}, weighted = 0.286301593, norm = 0.540324428},
    {value = true},
    {dtype = "float32", shape = {4}, static = {4}, samples = {0.325954258, 0.0510366857, -0.126117855, 0.19313246}, weighted = 0.214813358, norm = 0.402562768},
    {value = true},
    {dtype = "float32", shape = {2, 2, 2, 4}, static = {2, 2, 2, 4}, samples = {-0.061420653, -0.121307194, -0.0896961018, -0.166375354, -0.0724887252, -0.0106227119, -0.277008027, -0.0610166006, -0.0824102759, -0.110728376, 0.0701025054, 0.109328665, -0.0388368666, 0.0250646304, 0.0778235719, -0.124604881, 0.00503269071, 0.0625971705, -0.237313241, -0.0896728486, -0.0254431684, -0.207226053, 0.00384976622, 0.0380211025}, weighted = 0.275584473, norm = 0.762904395},
    {value = true},
    {dtype = "float32", shape = {2}, static = {2}, samples = {0.281637073, 0.249625519}, weighted = 0.416510316, norm = 0.376340724},
    {value = true},
    {dtype = "float32", shape = {32, 7}, static = {32, 7}, samples = {0.0832083523, -0.0264837667, -0.131677419, -0.100958697, 0.166064322, 0.175121218, 0.12334203, -0.00915904716, -0.0330413058, -0.202425987, 0.0323631205, 0.0611501001, 0.0712666437, -0.18021512, -0.107873827, -0.000647341658, -0.0548988394, -0.199809119, -0.0127423527, 0.00874199159, -0.127458379, -0.0281507075, 0.0336573385, 0.00614059903}, weighted = 0.633295098, norm = 1.28427604},
    {value = true},
    {dtype = "float32", shape = {7}, static = {7}, samples = {-0.648026705, 0.417421162, -0.739804029, 0.0775613263, -0.560424805, 0.244561151, 0.514794171}, weighted = 0.738569803, norm = 1.33656424},
    {value = true},
    {dtype = "float32", shape = {7, 2}, static = {7, 2}, samples = {0.196392283, -0.0343703292, -0.187491208, 0.0953763276, 0.0726125985, -0.0202844553, -0.0487979762, 0.0194056313, 0.049346637, -0.0560043938, 0.125883266, -0.0451812223, 0.0871085674, -0.0265994966}, weighted = 0.0633744462, norm = 0.352416902},
    {value = true},
    {dtype = "float32", shape = {2}, static = {2}, samples = {0.695755363, -0.43928811}, weighted = 0.458406984, norm = 0.822830218},
    {value = {"conv2d/kernel:0", "conv2d/bias:0", "separable_conv2d/depthwise_kernel:0", "separable_conv2d/pointwise_kernel:0", "separable_conv2d/bias:0", "conv2d_transpose/kernel:0", "conv2d_transpose/bias:0", "dense/kernel:0", "dense/bias:0", "dense_1/kernel:0", "dense_1/bias:0"}},
  },
},
{
  title = "names of layer objects, their scopes and their outputs",
  seed = 1027614812,
  body = function()
    x = f(2, 3)
    a = cg.layers.Dense(3, {activation = cg.nn.relu})
    b = cg.layers.Dense(3)
    c = cg.layers.Dense(3, {name = "c"})
    again = cg.layers.Dense(3, {name = "c"})
    names({a, b, c, again})
    names({b(x), a(x), b(x), c(x), again(x), cg.layers.Dense(2):apply(x)})
    same({a.scope_name, b.scope_name, again.scope_name})
    names(cg.global_variables())
    names(a.weights)
    same(a:count_params())
  end,
  expected = {
    {value = {"dense_1", "dense_2", "c", "c"}},
    {value = {"dense/BiasAdd:0", "dense_1/Relu:0", "dense/BiasAdd_1:0", "c/BiasAdd:0", "c_1/BiasAdd:0", "dense_2/BiasAdd:0"}},
    {value = {"dense_1", "dense", "c_1"}},
    {value = {"dense/kernel:0", "dense/bias:0", "dense_1/kernel:0", "dense_1/bias:0", "c/kernel:0", "c/bias:0", "c_1/kernel:0", "c_1/bias:0", "dense_2/kernel:0", "dense_2/bias:0"}},
    {value = {"dense_1/kernel:0", "dense_1/bias:0"}},
    {value = 12},
  },
},
{
  title = "a layer function with a name needs reuse the second time",
  seed = 1027663083,
  body = function()
    x = f(2, 3)
    a = cg.layers.dense(x, 3, {name = "h", kernel_initializer = init(3, 3), kernel_regularizer = cg.l2_regularizer(0.5)})
    b = cg.layers.dense(a, 3, {name = "h", reuse = true, kernel_regularizer = cg.l2_regularizer(0.5)})
    c = cg.layers.dense(b, 3, {name = "h", reuse = cg.AUTO_REUSE})
    names({a, b, c})
    names(cg.global_variables())
    grad(c)
    check(cg.stack(cg.get_collection(cg.GraphKeys.REGULARIZATION_LOSSES)))
    fails(function() return cg.layers.dense(x, 3, {name = "h"}) end)
    fails(function() return cg.layers.dense(x, 3, {name = "other", reuse = true}) end)
    fails(function() return cg.layers.dense(x, 4, {name = "h", reuse = true}) end)
  end,
  expected = {
    {value = {"h/BiasAdd:0", "h_1/BiasAdd:0", "h_2/BiasAdd:0"}},
    {value = {"h/kernel:0", "h/bias:0"}},
    {dtype = "float32", shape = {2, 3}, static = {2, 3}, samples = {0.0976649076, 0.00482001528, 0.0143426424, 0.0271827653, 0.0276543982, 0.0191981662}, weighted = 0.0547594668, norm = 0.107887053},
    {value = true},
    {dtype = "float32", shape = {2, 3}, static = {2, 3}, samples = {0.0497886464, -0.00173733605, 0.020473348, -0.00731467316, 0.0876084492, -0.0142690334}, weighted = -0.0137407769, norm = 0.104083792},
    {value = true},
    {dtype = "float32", shape = {3, 3}, static = {3, 3}, samples = {-0.0156223886, 0.319993585, -0.0633036569, -0.31502676, 0.102039352, -0.202920914, -0.162280619, 0.161815211, -0.124331184}, weighted = 0.355496283, norm = 0.570487071},
    {value = true},
    {dtype = "float32", shape = {3}, static = {3}, samples = {0.801071763, -0.360185862, 0.839668334}, weighted = 0.257037191, norm = 1.21511017},
    {dtype = "float32", shape = {1}, static = {1}, samples = {0.133224174}, weighted = 0.133224174, norm = 0.133224174},
    {fails = true},
    {fails = true},
    {fails = true},
  },
},
{
  title = "unnamed layers are found again in a reused scope",
  seed = 1027711354,
  body = function()
    x = f(2, 3)
    cg.variable_scope("net", {initializer = cg.constant_initializer(0.25)}, function()
      a = cg.layers.dense(cg.layers.dense(x, 4), 2)
    end)
    cg.variable_scope("net", {reuse = true}, function()
      b = cg.layers.dense(cg.layers.dense((x * 2), 4), 2)
    end)
    cg.name_scope("ops", function()
      c = cg.layers.dense(x, 1, {kernel_initializer = init(3, 1)})
    end)
    names({a, b, c})
    names(cg.global_variables())
    grad(((a + b) + c))
  end,
  expected = {
    {value = {"net/dense_1/BiasAdd:0", "net_1/dense_1/BiasAdd:0", "ops/dense/BiasAdd:0"}},
    {value = {"net/dense/kernel:0", "net/dense/bias:0", "net/dense_1/kernel:0", "net/dense_1/bias:0", "dense/kernel:0", "dense/bias:0"}},
    {dtype = "float32", shape = {2, 2}, static = {2, 2}, samples = {-0.279954553, -0.279954553, 0.309949666, 0.309949666}, weighted = -0.86704706, norm = 0.590666314},
    {value = true},
    {dtype = "float32", shape = {2, 3}, static = {2, 3}, samples = {-0.0187019724, -0.0236831754, -0.010155784, 0.00759685878, 0.00962025486, 0.00412534317}, weighted = -0.0399105969, norm = 0.0343667942},
    {value = true},
    {dtype = "float32", shape = {3, 4}, static = {3, 4}, samples = {0.00501256622, 0.00501256622, 0.00501256622, 0.00501256622, 0.0187111199, 0.0187111199, 0.0187111199, 0.0187111199, -0.00702129863, -0.00702129863, -0.00702129863, -0.00702129863}, weighted = 0.0391011651, norm = 0.041208274},
    {value = true},
    {dtype = "float32", shape = {4}, static = {4}, samples = {-0.0116113722, -0.0116113722, -0.0116113722, -0.0116113722}, weighted = -0.00155781622, norm = 0.0232227445},
    {value = true},
    {dtype = "float32", shape = {4, 2}, static = {4, 2}, samples = {-0.590590119, 0.607292533, -0.590590119, 0.607292533, -0.590590119, 0.607292533, -0.590590119, 0.607292533}, weighted = -0.168837888, norm = 1.69422656},
    {value = true},
    {dtype = "float32", shape = {2}, static = {2}, samples = {-1.24298227, 1.19653678}, weighted = -0.596490687, norm = 1.72531307},
    {value = true},
    {dtype = "float32", shape = {3, 1}, static = {3, 1}, samples = {0.00668342132, 0.0249481592, -0.00936173182}, weighted = 0.0240588244, norm = 0.0274721822},
    {value = true},
    {dtype = "float32", shape = {1}, static = {1}, samples = {-0.0232227445}, weighted = -0.0232227445, norm = 0.0232227445},
  },
},
{
  title = "regularizers of the scope, the layer and its activity",
  seed = 1027759625,
  body = function()
    cg.variable_scope("s", {regularizer = cg.l1_regularizer(0.25)}, function()
      layer = cg.layers.Dense(2, {kernel_initializer = init(3, 2), bias_initializer = init(2), kernel_regularizer = cg.l2_regularizer(0.5), activity_regularizer = cg.l2_regularizer(2)})
      layer(f(4, 3))
      layer(f(5, 3))
    end)
    grad(cg.sort(cg.stack(cg.get_collection(cg.GraphKeys.REGULARIZATION_LOSSES))))
    check(cg.losses.get_regularization_loss("s/dense"))
  end,
  expected = {
    {dtype = "float32", shape = {5}, static = {5}, samples = {0.0842719227, 0.17886138, 0.313705266, 0.363639921, 0.395034313}, weighted = -0.567848767, norm = 0.652526049},
    {value = true},
    {dtype = "float32", shape = {4, 3}, static = {4, 3}, samples = {-0.00967447739, 0.00223735673, -0.0175479837, -0.0444668457, -0.0101397987, 0.0236006975, -0.0518954173, -0.0125027411, 0.0309584942, -0.0109595265, 0.00535546942, -0.0342790335}, weighted = -0.0022373253, norm = 0.0904177386},
    {value = true},
    {dtype = "float32", shape = {5, 3}, static = {5, 3}, samples = {0.00508281915, -0.00264302199, 0.016710937, 0.00432963762, -0.00408567674, 0.0235983673, -0.00753689231, -0.00845303014, 0.0383776836, 0.00679249037, -0.00141087291, 0.0115038268, 0.000393865659, -0.0041812039, 0.0215935074}, weighted = -0.0228779224, norm = 0.0563017427},
    {value = true},
    {dtype = "float32", shape = {3, 2}, static = {3, 2}, samples = {0.0176699609, -0.468526453, -0.115442857, 0.065596804, 0.0347588584, 0.278582633}, weighted = -0.196071674, norm = 0.562383961},
    {value = true},
    {dtype = "float32", shape = {2}, static = {2}, samples = {0.0165776461, -0.411053777}, weighted = -0.205515657, norm = 0.411387926},
    {dtype = "float32", shape = {}, static = {}, samples = {1.33551288}, weighted = 1.33551288, norm = 1.33551288},
  },
},
{
  title = "frozen layers and constraints",
  seed = 1027807896,
  body = function()
    h = cg.layers.dense(f(4, 3), 3, {trainable = false, kernel_initializer = init(3, 3)})
    layer = cg.layers.Dense(2, {kernel_initializer = init(3, 2), kernel_constraint = function(w) return cg.clip_by_value(w, -0.1, 0.1) end})
    train = cg.train.GradientDescentOptimizer(0.1):minimize(cg.reduce_sum(layer(h)))
    names(cg.trainable_variables())
    run(train)
    check(layer.kernel)
    check(layer.bias)
  end,
  expected = {
    {value = {"dense_1/kernel:0", "dense_1/bias:0"}},
    {dtype = "float32", shape = {3, 2}, static = {3, 2}, samples = {-0.100000001, -0.100000001, -0.100000001, -0.100000001, -0.100000001, 0.100000001}, weighted = 0.0803142846, norm = 0.244948978},
    {dtype = "float32", shape = {2}, static = {2}, samples = {-0.400000006, -0.400000006}, weighted = -0.616120932, norm = 0.565685433},
  },
},
{
  title = "batch normalization of f(4, 3, 5) with momentum=0.7, gamma_initializer=tf.constant_initializer(1.5), beta_initializer=tf.constant_initializer(0.5), training=True",
  seed = 1027856167,
  body = function()
    x = ((f(4, 3, 5) * 3) + 1)
    bn = cg.layers.BatchNormalization({momentum = 0.7, gamma_initializer = cg.constant_initializer(1.5), beta_initializer = cg.constant_initializer(0.5)})
    y = bn(x, {training = true})
    names(cg.global_variables())
    grad(y)
    updates = cg.get_collection(cg.GraphKeys.UPDATE_OPS)
    run(updates)
    run(updates)
    check(bn.moving_mean)
    check(bn.moving_variance)
    grad(y)
    grad(bn(x))
  end,
  expected = {
    {value = {"batch_normalization/gamma:0", "batch_normalization/beta:0", "batch_normalization/moving_mean:0", "batch_normalization/moving_variance:0"}},
    {dtype = "float32", shape = {4, 3, 5}, static = {4, 3, 5}, samples = {-0.0302445292, -0.344157249, 3.51337814, 2.27158952, 0.10616529, 1.20327389, -0.0376584232, -0.647076845, 0.557045162, 1.27136695, 1.31197226, -0.904704571, 1.05288684, -1.05436003, 0.941307783, 2.16248417, -1.95012367, 1.29260623, -2.01190448, -1.00841868, 0.153274268, -1.40084517, 2.39390135, 3.15824175}, weighted = 15.1644407, norm = 12.2453575},
    {value = true},
    {dtype = "float32", shape = {4, 3, 5}, static = {4, 3, 5}, samples = {1.90166867, 1.72497988, -1.59209919, 0.432499498, -2.18056083, -1.22841346, -1.25622749, 0.441743284, -2.07611752, 0.747514009, -0.138714686, -1.00107527, 2.26133299, -0.127717733, 1.1286186, -0.482061446, 0.165120006, -0.811034441, -0.615021229, -0.703671992, 1.312747, 0.529736519, 1.08925343, 0.477501154}, weighted = -2.94995512, norm = 10.1218517},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {-3.46776056, -1.91762447, 0.333578974, -0.827307642, 0.919610977}, weighted = -4.42474481, norm = 4.16461813},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {1.84144545, 1.17276454, -1.34410203, -4.32438898, -0.00206643343}, weighted = 7.31689999, norm = 5.027251},
    {dtype = "float32", shape = {5}, static = {5}, samples = {0.42644462, 0.47907877, 0.251425475, 0.102362342, 0.683741093}, weighted = 0.0324011136, norm = 0.97599497},
    {dtype = "float32", shape = {5}, static = {5}, samples = {1.70047462, 1.7438395, 2.3534019, 2.20970535, 1.51029134}, weighted = -1.51146965, norm = 4.31681229},
    {dtype = "float32", shape = {4, 3, 5}, static = {4, 3, 5}, samples = {-0.0302445292, -0.344157249, 3.51337814, 2.27158952, 0.10616529, 1.20327389, -0.0376584232, -0.647076845, 0.557045162, 1.27136695, 1.31197226, -0.904704571, 1.05288684, -1.05436003, 0.941307783, 2.16248417, -1.95012367, 1.29260623, -2.01190448, -1.00841868, 0.153274268, -1.40084517, 2.39390135, 3.15824175}, weighted = 15.1644407, norm = 12.2453575},
    {value = true},
    {dtype = "float32", shape = {4, 3, 5}, static = {4, 3, 5}, samples = {0.919831932, -0.659559608, 1.56326973, -0.344992042, -2.10193801, -1.29047692, 2.07264853, -1.0115608, -3.04867077, -0.215509892, 1.86433232, 0.750712216, -0.0979309157, -1.44163561, -2.48149872, 1.03144646, 1.83625793, -0.594610095, 0.913258374, 0.829429269, -2.40838647, 1.98426557, 0.968825519, 0.962491989}, weighted = -4.21737646, norm = 12.3037319},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {2.10444593, -4.81055498, -2.56568384, 0.65176326, -1.47592747}, weighted = 0.892483039, norm = 6.06267455},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {0.98332119, -1.32313299, -1.89970958, 1.58081555, -1.22895432}, weighted = 0.297290128, norm = 3.2149346},
    {dtype = "float32", shape = {4, 3, 5}, static = {4, 3, 5}, samples = {0.344764322, -0.315596402, 4.53095531, 2.94339323, 0.505909443, 1.61236608, 0.336006075, -0.693007469, 1.03854775, 1.69720399, 1.93036628, -1.01398885, 1.62430084, -1.20044649, 1.4924891, 2.80745745, -1.92324817, 1.72366643, -1.99623179, -1.14320755, 0.56156075, -1.63213634, 3.20848227, 4.04808378}, weighted = 18.3817872, norm = 15.7968616},
    {value = true},
    {dtype = "float32", shape = {4, 3, 5}, static = {4, 3, 5}, samples = {1.08534551, 0.302049279, -2.87837076, -2.41922522, 1.17944193, 0.906194806, 1.10409307, 2.10643673, -0.0969152823, 1.06341076, 0.579677165, -2.24354434, 2.52986836, 1.35132372, -2.41280985, -0.451557785, -3.40746093, 0.993516803, 0.98249352, 2.21396089, -1.52629554, 1.95489502, 1.2839185, 1.47725999}, weighted = -11.751387, norm = 14.5200325},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {-0.295753628, -3.30952168, -1.74612033, 1.64068937, -0.75100702}, weighted = -2.49063259, norm = 4.16475849},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {-0.457125962, -2.91435289, 2.47370815, -0.388058841, 1.89586627}, weighted = -3.91622893, norm = 4.30889169},
  },
},
{
  title = "batch normalization of f(4, 3, 5) with axis=1, momentum=0.7, gamma_initializer=tf.constant_initializer(1.5), beta_initializer=tf.constant_initializer(0.5), training=True",
  seed = 1027904438,
  body = function()
    x = ((f(4, 3, 5) * 3) + 1)
    bn = cg.layers.BatchNormalization({axis = 1, momentum = 0.7, gamma_initializer = cg.constant_initializer(1.5), beta_initializer = cg.constant_initializer(0.5)})
    y = bn(x, {training = true})
    names(cg.global_variables())
    grad(y)
    updates = cg.get_collection(cg.GraphKeys.UPDATE_OPS)
    run(updates)
    run(updates)
    check(bn.moving_mean)
    check(bn.moving_variance)
    grad(y)
    grad(bn(x))
  end,
  expected = {
    {value = {"batch_normalization/gamma:0", "batch_normalization/beta:0", "batch_normalization/moving_mean:0", "batch_normalization/moving_variance:0"}},
    {dtype = "float32", shape = {4, 3, 5}, static = {4, 3, 5}, samples = {1.59177351, -1.91009855, -0.183600381, -0.652162611, 0.32382673, -1.21729922, 0.484483719, 1.64835286, 2.62146425, -1.61719108, 2.840204, 0.347788393, 1.11318564, 2.56413651, 1.62903762, 0.259516776, 2.28197527, -1.0773567, 1.10671854, 1.75808024, 2.30645299, 1.04347706, -0.435646921, 1.73734999}, weighted = 5.42505247, norm = 12.2458865},
    {value = true},
    {dtype = "float32", shape = {4, 3, 5}, static = {4, 3, 5}, samples = {-0.487124652, 0.996849597, 1.05467522, -1.05459368, 1.67307758, -1.26466346, 0.633023262, -2.15077615, 0.984810054, 0.165741146, -1.66503215, 0.349261969, -0.479602396, -1.54335809, -2.24517012, 1.7740643, -2.19480276, -0.809859574, -2.47254491, 1.28746796, -2.52582312, 1.4285574, 0.816549361, -1.00271165}, weighted = -10.8477846, norm = 10.2097953},
    {value = true},
    {dtype = "float32", shape = {3}, static = {3}, samples = {0.463781446, 0.784982562, 0.717179835}, weighted = 0.589457215, norm = 1.16001628},
    {value = true},
    {dtype = "float32", shape = {3}, static = {3}, samples = {2.06450558, 2.12555623, 0.218649179}, weighted = 3.12195835, norm = 2.97119169},
    {dtype = "float32", shape = {3}, static = {3}, samples = {0.637812495, 0.537426651, 0.427443802}, weighted = 0.750305968, norm = 0.937198158},
    {dtype = "float32", shape = {3}, static = {3}, samples = {2.13541436, 2.25819898, 2.51127267}, weighted = 2.3104663, norm = 3.99574117},
    {dtype = "float32", shape = {4, 3, 5}, static = {4, 3, 5}, samples = {1.59177351, -1.91009855, -0.183600381, -0.652162611, 0.32382673, -1.21729922, 0.484483719, 1.64835286, 2.62146425, -1.61719108, 2.840204, 0.347788393, 1.11318564, 2.56413651, 1.62903762, 0.259516776, 2.28197527, -1.0773567, 1.10671854, 1.75808024, 2.30645299, 1.04347706, -0.435646921, 1.73734999}, weighted = 5.42505247, norm = 12.2458865},
    {value = true},
    {dtype = "float32", shape = {4, 3, 5}, static = {4, 3, 5}, samples = {1.51291084, -1.98253918, 1.24493515, 2.65168762, -1.80569911, 2.02486849, 1.01957405, 1.46704459, -1.94966233, -1.50831735, -0.080575332, 1.90151358, 1.09318411, 1.45380211, 0.390387744, -1.24891043, -0.97961998, 1.5774976, -1.62290275, -1.8017869, 0.802516401, -0.939479291, -1.71909642, -0.877635002}, weighted = -1.34989545, norm = 11.4219573},
    {value = true},
    {dtype = "float32", shape = {3}, static = {3}, samples = {0.507859945, 2.77469039, 0.44689849}, weighted = 1.82105617, norm = 2.85596687},
    {value = true},
    {dtype = "float32", shape = {3}, static = {3}, samples = {2.03100395, -1.58564758, -0.595936239}, weighted = 1.42227189, norm = 2.64469191},
    {dtype = "float32", shape = {4, 3, 5}, static = {4, 3, 5}, samples = {2.47074699, -1.83330369, 0.168328583, -0.41221264, 0.667349994, -1.2685678, 1.10980892, 2.54028702, 3.64375925, -1.60786772, 3.82835007, 0.697449923, 1.88252831, 3.66585064, 2.41415834, 0.717343807, 3.1271193, -1.09277606, 1.87457967, 2.67514992, 3.25346541, 1.68865824, -0.286678821, 2.44297695}, weighted = 6.71464267, norm = 16.4287584},
    {value = true},
    {dtype = "float32", shape = {4, 3, 5}, static = {4, 3, 5}, samples = {0.229628056, -2.36656499, -0.97254914, 0.933318794, 2.69601345, -1.35910857, 1.15401042, 1.77895355, -1.29569137, -1.90578461, -1.89392602, -0.606039584, 0.342263401, 2.07205057, 2.52350545, 0.580168068, 0.648467124, 1.25537336, -0.507118285, -2.64453101, -1.1909349, 1.56888151, -1.68468714, 1.41209078}, weighted = 3.58826373, norm = 12.7612055},
    {value = true},
    {dtype = "float32", shape = {3}, static = {3}, samples = {4.18324709, 7.10121679, -2.37156153}, weighted = 9.00696872, norm = 8.57619614},
    {value = true},
    {dtype = "float32", shape = {3}, static = {3}, samples = {-1.11178803, 0.443664908, 0.848099947}, weighted = -1.22500897, norm = 1.46703262},
  },
},
{
  title = "batch normalization of f(3, 4, 2, 5) with fused=False, momentum=0.7, gamma_initializer=tf.constant_initializer(1.5), beta_initializer=tf.constant_initializer(0.5), training=True",
  seed = 1027952709,
  body = function()
    x = ((f(3, 4, 2, 5) * 3) + 1)
    bn = cg.layers.BatchNormalization({fused = false, momentum = 0.7, gamma_initializer = cg.constant_initializer(1.5), beta_initializer = cg.constant_initializer(0.5)})
    y = bn(x, {training = true})
    names(cg.global_variables())
    grad(y)
    updates = cg.get_collection(cg.GraphKeys.UPDATE_OPS)
    run(updates)
    run(updates)
    check(bn.moving_mean)
    check(bn.moving_variance)
    grad(y)
    grad(bn(x))
  end,
  expected = {
    {value = {"batch_normalization/gamma:0", "batch_normalization/beta:0", "batch_normalization/moving_mean:0", "batch_normalization/moving_variance:0"}},
    {dtype = "float32", shape = {3, 4, 2, 5}, static = {3, 4, 2, 5}, samples = {-1.79292047, 1.69663024, 0.0715702772, 1.41185594, -0.211653441, -0.461776286, 1.78017211, 2.7884326, 1.32352161, -0.958242178, -0.56256026, 1.63190007, 2.99087858, 0.347562313, 0.31705004, 2.81911135, -0.554564238, 2.32137728, -2.52006936, 0.165559411, -1.19727731, -0.21893242, -1.01414263, 1.82651973}, weighted = 5.84964785, norm = 17.3172991},
    {value = true},
    {dtype = "float32", shape = {3, 4, 2, 5}, static = {3, 4, 2, 5}, samples = {-1.05642867, -0.751822233, -2.17179203, 0.845330358, -0.453889221, -1.63466728, 2.67086887, -3.21698093, 2.07346988, 3.47284913, -0.157176331, -0.778597713, -1.17486691, 1.03602755, -0.747574449, 0.608703196, -1.48056471, 1.03143477, 0.352972806, 1.69372821, -0.378888488, -0.994254827, 0.117159203, 1.0949595}, weighted = 6.73151825, norm = 16.266},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {5.74043036, 5.31881332, -1.03286207, 0.137549445, -2.81633902}, weighted = 10.7487289, norm = 8.38211222},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {-3.66244411, 1.30516386, 5.8875556, 0.135638118, -0.329495966}, weighted = -5.32625649, norm = 7.06450464},
    {dtype = "float32", shape = {5}, static = {5}, samples = {0.625020623, 0.635098696, 0.441699594, 0.341102809, 0.515642822}, weighted = 0.109618162, norm = 1.17104155},
    {dtype = "float32", shape = {5}, static = {5}, samples = {1.74733949, 1.47417641, 1.77600718, 1.99504924, 1.76386428}, weighted = -1.32326178, norm = 3.93345033},
    {dtype = "float32", shape = {3, 4, 2, 5}, static = {3, 4, 2, 5}, samples = {-1.79292047, 1.69663024, 0.0715702772, 1.41185594, -0.211653441, -0.461776286, 1.78017211, 2.7884326, 1.32352161, -0.958242178, -0.56256026, 1.63190007, 2.99087858, 0.347562313, 0.31705004, 2.81911135, -0.554564238, 2.32137728, -2.52006936, 0.165559411, -1.19727731, -0.21893242, -1.01414263, 1.82651973}, weighted = 5.84964785, norm = 17.3172991},
    {value = true},
    {dtype = "float32", shape = {3, 4, 2, 5}, static = {3, 4, 2, 5}, samples = {1.720438, -1.99848676, -0.547626078, -0.897310495, -0.911418319, -0.207369938, -0.930952728, 0.606960595, -2.42166233, -0.621590137, -0.755674481, 2.13876629, 0.588989556, 1.83274519, -1.27166772, -1.35997832, 0.0816539973, 1.5205605, 0.86430949, 1.6861093, -0.547247708, 1.01129532, -1.83138692, 2.25054312}, weighted = -11.5298667, norm = 16.9654562},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {-1.62971091, 3.49439931, -0.343157321, 0.81688863, -4.49977398}, weighted = 2.53365987, norm = 5.99164535},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {5.64034462, -2.7244103, 0.843890548, -0.731651247, -6.86234903}, weighted = 9.02701699, norm = 9.3581621},
    {dtype = "float32", shape = {3, 4, 2, 5}, static = {3, 4, 2, 5}, samples = {-1.54212427, 2.60250688, 0.672380388, 2.26427293, 0.335988164, 0.0389106572, 2.70173168, 3.89926934, 2.15935588, -0.550754905, -0.0807931125, 2.52562499, 4.13971949, 1.00018334, 0.963943183, 3.93570733, -0.0712960511, 3.34453535, -2.40577817, 0.784013748, -0.834663212, 0.327342689, -0.617149413, 2.75678015}, weighted = 6.79844524, norm = 22.7596928},
    {value = true},
    {dtype = "float32", shape = {3, 4, 2, 5}, static = {3, 4, 2, 5}, samples = {-0.736185193, -2.03581524, -0.683245897, -1.71310318, 2.98864818, -2.63400245, 1.98221672, -2.45911455, 1.76429176, 2.74079537, -1.6445421, 0.846546054, -3.33266449, 3.30137897, 1.95285952, -0.790890932, -1.30517983, 2.28555894, 3.04318404, 0.502071321, -3.07376814, 2.03517056, -1.63307285, -2.09555626}, weighted = 0.221246472, norm = 20.4901608},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {-3.79376268, -2.64824533, -1.95877516, -0.528453708, -4.76440907}, weighted = -0.772086859, norm = 6.94416992},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {-0.204043329, -1.35218966, -4.25219107, 1.42725933, 1.94848895}, weighted = -1.85169206, norm = 5.07787926},
  },
},
{
  title = "batch normalization of f(3, 4, 2, 5) with axis=2, momentum=0.7, gamma_initializer=tf.constant_initializer(1.5), beta_initializer=tf.constant_initializer(0.5), training=True",
  seed = 1028000980,
  body = function()
    x = ((f(3, 4, 2, 5) * 3) + 1)
    bn = cg.layers.BatchNormalization({axis = 2, momentum = 0.7, gamma_initializer = cg.constant_initializer(1.5), beta_initializer = cg.constant_initializer(0.5)})
    y = bn(x, {training = true})
    names(cg.global_variables())
    grad(y)
    updates = cg.get_collection(cg.GraphKeys.UPDATE_OPS)
    run(updates)
    run(updates)
    check(bn.moving_mean)
    check(bn.moving_variance)
    grad(y)
    grad(bn(x))
  end,
  expected = {
    {value = {"batch_normalization/gamma:0", "batch_normalization/beta:0", "batch_normalization/moving_mean:0", "batch_normalization/moving_variance:0"}},
    {dtype = "float32", shape = {3, 4, 2, 5}, static = {3, 4, 2, 5}, samples = {0.60610038, -1.51253676, 0.474289536, 2.13260961, 2.63204813, 1.60316086, 2.51449609, -1.48274481, 0.495046735, 2.3757143, 2.31288719, -1.11830425, 0.41883266, -0.841581047, -1.49684668, -1.10576582, 2.87492418, 0.588520288, 0.858528912, 2.13451457, 0.195773542, 1.66675591, 0.479908228, 2.17488766}, weighted = 16.2731233, norm = 17.3178124},
    {value = true},
    {dtype = "float32", shape = {3, 4, 2, 5}, static = {3, 4, 2, 5}, samples = {-1.33603084, -2.37404847, 2.4944582, -0.468182921, -0.542045355, 0.10301064, -1.70900095, -0.343961179, -0.382859498, -0.183032542, 2.22666478, 0.434654891, -1.06485236, 1.3539809, 0.666142106, 0.852680147, 1.99436212, -1.34629834, 2.44713235, -0.817789614, 1.92166257, 1.74301136, -0.79931134, -1.95048773}, weighted = -14.8536105, norm = 15.5147767},
    {value = true},
    {dtype = "float32", shape = {2}, static = {2}, samples = {2.3886044, 3.09998631}, weighted = 4.06353416, norm = 3.91348261},
    {value = true},
    {dtype = "float32", shape = {2}, static = {2}, samples = {-1.26412189, 11.9075594}, weighted = 5.16955991, norm = 11.9744718},
    {dtype = "float32", shape = {2}, static = {2}, samples = {0.498451293, 0.59575057}, weighted = 0.820336699, norm = 0.776770515},
    {dtype = "float32", shape = {2}, static = {2}, samples = {1.82017398, 2.1438303}, weighted = 2.97849043, norm = 2.81230184},
    {dtype = "float32", shape = {3, 4, 2, 5}, static = {3, 4, 2, 5}, samples = {0.60610038, -1.51253676, 0.474289536, 2.13260961, 2.63204813, 1.60316086, 2.51449609, -1.48274481, 0.495046735, 2.3757143, 2.31288719, -1.11830425, 0.41883266, -0.841581047, -1.49684668, -1.10576582, 2.87492418, 0.588520288, 0.858528912, 2.13451457, 0.195773542, 1.66675591, 0.479908228, 2.17488766}, weighted = 16.2731233, norm = 17.3178124},
    {value = true},
    {dtype = "float32", shape = {3, 4, 2, 5}, static = {3, 4, 2, 5}, samples = {-2.07896686, -0.188648671, -0.978803873, -0.107983969, 2.18684006, 1.23014021, -1.48062944, -0.915797889, -1.3931334, 0.720072031, -2.08840275, -1.9809916, -2.4014616, -0.175908267, -0.0983911604, -0.846607089, 2.34373641, -0.269527197, 0.0682486072, 2.58208394, -1.01841545, 2.78146958, 0.130023345, 1.20670354}, weighted = 11.7364918, norm = 15.2074581},
    {value = true},
    {dtype = "float32", shape = {2}, static = {2}, samples = {-3.48000431, -5.31551075}, weighted = -6.35198703, norm = 6.35335223},
    {value = true},
    {dtype = "float32", shape = {2}, static = {2}, samples = {-8.38588524, -5.80743361}, weighted = -11.523655, norm = 10.2004586},
    {dtype = "float32", shape = {3, 4, 2, 5}, static = {3, 4, 2, 5}, samples = {1.15930653, -1.38874364, 1.00153518, 3.09401941, 3.58426833, 2.44290876, 3.44356418, -1.35210562, 1.02638054, 3.39298701, 3.20224786, -0.903920412, 0.935156047, -0.563609242, -1.3578198, -0.88850081, 3.87497926, 1.19511437, 1.46145129, 3.09636188, 0.668164968, 2.52111721, 1.00826049, 3.14601231}, weighted = 19.965885, norm = 23.0691281},
    {value = true},
    {dtype = "float32", shape = {3, 4, 2, 5}, static = {3, 4, 2, 5}, samples = {0.49000296, 0.787521958, 0.773569584, -0.433853179, -1.7999959, -0.281704545, 0.65650779, 0.68002069, -1.76393199, 1.40900064, -0.182666808, 2.99202037, 0.988438368, 1.0634948, -1.48833644, -0.682511747, 1.68899632, -0.823276341, 3.06936526, 0.479305655, 1.2600112, -2.39842534, -0.0112696784, 2.06999874}, weighted = 7.91883668, norm = 20.9602697},
    {value = true},
    {dtype = "float32", shape = {2}, static = {2}, samples = {3.52922893, -4.2943058}, weighted = 1.2090056, norm = 5.55846374},
    {value = true},
    {dtype = "float32", shape = {2}, static = {2}, samples = {0.325150549, -4.92468071}, weighted = -2.33566579, norm = 4.93540302},
  },
},
{
  title = "batch normalization of f(3, 4, 2, 5) with axis=1, momentum=0.7, gamma_initializer=tf.constant_initializer(1.5), beta_initializer=tf.constant_initializer(0.5), training=True",
  seed = 1028049251,
  body = function()
    x = ((f(3, 4, 2, 5) * 3) + 1)
    bn = cg.layers.BatchNormalization({axis = 1, momentum = 0.7, gamma_initializer = cg.constant_initializer(1.5), beta_initializer = cg.constant_initializer(0.5)})
    y = bn(x, {training = true})
    names(cg.global_variables())
    grad(y)
    updates = cg.get_collection(cg.GraphKeys.UPDATE_OPS)
    run(updates)
    run(updates)
    check(bn.moving_mean)
    check(bn.moving_variance)
    grad(y)
    grad(bn(x))
  end,
  expected = {
    {value = {"batch_normalization/gamma:0", "batch_normalization/beta:0", "batch_normalization/moving_mean:0", "batch_normalization/moving_variance:0"}},
    {dtype = "float32", shape = {3, 4, 2, 5}, static = {3, 4, 2, 5}, samples = {2.6321454, -0.0978517979, 1.01359797, -1.75277221, 0.340337813, -0.98020941, 2.20582223, -1.63756514, -1.46518648, 0.0388906188, -0.236400202, 1.84657192, 4.2842145, -1.71015143, 1.07800746, -0.748379707, -0.187642992, -1.97989559, -1.21989846, -0.563461423, 2.15441036, -1.08340681, 0.722730458, 2.22257447}, weighted = 14.4203504, norm = 17.3168139},
    {value = true},
    {dtype = "float32", shape = {3, 4, 2, 5}, static = {3, 4, 2, 5}, samples = {0.372903228, 1.52106667, 2.1367588, -0.399347126, 0.164698511, -2.13290167, -1.55512476, 2.73848009, 2.27967119, -2.02795696, 0.17528826, 2.59051394, -1.40861416, -2.96169281, 1.57758987, 1.39286458, 0.675521374, 1.50248361, 0.711815834, -1.36659169, -0.20460251, 1.06487966, -1.48658943, 0.443228692}, weighted = 4.3618011, norm = 18.3308929},
    {value = true},
    {dtype = "float32", shape = {4}, static = {4}, samples = {-5.99551678, -0.836092591, -2.6912322, 4.26476192}, weighted = -9.54939407, norm = 7.87884492},
    {value = true},
    {dtype = "float32", shape = {4}, static = {4}, samples = {2.07257938, -1.45469856, 1.28436422, 6.04821205}, weighted = -5.23556626, norm = 6.6814814},
    {dtype = "float32", shape = {4}, static = {4}, samples = {0.783342719, 0.284017503, 0.113837838, 1.04675829}, weighted = -0.146858082, norm = 1.34274113},
    {dtype = "float32", shape = {4}, static = {4}, samples = {1.35666001, 1.92841625, 1.63860691, 1.63413942}, weighted = 0.0989009131, norm = 3.30374936},
    {dtype = "float32", shape = {3, 4, 2, 5}, static = {3, 4, 2, 5}, samples = {2.6321454, -0.0978517979, 1.01359797, -1.75277221, 0.340337813, -0.98020941, 2.20582223, -1.63756514, -1.46518648, 0.0388906188, -0.236400202, 1.84657192, 4.2842145, -1.71015143, 1.07800746, -0.748379707, -0.187642992, -1.97989559, -1.21989846, -0.563461423, 2.15441036, -1.08340681, 0.722730458, 2.22257447}, weighted = 14.4203504, norm = 17.3168139},
    {value = true},
    {dtype = "float32", shape = {3, 4, 2, 5}, static = {3, 4, 2, 5}, samples = {-2.19690752, 1.53398156, 2.90811634, -0.576553166, -2.31374216, 1.44980741, 2.51880574, 2.66620636, -2.23864937, 0.378224105, 0.507980287, -1.13594794, -0.393808424, 2.86355543, 0.309999943, -1.12099755, 3.27568817, 3.08376002, -2.16829634, 2.64343119, 3.10129309, -2.15871167, 0.681346893, -0.640973568}, weighted = 9.17065822, norm = 19.282475},
    {value = true},
    {dtype = "float32", shape = {4}, static = {4}, samples = {-1.09268951, 0.505200684, -1.49648297, -3.12038946}, weighted = 2.89219039, norm = 3.66408103},
    {value = true},
    {dtype = "float32", shape = {4}, static = {4}, samples = {-1.25404453, -3.4968667, -2.10275769, -1.69879937}, weighted = -0.586555083, norm = 4.5943676},
    {dtype = "float32", shape = {3, 4, 2, 5}, static = {3, 4, 2, 5}, samples = {3.81490397, 0.811066389, 1.40531933, -1.88374579, 0.444102526, -1.0779258, 3.64467955, -0.782526076, -0.693422914, 0.961525202, -0.0808611661, 2.39568043, 4.98971224, -1.91923773, 2.34554744, 0.241728559, 0.712268472, -1.25976145, -1.25018775, -0.469719321, 2.53495526, -1.19686842, 1.93630314, 3.66397595}, weighted = 16.9456776, norm = 23.1594574},
    {value = true},
    {dtype = "float32", shape = {3, 4, 2, 5}, static = {3, 4, 2, 5}, samples = {1.97045302, -3.4341774, 2.15350914, 0.715871453, 0.148418397, 2.07554626, -0.66398561, -2.93779039, 1.63603449, 0.431707442, 1.21053255, -0.975909829, -1.5038048, -0.976369977, 1.87748575, -0.745551527, -2.33061171, 3.06089044, 3.06718612, 0.532777727, -1.19871831, -0.559249043, 1.66486835, -0.129840165}, weighted = 11.1144534, norm = 21.8509464},
    {value = true},
    {dtype = "float32", shape = {4}, static = {4}, samples = {7.20772076, -1.29321587, -4.09239388, 5.79504681}, weighted = 2.47497715, norm = 10.1957786},
    {value = true},
    {dtype = "float32", shape = {4}, static = {4}, samples = {2.67854667, 2.33126736, -1.27326286, 1.4970634}, weighted = 2.98591857, norm = 4.05854862},
  },
},
{
  title = "batch normalization of d(3, 4, 2, 5) with momentum=0.7, gamma_initializer=tf.constant_initializer(1.5), beta_initializer=tf.constant_initializer(0.5), training=True",
  seed = 1028097522,
  body = function()
    x = ((d(3, 4, 2, 5) * 3) + 1)
    bn = cg.layers.BatchNormalization({momentum = 0.7, gamma_initializer = cg.constant_initializer(1.5), beta_initializer = cg.constant_initializer(0.5)})
    y = bn(x, {training = true})
    names(cg.global_variables())
    grad(y)
    updates = cg.get_collection(cg.GraphKeys.UPDATE_OPS)
    run(updates)
    run(updates)
    check(bn.moving_mean)
    check(bn.moving_variance)
    grad(y)
    grad(bn(x))
  end,
  expected = {
    {value = {"batch_normalization/gamma:0", "batch_normalization/beta:0", "batch_normalization/moving_mean:0", "batch_normalization/moving_variance:0"}},
    {dtype = "float64", shape = {3, 4, 2, 5}, static = {3, 4, 2, 5}, samples = {-0.628078398, 2.46104216, 0.776370222, -1.13287185, 2.09158438, 0.562696178, -1.73536189, 0.628646232, -1.37190121, -1.26862584, 1.84240482, -1.27661315, 0.530746058, 1.82336681, 0.0346519261, 1.7166101, -1.6905908, 2.67973994, 1.33823617, 1.06760675, 2.25409679, 0.32770095, 2.70355821, -1.73501456}, weighted = 4.1562691, norm = 17.3178097},
    {value = true},
    {dtype = "float64", shape = {3, 4, 2, 5}, static = {3, 4, 2, 5}, samples = {0.872861321, 0.522764718, 1.80483973, -0.841682057, 1.45089857, 1.79597601, 0.754693992, -0.182822322, 0.371932909, 2.39403854, -1.4547556, -1.33581613, -1.9205154, -0.245068029, -1.31276922, 1.96362825, -0.100072062, 0.568864233, -0.535645719, -2.11052926, -1.75499666, 0.381582582, 0.0378388294, -1.12524723}, weighted = -10.0581429, norm = 15.9857392},
    {value = true},
    {dtype = "float64", shape = {5}, static = {5}, samples = {-1.82194295, 1.16430084, 1.32730622, 0.880173789, -1.99457067}, weighted = -1.31284986, norm = 3.34512069},
    {value = true},
    {dtype = "float64", shape = {5}, static = {5}, samples = {-2.94540256, -1.38086167, 1.85788957, 1.54995989, 0.175892511}, weighted = -6.11405985, norm = 4.05798505},
    {dtype = "float64", shape = {5}, static = {5}, samples = {0.492880069, 0.542542141, 0.0879598265, 0.360755069, 0.585248574}, weighted = 0.00972382585, norm = 1.00880116},
    {dtype = "float64", shape = {5}, static = {5}, samples = {2.11196475, 2.41235049, 1.6129124, 1.88919972, 2.02103267}, weighted = -0.447173761, norm = 4.53155217},
    {dtype = "float64", shape = {3, 4, 2, 5}, static = {3, 4, 2, 5}, samples = {-0.628078398, 2.46104216, 0.776370222, -1.13287185, 2.09158438, 0.562696178, -1.73536189, 0.628646232, -1.37190121, -1.26862584, 1.84240482, -1.27661315, 0.530746058, 1.82336681, 0.0346519261, 1.7166101, -1.6905908, 2.67973994, 1.33823617, 1.06760675, 2.25409679, 0.32770095, 2.70355821, -1.73501456}, weighted = 4.1562691, norm = 17.3178097},
    {value = true},
    {dtype = "float64", shape = {3, 4, 2, 5}, static = {3, 4, 2, 5}, samples = {-1.24579669, 1.71106571, 0.869292139, -0.94507199, -0.945717472, 1.3563389, 0.48653269, 0.575949518, -1.28397775, 0.455459631, -2.67939905, -0.340857299, 0.78163251, -0.429184113, 0.27465675, -1.18006494, -1.64605719, -0.526158746, 0.408531935, 1.92018434, 0.251213471, -1.06115926, 0.453811732, 2.73877517}, weighted = -11.1546613, norm = 16.5728743},
    {value = true},
    {dtype = "float64", shape = {5}, static = {5}, samples = {2.91096589, 1.73526843, 1.9885773, -5.09087452, 3.69928824}, weighted = 5.64290668, norm = 7.41896593},
    {value = true},
    {dtype = "float64", shape = {5}, static = {5}, samples = {0.867945242, -0.444315252, 2.39355794, 0.528216992, 1.74298151}, weighted = -2.03041048, norm = 3.16178151},
    {dtype = "float64", shape = {3, 4, 2, 5}, static = {3, 4, 2, 5}, samples = {-0.395528081, 3.39493798, 1.32778272, -1.01492846, 2.94159952, 1.06559671, -1.75420619, 1.14651988, -1.30822639, -1.18150367, 2.63584691, -1.19130439, 1.02639272, 2.61248656, 0.417666728, 2.4814921, -1.6992704, 3.66328831, 2.01721318, 1.68514079, 3.1410083, 0.777248802, 3.69251421, -1.75378001}, weighted = 5.03254735, norm = 22.3892269},
    {value = true},
    {dtype = "float64", shape = {3, 4, 2, 5}, static = {3, 4, 2, 5}, samples = {2.70405718, -0.107499236, -2.79398117, 1.80525673, 1.93257683, -2.25101303, -1.77770155, 0.337668829, -1.93105326, -0.727485277, 2.48310598, 1.31189066, 2.62446683, -2.79164142, -1.50653003, -0.624074343, 0.887097566, -0.454920167, 3.01231859, 0.535316631, 2.90983958, 1.43116448, 2.93960974, -2.31398825}, weighted = 12.705063, norm = 20.4127151},
    {value = true},
    {dtype = "float64", shape = {5}, static = {5}, samples = {5.71932768, 6.39289944, -2.65657528, 3.77063296, -0.316099019}, weighted = 6.75266916, norm = 9.74447823},
    {value = true},
    {dtype = "float64", shape = {5}, static = {5}, samples = {2.46611418, 1.98109225, -1.78253917, 0.86413625, -0.462043549}, weighted = 3.72482435, norm = 3.76086523},
  },
},
{
  title = "batch normalization of f(3, 2, 2, 3, 4) with momentum=0.7, gamma_initializer=tf.constant_initializer(1.5), beta_initializer=tf.constant_initializer(0.5), training=True",
  seed = 1028145793,
  body = function()
    x = ((f(3, 2, 2, 3, 4) * 3) + 1)
    bn = cg.layers.BatchNormalization({momentum = 0.7, gamma_initializer = cg.constant_initializer(1.5), beta_initializer = cg.constant_initializer(0.5)})
    y = bn(x, {training = true})
    names(cg.global_variables())
    grad(y)
    updates = cg.get_collection(cg.GraphKeys.UPDATE_OPS)
    run(updates)
    run(updates)
    check(bn.moving_mean)
    check(bn.moving_variance)
    grad(y)
    grad(bn(x))
  end,
  expected = {
    {value = {"batch_normalization/gamma:0", "batch_normalization/beta:0", "batch_normalization/moving_mean:0", "batch_normalization/moving_variance:0"}},
    {dtype = "float32", shape = {3, 2, 2, 3, 4}, static = {3, 2, 2, 3, 4}, samples = {1.19038713, -0.346834153, 1.65640044, -0.0554965138, 1.21027362, -0.908776045, -1.99756217, 3.05279064, -2.13562536, -1.50714052, -2.28724933, 0.747810841, -0.800004184, 3.93140745, 2.00874591, -0.544179916, 1.02102685, 0.853815913, 1.70120215, -0.874925137, 2.2035501, 1.91836107, -2.13124585, 0.10038393}, weighted = -2.05776564, norm = 18.9702588},
    {value = true},
    {dtype = "float32", shape = {3, 2, 2, 3, 4}, static = {3, 2, 2, 3, 4}, samples = {1.81846738, 2.09610486, -2.28792477, 1.37403488, 2.22295904, 0.129019037, 2.2589016, 0.707596302, -1.27036238, 1.86962414, -1.57751441, -3.05414009, 0.256501168, 2.37561321, 1.15279734, -2.59764051, -0.873982549, 0.26629898, 2.31757092, 0.327478349, 2.44334316, -1.85852218, -1.22488856, -0.31554997}, weighted = 15.0286127, norm = 19.0619653},
    {value = true},
    {dtype = "float32", shape = {4}, static = {4}, samples = {-1.82274544, 1.33921671, 1.75262916, -2.04723549}, weighted = 0.198233125, norm = 3.51834968},
    {value = true},
    {dtype = "float32", shape = {4}, static = {4}, samples = {-1.4246552, -2.17925286, 1.29688084, 0.677013397}, weighted = -3.81204159, norm = 2.98647493},
    {dtype = "float32", shape = {4}, static = {4}, samples = {0.576801777, 0.740577817, 0.170084387, 0.653180182}, weighted = 0.25951412, norm = 1.1561699},
    {dtype = "float32", shape = {4}, static = {4}, samples = {1.92274737, 1.84237552, 1.72994947, 1.73962939}, weighted = 0.476054072, norm = 3.62082043},
    {dtype = "float32", shape = {3, 2, 2, 3, 4}, static = {3, 2, 2, 3, 4}, samples = {1.19038713, -0.346834153, 1.65640044, -0.0554965138, 1.21027362, -0.908776045, -1.99756217, 3.05279064, -2.13562536, -1.50714052, -2.28724933, 0.747810841, -0.800004184, 3.93140745, 2.00874591, -0.544179916, 1.02102685, 0.853815913, 1.70120215, -0.874925137, 2.2035501, 1.91836107, -2.13124585, 0.10038393}, weighted = -2.05776564, norm = 18.9702588},
    {value = true},
    {dtype = "float32", shape = {3, 2, 2, 3, 4}, static = {3, 2, 2, 3, 4}, samples = {1.71992588, 0.339286268, -2.59578419, 2.88721085, 2.17948675, -0.169824645, -1.49210894, -1.28082538, 1.14210725, 2.71329355, 2.10245109, -2.1866765, -1.84401548, -0.307216763, 1.42177522, 2.80564642, -0.717464864, -2.7500484, -2.57442784, 1.38305342, 2.49562263, -1.17111051, 0.660537124, -1.51299739}, weighted = 6.21583901, norm = 19.7421253},
    {value = true},
    {dtype = "float32", shape = {4}, static = {4}, samples = {1.35016227, -5.89435434, -1.93762851, -0.121311307}, weighted = -0.908135718, norm = 6.35102133},
    {value = true},
    {dtype = "float32", shape = {4}, static = {4}, samples = {-1.92271602, 6.9153161, -0.264154643, 2.35181999}, weighted = -0.404711811, norm = 7.55772907},
    {dtype = "float32", shape = {3, 2, 2, 3, 4}, static = {3, 2, 2, 3, 4}, samples = {1.92210925, -0.303489059, 2.47748423, 0.0370334871, 1.94580913, -0.960300505, -1.87715375, 3.67007565, -2.04169154, -1.6596837, -2.22239065, 0.975958765, -0.449954867, 4.69702435, 2.89739466, -0.534151614, 1.7202729, 1.09986007, 2.53087711, -0.920734763, 3.12955379, 2.3441267, -2.03647232, 0.219230324}, weighted = -2.50389932, norm = 24.9554462},
    {value = true},
    {dtype = "float32", shape = {3, 2, 2, 3, 4}, static = {3, 2, 2, 3, 4}, samples = {-1.41744137, -1.83156037, -2.88191748, 3.41807556, 1.71825075, -2.0191288, -2.90459967, -2.31783843, -3.11206818, -2.89221191, 1.72222543, 2.44087839, -1.55166316, 2.90191174, -2.71805596, 2.86258602, 1.20269346, -0.13348037, -0.167401522, 3.33254743, -3.20566964, -2.13979506, 1.65397704, -2.40819788}, weighted = -6.09127157, norm = 22.2400379},
    {value = true},
    {dtype = "float32", shape = {4}, static = {4}, samples = {-0.731390655, 6.24954128, -2.03422666, 5.54506779}, weighted = -1.9977876, norm = 8.63003786},
    {value = true},
    {dtype = "float32", shape = {4}, static = {4}, samples = {0.0919237286, 0.961152136, 0.0856057405, 2.78488612}, weighted = -2.18140448, norm = 2.94875948},
  },
},
{
  title = "batch normalization of f(3, 4, 2, 5) with axis=[1, 3], momentum=0.7, gamma_initializer=tf.constant_initializer(1.5), beta_initializer=tf.constant_initializer(0.5), training=True",
  seed = 1028194064,
  body = function()
    x = ((f(3, 4, 2, 5) * 3) + 1)
    bn = cg.layers.BatchNormalization({axis = {1, 3}, momentum = 0.7, gamma_initializer = cg.constant_initializer(1.5), beta_initializer = cg.constant_initializer(0.5)})
    y = bn(x, {training = true})
    names(cg.global_variables())
    grad(y)
    updates = cg.get_collection(cg.GraphKeys.UPDATE_OPS)
    run(updates)
    run(updates)
    check(bn.moving_mean)
    check(bn.moving_variance)
    grad(y)
    grad(bn(x))
  end,
  expected = {
    {value = {"batch_normalization/gamma:0", "batch_normalization/beta:0", "batch_normalization/moving_mean:0", "batch_normalization/moving_variance:0"}},
    {dtype = "float32", shape = {3, 4, 2, 5}, static = {3, 4, 2, 5}, samples = {-1.66557813, 2.04789329, 1.20664883, 0.422232151, 3.30135179, -0.231106639, -0.708503962, 3.22336006, 2.71704483, 0.498170316, 1.8122493, -2.23715639, 1.65770507, -0.313376784, 1.78918445, -0.59396553, -0.628059685, 0.0305297226, 2.21266317, -0.416636765, -0.397624612, -1.0169487, 0.0296983272, -0.739772916}, weighted = 4.85576835, norm = 17.3134851},
    {value = true},
    {dtype = "float32", shape = {3, 4, 2, 5}, static = {3, 4, 2, 5}, samples = {-0.110729814, 0.998472691, 1.05291975, -2.76504898, -0.665940285, 2.94199514, -2.13844824, -1.23377597, -0.936089516, -0.753958583, -0.882682264, 0.968202174, 0.0319765806, 2.42528582, 1.85463488, 2.42253447, -1.02047658, 1.82278132, 1.64998734, -0.0233783573, -1.96769714, -2.76562047, -0.112310551, -0.792634368}, weighted = 11.3228173, norm = 20.54497},
    {value = true},
    {dtype = "float32", shape = {1, 4, 1, 5}, static = {1, 4, 1, 5}, samples = {3.31056547, -1.03059566, -2.30935669, 2.24246645, 1.57979453, -0.786602855, 2.36043644, -1.0481751, -0.312657595, -2.47485161, 2.49828529, 1.62355304, -1.30656719, -1.26351023, 2.28679562, 0.317306906, -0.844107389, -1.82259941, 0.533058345, -2.80055761}, weighted = -1.35800604, norm = 8.25008692},
    {value = true},
    {dtype = "float32", shape = {1, 4, 1, 5}, static = {1, 4, 1, 5}, samples = {-0.649645686, 1.40501058, -1.9900341, -0.500812173, 0.851136744, 0.14167349, -0.893332601, -0.240978271, -2.12076569, 0.29219389, 1.82686877, -1.81727743, -2.98316693, -0.0882794261, 0.286213487, -0.452938229, -0.532612205, 0.385625154, 1.20269823, -0.250059515}, weighted = -2.88407863, norm = 5.52867773},
    {dtype = "float32", shape = {1, 4, 1, 5}, static = {1, 4, 1, 5}, samples = {0.157218963, 0.579929233, 0.260486811, -0.348244458, 0.326518953, 0.5061782, 0.537641823, -0.0338982679, 0.451966286, 0.767000556, 0.0919170976, 0.570693612, 0.0759872943, 0.58827424, 1.28457248, 0.353830814, 0.745086432, 0.635957241, -0.0465699993, 0.148517862}, weighted = 0.0209009458, norm = 2.33257166},
    {dtype = "float32", shape = {1, 4, 1, 5}, static = {1, 4, 1, 5}, samples = {1.62031031, 2.90746403, 2.63848734, 1.35483456, 2.5620966, 1.45424867, 1.91756964, 0.53957963, 2.31515408, 2.73776412, 1.2392565, 1.23915827, 2.17610073, 1.76531136, 1.72185755, 1.66600108, 2.38976383, 1.44849789, 2.20713663, 1.21590829}, weighted = 0.25255941, norm = 8.72931824},
    {dtype = "float32", shape = {3, 4, 2, 5}, static = {3, 4, 2, 5}, samples = {-1.66557813, 2.04789329, 1.20664883, 0.422232151, 3.30135179, -0.231106639, -0.708503962, 3.22336006, 2.71704483, 0.498170316, 1.8122493, -2.23715639, 1.65770507, -0.313376784, 1.78918445, -0.59396553, -0.628059685, 0.0305297226, 2.21266317, -0.416636765, -0.397624612, -1.0169487, 0.0296983272, -0.739772916}, weighted = 4.85576835, norm = 17.3134851},
    {value = true},
    {dtype = "float32", shape = {3, 4, 2, 5}, static = {3, 4, 2, 5}, samples = {-0.688264787, 0.239446208, -1.69143069, -2.08928108, -0.43376869, 3.10630655, 2.01794195, 0.21200645, -0.829779625, 0.669127822, -1.94672418, -0.114402831, 0.605166018, 0.088482812, -0.802984536, -1.50913417, -0.401458144, 1.01092887, 3.2805171, 2.5613215, -3.64437151, 0.278184831, 1.75491536, -1.67274606}, weighted = 7.2219861, norm = 23.0125112},
    {value = true},
    {dtype = "float32", shape = {1, 4, 1, 5}, static = {1, 4, 1, 5}, samples = {-0.727389157, -1.19967306, -0.237532645, 2.89662147, -1.76017046, -1.38674057, 1.3310287, 0.685792208, 6.36364784e-05, -1.22383714, -2.18134427, 1.19677639, -0.420433193, -3.83620858, -2.45257711, 1.51031017, 2.08555174, -0.510205328, -1.22636139, -1.11656547}, weighted = -7.73076251, norm = 7.47774082},
    {value = true},
    {dtype = "float32", shape = {1, 4, 1, 5}, static = {1, 4, 1, 5}, samples = {-0.928976774, -1.31269848, -0.523218393, 0.268021047, 0.628973842, -0.467393696, -1.48723507, 0.0421981812, -0.77383858, 0.0953300521, -1.12140393, -1.43515229, -0.602567911, 0.641284823, -1.92639029, 2.20412016, 0.644166827, 0.510257602, -0.100671411, 2.01528883}, weighted = -3.36105066, norm = 4.87595136},
    {dtype = "float32", shape = {3, 4, 2, 5}, static = {3, 4, 2, 5}, samples = {-1.85457134, 2.48811746, 1.91039062, 1.01605093, 3.66887808, -0.177033305, -0.526698709, 4.09863901, 3.2706511, 0.675806642, 2.60085607, -2.01600647, 1.87938237, -0.266603708, 2.41151404, -0.391958773, -0.641253889, 0.128928125, 3.05738139, 0.0596284419, -0.35832727, -1.03260708, 0.341702402, -0.563482642}, weighted = 5.60638768, norm = 21.932297},
    {value = true},
    {dtype = "float32", shape = {3, 4, 2, 5}, static = {3, 4, 2, 5}, samples = {-1.41364706, -1.15122879, -0.138123676, -2.58332014, -0.855269551, 2.57563257, 2.28164673, -0.011023771, -2.53947592, -3.28158665, -1.27210212, -0.470802546, -2.42804408, -0.60466516, -1.83659589, -0.631046414, 0.235341415, -0.0917608589, -3.63472104, 0.708195448, -2.01216769, -1.19133842, -0.339807957, -0.587711334}, weighted = -19.232746, norm = 23.5875602},
    {value = true},
    {dtype = "float32", shape = {1, 4, 1, 5}, static = {1, 4, 1, 5}, samples = {-1.28419232, -0.934556246, -2.0990262, -0.614571631, 0.140968859, -2.25596309, 0.728947222, -0.0851775855, -0.426450968, -1.08397889, -0.624766827, -0.790072441, -1.89597237, 0.144108713, -0.901040971, -0.889676988, 1.18199456, -1.63297868, 1.09216428, -1.96977949}, weighted = -1.65861566, norm = 5.44801774},
    {value = true},
    {dtype = "float32", shape = {1, 4, 1, 5}, static = {1, 4, 1, 5}, samples = {-2.33223343, -3.84617853, 1.2752285, 2.76428866, -0.600858748, -1.98130751, 2.1622014, 0.122748911, -0.959108055, 0.270605147, -1.11759126, 2.64355898, 0.299365759, -0.559030473, 0.374738097, -0.322648704, 1.24369788, 0.833218932, 1.90923738, -1.44688308}, weighted = -6.38432536, norm = 7.50557035},
  },
},
{
  title = "batch normalization of f(3, 4, 2, 5) with center=False, scale=False, epsilon=0.1, training=True",
  seed = 1028242335,
  body = function()
    x = ((f(3, 4, 2, 5) * 3) + 1)
    bn = cg.layers.BatchNormalization({center = false, scale = false, epsilon = 0.1})
    y = bn(x, {training = true})
    names(cg.global_variables())
    grad(y)
    updates = cg.get_collection(cg.GraphKeys.UPDATE_OPS)
    run(updates)
    run(updates)
    check(bn.moving_mean)
    check(bn.moving_variance)
    grad(y)
    grad(bn(x))
  end,
  expected = {
    {value = {"batch_normalization/moving_mean:0", "batch_normalization/moving_variance:0"}},
    {dtype = "float32", shape = {3, 4, 2, 5}, static = {3, 4, 2, 5}, samples = {-0.0197653547, -1.4393841, 0.834289193, 0.868901968, -0.750630796, 0.865210056, -0.250063092, -1.13222957, 0.576018572, -1.49487758, -0.889205337, 0.51678896, -1.4059217, -1.5034126, -0.409283668, 0.440119654, 1.31961036, 2.17021871, -0.36587286, 1.19992888, 0.122177258, 0.364868194, 0.661929429, -0.279414505}, weighted = -13.0169498, norm = 10.7456504},
    {value = true},
    {dtype = "float32", shape = {3, 4, 2, 5}, static = {3, 4, 2, 5}, samples = {-0.999552548, 0.571129978, 0.156343013, 1.68133068, -1.41684723, -0.00992223807, -0.695533514, 1.10631323, -0.915771365, -1.61839306, 1.69256258, -1.67801046, 0.935454369, -1.17942548, -1.39725864, 1.35817492, 1.19521821, -1.22220254, -0.38335374, -0.811049044, 1.36944199, 1.23969412, -0.22931622, 1.25097275}, weighted = -2.65818498, norm = 11.498773},
    {dtype = "float32", shape = {5}, static = {5}, samples = {0.00910090283, 0.0175582431, 0.0194793493, 0.00986833312, 0.0106271524}, weighted = -0.00623455361, norm = 0.0313190636},
    {dtype = "float32", shape = {5}, static = {5}, samples = {1.03286397, 1.03028107, 1.0418762, 1.03638887, 1.02621186}, weighted = -0.540840316, norm = 2.31106161},
    {dtype = "float32", shape = {3, 4, 2, 5}, static = {3, 4, 2, 5}, samples = {-0.0197653547, -1.4393841, 0.834289193, 0.868901968, -0.750630796, 0.865210056, -0.250063092, -1.13222957, 0.576018572, -1.49487758, -0.889205337, 0.51678896, -1.4059217, -1.5034126, -0.409283668, 0.440119654, 1.31961036, 2.17021871, -0.36587286, 1.19992888, 0.122177258, 0.364868194, 0.661929429, -0.279414505}, weighted = -13.0169498, norm = 10.7456504},
    {value = true},
    {dtype = "float32", shape = {3, 4, 2, 5}, static = {3, 4, 2, 5}, samples = {-0.229616106, 0.302070618, 1.22246313, -1.66483963, -0.853704691, 1.60808754, 0.286183745, 0.203191072, -1.26180124, -0.0665225238, 0.0951981023, 0.925688982, 0.49940443, -1.91022491, 0.599425375, -0.748707592, 0.0465397276, -1.37604034, -0.428049713, 1.42145145, 0.642317057, 0.920013249, -1.76847816, 1.53595114}, weighted = 20.35853, norm = 10.9291685},
    {dtype = "float32", shape = {3, 4, 2, 5}, static = {3, 4, 2, 5}, samples = {0.390948594, -1.77658427, 1.69495451, 1.74780285, -0.724967062, 1.7421658, 0.0393204726, -1.30760801, 1.30061626, -1.86131406, -0.936548471, 1.21018207, -1.72549272, -1.87434578, -0.203784138, 1.0931201, 2.43596315, 3.73470736, -0.137502715, 2.25322843, 0.607672513, 0.978223085, 1.43178844, -0.00549452566}, weighted = -19.9290473, norm = 17.9597373},
    {value = true},
    {dtype = "float32", shape = {3, 4, 2, 5}, static = {3, 4, 2, 5}, samples = {-0.103551209, 1.49030244, 1.11537087, -0.931135416, 1.04392517, -1.91749477, 0.758433223, 2.65150166, 0.659673035, 2.04256439, 0.246406406, 1.68777061, 1.90191102, -2.18041563, 1.2765342, -0.481390774, 2.69629622, -2.72127151, -2.67228079, 0.558967113, 2.2071414, 0.920548201, 1.06817436, -2.47810745}, weighted = -11.0326886, norm = 17.9066932},
  },
},
{
  title = "batch normalization of f(3, 4, 2, 5) with epsilon=1e-9, training=True",
  seed = 1028290606,
  body = function()
    x = ((f(3, 4, 2, 5) * 3) + 1)
    bn = cg.layers.BatchNormalization({epsilon = 1e-09})
    y = bn(x, {training = true})
    names(cg.global_variables())
    grad(y)
    updates = cg.get_collection(cg.GraphKeys.UPDATE_OPS)
    run(updates)
    run(updates)
    check(bn.moving_mean)
    check(bn.moving_variance)
    grad(y)
    grad(bn(x))
  end,
  expected = {
    {value = {"batch_normalization/gamma:0", "batch_normalization/beta:0", "batch_normalization/moving_mean:0", "batch_normalization/moving_variance:0"}},
    {dtype = "float32", shape = {3, 4, 2, 5}, static = {3, 4, 2, 5}, samples = {0.845297158, -0.626785457, 0.393462777, 0.925706506, 0.421921641, -2.06910276, -0.472996324, -1.0159539, -0.699585855, 0.242243841, 0.292980075, -2.08569694, -0.0907972008, 0.725988925, 1.41693115, 0.888261437, -0.867535233, 0.483234584, 1.14648831, -1.7330569, 0.311088771, 1.13619661, 0.945489883, -0.513781965}, weighted = 7.07617163, norm = 10.9544508},
    {value = true},
    {dtype = "float32", shape = {3, 4, 2, 5}, static = {3, 4, 2, 5}, samples = {-0.491147816, -0.456248671, -0.0478443615, 1.22429585, -1.12312329, -0.731528401, 0.323356152, -0.68643713, 1.63720322, 0.729980946, 0.0950180367, 0.190323517, 0.432674199, -0.615260661, -0.731305063, 1.36910653, 1.02962315, 1.195382, -1.94119763, -0.885181665, -0.0803302005, 0.18408978, -0.289316177, -0.332131475}, weighted = 1.59657751, norm = 8.93226621},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {4.19112635, -1.02494824, -3.47798514, -3.73473907, 1.20492005}, weighted = 7.99447231, norm = 6.79062205},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {-1.32268083, -4.29556227, 0.485002667, 3.43572235, 2.18307686}, weighted = -8.67370896, norm = 6.08330338},
    {dtype = "float32", shape = {5}, static = {5}, samples = {0.0272821933, 0.0113794077, 0.00990342908, 0.0184155963, 0.00655748649}, weighted = 0.00679167145, norm = 0.0367970341},
    {dtype = "float32", shape = {5}, static = {5}, samples = {1.03081071, 1.04970253, 1.04298639, 1.06132567, 1.04370427}, weighted = -0.568983167, norm = 2.33837497},
    {dtype = "float32", shape = {3, 4, 2, 5}, static = {3, 4, 2, 5}, samples = {0.845297158, -0.626785457, 0.393462777, 0.925706506, 0.421921641, -2.06910276, -0.472996324, -1.0159539, -0.699585855, 0.242243841, 0.292980075, -2.08569694, -0.0907972008, 0.725988925, 1.41693115, 0.888261437, -0.867535233, 0.483234584, 1.14648831, -1.7330569, 0.311088771, 1.13619661, 0.945489883, -0.513781965}, weighted = 7.07617163, norm = 10.9544508},
    {value = true},
    {dtype = "float32", shape = {3, 4, 2, 5}, static = {3, 4, 2, 5}, samples = {0.505056977, 1.41723609, 0.543177247, -1.5411129, 0.653223038, -1.96988797, -0.63768816, -0.962348223, -1.12544727, 0.271270812, -1.43469238, 1.45363712, -1.73204684, 0.412725717, 1.32968616, -0.355581999, 0.756143153, 1.0213511, -1.51827192, 1.48595214, -0.178861395, 2.03921318, -0.951052904, 0.518318117}, weighted = -3.87556567, norm = 10.9371464},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {-1.90383792, 0.59311986, -2.78142786, 0.933475852, 0.0381757021}, weighted = -1.37497888, norm = 3.54761405},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {-1.49525404, -0.737522483, 2.45978093, -0.458625197, -2.11657619}, weighted = -1.07984716, norm = 3.67702028},
    {dtype = "float32", shape = {3, 4, 2, 5}, static = {3, 4, 2, 5}, samples = {2.62452388, 0.358707368, 1.92906451, 2.74828935, 1.97286808, -1.86129451, 0.595418274, -0.240297168, 0.246653721, 1.69630969, 1.77440238, -1.88683641, 1.18369579, 2.44088578, 3.50437784, 2.69065428, -0.0118525671, 2.06724048, 3.08811474, -1.34405613, 1.80227518, 3.07227397, 2.77873969, 0.532641351}, weighted = 13.0598755, norm = 20.922814},
    {value = true},
    {dtype = "float32", shape = {3, 4, 2, 5}, static = {3, 4, 2, 5}, samples = {0.964821815, -1.82245326, 2.44797087, 0.0940043628, 2.8141923, 0.00583159551, -0.3441706, -0.340988725, -2.40330839, 1.11662388, 1.52428257, -1.99802828, -0.146431774, 1.7802155, -1.67613959, -0.474322498, -0.453181505, 0.280770332, -2.72376776, 0.610996187, 0.189418361, 2.80126762, 2.52769065, 1.21213913}, weighted = -5.64561589, norm = 17.6161544},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {8.47615433, -2.87422395, 0.998415291, 1.74971199, -0.530653536}, weighted = 5.12237369, norm = 9.18946537},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {2.02632403, -5.57453108, -3.15633678, 3.44663906, -4.34275341}, weighted = -0.245642139, norm = 8.71106628},
  },
},
{
  title = "batch normalization of f(6, 5) with center=False, training=True",
  seed = 1028338877,
  body = function()
    x = ((f(6, 5) * 3) + 1)
    bn = cg.layers.BatchNormalization({center = false})
    y = bn(x, {training = true})
    names(cg.global_variables())
    grad(y)
    updates = cg.get_collection(cg.GraphKeys.UPDATE_OPS)
    run(updates)
    run(updates)
    check(bn.moving_mean)
    check(bn.moving_variance)
    grad(y)
    grad(bn(x))
  end,
  expected = {
    {value = {"batch_normalization/gamma:0", "batch_normalization/moving_mean:0", "batch_normalization/moving_variance:0"}},
    {dtype = "float32", shape = {6, 5}, static = {6, 5}, samples = {-1.16310608, -1.68790877, -0.0138140917, 0.922052145, 0.821727216, 0.627016068, 0.452658772, -1.14080143, 0.550608337, 0.332472324, 1.72710085, -0.319127589, 1.41137934, 1.1965766, -1.5268507, 1.46399653, -1.2356739, 0.508134127, 0.0497525334, -1.22830558, -0.384935021, -0.976290762, -0.688847005, 0.302185923}, weighted = -3.64421052, norm = 5.47567887},
    {value = true},
    {dtype = "float32", shape = {6, 5}, static = {6, 5}, samples = {0.562663913, -0.127362281, 1.09550905, 0.216750443, 0.513900757, -1.09262574, 0.105660751, -0.406957805, -0.455903292, 1.55596125, 0.126948863, -0.25795567, -0.250356406, -0.470575511, -0.485036105, 0.745179355, -0.815644145, 0.43881911, -2.12422991, 1.13974118, 0.445339322, -0.304215968, 1.28114688, -1.43675721}, weighted = 3.72738151, norm = 4.27943918},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {-0.173631594, 2.38646698, 2.89195776, 2.7707746, -1.54679501}, weighted = -1.81969043, norm = 4.9151357},
    {dtype = "float32", shape = {5}, static = {5}, samples = {0.022495497, 0.0415155515, 0.0180094913, 0.00653014099, 0.0433633439}, weighted = 0.00262288869, norm = 0.066910033},
    {dtype = "float32", shape = {5}, static = {5}, samples = {1.04946172, 1.00894797, 1.0117166, 1.01725388, 1.0092417}, weighted = -0.493182131, norm = 2.27953738},
    {dtype = "float32", shape = {6, 5}, static = {6, 5}, samples = {-1.16310608, -1.68790877, -0.0138140917, 0.922052145, 0.821727216, 0.627016068, 0.452658772, -1.14080143, 0.550608337, 0.332472324, 1.72710085, -0.319127589, 1.41137934, 1.1965766, -1.5268507, 1.46399653, -1.2356739, 0.508134127, 0.0497525334, -1.22830558, -0.384935021, -0.976290762, -0.688847005, 0.302185923}, weighted = -3.64421052, norm = 5.47567887},
    {value = true},
    {dtype = "float32", shape = {6, 5}, static = {6, 5}, samples = {-1.48155987, 0.195365995, -1.28558719, 0.178399473, 0.520183504, 0.336976171, -0.384262651, 0.35758239, 0.64936769, -2.10400581, 0.925921917, -1.39983273, -0.736414671, 1.14558125, 0.0618790984, -0.919680476, 1.25273311, -0.0882776007, -1.19265699, -0.394826651, -0.204309762, 0.514361322, 1.87470603, 2.17835832}, weighted = -0.67722476, norm = 5.88930164},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {-1.03428531, 3.35365319, -1.48676455, 0.0990913734, -0.712930322}, weighted = 1.76431625, norm = 3.87882629},
    {dtype = "float32", shape = {6, 5}, static = {6, 5}, samples = {-1.03797746, 0.0116714872, 0.864095509, 1.56759715, 2.57803202, 2.78606462, 1.44854975, -1.22643912, 2.08410215, 2.43305969, 3.04532623, -0.113521174, 3.65227246, 3.46867204, -1.03162146, 2.30163479, -1.17018306, 2.64358687, 0.943739533, -1.34495914, 0.379710346, 0.864531994, 0.0183318574, 0.728018224}, weighted = -6.09732696, norm = 11.0381917},
    {value = true},
    {dtype = "float32", shape = {6, 5}, static = {6, 5}, samples = {-0.524459541, 1.73689497, 2.81918406, 0.340384632, -0.080000408, 1.91663694, 2.72934103, -1.20851433, 2.00829196, -1.48306942, 0.375072181, 1.7774266, -1.714504, -1.75798452, 0.943962395, -0.264158964, -2.76707458, -1.16792738, 1.24188936, -1.26014435, 0.129649863, 1.32052135, 2.10934353, 0.4349747}, weighted = 8.47406634, norm = 8.51964662},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {0.529199362, -2.10774159, 2.60598803, 1.08224249, 1.11911368}, weighted = -3.49700542, norm = 3.73329137},
  },
},
{
  title = "batch normalization of f(6, 5) with scale=False, training=True",
  seed = 1028387148,
  body = function()
    x = ((f(6, 5) * 3) + 1)
    bn = cg.layers.BatchNormalization({scale = false})
    y = bn(x, {training = true})
    names(cg.global_variables())
    grad(y)
    updates = cg.get_collection(cg.GraphKeys.UPDATE_OPS)
    run(updates)
    run(updates)
    check(bn.moving_mean)
    check(bn.moving_variance)
    grad(y)
    grad(bn(x))
  end,
  expected = {
    {value = {"batch_normalization/beta:0", "batch_normalization/moving_mean:0", "batch_normalization/moving_variance:0"}},
    {dtype = "float32", shape = {6, 5}, static = {6, 5}, samples = {0.197542489, 0.13439703, -0.706981242, -0.989844441, -1.27441978, -0.485907078, -1.50626206, 0.976491511, 0.90920347, -1.6774683, -0.482563615, -0.722486258, -1.41863251, 1.13890171, 0.766451776, 1.73391843, 0.448919713, 1.23018861, 1.48817396, -0.367205381, 1.13738656, -0.340112686, 0.441181004, -0.630873859}, weighted = -5.57115058, norm = 5.4755999},
    {value = true},
    {dtype = "float32", shape = {6, 5}, static = {6, 5}, samples = {0.123251975, -1.41689432, 0.437629402, 1.56274259, -0.259558618, -0.134408548, -0.192360565, -1.30528152, -2.00304413, -0.720299244, 0.00466270745, -0.295751542, 0.375951737, -0.129244417, 0.400119513, 1.22235572, 0.0105795264, -0.0789812505, 0.00245046616, -0.975572824, 1.75281906, 2.47982764, -0.652501702, -0.208492488}, weighted = 4.77013286, norm = 5.68400972},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {1.44999242, 0.0217089653, 0.862846136, 1.85421777, 1.83823991}, weighted = -1.93456433, norm = 3.10881042},
    {dtype = "float32", shape = {5}, static = {5}, samples = {0.0182763152, 0.0533300936, 0.0228726733, -0.00721000042, 0.0125081129}, weighted = 0.0365342952, norm = 0.062527744},
    {dtype = "float32", shape = {5}, static = {5}, samples = {1.02813148, 1.00068891, 1.0489018, 1.00231099, 1.02938247}, weighted = -0.532820797, norm = 2.28536282},
    {dtype = "float32", shape = {6, 5}, static = {6, 5}, samples = {0.197542489, 0.13439703, -0.706981242, -0.989844441, -1.27441978, -0.485907078, -1.50626206, 0.976491511, 0.90920347, -1.6774683, -0.482563615, -0.722486258, -1.41863251, 1.13890171, 0.766451776, 1.73391843, 0.448919713, 1.23018861, 1.48817396, -0.367205381, 1.13738656, -0.340112686, 0.441181004, -0.630873859}, weighted = -5.57115058, norm = 5.4755999},
    {value = true},
    {dtype = "float32", shape = {6, 5}, static = {6, 5}, samples = {0.975823522, 2.69223905, -1.4204334, -1.61978984, -0.40196687, 1.95894563, 1.1138252, 2.18418622, -0.331857502, -2.63115048, -0.171828836, 1.1860466, -0.134430662, -1.58313382, 0.14440687, -1.68739462, 0.685563684, -1.38267243, 0.316367894, 0.0163559318, -0.793131888, 0.945771694, 0.0176624358, -0.0794048309}, weighted = 10.1064444, norm = 6.58584334},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {-2.27140284, -1.46560144, -2.36459637, 2.23115993, -0.89542836}, weighted = -3.70279193, norm = 4.3218562},
    {dtype = "float32", shape = {6, 5}, static = {6, 5}, samples = {1.189888, 2.76101303, -0.183716699, -1.39899731, -1.06480527, 2.13029122, -1.63436198, 0.675876915, 2.27998185, 0.918718338, 0.223587349, -1.11688137, -1.28570473, 3.78238797, 2.49047303, 1.47511232, 1.57493758, 3.8752079, 3.80035424, -0.741989672, 2.62950349, 2.27853417, 1.90012658, -1.02021217}, weighted = -7.1129772, norm = 10.8345083},
    {value = true},
    {dtype = "float32", shape = {6, 5}, static = {6, 5}, samples = {2.72295499, -1.48657894, 1.93166935, 1.74986827, 2.14235353, -0.767953634, 0.104525827, 0.0646896139, -2.70136786, -2.4525888, 0.534579992, 2.129632, 0.334180564, -2.20375776, -1.7795285, 2.29932904, -1.49889112, -2.16458249, -2.78008556, -2.53362489, 0.687749088, 2.15374184, 0.481093407, -0.970360816}, weighted = 20.6309391, norm = 10.3469735},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {0.570458293, -2.30918741, -0.51496911, 0.91468811, 1.16417336}, weighted = -2.12938708, norm = 2.84866922},
  },
},
{
  title = "batch normalization of f(6, 5) with trainable=False, momentum=0.7, gamma_initializer=tf.constant_initializer(1.5), beta_initializer=tf.constant_initializer(0.5), training=True",
  seed = 1028435419,
  body = function()
    x = ((f(6, 5) * 3) + 1)
    bn = cg.layers.BatchNormalization({trainable = false, momentum = 0.7, gamma_initializer = cg.constant_initializer(1.5), beta_initializer = cg.constant_initializer(0.5)})
    y = bn(x, {training = true})
    names(cg.global_variables())
    grad(y)
    updates = cg.get_collection(cg.GraphKeys.UPDATE_OPS)
    run(updates)
    run(updates)
    check(bn.moving_mean)
    check(bn.moving_variance)
    grad(y)
    grad(bn(x))
  end,
  expected = {
    {value = {"batch_normalization/gamma:0", "batch_normalization/beta:0", "batch_normalization/moving_mean:0", "batch_normalization/moving_variance:0"}},
    {dtype = "float32", shape = {6, 5}, static = {6, 5}, samples = {2.75120687, -0.0614162087, -1.69924223, 0.124667048, 0.908091605, 1.51665318, 0.354304552, 1.16350555, 1.95264053, -0.159453511, 2.20708585, 2.53174686, -0.343860388, -1.21880317, -0.530673146, -0.92156291, -1.35672522, -0.397136331, 0.0557017922, -1.73239565, -0.91135323, 3.3201561, 2.61282301, 1.83403921}, weighted = 9.28861871, norm = 8.65893317},
    {value = true},
    {dtype = "float32", shape = {6, 5}, static = {6, 5}, samples = {-0.899367213, -1.63843775, 0.172932923, -3.89220428, 1.22183704, 0.19792977, -1.13968396, 0.662527323, 0.151626736, -1.7177043, -0.211709887, -0.197788954, 0.251936913, 1.42049098, 0.531131983, 2.32264137, -1.11511433, 1.26797259, 0.0964333713, -0.0932770371, 0.389080703, 0.469748229, 0.550896168, 1.19810104}, weighted = -0.853935779, norm = 6.56146344},
    {dtype = "float32", shape = {5}, static = {5}, samples = {0, 0, 0, 0, 0}, weighted = 0, norm = 0},
    {dtype = "float32", shape = {5}, static = {5}, samples = {1, 1, 1, 1, 1}, weighted = -0.519480648, norm = 2.23606798},
    {dtype = "float32", shape = {6, 5}, static = {6, 5}, samples = {2.75120687, -0.0614162087, -1.69924223, 0.124667048, 0.908091605, 1.51665318, 0.354304552, 1.16350555, 1.95264053, -0.159453511, 2.20708585, 2.53174686, -0.343860388, -1.21880317, -0.530673146, -0.92156291, -1.35672522, -0.397136331, 0.0557017922, -1.73239565, -0.91135323, 3.3201561, 2.61282301, 1.83403921}, weighted = 9.28861871, norm = 8.65893317},
    {value = true},
    {dtype = "float32", shape = {6, 5}, static = {6, 5}, samples = {-2.41875648, 0.29641369, 0.961667776, 0.576780558, 2.16651011, 0.140474081, 0.889431059, -0.310870975, 1.30348134, 1.83263803, -0.253341734, 0.508360326, 0.228736341, -1.80597103, 0.562313497, 0.115900204, -2.36697769, 0.151314855, -3.05755997, -0.209749103, 1.08700597, -0.614870131, 0.89748913, -0.680420637}, weighted = 3.51704021, norm = 7.03555208},
    {dtype = "float32", shape = {6, 5}, static = {6, 5}, samples = {5.73552036, -0.129531682, -1.32657623, 2.8906858, 2.31615019, 2.7930069, 2.33015895, 4.35400629, 4.2540102, -0.311093926, 5.62939215, 6.28132725, -0.00648659468, -2.27297878, 0.754285812, 1.4169538, -1.885566, -0.751275659, 1.79843915, 0.274805039, -1.05930638, 6.13304186, 6.35188532, 5.29852772}, weighted = 14.1528788, norm = 18.4476781},
    {value = true},
    {dtype = "float32", shape = {6, 5}, static = {6, 5}, samples = {0.093242988, 1.91727102, 1.68141949, -4.2548008, -2.35582829, 3.80307341, -3.79675627, 2.02262068, -2.30765414, 3.86973095, 1.07655537, 3.70724726, 3.65105987, -3.96481156, 2.10386372, -1.68991983, -0.307500184, 4.25922537, -1.41975248, 3.29229712, 1.89281702, 4.47383308, -1.70436466, -3.57250261}, weighted = 8.60004803, norm = 16.1056676},
  },
},
{
  title = "batch normalization of f(3, 4, 2, 5) with trainable=False, momentum=0.7, gamma_initializer=tf.constant_initializer(1.5), beta_initializer=tf.constant_initializer(0.5), training=True",
  seed = 1028483690,
  body = function()
    x = ((f(3, 4, 2, 5) * 3) + 1)
    bn = cg.layers.BatchNormalization({trainable = false, momentum = 0.7, gamma_initializer = cg.constant_initializer(1.5), beta_initializer = cg.constant_initializer(0.5)})
    y = bn(x, {training = true})
    names(cg.global_variables())
    grad(y)
    updates = cg.get_collection(cg.GraphKeys.UPDATE_OPS)
    run(updates)
    run(updates)
    check(bn.moving_mean)
    check(bn.moving_variance)
    grad(y)
    grad(bn(x))
  end,
  expected = {
    {value = {"batch_normalization/gamma:0", "batch_normalization/beta:0", "batch_normalization/moving_mean:0", "batch_normalization/moving_variance:0"}},
    {dtype = "float32", shape = {3, 4, 2, 5}, static = {3, 4, 2, 5}, samples = {-1.03292072, 2.73281431, 1.91611445, -0.172250152, 0.425375521, 0.45813638, 2.19768572, -2.35854936, 1.04510236, -2.16808701, 0.317528814, 2.61621761, 0.681581497, 1.7082386, -0.0236648619, 2.34914207, 0.897572041, -0.0877948627, -2.44462633, 0.912862897, -0.120043002, -1.26266515, 1.34379625, 2.06843042}, weighted = -4.9154821, norm = 17.3179531},
    {value = true},
    {dtype = "float32", shape = {3, 4, 2, 5}, static = {3, 4, 2, 5}, samples = {-1.7794466, -1.33509874, -0.980380058, -0.128354102, 1.94929624, -0.0923255011, 0.225910187, -3.2572279, -1.7177093, -0.788037062, 3.02173376, 0.791572094, -1.92729592, 0.148514494, 1.06323123, -1.97636485, 2.72861242, -1.77602756, 1.64344168, -1.3931427, 2.79501748, 1.33780873, 1.10904872, 0.337223053}, weighted = 6.59474534, norm = 16.1961736},
    {dtype = "float32", shape = {5}, static = {5}, samples = {0, 0, 0, 0, 0}, weighted = 0, norm = 0},
    {dtype = "float32", shape = {5}, static = {5}, samples = {1, 1, 1, 1, 1}, weighted = -0.519480648, norm = 2.23606798},
    {dtype = "float32", shape = {3, 4, 2, 5}, static = {3, 4, 2, 5}, samples = {-1.03292072, 2.73281431, 1.91611445, -0.172250152, 0.425375521, 0.45813638, 2.19768572, -2.35854936, 1.04510236, -2.16808701, 0.317528814, 2.61621761, 0.681581497, 1.7082386, -0.0236648619, 2.34914207, 0.897572041, -0.0877948627, -2.44462633, 0.912862897, -0.120043002, -1.26266515, 1.34379625, 2.06843042}, weighted = -4.9154821, norm = 17.3179531},
    {value = true},
    {dtype = "float32", shape = {3, 4, 2, 5}, static = {3, 4, 2, 5}, samples = {1.74405706, 2.15395975, 0.0814591721, 1.32685041, 1.82640576, -1.57914376, -2.07155085, 1.17251551, -1.81086469, -0.932896018, -2.59482145, 0.253928781, -1.01385391, 0.750789762, 2.38739014, -0.633155704, -1.38157022, 2.15719938, -1.62246788, 2.44679928, -2.39091921, -0.139105469, 1.01490188, -1.14590931}, weighted = -2.10998451, norm = 14.5288316},
    {dtype = "float32", shape = {3, 4, 2, 5}, static = {3, 4, 2, 5}, samples = {0.138397947, 5.72439623, 4.51292372, 1.41509521, 2.30159831, 2.35019493, 4.93059921, -1.82800663, 3.22088575, -1.54547954, 2.14162135, 5.55143881, 2.68164802, 4.20456553, 1.63550305, 5.15526581, 3.00204301, 1.54037416, -1.9556911, 3.02472496, 1.49253809, -0.202399313, 3.66396093, 4.73886538}, weighted = -8.07246963, norm = 37.9747189},
    {value = true},
    {dtype = "float32", shape = {3, 4, 2, 5}, static = {3, 4, 2, 5}, samples = {-0.991415381, 3.60351324, 2.51627469, -2.33663607, -3.23593283, 3.28820038, 1.53500962, -1.52867854, 4.48459101, 4.45633411, 1.0327903, 1.00680208, -4.25881815, 0.479998946, -2.91394114, -0.53729701, -2.66848493, 1.51570487, -3.67311239, 1.08233273, -3.65098667, -2.54678941, 3.42426586, -1.94339323}, weighted = -23.2457754, norm = 28.3761867},
  },
},
{
  title = "batch normalization of f(6, 5) with virtual_batch_size=3, momentum=0.7, gamma_initializer=tf.constant_initializer(1.5), beta_initializer=tf.constant_initializer(0.5), training=True",
  seed = 1028531961,
  body = function()
    x = ((f(6, 5) * 3) + 1)
    bn = cg.layers.BatchNormalization({virtual_batch_size = 3, momentum = 0.7, gamma_initializer = cg.constant_initializer(1.5), beta_initializer = cg.constant_initializer(0.5)})
    y = bn(x, {training = true})
    names(cg.global_variables())
    grad(y)
    updates = cg.get_collection(cg.GraphKeys.UPDATE_OPS)
    run(updates)
    run(updates)
    check(bn.moving_mean)
    check(bn.moving_variance)
    grad(y)
    grad(bn(x))
  end,
  expected = {
    {value = {"batch_normalization/gamma:0", "batch_normalization/beta:0", "batch_normalization/moving_mean:0", "batch_normalization/moving_variance:0"}},
    {dtype = "float32", shape = {6, 5}, static = {6, 5}, samples = {-1.22816777, -1.5638603, 0.83386445, 1.00859833, -1.31191385, 1.17050648, -1.31570482, 2.31198215, 0.301112652, 1.95463622, 2.14668393, 2.02027988, 0.451343298, -1.57662821, 0.474366665, -1.35641348, 2.42705488, 1.10922384, -1.48054755, -1.52887917, 2.36057091, 1.90612173, 2.34133911, 0.544431388}, weighted = 6.01166224, norm = 8.64857233},
    {value = true},
    {dtype = "float32", shape = {6, 5}, static = {6, 5}, samples = {2.13522959, 0.478376895, -0.226953596, -0.0108515024, -0.837995231, 5.30044079, -2.75051785, -0.0730683804, -3.67291451, 1.51306701, 0.143818527, -0.0286556482, 1.61171865, -1.11988842, 5.32094765, -0.0548715591, 1.53768432, -1.99144399, 0.083135426, 0.0395071507, -0.773723245, -4.18055248, -2.57043219, 0.127939224}, weighted = 5.51868045, norm = 11.1770477},
    {value = true},
    {dtype = "float32", shape = {1, 1, 5}, static = {1, 1, 5}, samples = {0.492385924, 0.266448915, -0.351558566, -1.47299707, -0.190531135}, weighted = 2.36544438, norm = 1.62574747},
    {value = true},
    {dtype = "float32", shape = {1, 1, 5}, static = {1, 1, 5}, samples = {1.43360138, -1.46118271, -0.0971729755, 0.813361049, 0.15932411}, weighted = -0.224803307, norm = 2.21057703},
    {dtype = "float32", shape = {1, 1, 5}, static = {1, 1, 5}, samples = {1.16399872, 0.235105634, 0.960086823, 0.28881824, -0.0117271133}, weighted = 0.613227207, norm = 1.554184},
    {dtype = "float32", shape = {1, 1, 5}, static = {1, 1, 5}, samples = {1.25427914, 1.16021132, 0.908562541, 0.609656751, 1.01431537}, weighted = 0.236492185, norm = 2.26832744},
    {dtype = "float32", shape = {6, 5}, static = {6, 5}, samples = {-1.22816777, -1.5638603, 0.83386445, 1.00859833, -1.31191385, 1.17050648, -1.31570482, 2.31198215, 0.301112652, 1.95463622, 2.14668393, 2.02027988, 0.451343298, -1.57662821, 0.474366665, -1.35641348, 2.42705488, 1.10922384, -1.48054755, -1.52887917, 2.36057091, 1.90612173, 2.34133911, 0.544431388}, weighted = 6.01166224, norm = 8.64857233},
    {value = true},
    {dtype = "float32", shape = {6, 5}, static = {6, 5}, samples = {0.14189136, 0.0726387352, 1.06420422, -1.99916768, 0.424382955, 3.70460224, -6.37196732, 1.45592642, -0.245417118, 0.233128443, -0.680146694, 1.36990428, -0.815479636, -0.787106872, 12.4847794, 1.34772348, 0.103526831, -0.305767119, -0.384057105, 0.629262686, 0.391096562, -2.91749525, -6.11281013, -2.80364943}, weighted = 3.79029033, norm = 18.1905485},
    {value = true},
    {dtype = "float32", shape = {1, 1, 5}, static = {1, 1, 5}, samples = {-0.612008452, 2.40376711, -1.17109907, -0.696926475, 1.0886476}, weighted = 1.15246605, norm = 3.03232317},
    {value = true},
    {dtype = "float32", shape = {1, 1, 5}, static = {1, 1, 5}, samples = {-3.78862977, 0.498685598, 1.40874624, 0.797310829, 0.403002381}, weighted = -5.15818576, norm = 4.16954246},
    {dtype = "float32", shape = {6, 5}, static = {6, 5}, samples = {1.65343428, -1.07036543, 3.19842958, 3.01838303, -1.38241339, 0.475446999, 0.508814573, 0.660236001, 2.75632906, 3.55715132, 4.90367174, 3.43973303, 1.02824974, -1.53460872, 1.1279912, -2.17711496, 4.28952789, 2.4452672, 0.192202091, 1.96156251, 3.63847804, 1.01369059, 1.77376747, -0.706890702}, weighted = 8.1880878, norm = 12.3643862},
    {value = true},
    {dtype = "float32", shape = {6, 5}, static = {6, 5}, samples = {0.886183381, 1.13047016, -0.93430829, -0.0372012556, 3.93521023, -3.97113061, -2.8491559, -3.99707437, 1.15573418, 0.908478677, 1.66508985, -5.46700191, 0.840432882, 3.44885921, 2.92008328, -3.81560969, 3.24773645, 1.19088471, 4.49238825, -0.645885825, 3.20263243, -1.89168584, 2.5222528, 1.52670157}, weighted = -15.6032405, norm = 14.4673926},
    {value = true},
    {dtype = "float32", shape = {1, 1, 5}, static = {1, 1, 5}, samples = {3.15783286, -0.729990542, 1.1939081, -1.08562195, -1.38176703}, weighted = 4.24451701, norm = 3.87531499},
    {value = true},
    {dtype = "float32", shape = {1, 1, 5}, static = {1, 1, 5}, samples = {3.30339718, 0.19537434, 1.65656221, -2.15957999, -0.060399577}, weighted = 4.89703305, norm = 4.285118},
  },
},
{
  title = "batch normalization of f(6, 2, 2, 5) with virtual_batch_size=2, momentum=0.7, gamma_initializer=tf.constant_initializer(1.5), beta_initializer=tf.constant_initializer(0.5), training=True",
  seed = 1028580232,
  body = function()
    x = ((f(6, 2, 2, 5) * 3) + 1)
    bn = cg.layers.BatchNormalization({virtual_batch_size = 2, momentum = 0.7, gamma_initializer = cg.constant_initializer(1.5), beta_initializer = cg.constant_initializer(0.5)})
    y = bn(x, {training = true})
    names(cg.global_variables())
    grad(y)
    updates = cg.get_collection(cg.GraphKeys.UPDATE_OPS)
    run(updates)
    run(updates)
    check(bn.moving_mean)
    check(bn.moving_variance)
    grad(y)
    grad(bn(x))
  end,
  expected = {
    {value = {"batch_normalization/gamma:0", "batch_normalization/beta:0", "batch_normalization/moving_mean:0", "batch_normalization/moving_variance:0"}},
    {dtype = "float32", shape = {6, 2, 2, 5}, static = {6, 2, 2, 5}, samples = {-2.27953005, 1.31071687, 2.26203537, 1.76728523, 0.768435955, -0.211213425, -1.83466458, 0.76047349, -1.08291781, -0.695902824, -0.188599885, 1.58506763, 0.866072297, -1.1643188, 1.61047685, -0.37273851, 2.43369055, 2.90369463, -1.01110172, 0.190685362, 1.63687956, 2.15215778, -1.7408582, 2.33417463}, weighted = -7.64837953, norm = 17.3172588},
    {value = true},
    {dtype = "float32", shape = {6, 2, 2, 5}, static = {6, 2, 2, 5}, samples = {-0.738584578, 0.948895991, -1.11562824, -0.494745135, -2.7650547, 0.149955228, 1.15057647, 2.49981999, -0.912408113, 1.6517067, -1.1691817, -1.05973172, 2.69461274, 1.75897336, -0.482894063, -2.57063031, 0.314265847, -0.300643116, -2.22344708, 1.17452765, -0.546387613, 0.311622679, 0.535559416, 1.18881989}, weighted = 5.04586244, norm = 16.176809},
    {value = true},
    {dtype = "float32", shape = {1, 1, 1, 1, 5}, static = {1, 1, 1, 1, 5}, samples = {-5.57047176, -1.11520529, -9.08250141, 0.536534786, -4.89111233}, weighted = 0.272513437, norm = 11.7888303},
    {value = true},
    {dtype = "float32", shape = {1, 1, 1, 1, 5}, static = {1, 1, 1, 1, 5}, samples = {-3.88859797, 0.332386613, -3.57432795, -3.73563433, 1.19385374}, weighted = 0.696331631, norm = 6.58693752},
    {dtype = "float32", shape = {1, 1, 1, 1, 5}, static = {1, 1, 1, 1, 5}, samples = {0.562411308, 0.616520166, 0.566327095, 0.383762419, 0.562268078}, weighted = -0.0876015114, norm = 1.21677811},
    {dtype = "float32", shape = {1, 1, 1, 1, 5}, static = {1, 1, 1, 1, 5}, samples = {1.9334861, 1.73078263, 1.85569417, 1.77531612, 2.00681019}, weighted = -0.972897626, norm = 4.16612678},
    {dtype = "float32", shape = {6, 2, 2, 5}, static = {6, 2, 2, 5}, samples = {-2.27953005, 1.31071687, 2.26203537, 1.76728523, 0.768435955, -0.211213425, -1.83466458, 0.76047349, -1.08291781, -0.695902824, -0.188599885, 1.58506763, 0.866072297, -1.1643188, 1.61047685, -0.37273851, 2.43369055, 2.90369463, -1.01110172, 0.190685362, 1.63687956, 2.15215778, -1.7408582, 2.33417463}, weighted = -7.64837953, norm = 17.3172588},
    {value = true},
    {dtype = "float32", shape = {6, 2, 2, 5}, static = {6, 2, 2, 5}, samples = {-0.661175191, -1.05385542, 2.50688767, 1.23093069, 0.07213144, -0.653367221, -0.719304144, -1.52799261, -1.26472056, 0.00732453167, -1.87068582, 0.532390475, -2.09352231, 2.13415599, -2.23889589, 0.175474718, 1.55692768, -1.51326275, 0.233330503, 2.55153728, -0.375285655, 1.22308731, 2.12458968, -0.376700163}, weighted = -25.3889349, norm = 16.3517882},
    {value = true},
    {dtype = "float32", shape = {1, 1, 1, 1, 5}, static = {1, 1, 1, 1, 5}, samples = {1.19081485, -2.42801046, 1.09390616, -1.80099928, 0.663482487}, weighted = 0.773024293, norm = 3.49194974},
    {value = true},
    {dtype = "float32", shape = {1, 1, 1, 1, 5}, static = {1, 1, 1, 1, 5}, samples = {-1.04005337, -0.177332878, -2.44088411, 2.06111145, -6.90591431}, weighted = 2.35342143, norm = 7.68185564},
    {dtype = "float32", shape = {6, 2, 2, 5}, static = {6, 2, 2, 5}, samples = {-1.94830132, 2.08412194, 3.15260553, 2.59692168, 0.742581785, -0.341268897, -2.13740015, 0.733772397, -0.555843592, -0.0216305926, 0.678620934, 3.12688875, 1.58471477, -0.695740223, 2.42080069, 0.19333148, 2.58496261, 3.10495925, -1.22623813, 0.103378236, 3.1984067, 3.90966678, -1.46402633, 4.16091251}, weighted = -9.90774624, norm = 23.4178107},
    {value = true},
    {dtype = "float32", shape = {6, 2, 2, 5}, static = {6, 2, 2, 5}, samples = {1.63744545, 1.65056944, -1.86054146, 0.662693858, 1.43850899, 0.309395581, -1.39069581, -1.46277499, 2.91926765, 0.961687446, -2.95553517, -1.05518377, -1.27972651, 2.77870488, -2.22651911, -0.320066959, -2.63121414, 1.48174477, -2.4721179, 0.83333993, -0.807741284, 2.18917799, -0.924454927, 0.474850595}, weighted = -19.1306381, norm = 20.0702537},
    {value = true},
    {dtype = "float32", shape = {1, 1, 1, 1, 5}, static = {1, 1, 1, 1, 5}, samples = {-1.26696789, 0.10233891, -0.363136798, -0.616541505, 1.29505229}, weighted = -1.29668692, norm = 1.95059814},
    {value = true},
    {dtype = "float32", shape = {1, 1, 1, 1, 5}, static = {1, 1, 1, 1, 5}, samples = {-0.633361518, 1.09203219, 3.78296661, 2.32039237, 0.836181164}, weighted = -4.46133911, norm = 4.68912969},
  },
},
{
  title = "batch normalization of f(6, 5) with renorm=True, renorm_momentum=0.6, momentum=0.7, gamma_initializer=tf.constant_initializer(1.5), beta_initializer=tf.constant_initializer(0.5), training=True",
  seed = 1028628503,
  body = function()
    x = ((f(6, 5) * 3) + 1)
    bn = cg.layers.BatchNormalization({renorm = true, renorm_momentum = 0.6, momentum = 0.7, gamma_initializer = cg.constant_initializer(1.5), beta_initializer = cg.constant_initializer(0.5)})
    y = bn(x, {training = true})
    names(cg.global_variables())
    grad(y)
    updates = cg.get_collection(cg.GraphKeys.UPDATE_OPS)
    run(updates)
    run(updates)
    check(bn.moving_mean)
    check(bn.moving_variance)
    check(bn.moving_stddev)
    check(bn.renorm_mean)
    check(bn.renorm_stddev)
    grad(y)
    grad(bn(x))
  end,
  expected = {
    {value = {"batch_normalization/gamma:0", "batch_normalization/beta:0", "batch_normalization/moving_mean:0", "batch_normalization/moving_variance:0", "batch_normalization/moving_stddev:0", "batch_normalization/renorm_mean:0", "batch_normalization/renorm_stddev:0"}},
    {dtype = "float32", shape = {6, 5}, static = {6, 5}, samples = {1.33845735, -1.54927397, 1.35478735, 2.91053128, -2.04314494, -1.14175224, 1.56599998, -2.2390461, 5.29205704, -0.394439816, -2.35204506, 0.176718891, 5.68242931, -0.4052881, 4.32369089, 5.26500511, 5.87027073, -2.35036039, 1.49407244, 3.87602472, 3.58473706, 5.67656088, -0.0449407697, 3.67929029}, weighted = -5.75916592, norm = 18.4743915},
    {value = true},
    {dtype = "float32", shape = {6, 5}, static = {6, 5}, samples = {-3.08260632, 2.43203592, 3.78426147, 0.281053931, 2.54799438, -2.32855177, 2.25092745, -1.07142341, -4.31573248, -2.35447025, -1.82207894, 2.15316629, 3.59548378, 2.08090448, -3.64319277, 0.994140744, 3.16974735, -0.00742971897, 1.81497681, -0.784454942, -1.91488528, 0.177511632, -2.38489389, -1.57248223}, weighted = 4.11443889, norm = 13.7416192},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {1.78785944, 1.40607619, 1.35125017, 4.04048347, 0.0628982782}, weighted = -2.05591422, norm = 4.82999292},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {0.0893407762, -2.44977713, 0.596147656, 1.45278978, 1.04004669}, weighted = -3.60043529, norm = 3.09145226},
    {dtype = "float32", shape = {5}, static = {5}, samples = {0.947739184, -0.179324716, 0.189355314, 0.604549706, 0.956748426}, weighted = -0.451822167, norm = 1.4990231},
    {dtype = "float32", shape = {5}, static = {5}, samples = {2.12785625, 1.92332017, 1.36986911, 1.83010268, 1.2166543}, weighted = -0.010082364, norm = 3.8643237},
    {dtype = "float32", shape = {5}, static = {5}, samples = {1.45906007, 1.38719869, 1.17084122, 1.35318244, 1.10347378}, weighted = -0.339594203, norm = 2.91080792},
    {dtype = "float32", shape = {5}, static = {5}, samples = {1.18931961, -0.225034922, 0.23762235, 0.758650601, 1.20062542}, weighted = -0.566992615, norm = 1.88112689},
    {dtype = "float32", shape = {5}, static = {5}, samples = {1.57607532, 1.48589635, 1.21438909, 1.44320929, 1.12984943}, weighted = -0.293740881, norm = 3.08643079},
    {dtype = "float32", shape = {6, 5}, static = {6, 5}, samples = {-0.099922061, -0.651979029, 0.910374045, 1.38175392, -2.24550629, -0.377719223, 1.08429909, -2.18638921, 2.40858746, 0.125217855, -2.1420517, -0.512505233, 2.65627384, 0.117917001, 3.35514522, 3.01316929, 2.77545691, -1.19110584, 1.02506971, 2.0507443, 1.32531428, 4.21096754, -0.242245108, 1.91442728}, weighted = -3.0385183, norm = 10.8154009},
    {value = true},
    {dtype = "float32", shape = {6, 5}, static = {6, 5}, samples = {-2.71134377, 2.46197987, 1.31841612, 0.0382546484, 1.45997727, -2.82402921, 2.50445557, 0.572919369, -0.229443803, 1.2269609, -0.318974108, -1.495942, 1.51820493, -1.19985986, -2.32800817, -1.2654711, -0.293327749, 0.164435416, 2.30972409, 0.962007642, 0.255932897, 0.170512676, -3.48561335, 1.18823123}, weighted = -6.45878897, norm = 8.8135957},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {-1.96178174, -2.75713778, 0.0828445479, 1.43194818, 0.050194025}, weighted = -4.9363721, norm = 3.67562982},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {-0.13344793, -0.858456373, -0.0756921768, 1.84141135, 2.60195613}, weighted = -4.08951028, norm = 3.30476269},
    {dtype = "float32", shape = {6, 5}, static = {6, 5}, samples = {0.100323856, -0.783368349, 0.987473726, 1.61123729, -2.21733427, -0.489595294, 1.16786766, -2.1942935, 2.81001306, 0.0491252542, -2.17848253, -0.409046412, 3.077564, 0.0413050056, 3.52317452, 3.35119009, 3.20630527, -1.36085355, 1.1064353, 2.3247354, 1.63986254, 4.42557192, -0.208015501, 2.17934918}, weighted = -3.50586066, norm = 11.9030739},
    {value = true},
    {dtype = "float32", shape = {6, 5}, static = {6, 5}, samples = {1.29703796, 0.373522103, -2.95887923, 3.10289741, 1.49066162, -2.42468333, -1.39718521, 0.539009631, -2.81101537, -1.37955773, 1.79266989, -2.4042778, -1.21287358, 1.72991955, 2.9593327, -3.15745759, -0.969712198, -1.22172165, 0.844974995, -3.18020034, -2.54777241, 0.322223067, -2.12137103, -2.24629283}, weighted = -1.76356343, norm = 11.4552925},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {-4.26201439, 1.08652508, 0.656333864, -2.88607597, -0.631427646}, weighted = -0.678171432, norm = 5.33893369},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {-1.54131031, -0.801584363, -0.229083657, -2.20909214, -0.210114896}, weighted = 0.445249154, norm = 2.82752376},
  },
},
{
  title = "batch normalization of f(4, 3, 2, 5) with axis=1, renorm=True, renorm_clipping={\"rmin\": 0.9, \"rmax\": 1.2, \"dmax\": 0.5}, moving_variance_initializer=tf.constant_initializer(4.0), momentum=0.7, gamma_initializer=tf.constant_initializer(1.5), beta_initializer=tf.constant_initializer(0.5), training=True",
  seed = 1028676774,
  body = function()
    x = ((f(4, 3, 2, 5) * 3) + 1)
    bn = cg.layers.BatchNormalization({axis = 1, renorm = true, renorm_clipping = {["rmin"] = 0.9, ["rmax"] = 1.2, ["dmax"] = 0.5}, moving_variance_initializer = cg.constant_initializer(4), momentum = 0.7, gamma_initializer = cg.constant_initializer(1.5), beta_initializer = cg.constant_initializer(0.5)})
    y = bn(x, {training = true})
    names(cg.global_variables())
    grad(y)
    updates = cg.get_collection(cg.GraphKeys.UPDATE_OPS)
    run(updates)
    run(updates)
    check(bn.moving_mean)
    check(bn.moving_variance)
    check(bn.moving_stddev)
    check(bn.renorm_mean)
    check(bn.renorm_stddev)
    grad(y)
    grad(bn(x))
  end,
  expected = {
    {value = {"batch_normalization/gamma:0", "batch_normalization/beta:0", "batch_normalization/moving_mean:0", "batch_normalization/moving_variance:0", "batch_normalization/moving_stddev:0", "batch_normalization/renorm_mean:0", "batch_normalization/renorm_stddev:0"}},
    {dtype = "float32", shape = {4, 3, 2, 5}, static = {4, 3, 2, 5}, samples = {2.61926866, 0.933402002, 2.84533548, -0.922093987, 0.751449764, -0.780343056, -0.0410391688, 2.83334637, 2.83361387, 1.4446919, 0.742517829, 2.44194984, 1.76093209, 2.32730341, 3.27193785, 2.9088192, 2.96354246, -0.0820160508, 0.17112413, -0.471021235, -0.114774078, 1.74421, 1.50084937, -0.213380635}, weighted = -5.5078261, norm = 20.3650444},
    {value = true},
    {dtype = "float32", shape = {4, 3, 2, 5}, static = {4, 3, 2, 5}, samples = {1.43672729, 1.46981335, 2.0537138, 1.70291126, -0.698340833, 1.39487672, -1.29349995, 0.684928715, -0.272965133, -1.72298419, -0.440661103, 0.539054871, -0.0104493946, -1.03302801, 1.82904983, -1.47908688, -1.91193831, 0.29654336, 0.114515483, -1.19831765, -1.0841589, 1.45999062, 0.953430712, 0.276582003}, weighted = -9.74990514, norm = 13.7923911},
    {value = true},
    {dtype = "float32", shape = {3}, static = {3}, samples = {8.09449768, -3.30939722, -0.532723188}, weighted = 6.5281138, norm = 8.76109563},
    {value = true},
    {dtype = "float32", shape = {3}, static = {3}, samples = {7.79281855, 1.78243935, -4.63353777}, weighted = 10.6841067, norm = 9.23984757},
    {dtype = "float32", shape = {3}, static = {3}, samples = {0.499562979, 0.645284772, 0.52925396}, weighted = 0.627964468, norm = 0.972658913},
    {dtype = "float32", shape = {3}, static = {3}, samples = {3.68996167, 3.56059909, 3.75269008}, weighted = 4.05209147, norm = 6.35423999},
    {dtype = "float32", shape = {3}, static = {3}, samples = {1.92118752, 1.88721991, 1.93744421}, weighted = 2.13459551, norm = 3.31756696},
    {dtype = "float32", shape = {3}, static = {3}, samples = {0.0194927491, 0.0251787584, 0.020651279}, weighted = 0.0245029259, norm = 0.0379527663},
    {dtype = "float32", shape = {3}, static = {3}, samples = {1.99692476, 1.99559939, 1.99755919}, weighted = 2.24387377, norm = 3.45837652},
    {dtype = "float32", shape = {4, 3, 2, 5}, static = {4, 3, 2, 5}, samples = {2.60789013, 0.919427276, 2.84533548, -0.922093987, 0.750840664, -0.78282398, -0.0565145016, 2.82229733, 2.83361387, 1.4446919, 0.741897702, 2.44340634, 1.74823165, 2.31547499, 3.27193785, 2.9088192, 2.96563625, -0.0836436152, 0.155975491, -0.487158775, -0.114774078, 1.74421, 1.50115585, -0.215168715}, weighted = -5.52125861, norm = 20.343004},
    {value = true},
    {dtype = "float32", shape = {4, 3, 2, 5}, static = {4, 3, 2, 5}, samples = {-1.54005027, 0.89155674, -0.810686707, 0.663334906, -1.66487527, 0.518682599, 1.98747802, -0.449881196, -1.47600603, 0.0442425795, -1.25309706, -1.99383092, 0.729050577, 0.410842717, -1.84732771, -0.934852481, 1.84388542, -1.2999599, 1.50249529, 2.13662243, 2.29830742, -1.1588608, -1.36328912, 2.2627809}, weighted = 0.013828041, norm = 14.9675099},
    {value = true},
    {dtype = "float32", shape = {3}, static = {3}, samples = {5.64193058, 3.62402415, 0.0391592979}, weighted = 7.58370317, norm = 6.70570393},
    {value = true},
    {dtype = "float32", shape = {3}, static = {3}, samples = {2.46900415, -0.084546119, -3.60582304}, weighted = 3.92387554, norm = 4.3709369},
    {dtype = "float32", shape = {4, 3, 2, 5}, static = {4, 3, 2, 5}, samples = {2.31616449, 0.561138988, 2.66359138, -1.28209496, 0.379040539, -1.20221055, -0.453276366, 2.53902435, 2.65131474, 1.19667578, 0.369820178, 2.1241231, 1.4226166, 2.01222181, 3.1103785, 2.7300787, 2.66255689, -0.481336087, -0.232409567, -0.900897503, -0.436576545, 1.51036572, 1.15263665, -0.616942167}, weighted = -6.04580104, norm = 18.6926286},
    {value = true},
    {dtype = "float32", shape = {4, 3, 2, 5}, static = {4, 3, 2, 5}, samples = {-1.79741967, 0.513277113, 0.69253695, 2.21554971, -0.908891439, -1.25381339, 1.87160397, -1.32188153, 1.92544675, -0.944998503, -0.131496251, -2.03491116, 0.36493656, -0.911244214, -1.73702443, -0.18692565, 2.24549866, 1.34472561, -1.66656411, 0.642957151, 0.744960904, -0.191957802, 1.54969704, 1.68534636}, weighted = -2.55258139, norm = 15.0189115},
    {value = true},
    {dtype = "float32", shape = {3}, static = {3}, samples = {-0.962257862, 3.15784836, 6.68395853}, weighted = -2.03757331, norm = 7.45474668},
    {value = true},
    {dtype = "float32", shape = {3}, static = {3}, samples = {0.0669525862, 1.47664535, -0.479097158}, weighted = 1.06416224, norm = 1.55386558},
  },
},
{
  title = "batch normalization of f(6, 5) with adjustment=lambda shape: (tf.fill([5], 2.0), tf.fill([5], 0.25)), momentum=0.7, gamma_initializer=tf.constant_initializer(1.5), beta_initializer=tf.constant_initializer(0.5), training=True",
  seed = 1028725045,
  body = function()
    x = ((f(6, 5) * 3) + 1)
    bn = cg.layers.BatchNormalization({adjustment = function(shape) return cg.fill({5}, 2), cg.fill({5}, 0.25) end, momentum = 0.7, gamma_initializer = cg.constant_initializer(1.5), beta_initializer = cg.constant_initializer(0.5)})
    y = bn(x, {training = true})
    names(cg.global_variables())
    grad(y)
    updates = cg.get_collection(cg.GraphKeys.UPDATE_OPS)
    run(updates)
    run(updates)
    check(bn.moving_mean)
    check(bn.moving_variance)
    grad(y)
    grad(bn(x))
  end,
  expected = {
    {value = {"batch_normalization/gamma:0", "batch_normalization/beta:0", "batch_normalization/moving_mean:0", "batch_normalization/moving_variance:0"}},
    {dtype = "float32", shape = {6, 5}, static = {6, 5}, samples = {-2.97717094, -3.73697543, -2.50451469, 0.535028934, 3.20567608, 5.6294775, 0.304617524, 1.17930007, 4.33890343, 3.53051186, -2.542099, 4.33128643, -2.55124998, -0.532288492, 4.93538809, 0.261187792, 3.72331333, 0.41151911, 0.453277886, 3.80236697, -0.489472508, -0.0522446632, 4.60333061, -4.85916996}, weighted = 7.6699024, norm = 17.1136108},
    {value = true},
    {dtype = "float32", shape = {6, 5}, static = {6, 5}, samples = {1.11302137, -1.35256743, 1.75861359, 5.27278757, -4.63085127, -0.637968242, -3.31831241, -5.11419725, 1.30588758, 0.0238895416, -1.70177865, -3.04213572, -0.116832823, 1.82787514, -0.586453438, 3.49566865, 3.16716623, -1.24534082, 3.30762005, 1.44319832, -0.838391066, 1.3841114, 0.540310025, -2.05532122}, weighted = -14.2235005, norm = 16.310117},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {3.39238691, -3.89202595, 2.40403795, 0.488922, -1.39195716}, weighted = 0.71489834, norm = 5.88320855},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {-1.25491977, 0.561628401, 1.28946829, 0.0922187567, -0.0792306662}, weighted = -1.52758605, norm = 1.8888516},
    {dtype = "float32", shape = {5}, static = {5}, samples = {0.731479526, 0.426244944, 0.438623786, 0.920281172, 0.905223846}, weighted = -0.723516497, norm = 1.60483193},
    {dtype = "float32", shape = {5}, static = {5}, samples = {2.18587399, 2.03374362, 2.79683542, 1.94181359, 1.46889877}, weighted = -0.761701056, norm = 4.76075101},
    {dtype = "float32", shape = {6, 5}, static = {6, 5}, samples = {-2.97717094, -3.73697543, -2.50451469, 0.535028934, 3.20567608, 5.6294775, 0.304617524, 1.17930007, 4.33890343, 3.53051186, -2.542099, 4.33128643, -2.55124998, -0.532288492, 4.93538809, 0.261187792, 3.72331333, 0.41151911, 0.453277886, 3.80236697, -0.489472508, -0.0522446632, 4.60333061, -4.85916996}, weighted = 7.6699024, norm = 17.1136108},
    {value = true},
    {dtype = "float32", shape = {6, 5}, static = {6, 5}, samples = {-1.71545076, -0.522197664, 0.212532997, 1.84554768, -0.701001585, -1.44740427, -1.37945235, 1.29632449, 0.132032901, 1.287323, -0.303541422, -4.0635376, -1.40060592, -1.94030035, -1.47569478, 0.520020604, -1.23330939, 1.61569381, 1.46919274, 1.95069587, 4.91833496, 1.00688541, 1.47696245, -1.54905152}, weighted = -9.03844542, norm = 12.3216868},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {2.93395519, -2.67001343, 0.757618487, -1.19475102, -0.788021982}, weighted = 2.87394033, norm = 4.28479395},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {-0.478266001, -0.215598196, 0.439869434, 0.885512114, -1.19909}, weighted = -0.870677293, norm = 1.6403215},
    {dtype = "float32", shape = {6, 5}, static = {6, 5}, samples = {-1.16255629, -1.88239574, -1.27082443, 1.24573016, 2.65006495, 3.83060789, 0.515261412, 1.6357348, 3.3488636, 2.5503583, -1.29472089, 3.54376531, -0.899914324, 0.0722811297, 3.45957017, 1.07996273, 2.96926308, 0.647950113, 0.609781742, 3.22358799, 0.371470332, 0.365080565, 3.2484436, -2.01960635}, weighted = 3.40726775, norm = 12.0845854},
    {value = true},
    {dtype = "float32", shape = {6, 5}, static = {6, 5}, samples = {1.88803387, -0.127513364, 1.77099931, -0.411348432, -0.0399305783, -1.71598899, -0.331503034, -3.16946054, -0.336593509, 2.93988776, 1.56028759, -1.60325158, -3.03009224, 0.75923723, 2.47801328, 2.46544576, 1.71186769, 3.03353357, -1.37849486, 0.644217372, -1.36793327, 2.0557735, 0.972649693, 1.2395016}, weighted = -0.403356458, norm = 10.069944},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {0.977331638, 0.0978503227, 0.969983041, -1.80166805, 1.02781832}, weighted = 1.73835598, norm = 2.4915933},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {-0.38601768, 2.20145679, 1.88527036, -0.258604139, 1.64016962}, weighted = -0.79718505, norm = 3.36254345},
  },
},
{
  title = "batch normalization of f(6, 5) with momentum=0.7, gamma_initializer=tf.constant_initializer(1.5), beta_initializer=tf.constant_initializer(0.5), training=tf.placeholder_with_default(True, [])",
  seed = 1028773316,
  body = function()
    x = ((f(6, 5) * 3) + 1)
    bn = cg.layers.BatchNormalization({momentum = 0.7, gamma_initializer = cg.constant_initializer(1.5), beta_initializer = cg.constant_initializer(0.5)})
    y = bn(x, {training = cg.placeholder_with_default(true, {})})
    names(cg.global_variables())
    grad(y)
    updates = cg.get_collection(cg.GraphKeys.UPDATE_OPS)
    run(updates)
    run(updates)
    check(bn.moving_mean)
    check(bn.moving_variance)
    grad(y)
    grad(bn(x))
  end,
  expected = {
    {value = {"batch_normalization/gamma:0", "batch_normalization/beta:0", "batch_normalization/moving_mean:0", "batch_normalization/moving_variance:0"}},
    {dtype = "float32", shape = {6, 5}, static = {6, 5}, samples = {0.626440167, -0.396806598, 1.82411575, -1.20398307, -1.43782938, 3.17618179, 1.74013615, 2.38463664, 2.80063152, -0.506594419, -0.00447666645, 1.60297227, -0.352359235, -1.44928646, -0.281011462, 0.149643064, -0.667211831, 1.15847135, 1.92465878, -1.58944106, 2.03032851, 1.01803565, -2.20342207, 1.6561718}, weighted = 0.80124895, norm = 8.65801541},
    {value = true},
    {dtype = "float32", shape = {6, 5}, static = {6, 5}, samples = {-0.590884805, 3.85779548, -0.633356214, -1.5104959, -0.856024504, 0.847755313, 1.23224878, -0.593921304, -0.653542101, -3.11527348, 1.41030633, -0.220354557, 2.0522511, 0.293210328, -1.52767539, 1.15080714, -0.591858387, -2.88654113, -0.598685622, 0.667226851, 0.640058577, 1.00305295, 0.117161483, 0.506737828}, weighted = 8.59638864, norm = 8.40697031},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {1.0321461, -0.695504725, 0.731788099, 0.0630095825, -1.73366332}, weighted = 1.42265094, norm = 2.25701682},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {0.0729497373, -1.93266869, 1.63612866, 0.411933154, -0.638869286}, weighted = -1.64236328, norm = 2.64486102},
    {dtype = "float32", shape = {5}, static = {5}, samples = {0.623349786, 0.729029775, 1.07325804, 0.568146944, 1.13446164}, weighted = -0.733381512, norm = 1.91878252},
    {dtype = "float32", shape = {5}, static = {5}, samples = {1.83424795, 0.853881001, 1.6067791, 2.95491242, 1.67519319}, weighted = -2.39337469, norm = 4.26768052},
    {dtype = "float32", shape = {6, 5}, static = {6, 5}, samples = {0.626440167, -0.396806598, 1.82411575, -1.20398307, -1.43782938, 3.17618179, 1.74013615, 2.38463664, 2.80063152, -0.506594419, -0.00447666645, 1.60297227, -0.352359235, -1.44928646, -0.281011462, 0.149643064, -0.667211831, 1.15847135, 1.92465878, -1.58944106, 2.03032851, 1.01803565, -2.20342207, 1.6561718}, weighted = 0.80124895, norm = 8.65801541},
    {value = true},
    {dtype = "float32", shape = {6, 5}, static = {6, 5}, samples = {1.45951414, -0.286372036, 0.226240754, 1.22152102, -0.136812687, -1.27186573, -1.70337975, -0.0388977528, -1.27497029, -0.193121284, 1.34661448, -1.14027095, 0.661921501, -0.972024441, -1.44286251, 1.21237814, -1.53297257, -2.55408335, 1.36191452, -1.62898171, 0.823319793, 5.27746773, 0.211473048, 0.374251604}, weighted = 6.86047078, norm = 8.14487117},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {0.940365613, -0.505583346, 1.56879222, -1.34042931, 1.08434415}, weighted = 0.632590163, norm = 2.56389625},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {-1.65067494, -0.894169271, -2.30234981, -1.59243774, 1.90038705}, weighted = -0.841355523, norm = 3.86941985},
    {dtype = "float32", shape = {6, 5}, static = {6, 5}, samples = {1.31469107, 0.816473842, 3.2655015, -1.20286775, -1.15962982, 4.08293533, 3.16747189, 3.38638759, 3.92076874, 0.716104746, 1.13097644, 2.38676715, 0.141460627, -0.145713508, 0.808175921, 0.528197765, -0.235935017, 2.23832417, 3.38286638, -1.69580519, 2.99745083, 2.10993648, -1.43586397, 2.45480061}, weighted = -0.322463721, norm = 12.4950833},
    {value = true},
    {dtype = "float32", shape = {6, 5}, static = {6, 5}, samples = {-0.928734004, 4.29169273, 1.32150376, 0.896057665, 2.45361376, 2.71481705, 3.53805947, -1.44904625, 0.962627649, 2.97128153, 2.25974011, -1.00351596, -0.986600459, 0.459273905, -0.0119050834, -0.994025588, -3.31825185, 3.06958985, 0.431139231, -0.582449675, -0.867851734, 4.51566744, -0.644897103, -0.226061076}, weighted = 3.72442189, norm = 11.4346477},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {-0.182125539, 3.29247856, 3.19453001, -1.73016942, -0.136384577}, weighted = 2.06941631, norm = 4.90822715},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {-0.808371305, 3.70297742, 1.94244754, -1.28336024, -1.43468797}, weighted = 2.59230418, norm = 4.67375133},
  },
},
{
  title = "batch normalization of f(3, 4, 2, 5) with momentum=0.7, gamma_initializer=tf.constant_initializer(1.5), beta_initializer=tf.constant_initializer(0.5), training=tf.placeholder_with_default(True, [])",
  seed = 1028821587,
  body = function()
    x = ((f(3, 4, 2, 5) * 3) + 1)
    bn = cg.layers.BatchNormalization({momentum = 0.7, gamma_initializer = cg.constant_initializer(1.5), beta_initializer = cg.constant_initializer(0.5)})
    y = bn(x, {training = cg.placeholder_with_default(true, {})})
    names(cg.global_variables())
    grad(y)
    updates = cg.get_collection(cg.GraphKeys.UPDATE_OPS)
    run(updates)
    run(updates)
    check(bn.moving_mean)
    check(bn.moving_variance)
    grad(y)
    grad(bn(x))
  end,
  expected = {
    {value = {"batch_normalization/gamma:0", "batch_normalization/beta:0", "batch_normalization/moving_mean:0", "batch_normalization/moving_variance:0"}},
    {dtype = "float32", shape = {3, 4, 2, 5}, static = {3, 4, 2, 5}, samples = {2.51173306, 0.478862435, 2.74861884, 0.341972619, 1.71401882, -1.5691936, 0.135259151, -0.240742922, -0.792063475, -0.170170069, 1.76802027, -1.64468265, -1.84494781, 2.77144074, 2.22230601, 1.22042632, 0.629332006, -1.08148503, 2.36140013, -1.27882671, 2.00514555, 1.21555412, -1.41812885, -0.0838485807}, weighted = 12.6594437, norm = 17.3174198},
    {value = true},
    {dtype = "float32", shape = {3, 4, 2, 5}, static = {3, 4, 2, 5}, samples = {0.713147998, -2.03528404, 1.37097454, 1.50085568, 1.44715583, 0.555527985, 2.89243436, -1.11028671, -1.42554057, -1.06872892, -1.49414158, 0.420055151, -0.465264022, -1.39746749, 1.78390861, -1.06519628, 0.263910443, -0.680529058, 1.2046423, 1.2036922, -1.37223399, -1.39678526, 2.05089784, -1.89574265}, weighted = 7.34410545, norm = 16.2712469},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {1.42000723, 4.96361494, -2.14390111, -5.25817013, 2.75820255}, weighted = 8.39670496, norm = 8.15513582},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {-5.36019659, -0.810988903, 7.7095623, 8.62156868, -3.29716587}, weighted = -15.3868026, norm = 13.1920245},
    {dtype = "float32", shape = {5}, static = {5}, samples = {0.724676967, 0.462259144, 0.359260678, 0.586516142, 0.16827774}, weighted = 0.134291202, norm = 1.11365481},
    {dtype = "float32", shape = {5}, static = {5}, samples = {1.92786789, 1.75361812, 1.63712418, 1.79734302, 2.15588546}, weighted = -0.994469121, norm = 4.16537042},
    {dtype = "float32", shape = {3, 4, 2, 5}, static = {3, 4, 2, 5}, samples = {2.51173306, 0.478862435, 2.74861884, 0.341972619, 1.71401882, -1.5691936, 0.135259151, -0.240742922, -0.792063475, -0.170170069, 1.76802027, -1.64468265, -1.84494781, 2.77144074, 2.22230601, 1.22042632, 0.629332006, -1.08148503, 2.36140013, -1.27882671, 2.00514555, 1.21555412, -1.41812885, -0.0838485807}, weighted = 12.6594437, norm = 17.3174198},
    {value = true},
    {dtype = "float32", shape = {3, 4, 2, 5}, static = {3, 4, 2, 5}, samples = {0.37763685, -0.61040777, 0.681594849, -0.768744826, 2.88618708, 0.619315028, -2.85722017, -0.468822867, -1.80150557, -0.20981437, 1.2698009, -0.89966619, 0.582248628, -1.15040815, -0.684905052, -0.704948246, -0.951717138, 1.18313456, 0.938591838, 1.84618771, -2.33833766, 1.4384557, -0.437710464, 2.06105518}, weighted = -17.7100188, norm = 15.8411195},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {-3.025774, -1.83528316, -2.25647497, 3.12884712, -4.38002396}, weighted = -3.31291726, norm = 6.82565353},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {1.00594747, -1.04384232, 0.141894966, -1.17244184, -1.23036122}, weighted = 2.34783431, norm = 2.23832077},
    {dtype = "float32", shape = {3, 4, 2, 5}, static = {3, 4, 2, 5}, samples = {3.6333859, 1.22696531, 3.91380072, 1.06492126, 2.68908787, -1.19743133, 0.820223212, 0.375128865, -0.277499646, 0.458669811, 2.75301218, -1.28679204, -1.52385676, 3.94081664, 3.2907753, 2.10479546, 1.40508437, -0.620103836, 3.4554286, -0.853707969, 3.03371072, 2.09902787, -1.01860774, 0.560853302}, weighted = 15.0883174, norm = 22.2393355},
    {value = true},
    {dtype = "float32", shape = {3, 4, 2, 5}, static = {3, 4, 2, 5}, samples = {1.04466355, 2.53571367, -1.33273554, 0.0507657155, -2.0905683, -1.59735894, -1.15877795, 0.866057873, -1.08441556, 1.82533598, -2.49908519, -2.27161407, -0.0556901395, -0.845206141, 0.683874726, -0.154210359, -1.17667699, -0.776202202, -2.04984999, 0.971688628, 0.503977537, -0.700528562, 0.313073069, 1.92426205}, weighted = 20.0819213, norm = 20.993536},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {-2.35743308, 2.47767401, -4.27333879, 3.89270234, 1.11267364}, weighted = -3.82144182, norm = 6.80800689},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {-2.18309927, 0.647501886, 2.5657196, -1.95147932, -2.51470637}, weighted = 0.674703054, norm = 4.67975618},
  },
},
{
  title = "batch normalization of f(6, 5) with renorm=True, momentum=0.7, gamma_initializer=tf.constant_initializer(1.5), beta_initializer=tf.constant_initializer(0.5), training=tf.placeholder_with_default(True, [])",
  seed = 1028869858,
  body = function()
    x = ((f(6, 5) * 3) + 1)
    bn = cg.layers.BatchNormalization({renorm = true, momentum = 0.7, gamma_initializer = cg.constant_initializer(1.5), beta_initializer = cg.constant_initializer(0.5)})
    y = bn(x, {training = cg.placeholder_with_default(true, {})})
    names(cg.global_variables())
    grad(y)
    updates = cg.get_collection(cg.GraphKeys.UPDATE_OPS)
    run(updates)
    run(updates)
    check(bn.moving_mean)
    check(bn.moving_variance)
    check(bn.moving_stddev)
    check(bn.renorm_mean)
    check(bn.renorm_stddev)
    grad(y)
    grad(bn(x))
  end,
  expected = {
    {value = {"batch_normalization/gamma:0", "batch_normalization/beta:0", "batch_normalization/moving_mean:0", "batch_normalization/moving_variance:0", "batch_normalization/moving_stddev:0", "batch_normalization/renorm_mean:0", "batch_normalization/renorm_stddev:0"}},
    {dtype = "float32", shape = {6, 5}, static = {6, 5}, samples = {0.338857353, 1.17644191, 2.45763278, -1.5661552, 6.00660086, 2.93836546, 5.10965776, 3.01723003, -2.41272974, 6.25188446, 3.41795349, 1.54234624, 3.79389143, 1.93105757, 4.28528738, -1.17550313, -0.183441341, -2.09843445, 5.61280298, -0.622310042, 2.64076591, -1.64756036, 5.45536995, -0.597754955}, weighted = 5.42253267, norm = 18.1420733},
    {value = true},
    {dtype = "float32", shape = {6, 5}, static = {6, 5}, samples = {2.26190042, 2.42028379, -2.56806803, -1.79680073, 0.830085218, -0.725295842, -2.04114771, -2.71852183, -0.986398101, -1.17039156, 3.2407155, 4.08703804, -3.56024766, 1.18234253, 1.95422065, 1.1068809, -0.544380248, -3.33892608, 3.04994059, 1.07433081, 1.99903965, 1.63198733, -3.63566113, -1.75292695}, weighted = 27.059687, norm = 13.1276564},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {1.02524269, 0.601203561, 0.416446209, -1.44032753, -2.38832355}, weighted = 4.16379748, norm = 3.06016805},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {-1.27131081, 1.07873678, 0.329449058, 1.05136204, -1.75814652}, weighted = -0.717205287, norm = 2.66174421},
    {dtype = "float32", shape = {5}, static = {5}, samples = {0.407090187, 0.314599395, 1.32252669, -0.136121646, 0.572937012}, weighted = -0.213033549, norm = 1.53641074},
    {dtype = "float32", shape = {5}, static = {5}, samples = {2.05218196, 2.09980512, 0.771532893, 1.09204781, 1.79799843}, weighted = 0.609271191, norm = 3.69340792},
    {dtype = "float32", shape = {5}, static = {5}, samples = {1.4328928, 1.44941545, 0.878938496, 1.04548931, 1.34126747}, weighted = -0.0614896648, norm = 2.7961699},
    {dtype = "float32", shape = {5}, static = {5}, samples = {0.0158845, 0.0122755449, 0.0516044721, -0.00531141274, 0.0223557763}, weighted = -0.00831248439, norm = 0.0599501436},
    {dtype = "float32", shape = {5}, static = {5}, samples = {1.01689124, 1.01753604, 0.995276213, 1.00177491, 1.01331615}, weighted = -0.501610017, norm = 2.2561881},
    {dtype = "float32", shape = {6, 5}, static = {6, 5}, samples = {0.318103105, 1.14668822, 2.3891499, -1.55454123, 5.8917017, 2.87824702, 5.05376148, 3.02072334, -2.38777828, 6.1346612, 3.35402822, 1.5484525, 3.7157464, 1.88829899, 4.22547913, -1.16458154, -0.195519865, -2.07174921, 5.5592947, -0.612368464, 2.58177519, -1.62864566, 5.40111494, -0.587856889}, weighted = 5.3327787, norm = 17.8619771},
    {value = true},
    {dtype = "float32", shape = {6, 5}, static = {6, 5}, samples = {0.586521626, -2.11886573, 0.228888676, 1.03894794, -1.71526587, 0.380479753, 0.634413362, -1.00862193, 0.869734049, -0.182595849, 1.00809884, 2.3837328, 1.52615654, 1.4485054, -2.66707921, 0.680741251, -3.45795774, -1.10334301, -0.934930623, 2.67271328, 2.19081068, 1.57581997, 1.73060989, -5.76751232}, weighted = 6.44056869, norm = 10.5538685},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {5.19833183, -1.40083361, 1.76159954, -2.0962832, 2.121032}, weighted = 4.39727973, norm = 6.40167178},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {2.00450706, -2.25131106, 0.213211864, 1.4516629, 0.0993409157}, weighted = -0.802677869, norm = 3.35396827},
    {dtype = "float32", shape = {6, 5}, static = {6, 5}, samples = {-0.038615264, 0.641120851, 0.470239878, -1.28095782, 3.91684031, 1.85673058, 3.48754406, 3.10300326, -1.95891738, 4.14283752, 1.5628314, 1.69229198, 2.37261486, 1.16175532, 2.54962873, -0.907303214, -0.40312174, -1.61832535, 4.05999088, -0.378179669, 1.56786132, -1.30725229, 3.88087368, -0.354692936}, weighted = 3.92859834, norm = 12.2716765},
    {value = true},
    {dtype = "float32", shape = {6, 5}, static = {6, 5}, samples = {-0.250252217, 2.25473595, -1.02131772, -3.09096622, 0.760648906, 2.36362052, -3.90518475, 1.30232012, -2.85592341, -0.100352667, 3.84125853, -0.675841451, -2.82493615, -0.615481675, 0.756482422, -2.8694036, -0.383062035, -0.0965401009, -3.12698388, 4.01720095, 0.362031102, -1.61400592, 3.74656034, 4.18814421}, weighted = 5.78936984, norm = 12.7278565},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {1.1036073, 1.26121461, -0.581894338, 0.77749449, 3.9604311}, weighted = -1.33122629, norm = 4.40871008},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {-1.65307879, 0.706018627, 0.056801796, 0.667127788, 0.415596604}, weighted = -2.22735676, norm = 1.96268649},
  },
},
{
  title = "batch normalization of f(6, 5) with momentum=0.7, gamma_initializer=tf.constant_initializer(1.5), beta_initializer=tf.constant_initializer(0.5), training=tf.placeholder_with_default(False, [])",
  seed = 1028918129,
  body = function()
    x = ((f(6, 5) * 3) + 1)
    bn = cg.layers.BatchNormalization({momentum = 0.7, gamma_initializer = cg.constant_initializer(1.5), beta_initializer = cg.constant_initializer(0.5)})
    y = bn(x, {training = cg.placeholder_with_default(false, {})})
    names(cg.global_variables())
    grad(y)
    updates = cg.get_collection(cg.GraphKeys.UPDATE_OPS)
    run(updates)
    run(updates)
    check(bn.moving_mean)
    check(bn.moving_variance)
    grad(y)
    grad(bn(x))
  end,
  expected = {
    {value = {"batch_normalization/gamma:0", "batch_normalization/beta:0", "batch_normalization/moving_mean:0", "batch_normalization/moving_variance:0"}},
    {dtype = "float32", shape = {6, 5}, static = {6, 5}, samples = {3.73731947, 5.3191762, 0.878012896, 2.93728924, 0.416591555, 1.95366251, 0.41843009, 5.86580324, -2.15236139, 3.97940993, -0.827383399, 0.0157135129, 5.21382809, 2.39737844, 0.67751801, -2.46212435, 4.00406456, -0.247675419, 1.03628087, 0.278134137, 6.04919815, 0.487621903, -0.643996119, 5.74421549}, weighted = 3.94971548, norm = 17.9684224},
    {value = true},
    {dtype = "float32", shape = {6, 5}, static = {6, 5}, samples = {1.77342105, 3.78386593, -2.77613139, 1.24117208, 2.91006684, 0.936352968, 4.14797926, -0.0652789026, 4.15795994, -3.23972583, -0.284362763, -2.67266917, 1.69337273, -1.25726891, -0.478884578, 2.36273241, 2.16461182, 2.81095457, -0.675840676, 2.46728659, -3.44954038, -0.405514598, 3.10821199, 2.83351898}, weighted = -1.17646345, norm = 13.6022735},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {-1.3495605, 0.569431961, -0.74311775, 1.6723361, 3.90162516}, weighted = -4.93852158, norm = 4.55161259},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {2.05655885, 0.584439576, 0.676109433, 1.37107658, 1.68221486}, weighted = -0.365952444, norm = 3.12054894},
    {dtype = "float32", shape = {5}, static = {5}, samples = {0, 0, 0, 0, 0}, weighted = 0, norm = 0},
    {dtype = "float32", shape = {5}, static = {5}, samples = {1, 1, 1, 1, 1}, weighted = -0.519480648, norm = 2.23606798},
    {dtype = "float32", shape = {6, 5}, static = {6, 5}, samples = {3.73731947, 5.3191762, 0.878012896, 2.93728924, 0.416591555, 1.95366251, 0.41843009, 5.86580324, -2.15236139, 3.97940993, -0.827383399, 0.0157135129, 5.21382809, 2.39737844, 0.67751801, -2.46212435, 4.00406456, -0.247675419, 1.03628087, 0.278134137, 6.04919815, 0.487621903, -0.643996119, 5.74421549}, weighted = 3.94971548, norm = 17.9684224},
    {value = true},
    {dtype = "float32", shape = {6, 5}, static = {6, 5}, samples = {-3.0527029, 3.57783556, -2.25895953, 3.68736458, -0.160077155, -0.761120796, -0.550583601, 2.71464539, -3.15636778, -2.58618355, 0.291242898, 1.36571026, -2.42348266, 0.170904785, 2.83098745, 3.18816328, 2.08319902, 1.82832706, 0.05132927, -0.877330184, 1.45649719, 2.58336139, -2.74336028, 3.29647136}, weighted = -3.64193156, norm = 12.6304532},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {0.364742458, 0.898628771, 0.366535127, 4.58456421, -5.0496707}, weighted = -0.540257908, norm = 6.89871886},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {-1.16790199, 1.07011783, -0.529007375, 2.9737134, -0.801182151}, weighted = -2.78983646, norm = 3.50340695},
    {dtype = "float32", shape = {6, 5}, static = {6, 5}, samples = {3.73731947, 5.3191762, 0.878012896, 2.93728924, 0.416591555, 1.95366251, 0.41843009, 5.86580324, -2.15236139, 3.97940993, -0.827383399, 0.0157135129, 5.21382809, 2.39737844, 0.67751801, -2.46212435, 4.00406456, -0.247675419, 1.03628087, 0.278134137, 6.04919815, 0.487621903, -0.643996119, 5.74421549}, weighted = 3.94971548, norm = 17.9684224},
    {value = true},
    {dtype = "float32", shape = {6, 5}, static = {6, 5}, samples = {-4.40659046, -1.58118045, -2.18324375, -1.11708558, 4.47068644, -0.61594671, 1.60747218, 3.28635597, -2.28924608, -1.59100389, 3.62987494, -0.197118178, -0.903014481, -1.54968035, -3.49335408, 0.854179323, 1.42359805, -1.62814415, 0.1039702, 2.29945803, 1.36529028, -1.09608757, 0.847928762, 2.26119113}, weighted = 6.18060121, norm = 11.7659199},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {-0.0383204594, -2.33606458, -1.08336401, 3.53132772, 0.826787233}, weighted = -4.88607518, norm = 4.44816775},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {-0.07543239, -1.79246068, 0.113978833, 1.64237165, -0.659261107}, weighted = -2.28634876, norm = 2.52261895},
  },
},
{
  title = "batch normalization of f(3, 4, 2, 5) with momentum=0.7, gamma_initializer=tf.constant_initializer(1.5), beta_initializer=tf.constant_initializer(0.5), training=tf.placeholder_with_default(False, [])",
  seed = 1028966400,
  body = function()
    x = ((f(3, 4, 2, 5) * 3) + 1)
    bn = cg.layers.BatchNormalization({momentum = 0.7, gamma_initializer = cg.constant_initializer(1.5), beta_initializer = cg.constant_initializer(0.5)})
    y = bn(x, {training = cg.placeholder_with_default(false, {})})
    names(cg.global_variables())
    grad(y)
    updates = cg.get_collection(cg.GraphKeys.UPDATE_OPS)
    run(updates)
    run(updates)
    check(bn.moving_mean)
    check(bn.moving_variance)
    grad(y)
    grad(bn(x))
  end,
  expected = {
    {value = {"batch_normalization/gamma:0", "batch_normalization/beta:0", "batch_normalization/moving_mean:0", "batch_normalization/moving_variance:0"}},
    {dtype = "float32", shape = {3, 4, 2, 5}, static = {3, 4, 2, 5}, samples = {-1.8598032, 3.82483745, -1.89344811, -2.36009455, -0.804274261, 0.463195771, 4.6435132, -2.33809447, 4.48446798, 0.276633203, -0.608946502, 2.76924229, 3.52903891, -0.422648609, 4.52959442, 1.95432532, 0.204493344, 0.670065939, 2.53997922, 0.855735838, 1.51094604, 4.23903036, 5.39505911, 4.21133852}, weighted = -2.73684942, norm = 34.3286177},
    {value = true},
    {dtype = "float32", shape = {3, 4, 2, 5}, static = {3, 4, 2, 5}, samples = {-3.22129941, -3.41086245, -0.342977226, -1.54164195, -3.82514715, -2.87673473, 0.5617432, 0.227162316, 2.79747963, -2.48011446, 4.00487041, -2.12704468, 3.57174683, 3.97694421, 1.43703127, -1.88773119, 2.98703933, 4.31916475, 1.90577495, 3.47721672, 4.4215312, -0.242674261, 2.62751842, 0.739263177}, weighted = -21.1027612, norm = 29.1161936},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {6.67608213, -1.38163507, -5.50202131, 1.34461415, -2.30380583}, weighted = 8.39394035, norm = 9.15787831},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {3.35684514, 0.502985835, -4.32010269, 0.0358904004, -4.79177761}, weighted = 8.52299026, norm = 7.29020659},
    {dtype = "float32", shape = {5}, static = {5}, samples = {0, 0, 0, 0, 0}, weighted = 0, norm = 0},
    {dtype = "float32", shape = {5}, static = {5}, samples = {1, 1, 1, 1, 1}, weighted = -0.519480648, norm = 2.23606798},
    {dtype = "float32", shape = {3, 4, 2, 5}, static = {3, 4, 2, 5}, samples = {-1.8598032, 3.82483745, -1.89344811, -2.36009455, -0.804274261, 0.463195771, 4.6435132, -2.33809447, 4.48446798, 0.276633203, -0.608946502, 2.76924229, 3.52903891, -0.422648609, 4.52959442, 1.95432532, 0.204493344, 0.670065939, 2.53997922, 0.855735838, 1.51094604, 4.23903036, 5.39505911, 4.21133852}, weighted = -2.73684942, norm = 34.3286177},
    {value = true},
    {dtype = "float32", shape = {3, 4, 2, 5}, static = {3, 4, 2, 5}, samples = {2.35108113, -3.55217814, 1.98669958, -2.59384727, 3.75646353, 3.66450906, -3.48667574, -0.609442592, -2.17854619, 0.0502363369, -2.4172678, 3.2415452, 2.12464476, 2.34889603, -0.203131855, -1.19092822, 2.60280228, -0.325051188, -0.805667043, 3.9151504, -3.51804495, -2.30088544, 3.4768405, 3.70874119}, weighted = -3.62572446, norm = 28.9231481},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {-1.75420785, -11.3361835, 5.16792583, 9.39360619, -1.42909288}, weighted = -18.3952721, norm = 15.7662901},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {2.23354769, -2.76374769, 7.69156265, 2.08742642, 1.3749702}, weighted = -5.42580802, norm = 8.83374579},
    {dtype = "float32", shape = {3, 4, 2, 5}, static = {3, 4, 2, 5}, samples = {-1.8598032, 3.82483745, -1.89344811, -2.36009455, -0.804274261, 0.463195771, 4.6435132, -2.33809447, 4.48446798, 0.276633203, -0.608946502, 2.76924229, 3.52903891, -0.422648609, 4.52959442, 1.95432532, 0.204493344, 0.670065939, 2.53997922, 0.855735838, 1.51094604, 4.23903036, 5.39505911, 4.21133852}, weighted = -2.73684942, norm = 34.3286177},
    {value = true},
    {dtype = "float32", shape = {3, 4, 2, 5}, static = {3, 4, 2, 5}, samples = {-2.64376354, -2.94124699, 3.98913193, -4.03820086, -4.04396915, -2.00674605, 2.18449879, -4.05276585, 2.35293007, -2.14532018, 2.31196809, -2.36609268, -0.855373025, -0.596737683, -3.82036209, -0.0755385011, 1.38035762, 4.23651552, -2.49078751, 1.46306157, -0.00601675641, -1.58278203, -2.13177133, 2.07866883}, weighted = -22.6185452, norm = 28.8720591},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {-0.6155442, -3.49577141, 6.01158094, 6.6129837, -1.46580851}, weighted = -10.5947058, norm = 9.72720751},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {-3.51294231, -0.019216001, 3.03537154, 1.48539734, -0.925239086}, weighted = -5.65224062, norm = 4.96156084},
  },
},
{
  title = "batch normalization of f(6, 5) with renorm=True, momentum=0.7, gamma_initializer=tf.constant_initializer(1.5), beta_initializer=tf.constant_initializer(0.5), training=tf.placeholder_with_default(False, [])",
  seed = 1029014671,
  body = function()
    x = ((f(6, 5) * 3) + 1)
    bn = cg.layers.BatchNormalization({renorm = true, momentum = 0.7, gamma_initializer = cg.constant_initializer(1.5), beta_initializer = cg.constant_initializer(0.5)})
    y = bn(x, {training = cg.placeholder_with_default(false, {})})
    names(cg.global_variables())
    grad(y)
    updates = cg.get_collection(cg.GraphKeys.UPDATE_OPS)
    run(updates)
    run(updates)
    check(bn.moving_mean)
    check(bn.moving_variance)
    check(bn.moving_stddev)
    check(bn.renorm_mean)
    check(bn.renorm_stddev)
    grad(y)
    grad(bn(x))
  end,
  expected = {
    {value = {"batch_normalization/gamma:0", "batch_normalization/beta:0", "batch_normalization/moving_mean:0", "batch_normalization/moving_variance:0", "batch_normalization/moving_stddev:0", "batch_normalization/renorm_mean:0", "batch_normalization/renorm_stddev:0"}},
    {dtype = "float32", shape = {6, 5}, static = {6, 5}, samples = {1.53857839, 4.6098175, -2.27927089, 2.94660997, -1.76242113, -0.0133070946, 0.0360841751, 2.56996107, -1.63453507, -0.559791684, -0.319637835, 5.95899391, -0.938512683, 3.33144999, 2.46126509, 3.95846343, 3.38289022, 3.45124626, 0.883849263, 2.07790041, 3.87269735, 4.75583982, 5.15323067, 0.436050177}, weighted = -0.703207716, norm = 17.1604571},
    {value = true},
    {dtype = "float32", shape = {6, 5}, static = {6, 5}, samples = {3.51510501, -4.10386562, 3.8527844, 4.11147881, -2.58925343, 2.66907597, -1.41902554, -2.48260283, 0.812474608, 0.0861971304, 0.438980758, 1.63636637, 3.85689592, 1.25207138, 3.07979894, 2.05338907, 1.61449814, 4.43065882, 1.29755902, 2.97262311, -4.00597954, 2.84357834, -1.09074104, 0.751499891}, weighted = -12.6821817, norm = 14.9849345},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {-0.982756495, 1.54083049, -1.32607412, 3.79407692, 1.19142056}, weighted = -4.1332728, norm = 4.57306726},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {0.712298274, 1.59584522, 1.36942995, 2.01050544, -1.43706262}, weighted = -0.0464052951, norm = 3.32215446},
    {dtype = "float32", shape = {5}, static = {5}, samples = {0, 0, 0, 0, 0}, weighted = 0, norm = 0},
    {dtype = "float32", shape = {5}, static = {5}, samples = {1, 1, 1, 1, 1}, weighted = -0.519480648, norm = 2.23606798},
    {dtype = "float32", shape = {5}, static = {5}, samples = {1, 1, 1, 1, 1}, weighted = -0.519480648, norm = 2.23606798},
    {dtype = "float32", shape = {5}, static = {5}, samples = {0, 0, 0, 0, 0}, weighted = 0, norm = 0},
    {dtype = "float32", shape = {5}, static = {5}, samples = {1, 1, 1, 1, 1}, weighted = -0.519480648, norm = 2.23606798},
    {dtype = "float32", shape = {6, 5}, static = {6, 5}, samples = {1.53857839, 4.6098175, -2.27927089, 2.94660997, -1.76242113, -0.0133070946, 0.0360841751, 2.56996107, -1.63453507, -0.559791684, -0.319637835, 5.95899391, -0.938512683, 3.33144999, 2.46126509, 3.95846343, 3.38289022, 3.45124626, 0.883849263, 2.07790041, 3.87269735, 4.75583982, 5.15323067, 0.436050177}, weighted = -0.703207716, norm = 17.1604571},
    {value = true},
    {dtype = "float32", shape = {6, 5}, static = {6, 5}, samples = {-2.88322449, 0.42315191, -3.52953863, 4.39086437, 4.31178236, 0.345472902, 4.26324797, 3.22036934, -0.778448701, -3.92422581, 0.571573555, -0.761871696, 2.33363152, 0.950836897, -4.2938509, 4.1767683, 3.32278991, 2.04503894, -0.851672411, -2.21147442, -4.11486673, -1.13123786, 3.77976513, 0.260971129}, weighted = -0.414786388, norm = 15.5265935},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {-2.7782495, 1.4279573, 2.40165854, 3.58530807, -5.41125488}, weighted = -3.01855934, norm = 7.59353735},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {0.487279952, -0.287024081, -0.0134456754, 2.01781368, -2.6022284}, weighted = 0.0411051446, norm = 3.34113305},
    {dtype = "float32", shape = {6, 5}, static = {6, 5}, samples = {1.53857839, 4.6098175, -2.27927089, 2.94660997, -1.76242113, -0.0133070946, 0.0360841751, 2.56996107, -1.63453507, -0.559791684, -0.319637835, 5.95899391, -0.938512683, 3.33144999, 2.46126509, 3.95846343, 3.38289022, 3.45124626, 0.883849263, 2.07790041, 3.87269735, 4.75583982, 5.15323067, 0.436050177}, weighted = -0.703207716, norm = 17.1604571},
    {value = true},
    {dtype = "float32", shape = {6, 5}, static = {6, 5}, samples = {-3.50745654, -2.28087091, 4.24022675, 3.10865903, 2.23778796, 0.299349964, 2.68831801, -1.85819936, 1.31263685, -4.48225164, 4.14053917, 0.821109533, -3.61293006, -2.86575508, -2.81369686, -0.436101675, -3.62748456, 4.39078474, -3.18948674, -1.49731135, 3.05888581, 1.38812983, -4.03891468, -1.96937251}, weighted = 7.9960706, norm = 15.8150552},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {-0.956204355, 0.885529339, -6.21974754, 0.666525304, 5.01613045}, weighted = -1.82803926, norm = 8.1233964},
    {value = true},
    {dtype = "float32", shape = {5}, static = {5}, samples = {-0.92013973, -0.789419293, 0.228332996, -0.407140434, 3.19102335}, weighted = -3.12441093, norm = 3.44534022},
  },
},
{
  title = "a small convolutional network trains as in TensorFlow",
  seed = 1029062942,
  body = function()
    cg.set_random_seed(3)
    h = cg.layers.conv2d(f(8, 8, 8, 1), 4, 3, {padding = "same", use_bias = false})
    h = cg.layers.max_pooling2d(cg.nn.relu(cg.layers.batch_normalization(h, {training = true, gamma_regularizer = cg.l2_regularizer(0.1)})), 2, 2)
    h = cg.layers.dropout(cg.layers.dense(cg.layers.flatten(h), 16, cg.nn.elu), 0.25, {training = true})
    cg.losses.sparse_softmax_cross_entropy(i(3, 8), cg.layers.dense(h, 3))
    cg.control_dependencies(cg.get_collection(cg.GraphKeys.UPDATE_OPS), function()
      train = cg.train.MomentumOptimizer(0.05, 0.9):minimize(cg.losses.get_total_loss())
    end)
    for _ = 0, 5 - 1 do
      run(train)
    end
    variables = cg.global_variables()
    names(variables)
    check(variables[1])
    check(variables[5])
    check(variables[8])
  end,
  expected = {
    {value = {"conv2d/kernel:0", "batch_normalization/gamma:0", "batch_normalization/beta:0", "batch_normalization/moving_mean:0", "batch_normalization/moving_variance:0", "dense/kernel:0", "dense/bias:0", "dense_1/kernel:0", "dense_1/bias:0", "conv2d/kernel/Momentum:0", "batch_normalization/gamma/Momentum:0", "batch_normalization/beta/Momentum:0", "dense/kernel/Momentum:0", "dense/bias/Momentum:0", "dense_1/kernel/Momentum:0", "dense_1/bias/Momentum:0"}},
    {dtype = "float32", shape = {3, 3, 1, 4}, static = {3, 3, 1, 4}, samples = {-0.39776805, 0.375459433, 0.242865011, 0.304238677, 0.218898699, -0.253527015, -0.424499631, 0.436905116, 0.29697451, 0.141929939, 0.226024359, 0.147296339, 0.355115175, -0.325092047, -0.213859066, 0.321057796, 0.368442565, 0.271247178, 0.256300688, -0.192301884, -0.0567288622, 0.0548089594, -0.268722445, -0.276907951}, weighted = -0.217523351, norm = 1.57831415},
    {dtype = "float32", shape = {4}, static = {4}, samples = {0.956317067, 0.958798826, 0.959917665, 0.957645655}, weighted = 0.126829572, norm = 1.91634147},
    {dtype = "float32", shape = {16, 3}, static = {16, 3}, samples = {-0.319472373, 0.254052371, 0.265091836, -0.0789281353, -0.451790184, 0.378431052, -0.413401544, -0.409684688, 0.250594378, -0.0351243801, -0.190373868, 0.0704996511, 0.153617948, 0.295844167, -0.292355716, 0.228343382, 0.467891246, 0.125304371, 0.130085021, 0.472615182, -0.176382184, -0.377235234, 0.371328384, -0.217352539}, weighted = 0.89839485, norm = 1.95923435},
  },
},
}
