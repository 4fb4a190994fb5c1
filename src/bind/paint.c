// Painting on uint8 Arrays [height, width, 4], for cg.plot. Each function starts with the Array, a box to
// stay within as { left, top, right, bottom }, and a colour as { red, green, blue, alpha }.
#include "formats/paint.h"
#include "bind/array.h"
#include "bind/module.h"

#include <math.h>

// cairo's coordinates have 24 bits before the point.
static double limited(double number) { return isnan(number) ? number : fmax(-1e6, fmin(1e6, number)); }

static void read_numbers(lua_State *L, int index, double *numbers, int count) {
  luaL_checktype(L, index, LUA_TTABLE);
  for (int k = 0; k < count; k++) {
    lua_rawgeti(L, index, k + 1);
    numbers[k] = limited(lua_tonumber(L, -1));
    lua_pop(L, 1);
  }
}

static cg_box check_box(lua_State *L, int index) {
  double edges[4];
  read_numbers(L, index, edges, 4);
  return (cg_box){edges[0], edges[1], edges[2], edges[3]};
}

static cg_pixels check_pixels(lua_State *L, int index) {
  const cg_tensor *array = cg_lua_check_array(L, index);
  const int64_t *dims = array->shape.dims;
  luaL_argcheck(L,
                array->dtype == CG_UINT8 && array->shape.rank == 3 && dims[2] == 4 && dims[0] > 0 &&
                    dims[1] > 0 && dims[0] <= CG_PAINT_LONGEST_SIDE && dims[1] <= CG_PAINT_LONGEST_SIDE,
                index, "not RGBA pixels of a size that can be painted");
  return (cg_pixels){array->data, (int)dims[1], (int)dims[0]};
}

static cg_brush check_brush(lua_State *L) {
  cg_brush brush = {.pixels = check_pixels(L, 1), .clip = check_box(L, 2)};
  read_numbers(L, 3, brush.color, 4);
  return brush;
}

// paint_outline(pixels, clip, color, points, width or 0 to fill, dashes, is_closed, is_crisp)
static int paint_outline(lua_State *L) {
  cg_brush brush = check_brush(L);
  double dashes[4];
  cg_outline outline = {.count = (int)lua_objlen(L, 4),
                        .width = limited(luaL_checknumber(L, 5)),
                        .dashes = dashes,
                        .dash_count = (int)lua_objlen(L, 6),
                        .is_closed = lua_toboolean(L, 7),
                        .is_crisp = lua_toboolean(L, 8)};
  luaL_argcheck(L, outline.dash_count <= CG_COUNT(dashes), 6, "too many dashes");
  read_numbers(L, 6, dashes, outline.dash_count);
  cg_scratch *scratch = cg_lua_push_scratch(L);
  double *points = CG_SCRATCH_LIST(L, scratch, double, outline.count + 1);
  read_numbers(L, 4, points, outline.count);
  outline.points = points;
  cg_error error;
  bool succeeded = cg_paint_outline(&brush, &outline, &error);
  cg_scratch_clear(scratch);
  if (!succeeded) cg_lua_raise(L, &error);
  return 0;
}

// paint_text(pixels, clip, color, text, x, y, size, angle)
static int paint_text(lua_State *L) {
  cg_brush brush = check_brush(L);
  cg_lettering lettering = {cg_lua_check_text(L, 4, "a text"), limited(luaL_checknumber(L, 5)),
                            limited(luaL_checknumber(L, 6)), luaL_checknumber(L, 7), luaL_checknumber(L, 8)};
  cg_error error;
  if (!cg_paint_text(&brush, &lettering, &error)) cg_lua_raise(L, &error);
  return 0;
}

// paint_image(pixels, clip, color, image, box)
static int paint_image(lua_State *L) {
  cg_brush brush = check_brush(L);
  cg_pixels image = check_pixels(L, 4);
  cg_box box = check_box(L, 5);
  cg_error error;
  if (!cg_paint_image(&brush, &image, &box, &error)) cg_lua_raise(L, &error);
  return 0;
}

const luaL_Reg cg_paint_functions[] = {
    {"paint_outline", paint_outline}, {"paint_text", paint_text}, {"paint_image", paint_image}, {NULL, NULL}};
