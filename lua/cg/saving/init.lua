-- The checkpoints of cg.train.
return {}
