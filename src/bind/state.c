// What a Session keeps besides its variables, as a vector of bytes: a SessionState and then its CRC.
#include "bind/array.h"
#include "bind/graph.h"
#include "bind/module.h"
#include "bind/session.h"
#include "formats/crc32c.h"
#include "input/fingerprint.h"
#include "session/saved_nodes.h"

enum { CRC_BYTES = sizeof(uint32_t) };

static cg_session_object *check_idle_session(lua_State *L) {
  cg_session_object *object = cg_lua_check_session(L);
  if (object->runs_in_progress > 0)
    cg_lua_raisef(L, CG_FAILED_PRECONDITION,
                  "a Session's state cannot be saved or restored from inside its own run");
  return object;
}

static int free_saver(lua_State *L) {
  cg_node_saver *saver = lua_touserdata(L, 1);
  cg_node_saver_free(saver);
  *saver = (cg_node_saver){0};
  return 0;
}

static void push_packed(lua_State *L, const Cglua__SessionState *state) {
  size_t size = cglua__session_state__get_packed_size(state);
  uint8_t *bytes = cg_lua_allocate_array(L, CG_UINT8, cg_vector_shape((int64_t)size + CRC_BYTES))->data;
  cglua__session_state__pack(state, bytes);
  uint32_t crc = cg_crc32c(0, bytes, size);
  memcpy(bytes + size, &crc, CRC_BYTES);
}

// capture_state(session, skip_iterators, graph_is_seeded) -> a uint8 Array, and by an iterator's name why it
// was left out
static int capture_state(lua_State *L) {
  cg_lua_collect_if_due(L);
  cg_error error;
  bool skips_iterators = lua_toboolean(L, 2), is_seeded = lua_toboolean(L, 3);
  cg_node_saver *saver = cg_lua_new_object(L, sizeof *saver, "cg.NodeSaver", free_saver);
  const cg_session_object *object = check_idle_session(L);
  *saver = (cg_node_saver){.skips_iterators = skips_iterators, .error = &error};
  Cglua__SessionState state = CGLUA__SESSION_STATE__INIT;
  // Without the key, the state of a seeded run has the same bytes every time.
  state.seed_key = is_seeded && object->seeds.dealt == 0 ? 0 : object->seeds.key;
  state.seeds_dealt = object->seeds.dealt;
  state.nodes = cg_save_nodes(saver, object->session);
  if (!state.nodes) cg_lua_raise(L, &error);
  push_packed(L, &state);
  lua_newtable(L);
  const cg_left_out *left_out = saver->left_out.items;
  for (size_t k = 0; k < saver->left_out.count; k++)
    cg_lua_set_string(L, left_out[k].name, left_out[k].reason);
  cg_node_saver_free(saver);
  *saver = (cg_node_saver){0};
  return 2;
}

static Cglua__SessionState *unpack(const cg_tensor *packed, cg_arena *arena, cg_error *error) {
  size_t size = cg_tensor_bytes(packed) - CRC_BYTES;
  uint32_t crc = 0;
  bool has_crc = packed->dtype == CG_UINT8 && cg_tensor_count(packed) >= CRC_BYTES;
  if (has_crc) memcpy(&crc, (char *)packed->data + size, CRC_BYTES);
  bool is_whole = has_crc && crc == cg_crc32c(0, packed->data, size);
  Cglua__SessionState *state =
      is_whole ? cg_message_unpack(&cglua__session_state__descriptor, packed->data, size, arena, error)
               : NULL;
  if (is_whole && !state && error->code == CG_RESOURCE_EXHAUSTED) return NULL;
  if (state && state->nodes) return state;
  return (void)cg_fail(error, CG_DATA_LOSS, "it is damaged"), NULL;
}

// restore_state(session, Array) -> the paths of the saved iterators that the graph lacks; or a failure, after
// which nothing has changed
static int restore_state(lua_State *L) {
  const cg_tensor *packed = cg_lua_check_array(L, 2);
  cg_scratch *scratch = cg_lua_push_scratch(L);
  cg_session_object *object = check_idle_session(L);
  cg_error error;
  Cglua__SessionState *state = unpack(packed, &scratch->arena, &error);
  if (!state || !cg_restore_nodes(object->session, state->nodes, false, &error)) {
    cg_scratch_clear(scratch);
    return cg_lua_push_failure(L, &error);
  }
  if (state->seed_key != 0) object->seeds = (cg_seed_dealer){state->seed_key, state->seeds_dealt};
  lua_newtable(L);
  for (size_t k = 0; k < state->nodes->n_iterators; k++) {
    lua_pushstring(L, state->nodes->iterators[k]->path);
    lua_rawseti(L, -2, (int)k + 1);
  }
  cg_scratch_clear(scratch);
  return 1;
}

// stream_position(session, a node's key, new position or nil) -> where its random stream was; nothing without
// one
static int stream_position(lua_State *L) {
  const cg_session_object *object = cg_lua_check_session(L);
  cg_node_state *state =
      cg_session_find_state(object->session, cg_lua_check_endpoint(L, 2, object->graph, false).node);
  if (!state || !state->started) return 0;
  double position = (double)state->position;
  if (!lua_isnoneornil(L, 3)) state->position = (uint64_t)cg_lua_check_int(L, 3, 0, INT64_MAX, "a position");
  lua_pushnumber(L, position);
  return 1;
}

// fingerprint(Array) -> a checksum of its type, shape and elements, which is the same in every release
static int fingerprint(lua_State *L) {
  lua_pushnumber(L, cg_tensor_fingerprint(cg_lua_check_array(L, 1)));
  return 1;
}

const luaL_Reg cg_state_functions[] = {{"capture_state", capture_state},
                                       {"restore_state", restore_state},
                                       {"stream_position", stream_position},
                                       {"fingerprint", fingerprint},
                                       {NULL, NULL}};
