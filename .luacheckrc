std = "luajit"
max_line_length = false -- StyLua wraps code, and an annotation cannot be wrapped
ignore = { "212/_.*", "212/self" }

-- Parameters of TensorFlow's that are documented as having nothing to change here.
for name in ("a_is_sparse b_is_sparse caching_device clear_after_read colocate_gradients_with_ops colocate_with_first_write_call flush_secs max_queue restore_sequentially sharded shift stable swap_memory use_cudnn_on_gpu use_resource validate_indices"):gmatch("%S+") do
  table.insert(ignore, "212/" .. name)
end

files["tests/**/*_spec.lua"] = { std = "luajit+busted" }
files["examples/labs/*/lab_spec.lua"] = { std = "luajit+busted" }
exclude_files = { "tests/conformance/lua/*.lua" } -- recorded
