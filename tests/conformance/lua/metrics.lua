-- Written by record.py from metrics.txt, with TensorFlow 2.19.1.
return {
{
  title = "check(tf.confusion_matrix(i(4, 20), i(3, 20)))",
  seed = 1026552850,
  body = function()
    check(cg.confusion_matrix(i(4, 20), i(3, 20)))
  end,
  expected = {
    {dtype = "int32", shape = {4, 4}, static = {-1, -1}, samples = {2, 2, 3, 0, 1, 3, 0, 0, 0, 0, 2, 0, 3, 3, 1, 0}, weighted = 5.74200342, norm = 7.07106781},
  },
},
{
  title = "check(tf.confusion_matrix(i(3, 20), i(3, 20, 1), num_classes=5, dtype=tf.float32, weights=p(20)))",
  seed = 1026601121,
  body = function()
    check(cg.confusion_matrix(i(3, 20), i(3, 20, 1), {num_classes = 5, dtype = cg.float32, weights = p(20)}))
  end,
  expected = {
    {dtype = "float32", shape = {5, 5}, static = {5, 5}, samples = {0, 0.836339712, 1.56184745, 0, 0, 0.26666823, 1.47549057, 1.934744, 0, 0, 0.877263784, 0.540903926, 2.59417892, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}, weighted = 4.20830712, norm = 4.11365814},
  },
},
{
  title = "fails(lambda: run(tf.confusion_matrix(i(3, 20) - 1, i(3, 20))))",
  seed = 1026649392,
  body = function()
    fails(function() return run(cg.confusion_matrix((i(3, 20) - 1), i(3, 20))) end)
  end,
  expected = {
    {fails = true, code = "InvalidArgumentError"},
  },
},
{
  title = "fails(lambda: run(tf.confusion_matrix(i(3, 20), i(3, 20), 2)))",
  seed = 1026697663,
  body = function()
    fails(function() return run(cg.confusion_matrix(i(3, 20), i(3, 20), 2)) end)
  end,
  expected = {
    {fails = true, code = "InvalidArgumentError"},
  },
},
{
  title = "fails(lambda: tf.metrics.accuracy(i(3, 20), f(20, 3)))",
  seed = 1026745934,
  body = function()
    fails(function() return cg.metrics.accuracy(i(3, 20), f(20, 3)) end)
  end,
  expected = {
    {fails = true},
  },
},
{
  title = "fails(lambda: tf.metrics.mean(f(4, 3), f(4, 2)))",
  seed = 1026794205,
  body = function()
    fails(function() return cg.metrics.mean(f(4, 3), f(4, 2)) end)
  end,
  expected = {
    {fails = true},
  },
},
{
  title = "mean(d(4, 3), p(4, 1))",
  seed = 1026842476,
  body = function()
    value, update = cg.metrics.mean(d(4, 3), p(4, 1))
    names(cg.local_variables())
    check(value)
    check(update)
    run(update)
    check(value)
    check(cg.reshape(cg.get_collection(cg.GraphKeys.METRIC_VARIABLES)[1], {-1}))
  end,
  expected = {
    {value = {"mean/total:0", "mean/count:0"}},
    {dtype = "float32", shape = {}, static = {}, samples = {0}, weighted = 0, norm = 0},
    {dtype = "float32", shape = {}, static = {}, samples = {-0.289655507}, weighted = -0.289655507, norm = 0.289655507},
    {dtype = "float32", shape = {}, static = {}, samples = {-0.289655507}, weighted = -0.289655507, norm = 0.289655507},
    {dtype = "float32", shape = {1}, static = {1}, samples = {-3.21012664}, weighted = -3.21012664, norm = 3.21012664},
  },
},
{
  title = "mean(f(4, 3), p(4))",
  seed = 1026890747,
  body = function()
    value, update = cg.metrics.mean(f(4, 3), p(4))
    names(cg.local_variables())
    check(value)
    check(update)
    run(update)
    check(value)
    check(cg.reshape(cg.get_collection(cg.GraphKeys.METRIC_VARIABLES)[1], {-1}))
  end,
  expected = {
    {value = {"mean/total:0", "mean/count:0"}},
    {dtype = "float32", shape = {}, static = {}, samples = {0}, weighted = 0, norm = 0},
    {dtype = "float32", shape = {}, static = {}, samples = {-0.148298413}, weighted = -0.148298413, norm = 0.148298413},
    {dtype = "float32", shape = {}, static = {}, samples = {-0.148298413}, weighted = -0.148298413, norm = 0.148298413},
    {dtype = "float32", shape = {1}, static = {1}, samples = {-1.04785681}, weighted = -1.04785681, norm = 1.04785681},
  },
},
{
  title = "mean(i(9, 4), 0.5, name=\"loss\")",
  seed = 1026939018,
  body = function()
    value, update = cg.metrics.mean(i(9, 4), 0.5, {name = "loss"})
    names(cg.local_variables())
    check(value)
    check(update)
    run(update)
    check(value)
    check(cg.reshape(cg.get_collection(cg.GraphKeys.METRIC_VARIABLES)[1], {-1}))
  end,
  expected = {
    {value = {"loss/total:0", "loss/count:0"}},
    {dtype = "float32", shape = {}, static = {}, samples = {0}, weighted = 0, norm = 0},
    {dtype = "float32", shape = {}, static = {}, samples = {3.5}, weighted = 3.5, norm = 3.5},
    {dtype = "float32", shape = {}, static = {}, samples = {3.5}, weighted = 3.5, norm = 3.5},
    {dtype = "float32", shape = {1}, static = {1}, samples = {14}, weighted = 14, norm = 14},
  },
},
{
  title = "mean(f(4), p(4, 1))",
  seed = 1026987289,
  body = function()
    value, update = cg.metrics.mean(f(4), p(4, 1))
    names(cg.local_variables())
    check(value)
    check(update)
    run(update)
    check(value)
    check(cg.reshape(cg.get_collection(cg.GraphKeys.METRIC_VARIABLES)[1], {-1}))
  end,
  expected = {
    {value = {"mean/total:0", "mean/count:0"}},
    {dtype = "float32", shape = {}, static = {}, samples = {0}, weighted = 0, norm = 0},
    {dtype = "float32", shape = {}, static = {}, samples = {-0.0141848354}, weighted = -0.0141848354, norm = 0.0141848354},
    {dtype = "float32", shape = {}, static = {}, samples = {-0.0141848354}, weighted = -0.0141848354, norm = 0.0141848354},
    {dtype = "float32", shape = {1}, static = {1}, samples = {-0.0574016571}, weighted = -0.0574016571, norm = 0.0574016571},
  },
},
{
  title = "mean_tensor(f(4, 3), p(1, 3))",
  seed = 1027035560,
  body = function()
    value, update = cg.metrics.mean_tensor(f(4, 3), p(1, 3))
    names(cg.local_variables())
    check(value)
    check(update)
    run(update)
    check(value)
    check(cg.reshape(cg.get_collection(cg.GraphKeys.METRIC_VARIABLES)[1], {-1}))
  end,
  expected = {
    {value = {"mean/total_tensor:0", "mean/count_tensor:0"}},
    {dtype = "float32", shape = {4, 3}, static = {4, 3}, samples = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}, weighted = 0, norm = 0},
    {dtype = "float32", shape = {4, 3}, static = {4, 3}, samples = {0.919070244, 0.813556194, -0.560887218, -0.831852794, -0.94947964, 0.0952292308, 0.517659664, 0.306190789, 0.148784503, 0.621219277, 0.831922412, 0.119960152}, weighted = 2.50591826, norm = 2.21358926},
    {dtype = "float32", shape = {4, 3}, static = {4, 3}, samples = {0.919070244, 0.813556194, -0.560887218, -0.831852794, -0.94947964, 0.0952292308, 0.517659664, 0.306190789, 0.148784503, 0.621219277, 0.831922412, 0.119960152}, weighted = 2.50591826, norm = 2.21358926},
    {dtype = "float32", shape = {12}, static = {12}, samples = {1.0442214, 1.32896459, -0.369260818, -0.945127428, -1.55099893, 0.0626942888, 0.588150144, 0.50017041, 0.0979524702, 0.70581162, 1.35896623, 0.0789759234}, weighted = 3.0277295, norm = 3.04180457},
  },
},
{
  title = "accuracy(i(2, 12, 1), i(2, 12), p(12))",
  seed = 1027083831,
  body = function()
    value, update = cg.metrics.accuracy(i(2, 12, 1), i(2, 12), p(12))
    names(cg.local_variables())
    check(value)
    check(update)
    run(update)
    check(value)
    check(cg.reshape(cg.get_collection(cg.GraphKeys.METRIC_VARIABLES)[1], {-1}))
  end,
  expected = {
    {value = {"accuracy/total:0", "accuracy/count:0"}},
    {dtype = "float32", shape = {}, static = {}, samples = {0}, weighted = 0, norm = 0},
    {dtype = "float32", shape = {}, static = {}, samples = {0.647510648}, weighted = 0.647510648, norm = 0.647510648},
    {dtype = "float32", shape = {}, static = {}, samples = {0.647510648}, weighted = 0.647510648, norm = 0.647510648},
    {dtype = "float32", shape = {1}, static = {1}, samples = {7.02331352}, weighted = 7.02331352, norm = 7.02331352},
  },
},
{
  title = "accuracy(i(2, 12), tf.round(p(12, 1)))",
  seed = 1027132102,
  body = function()
    value, update = cg.metrics.accuracy(i(2, 12), cg.round(p(12, 1)))
    names(cg.local_variables())
    check(value)
    check(update)
    run(update)
    check(value)
    check(cg.reshape(cg.get_collection(cg.GraphKeys.METRIC_VARIABLES)[1], {-1}))
  end,
  expected = {
    {value = {"accuracy/total:0", "accuracy/count:0"}},
    {dtype = "float32", shape = {}, static = {}, samples = {0}, weighted = 0, norm = 0},
    {dtype = "float32", shape = {}, static = {}, samples = {0.583333313}, weighted = 0.583333313, norm = 0.583333313},
    {dtype = "float32", shape = {}, static = {}, samples = {0.583333313}, weighted = 0.583333313, norm = 0.583333313},
    {dtype = "float32", shape = {1}, static = {1}, samples = {14}, weighted = 14, norm = 14},
  },
},
{
  title = "accuracy(tf.placeholder_with_default(i(2, 12), None), tf.placeholder_with_default(i(2, 12, 1), None), tf.placeholder_with_default(p(12), None))",
  seed = 1027180373,
  body = function()
    value, update = cg.metrics.accuracy(cg.placeholder_with_default(i(2, 12), cg.None), cg.placeholder_with_default(i(2, 12, 1), cg.None), cg.placeholder_with_default(p(12), cg.None))
    names(cg.local_variables())
    check(value)
    check(update)
    run(update)
    check(value)
    check(cg.reshape(cg.get_collection(cg.GraphKeys.METRIC_VARIABLES)[1], {-1}))
  end,
  expected = {
    {value = {"accuracy/total:0", "accuracy/count:0"}},
    {dtype = "float32", shape = {}, static = {}, samples = {0}, weighted = 0, norm = 0},
    {dtype = "float32", shape = {}, static = {}, samples = {0.587700427}, weighted = 0.587700427, norm = 0.587700427},
    {dtype = "float32", shape = {}, static = {}, samples = {0.587700427}, weighted = 0.587700427, norm = 0.587700427},
    {dtype = "float32", shape = {1}, static = {1}, samples = {8.11598206}, weighted = 8.11598206, norm = 8.11598206},
  },
},
{
  title = "mean_absolute_error(f(7), f(7), p(7))",
  seed = 1027228644,
  body = function()
    value, update = cg.metrics.mean_absolute_error(f(7), f(7), p(7))
    names(cg.local_variables())
    check(value)
    check(update)
    run(update)
    check(value)
    check(cg.reshape(cg.get_collection(cg.GraphKeys.METRIC_VARIABLES)[1], {-1}))
  end,
  expected = {
    {value = {"mean_absolute_error/total:0", "mean_absolute_error/count:0"}},
    {dtype = "float32", shape = {}, static = {}, samples = {0}, weighted = 0, norm = 0},
    {dtype = "float32", shape = {}, static = {}, samples = {0.410604596}, weighted = 0.410604596, norm = 0.410604596},
    {dtype = "float32", shape = {}, static = {}, samples = {0.410604596}, weighted = 0.410604596, norm = 0.410604596},
    {dtype = "float32", shape = {1}, static = {1}, samples = {2.38927341}, weighted = 2.38927341, norm = 2.38927341},
  },
},
{
  title = "mean_squared_error(f(7, 2), f(7, 2))",
  seed = 1027276915,
  body = function()
    value, update = cg.metrics.mean_squared_error(f(7, 2), f(7, 2))
    names(cg.local_variables())
    check(value)
    check(update)
    run(update)
    check(value)
    check(cg.reshape(cg.get_collection(cg.GraphKeys.METRIC_VARIABLES)[1], {-1}))
  end,
  expected = {
    {value = {"mean_squared_error/total:0", "mean_squared_error/count:0"}},
    {dtype = "float32", shape = {}, static = {}, samples = {0}, weighted = 0, norm = 0},
    {dtype = "float32", shape = {}, static = {}, samples = {0.800553203}, weighted = 0.800553203, norm = 0.800553203},
    {dtype = "float32", shape = {}, static = {}, samples = {0.800553203}, weighted = 0.800553203, norm = 0.800553203},
    {dtype = "float32", shape = {1}, static = {1}, samples = {22.4154892}, weighted = 22.4154892, norm = 22.4154892},
  },
},
{
  title = "root_mean_squared_error(d(7), d(7, 1))",
  seed = 1027325186,
  body = function()
    value, update = cg.metrics.root_mean_squared_error(d(7), d(7, 1))
    names(cg.local_variables())
    check(value)
    check(update)
    run(update)
    check(value)
    check(cg.reshape(cg.get_collection(cg.GraphKeys.METRIC_VARIABLES)[1], {-1}))
  end,
  expected = {
    {value = {"root_mean_squared_error/total:0", "root_mean_squared_error/count:0"}},
    {dtype = "float32", shape = {}, static = {}, samples = {0}, weighted = 0, norm = 0},
    {dtype = "float32", shape = {}, static = {}, samples = {0.668799937}, weighted = 0.668799937, norm = 0.668799937},
    {dtype = "float32", shape = {}, static = {}, samples = {0.668799937}, weighted = 0.668799937, norm = 0.668799937},
    {dtype = "float32", shape = {1}, static = {1}, samples = {6.2621069}, weighted = 6.2621069, norm = 6.2621069},
  },
},
{
  title = "mean_relative_error(f(7), f(7), tf.round(p(7)) * 2)",
  seed = 1027373457,
  body = function()
    value, update = cg.metrics.mean_relative_error(f(7), f(7), (cg.round(p(7)) * 2))
    names(cg.local_variables())
    check(value)
    check(update)
    run(update)
    check(value)
    check(cg.reshape(cg.get_collection(cg.GraphKeys.METRIC_VARIABLES)[1], {-1}))
  end,
  expected = {
    {value = {"mean_relative_error/total:0", "mean_relative_error/count:0"}},
    {dtype = "float32", shape = {}, static = {}, samples = {0}, weighted = 0, norm = 0},
    {dtype = "float32", shape = {}, static = {}, samples = {0.314482421}, weighted = 0.314482421, norm = 0.314482421},
    {dtype = "float32", shape = {}, static = {}, samples = {0.314482421}, weighted = 0.314482421, norm = 0.314482421},
    {dtype = "float32", shape = {1}, static = {1}, samples = {4.40275383}, weighted = 4.40275383, norm = 4.40275383},
  },
},
{
  title = "mean_cosine_distance(f(7, 3), f(7, 3), 1)",
  seed = 1027421728,
  body = function()
    value, update = cg.metrics.mean_cosine_distance(f(7, 3), f(7, 3), 1)
    names(cg.local_variables())
    check(value)
    check(update)
    run(update)
    check(value)
    check(cg.reshape(cg.get_collection(cg.GraphKeys.METRIC_VARIABLES)[1], {-1}))
  end,
  expected = {
    {value = {"mean_cosine_distance/total:0", "mean_cosine_distance/count:0"}},
    {dtype = "float32", shape = {}, static = {}, samples = {1}, weighted = 1, norm = 1},
    {dtype = "float32", shape = {}, static = {}, samples = {1.03647327}, weighted = 1.03647327, norm = 1.03647327},
    {dtype = "float32", shape = {}, static = {}, samples = {1.03647327}, weighted = 1.03647327, norm = 1.03647327},
    {dtype = "float32", shape = {1}, static = {1}, samples = {-0.510625482}, weighted = -0.510625482, norm = 0.510625482},
  },
},
{
  title = "percentage_below(f(20), 0.25)",
  seed = 1027469999,
  body = function()
    value, update = cg.metrics.percentage_below(f(20), 0.25)
    names(cg.local_variables())
    check(value)
    check(update)
    run(update)
    check(value)
    check(cg.reshape(cg.get_collection(cg.GraphKeys.METRIC_VARIABLES)[1], {-1}))
  end,
  expected = {
    {value = {"percentage_below_threshold/total:0", "percentage_below_threshold/count:0"}},
    {dtype = "float32", shape = {}, static = {}, samples = {0}, weighted = 0, norm = 0},
    {dtype = "float32", shape = {}, static = {}, samples = {0.600000024}, weighted = 0.600000024, norm = 0.600000024},
    {dtype = "float32", shape = {}, static = {}, samples = {0.600000024}, weighted = 0.600000024, norm = 0.600000024},
    {dtype = "float32", shape = {1}, static = {1}, samples = {24}, weighted = 24, norm = 24},
  },
},
{
  title = "true_positives(i(2, 30), i(3, 30), p(30))",
  seed = 1027518270,
  body = function()
    value, update = cg.metrics.true_positives(i(2, 30), i(3, 30), p(30))
    names(cg.local_variables())
    check(value)
    check(update)
    run(update)
    check(value)
    check(cg.reshape(cg.get_collection(cg.GraphKeys.METRIC_VARIABLES)[1], {-1}))
  end,
  expected = {
    {value = {"true_positives/count:0"}},
    {dtype = "float32", shape = {}, static = {}, samples = {0}, weighted = 0, norm = 0},
    {dtype = "float32", shape = {}, static = {}, samples = {3.43205285}, weighted = 3.43205285, norm = 3.43205285},
    {dtype = "float32", shape = {}, static = {}, samples = {6.8641057}, weighted = 6.8641057, norm = 6.8641057},
    {dtype = "float32", shape = {1}, static = {1}, samples = {6.8641057}, weighted = 6.8641057, norm = 6.8641057},
  },
},
{
  title = "false_positives(i(2, 30), i(3, 30), p(30))",
  seed = 1027566541,
  body = function()
    value, update = cg.metrics.false_positives(i(2, 30), i(3, 30), p(30))
    names(cg.local_variables())
    check(value)
    check(update)
    run(update)
    check(value)
    check(cg.reshape(cg.get_collection(cg.GraphKeys.METRIC_VARIABLES)[1], {-1}))
  end,
  expected = {
    {value = {"false_positives/count:0"}},
    {dtype = "float32", shape = {}, static = {}, samples = {0}, weighted = 0, norm = 0},
    {dtype = "float32", shape = {}, static = {}, samples = {2.99055004}, weighted = 2.99055004, norm = 2.99055004},
    {dtype = "float32", shape = {}, static = {}, samples = {5.98110008}, weighted = 5.98110008, norm = 5.98110008},
    {dtype = "float32", shape = {1}, static = {1}, samples = {5.98110008}, weighted = 5.98110008, norm = 5.98110008},
  },
},
{
  title = "true_negatives(i(2, 30), i(3, 30), p(30))",
  seed = 1027614812,
  body = function()
    value, update = cg.metrics.true_negatives(i(2, 30), i(3, 30), p(30))
    names(cg.local_variables())
    check(value)
    check(update)
    run(update)
    check(value)
    check(cg.reshape(cg.get_collection(cg.GraphKeys.METRIC_VARIABLES)[1], {-1}))
  end,
  expected = {
    {value = {"true_negatives/count:0"}},
    {dtype = "float32", shape = {}, static = {}, samples = {0}, weighted = 0, norm = 0},
    {dtype = "float32", shape = {}, static = {}, samples = {4.12008858}, weighted = 4.12008858, norm = 4.12008858},
    {dtype = "float32", shape = {}, static = {}, samples = {8.24017715}, weighted = 8.24017715, norm = 8.24017715},
    {dtype = "float32", shape = {1}, static = {1}, samples = {8.24017715}, weighted = 8.24017715, norm = 8.24017715},
  },
},
{
  title = "false_negatives(i(2, 30), i(3, 30), p(30))",
  seed = 1027663083,
  body = function()
    value, update = cg.metrics.false_negatives(i(2, 30), i(3, 30), p(30))
    names(cg.local_variables())
    check(value)
    check(update)
    run(update)
    check(value)
    check(cg.reshape(cg.get_collection(cg.GraphKeys.METRIC_VARIABLES)[1], {-1}))
  end,
  expected = {
    {value = {"false_negatives/count:0"}},
    {dtype = "float32", shape = {}, static = {}, samples = {0}, weighted = 0, norm = 0},
    {dtype = "float32", shape = {}, static = {}, samples = {3.52994847}, weighted = 3.52994847, norm = 3.52994847},
    {dtype = "float32", shape = {}, static = {}, samples = {7.05989695}, weighted = 7.05989695, norm = 7.05989695},
    {dtype = "float32", shape = {1}, static = {1}, samples = {7.05989695}, weighted = 7.05989695, norm = 7.05989695},
  },
},
{
  title = "precision(i(2, 30), i(3, 30), p(30))",
  seed = 1027711354,
  body = function()
    value, update = cg.metrics.precision(i(2, 30), i(3, 30), p(30))
    names(cg.local_variables())
    check(value)
    check(update)
    run(update)
    check(value)
    check(cg.reshape(cg.get_collection(cg.GraphKeys.METRIC_VARIABLES)[1], {-1}))
  end,
  expected = {
    {value = {"precision/true_positives/count:0", "precision/false_positives/count:0"}},
    {dtype = "float32", shape = {}, static = {}, samples = {0}, weighted = 0, norm = 0},
    {dtype = "float32", shape = {}, static = {}, samples = {0.28117615}, weighted = 0.28117615, norm = 0.28117615},
    {dtype = "float32", shape = {}, static = {}, samples = {0.28117615}, weighted = 0.28117615, norm = 0.28117615},
    {dtype = "float32", shape = {1}, static = {1}, samples = {3.78920817}, weighted = 3.78920817, norm = 3.78920817},
  },
},
{
  title = "recall(i(2, 30), i(3, 30), p(30))",
  seed = 1027759625,
  body = function()
    value, update = cg.metrics.recall(i(2, 30), i(3, 30), p(30))
    names(cg.local_variables())
    check(value)
    check(update)
    run(update)
    check(value)
    check(cg.reshape(cg.get_collection(cg.GraphKeys.METRIC_VARIABLES)[1], {-1}))
  end,
  expected = {
    {value = {"recall/true_positives/count:0", "recall/false_negatives/count:0"}},
    {dtype = "float32", shape = {}, static = {}, samples = {0}, weighted = 0, norm = 0},
    {dtype = "float32", shape = {}, static = {}, samples = {0.801301301}, weighted = 0.801301301, norm = 0.801301301},
    {dtype = "float32", shape = {}, static = {}, samples = {0.801301301}, weighted = 0.801301301, norm = 0.801301301},
    {dtype = "float32", shape = {1}, static = {1}, samples = {12.8270626}, weighted = 12.8270626, norm = 12.8270626},
  },
},
{
  title = "true_positives_at_thresholds(i(2, 15, 2), p(15, 2), [0.3, 0.7, 0.5], p(15, 1))",
  seed = 1027807896,
  body = function()
    value, update = cg.metrics.true_positives_at_thresholds(i(2, 15, 2), p(15, 2), {0.3, 0.7, 0.5}, p(15, 1))
    names(cg.local_variables())
    check(value)
    check(update)
    run(update)
    check(value)
    check(cg.reshape(cg.get_collection(cg.GraphKeys.METRIC_VARIABLES)[1], {-1}))
  end,
  expected = {
    {value = {"true_positives/true_positives:0"}},
    {dtype = "float32", shape = {3}, static = {3}, samples = {0, 0, 0}, weighted = 0, norm = 0},
    {dtype = "float32", shape = {3}, static = {3}, samples = {4.12726307, 0.597180843, 2.08575177}, weighted = 3.58194225, norm = 4.66275518},
    {dtype = "float32", shape = {3}, static = {3}, samples = {8.25452614, 1.19436169, 4.17150354}, weighted = 7.16388451, norm = 9.32551036},
    {dtype = "float32", shape = {3}, static = {3}, samples = {8.25452614, 1.19436169, 4.17150354}, weighted = 7.16388451, norm = 9.32551036},
  },
},
{
  title = "false_positives_at_thresholds(i(2, 15, 2), p(15, 2), [0.3, 0.7, 0.5], p(15, 1))",
  seed = 1027856167,
  body = function()
    value, update = cg.metrics.false_positives_at_thresholds(i(2, 15, 2), p(15, 2), {0.3, 0.7, 0.5}, p(15, 1))
    names(cg.local_variables())
    check(value)
    check(update)
    run(update)
    check(value)
    check(cg.reshape(cg.get_collection(cg.GraphKeys.METRIC_VARIABLES)[1], {-1}))
  end,
  expected = {
    {value = {"false_positives/false_positives:0"}},
    {dtype = "float32", shape = {3}, static = {3}, samples = {0, 0, 0}, weighted = 0, norm = 0},
    {dtype = "float32", shape = {3}, static = {3}, samples = {4.43028021, 0.994391441, 3.03880811}, weighted = 3.70296182, norm = 5.46356585},
    {dtype = "float32", shape = {3}, static = {3}, samples = {8.86056042, 1.98878288, 6.07761621}, weighted = 7.40592363, norm = 10.9271317},
    {dtype = "float32", shape = {3}, static = {3}, samples = {8.86056042, 1.98878288, 6.07761621}, weighted = 7.40592363, norm = 10.9271317},
  },
},
{
  title = "true_negatives_at_thresholds(i(2, 15, 2), p(15, 2), [0.3, 0.7, 0.5], p(15, 1))",
  seed = 1027904438,
  body = function()
    value, update = cg.metrics.true_negatives_at_thresholds(i(2, 15, 2), p(15, 2), {0.3, 0.7, 0.5}, p(15, 1))
    names(cg.local_variables())
    check(value)
    check(update)
    run(update)
    check(value)
    check(cg.reshape(cg.get_collection(cg.GraphKeys.METRIC_VARIABLES)[1], {-1}))
  end,
  expected = {
    {value = {"true_negatives/true_negatives:0"}},
    {dtype = "float32", shape = {3}, static = {3}, samples = {0, 0, 0}, weighted = 0, norm = 0},
    {dtype = "float32", shape = {3}, static = {3}, samples = {1.79400957, 5.77473545, 2.5290432}, weighted = 3.86165912, norm = 6.55454799},
    {dtype = "float32", shape = {3}, static = {3}, samples = {3.58801913, 11.5494709, 5.0580864}, weighted = 7.72331824, norm = 13.109096},
    {dtype = "float32", shape = {3}, static = {3}, samples = {3.58801913, 11.5494709, 5.0580864}, weighted = 7.72331824, norm = 13.109096},
  },
},
{
  title = "false_negatives_at_thresholds(i(2, 15, 2), p(15, 2), [0.3, 0.7, 0.5], p(15, 1))",
  seed = 1027952709,
  body = function()
    value, update = cg.metrics.false_negatives_at_thresholds(i(2, 15, 2), p(15, 2), {0.3, 0.7, 0.5}, p(15, 1))
    names(cg.local_variables())
    check(value)
    check(update)
    run(update)
    check(value)
    check(cg.reshape(cg.get_collection(cg.GraphKeys.METRIC_VARIABLES)[1], {-1}))
  end,
  expected = {
    {value = {"false_negatives/false_negatives:0"}},
    {dtype = "float32", shape = {3}, static = {3}, samples = {0, 0, 0}, weighted = 0, norm = 0},
    {dtype = "float32", shape = {3}, static = {3}, samples = {2.71998167, 6.43321991, 4.69971275}, weighted = 4.24009463, norm = 8.41854611},
    {dtype = "float32", shape = {3}, static = {3}, samples = {5.43996334, 12.8664398, 9.39942551}, weighted = 8.48018925, norm = 16.8370922},
    {dtype = "float32", shape = {3}, static = {3}, samples = {5.43996334, 12.8664398, 9.39942551}, weighted = 8.48018925, norm = 16.8370922},
  },
},
{
  title = "precision_at_thresholds(i(2, 15, 2), p(15, 2), [0.3, 0.7, 0.5], p(15, 1))",
  seed = 1028000980,
  body = function()
    value, update = cg.metrics.precision_at_thresholds(i(2, 15, 2), p(15, 2), {0.3, 0.7, 0.5}, p(15, 1))
    names(cg.local_variables())
    check(value)
    check(update)
    run(update)
    check(value)
    check(cg.reshape(cg.get_collection(cg.GraphKeys.METRIC_VARIABLES)[1], {-1}))
  end,
  expected = {
    {value = {"precision_at_thresholds/true_positives:0", "precision_at_thresholds/false_positives:0"}},
    {dtype = "float32", shape = {3}, static = {3}, samples = {0, 0, 0}, weighted = 0, norm = 0},
    {dtype = "float32", shape = {3}, static = {3}, samples = {0.525404155, 0.602789998, 0.659968138}, weighted = 0.576449328, norm = 1.03680435},
    {dtype = "float32", shape = {3}, static = {3}, samples = {0.525404155, 0.602789998, 0.659968138}, weighted = 0.576449328, norm = 1.03680435},
    {dtype = "float32", shape = {3}, static = {3}, samples = {9.84667206, 4.00442266, 9.84667206}, weighted = 7.91260943, norm = 14.4896274},
  },
},
{
  title = "recall_at_thresholds(i(2, 15, 2), p(15, 2), [0.3, 0.7, 0.5], p(15, 1))",
  seed = 1028049251,
  body = function()
    value, update = cg.metrics.recall_at_thresholds(i(2, 15, 2), p(15, 2), {0.3, 0.7, 0.5}, p(15, 1))
    names(cg.local_variables())
    check(value)
    check(update)
    run(update)
    check(value)
    check(cg.reshape(cg.get_collection(cg.GraphKeys.METRIC_VARIABLES)[1], {-1}))
  end,
  expected = {
    {value = {"recall_at_thresholds/true_positives:0", "recall_at_thresholds/false_negatives:0"}},
    {dtype = "float32", shape = {3}, static = {3}, samples = {0, 0, 0}, weighted = 0, norm = 0},
    {dtype = "float32", shape = {3}, static = {3}, samples = {0.827678502, 0.48682639, 0.591423929}, weighted = 0.844592726, norm = 1.12775613},
    {dtype = "float32", shape = {3}, static = {3}, samples = {0.827678502, 0.48682639, 0.591423929}, weighted = 0.844592726, norm = 1.12775613},
    {dtype = "float32", shape = {3}, static = {3}, samples = {11.9428978, 7.02460861, 8.53388786}, weighted = 12.1869596, norm = 16.2728355},
  },
},
{
  title = "auc(i(2, 50), p(50))",
  seed = 1028097522,
  body = function()
    value, update = cg.metrics.auc(i(2, 50), p(50))
    names(cg.local_variables())
    check(value)
    check(update)
    run(update)
    check(value)
    check(cg.reshape(cg.get_collection(cg.GraphKeys.METRIC_VARIABLES)[1], {-1}))
  end,
  expected = {
    {value = {"auc/true_positives:0", "auc/false_negatives:0", "auc/true_negatives:0", "auc/false_positives:0"}},
    {dtype = "float32", shape = {}, static = {}, samples = {0}, weighted = 0, norm = 0},
    {dtype = "float32", shape = {}, static = {}, samples = {0.592774987}, weighted = 0.592774987, norm = 0.592774987},
    {dtype = "float32", shape = {}, static = {}, samples = {0.592775047}, weighted = 0.592775047, norm = 0.592775047},
    {dtype = "float32", shape = {200}, static = {200}, samples = {42, 42, 42, 42, 42, 42, 36, 36, 34, 34, 32, 30, 22, 20, 20, 18, 16, 14, 12, 12, 12, 2, 0, 0}, weighted = 26.0969633, norm = 397.648086},
  },
},
{
  title = "auc(i(2, 50), p(50), p(50), 11, curve=\"PR\")",
  seed = 1028145793,
  body = function()
    value, update = cg.metrics.auc(i(2, 50), p(50), p(50), 11, {curve = "PR"})
    names(cg.local_variables())
    check(value)
    check(update)
    run(update)
    check(value)
    check(cg.reshape(cg.get_collection(cg.GraphKeys.METRIC_VARIABLES)[1], {-1}))
  end,
  expected = {
    {value = {"auc/true_positives:0", "auc/false_negatives:0", "auc/true_negatives:0", "auc/false_positives:0"}},
    {dtype = "float32", shape = {}, static = {}, samples = {0}, weighted = 0, norm = 0},
    {dtype = "float32", shape = {}, static = {}, samples = {0.676946402}, weighted = 0.676946402, norm = 0.676946402},
    {dtype = "float32", shape = {}, static = {}, samples = {0.676946461}, weighted = 0.676946461, norm = 0.676946461},
    {dtype = "float32", shape = {11}, static = {11}, samples = {31.1487446, 31.1487446, 27.845665, 23.6444054, 21.7514553, 14.877717, 7.8484726, 4.71468496, 2.50136137, 0, 0}, weighted = 13.7116932, norm = 63.7140754},
  },
},
{
  title = "auc(i(2, 50), p(50), curve=\"PR\", summation_method=\"careful_interpolation\")",
  seed = 1028194064,
  body = function()
    value, update = cg.metrics.auc(i(2, 50), p(50), {curve = "PR", summation_method = "careful_interpolation"})
    names(cg.local_variables())
    check(value)
    check(update)
    run(update)
    check(value)
    check(cg.reshape(cg.get_collection(cg.GraphKeys.METRIC_VARIABLES)[1], {-1}))
  end,
  expected = {
    {value = {"auc/true_positives:0", "auc/false_negatives:0", "auc/true_negatives:0", "auc/false_positives:0"}},
    {dtype = "float32", shape = {}, static = {}, samples = {0}, weighted = 0, norm = 0},
    {dtype = "float32", shape = {}, static = {}, samples = {0.582671523}, weighted = 0.582671523, norm = 0.582671523},
    {dtype = "float32", shape = {}, static = {}, samples = {0.582671523}, weighted = 0.582671523, norm = 0.582671523},
    {dtype = "float32", shape = {200}, static = {200}, samples = {46, 46, 46, 44, 40, 40, 38, 38, 36, 32, 30, 26, 24, 18, 18, 16, 14, 10, 10, 8, 4, 0, 0, 0}, weighted = 37.7956978, norm = 400.779241},
  },
},
{
  title = "auc(i(2, 50), p(50), summation_method=\"minoring\", thresholds=[0.6, 0.2, 0.4])",
  seed = 1028242335,
  body = function()
    value, update = cg.metrics.auc(i(2, 50), p(50), {summation_method = "minoring", thresholds = {0.6, 0.2, 0.4}})
    names(cg.local_variables())
    check(value)
    check(update)
    run(update)
    check(value)
    check(cg.reshape(cg.get_collection(cg.GraphKeys.METRIC_VARIABLES)[1], {-1}))
  end,
  expected = {
    {value = {"auc/true_positives:0", "auc/false_negatives:0", "auc/true_negatives:0", "auc/false_positives:0"}},
    {dtype = "float32", shape = {}, static = {}, samples = {0}, weighted = 0, norm = 0},
    {dtype = "float32", shape = {}, static = {}, samples = {0.301127225}, weighted = 0.301127225, norm = 0.301127225},
    {dtype = "float32", shape = {}, static = {}, samples = {0.301127225}, weighted = 0.301127225, norm = 0.301127225},
    {dtype = "float32", shape = {5}, static = {5}, samples = {46, 36, 20, 10, 0}, weighted = 47.2280213, norm = 62.5459831},
  },
},
{
  title = "auc(i(2, 50), p(50), num_thresholds=9, summation_method=\"majoring\")",
  seed = 1028290606,
  body = function()
    value, update = cg.metrics.auc(i(2, 50), p(50), {num_thresholds = 9, summation_method = "majoring"})
    names(cg.local_variables())
    check(value)
    check(update)
    run(update)
    check(value)
    check(cg.reshape(cg.get_collection(cg.GraphKeys.METRIC_VARIABLES)[1], {-1}))
  end,
  expected = {
    {value = {"auc/true_positives:0", "auc/false_negatives:0", "auc/true_negatives:0", "auc/false_positives:0"}},
    {dtype = "float32", shape = {}, static = {}, samples = {0}, weighted = 0, norm = 0},
    {dtype = "float32", shape = {}, static = {}, samples = {0.628246784}, weighted = 0.628246784, norm = 0.628246784},
    {dtype = "float32", shape = {}, static = {}, samples = {0.628246784}, weighted = 0.628246784, norm = 0.628246784},
    {dtype = "float32", shape = {9}, static = {9}, samples = {44, 44, 30, 28, 20, 12, 10, 2, 0}, weighted = 29.0096876, norm = 78.7654747},
  },
},
{
  title = "mean_iou(i(3, 5, 6), i(3, 5, 6), 5)",
  seed = 1028338877,
  body = function()
    value, update = cg.metrics.mean_iou(i(3, 5, 6), i(3, 5, 6), 5)
    names(cg.local_variables())
    check(value)
    check(update)
    run(update)
    check(value)
    check(cg.reshape(cg.get_collection(cg.GraphKeys.METRIC_VARIABLES)[1], {-1}))
  end,
  expected = {
    {value = {"mean_iou/total_confusion_matrix:0"}},
    {dtype = "float32", shape = {}, static = {}, samples = {0}, weighted = 0, norm = 0},
    {dtype = "float64", shape = {5, 5}, static = {5, 5}, samples = {4, 2, 0, 0, 0, 4, 4, 4, 0, 0, 2, 5, 5, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}, weighted = 15.6347987, norm = 11.045361},
    {dtype = "float32", shape = {}, static = {}, samples = {0.28545323}, weighted = 0.28545323, norm = 0.28545323},
    {dtype = "float64", shape = {25}, static = {25}, samples = {8, 4, 0, 0, 0, 8, 8, 8, 0, 0, 4, 10, 10, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}, weighted = 31.2695975, norm = 22.090722},
  },
},
{
  title = "mean_iou(i(3, 30), i(3, 30), 3, p(30))",
  seed = 1028387148,
  body = function()
    value, update = cg.metrics.mean_iou(i(3, 30), i(3, 30), 3, p(30))
    names(cg.local_variables())
    check(value)
    check(update)
    run(update)
    check(value)
    check(cg.reshape(cg.get_collection(cg.GraphKeys.METRIC_VARIABLES)[1], {-1}))
  end,
  expected = {
    {value = {"mean_iou/total_confusion_matrix:0"}},
    {dtype = "float32", shape = {}, static = {}, samples = {0}, weighted = 0, norm = 0},
    {dtype = "float64", shape = {3, 3}, static = {3, 3}, samples = {0, 3.79995622, 1.41052794, 0.573134303, 2.89747747, 0.689583391, 1.30773063, 0.691039264, 1.72420333}, weighted = 0.726179281, norm = 5.54880275},
    {dtype = "float32", shape = {}, static = {}, samples = {0.210340098}, weighted = 0.210340098, norm = 0.210340098},
    {dtype = "float64", shape = {9}, static = {9}, samples = {0, 7.59991243, 2.82105589, 1.14626861, 5.79495494, 1.37916678, 2.61546126, 1.38207853, 3.44840667}, weighted = 1.45235856, norm = 11.0976055},
  },
},
{
  title = "mean_per_class_accuracy(i(3, 30), i(3, 30), 4, p(30))",
  seed = 1028435419,
  body = function()
    value, update = cg.metrics.mean_per_class_accuracy(i(3, 30), i(3, 30), 4, p(30))
    names(cg.local_variables())
    check(value)
    check(update)
    run(update)
    check(value)
    check(cg.reshape(cg.get_collection(cg.GraphKeys.METRIC_VARIABLES)[1], {-1}))
  end,
  expected = {
    {value = {"mean_accuracy/total:0", "mean_accuracy/count:0"}},
    {dtype = "float32", shape = {}, static = {}, samples = {0}, weighted = 0, norm = 0},
    {dtype = "float32", shape = {4}, static = {4}, samples = {0.252998263, 0.396542013, 0.520433962, 0}, weighted = 0.250673879, norm = 0.701502101},
    {dtype = "float32", shape = {}, static = {}, samples = {0.292493582}, weighted = 0.292493582, norm = 0.292493582},
    {dtype = "float32", shape = {4}, static = {4}, samples = {12.8065491, 10.8657417, 10.537674, 0}, weighted = 14.2921147, norm = 19.8271182},
  },
},
{
  title = "recall_at_k(tf.cast(i(6, 20), tf.int64), f(20, 6), 2)",
  seed = 1028483690,
  body = function()
    value, update = cg.metrics.recall_at_k(cg.cast(i(6, 20), cg.int64), f(20, 6), 2)
    names(cg.local_variables())
    check(value)
    check(update)
    run(update)
    check(value)
    check(cg.reshape(cg.get_collection(cg.GraphKeys.METRIC_VARIABLES)[1], {-1}))
  end,
  expected = {
    {value = {"recall_at_2/true_positive_at_2:0", "recall_at_2/false_negative_at_2:0"}},
    {dtype = "float64", shape = {}, static = {}, samples = {0/0}, weighted = 0/0, norm = 0/0},
    {dtype = "float64", shape = {}, static = {}, samples = {0.4}, weighted = 0.4, norm = 0.4},
    {dtype = "float64", shape = {}, static = {}, samples = {0.4}, weighted = 0.4, norm = 0.4},
    {dtype = "float64", shape = {1}, static = {1}, samples = {16}, weighted = 16, norm = 16},
  },
},
{
  title = "recall_at_k(tf.cast(i(6, 20, 3), tf.int64), f(20, 6), 2, weights=p(20))",
  seed = 1028531961,
  body = function()
    value, update = cg.metrics.recall_at_k(cg.cast(i(6, 20, 3), cg.int64), f(20, 6), 2, {weights = p(20)})
    names(cg.local_variables())
    check(value)
    check(update)
    run(update)
    check(value)
    check(cg.reshape(cg.get_collection(cg.GraphKeys.METRIC_VARIABLES)[1], {-1}))
  end,
  expected = {
    {value = {"recall_at_2/true_positive_at_2:0", "recall_at_2/false_negative_at_2:0"}},
    {dtype = "float64", shape = {}, static = {}, samples = {0/0}, weighted = 0/0, norm = 0/0},
    {dtype = "float64", shape = {}, static = {}, samples = {0.326201517}, weighted = 0.326201517, norm = 0.326201517},
    {dtype = "float64", shape = {}, static = {}, samples = {0.326201517}, weighted = 0.326201517, norm = 0.326201517},
    {dtype = "float64", shape = {1}, static = {1}, samples = {14.6154674}, weighted = 14.6154674, norm = 14.6154674},
  },
},
{
  title = "precision_at_k(tf.cast(i(6, 20, 3), tf.int64), f(20, 6), 2)",
  seed = 1028580232,
  body = function()
    value, update = cg.metrics.precision_at_k(cg.cast(i(6, 20, 3), cg.int64), f(20, 6), 2)
    names(cg.local_variables())
    check(value)
    check(update)
    run(update)
    check(value)
    check(cg.reshape(cg.get_collection(cg.GraphKeys.METRIC_VARIABLES)[1], {-1}))
  end,
  expected = {
    {value = {"precision_at_2/true_positive_at_2:0", "precision_at_2/false_positive_at_2:0"}},
    {dtype = "float64", shape = {}, static = {}, samples = {0/0}, weighted = 0/0, norm = 0/0},
    {dtype = "float64", shape = {}, static = {}, samples = {0.55}, weighted = 0.55, norm = 0.55},
    {dtype = "float64", shape = {}, static = {}, samples = {0.55}, weighted = 0.55, norm = 0.55},
    {dtype = "float64", shape = {1}, static = {1}, samples = {44}, weighted = 44, norm = 44},
  },
},
{
  title = "precision_at_k(tf.cast(i(4, 20), tf.int64), f(20, 4), 2, class_id=1)",
  seed = 1028628503,
  body = function()
    value, update = cg.metrics.precision_at_k(cg.cast(i(4, 20), cg.int64), f(20, 4), 2, {class_id = 1})
    names(cg.local_variables())
    check(value)
    check(update)
    run(update)
    check(value)
    check(cg.reshape(cg.get_collection(cg.GraphKeys.METRIC_VARIABLES)[1], {-1}))
  end,
  expected = {
    {value = {"precision_at_2_class1/true_positive_at_2_class1:0", "precision_at_2_class1/false_positive_at_2_class1:0"}},
    {dtype = "float64", shape = {}, static = {}, samples = {0/0}, weighted = 0/0, norm = 0/0},
    {dtype = "float64", shape = {}, static = {}, samples = {0.1}, weighted = 0.1, norm = 0.1},
    {dtype = "float64", shape = {}, static = {}, samples = {0.1}, weighted = 0.1, norm = 0.1},
    {dtype = "float64", shape = {1}, static = {1}, samples = {2}, weighted = 2, norm = 2},
  },
},
{
  title = "probabilities are checked",
  seed = 1028676774,
  body = function()
    value, update = cg.metrics.auc(i(2, 9), f(9))
    fails(function() return run(update) end)
  end,
  expected = {
    {fails = true, code = "InvalidArgumentError"},
  },
},
{
  title = "collections, and a second metric of one kind",
  seed = 1028725045,
  body = function()
    a, update_a = cg.metrics.mean(f(3), {metrics_collections = {"values"}, updates_collections = {"updates"}})
    b, update_b = cg.metrics.mean(f(3), {metrics_collections = {"values"}, updates_collections = {"updates"}})
    c, update_c = cg.metrics.accuracy(i(2, 3), i(2, 3))
    e, update_e = cg.metrics.accuracy(i(2, 3), i(2, 3))
    names({a, update_a, b, update_b, c, update_e})
    names(cg.local_variables())
    run(cg.get_collection("updates"))
    check(cg.stack(cg.get_collection("values")))
    run(cg.local_variables_initializer())
    check(a)
  end,
  expected = {
    {value = {"mean/value:0", "mean/update_op:0", "mean_1/value:0", "mean_1/update_op:0", "accuracy/value:0", "accuracy_1/update_op:0"}},
    {value = {"mean/total:0", "mean/count:0", "mean_1/total:0", "mean_1/count:0", "accuracy/total:0", "accuracy/count:0", "accuracy_1/total:0", "accuracy_1/count:0"}},
    {dtype = "float32", shape = {2}, static = {2}, samples = {-0.809218109, 0.128062591}, weighted = -0.740025595, norm = 0.8192887},
    {dtype = "float32", shape = {}, static = {}, samples = {0}, weighted = 0, norm = 0},
  },
},
}
