-- The monitored sessions and hooks of cg.train.
return {}
