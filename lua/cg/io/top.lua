-- The modules of cg.io whose members also stand directly in `cg`, as they do in TensorFlow 1.15.
return {
  -- one module a line
}
