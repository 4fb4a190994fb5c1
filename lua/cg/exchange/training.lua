-- Graphs as files: the part of it that is in cg.train.
local meta_graph = require("cg.exchange.meta_graph")

local M = {}

---The default graph with its collections, which `import_meta_graph` reads. `Saver:export_meta_graph` adds the Saver.
---@param filename? string Where to write it.
---@param meta_info_def? table
---@param graph_def? cg.GraphDef Written in place of the graph's own nodes.
---@param saver_def? table What `Saver:as_saver_def` gives.
---@param collection_list? string[] The collections to include; all if left out.
---@param as_text? boolean
---@param graph? cg.Graph The default graph if left out.
---@param export_scope? string Only the nodes in this scope, which is cut from their names.
---@param clear_devices? boolean
---@param clear_extraneous_savers? boolean Only false.
---@param strip_default_attrs? boolean Only false.
---@param save_debug_info? boolean Only false.
---@return cg.MetaGraphDef
function M.export_meta_graph(
  filename,
  meta_info_def,
  graph_def,
  saver_def,
  collection_list,
  as_text,
  graph,
  export_scope,
  clear_devices,
  clear_extraneous_savers,
  strip_default_attrs,
  save_debug_info
)
  return meta_graph.export(filename, graph, {
    meta_info_def = meta_info_def,
    graph_def = graph_def,
    saver_def = saver_def,
    collection_list = collection_list,
    as_text = as_text,
    export_scope = export_scope,
    clear_devices = clear_devices,
    clear_extraneous_savers = clear_extraneous_savers,
    strip_default_attrs = strip_default_attrs,
    save_debug_info = save_debug_info,
  })
end

return { M, (require("cg.exchange.graph_files")) }
