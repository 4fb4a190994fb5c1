#include "formats/paint.h"

#include "base/library.h"

#include <math.h>
#include <stdlib.h>

// cairo's header would bring the development files of X11 and GLib, and Python, into the build. So the few
// functions and constants in use are declared here; its binary interface has been fixed since 1.0.
enum { FORMAT_ARGB32 = 0, ANTIALIAS_NONE = 1, ANTIALIAS_GRAY = 2, FILL_EVEN_ODD = 1, JOIN_ROUND = 1 };
enum { CAP_SQUARE = 2, EXTEND_PAD = 3, FILTER_GOOD = 1, FILTER_NEAREST = 3, HINTS_OFF = 1 };

#define CAIRO_FUNCTIONS(X)                                                \
  X(void *, image_surface_create_for_data, uint8_t *, int, int, int, int) \
  X(void, surface_destroy, void *)                                        \
  X(void *, create, void *)                                               \
  X(void, destroy, void *)                                                \
  X(int, status, void *)                                                  \
  X(const char *, status_to_string, int)                                  \
  X(void, rectangle, void *, double, double, double, double)              \
  X(void, clip, void *)                                                   \
  X(void, set_source_rgba, void *, double, double, double, double)        \
  X(void, set_source_surface, void *, void *, double, double)             \
  X(void *, get_source, void *)                                           \
  X(void, pattern_set_filter, void *, int)                                \
  X(void, pattern_set_extend, void *, int)                                \
  X(void, set_antialias, void *, int)                                     \
  X(void, set_fill_rule, void *, int)                                     \
  X(void, set_line_width, void *, double)                                 \
  X(void, set_line_join, void *, int)                                     \
  X(void, set_line_cap, void *, int)                                      \
  X(void, set_dash, void *, const double *, int, double)                  \
  X(void, new_sub_path, void *)                                           \
  X(void, line_to, void *, double, double)                                \
  X(void, close_path, void *)                                             \
  X(void, fill, void *)                                                   \
  X(void, stroke, void *)                                                 \
  X(void, translate, void *, double, double)                              \
  X(void, scale, void *, double, double)                                  \
  X(void, rotate, void *, double)                                         \
  X(void *, font_options_create, void)                                    \
  X(void, font_options_destroy, void *)                                   \
  X(void, font_options_set_antialias, void *, int)                        \
  X(void, font_options_set_hint_style, void *, int)                       \
  X(void, font_options_set_hint_metrics, void *, int)                     \
  X(void, set_font_options, void *, const void *)                         \
  X(void, select_font_face, void *, const char *, int, int)               \
  X(void, set_font_size, void *, double)                                  \
  X(void, text_path, void *, const char *)

#define DECLARE(result, name, ...) result (*name)(__VA_ARGS__); // NOLINT(bugprone-macro-parentheses)
static struct {
  CAIRO_FUNCTIONS(DECLARE)
  bool is_loaded;
} cairo;

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>

// fontconfig, under cairo, keeps offsets in the place of pointers, so what it holds would pass for leaks.
const char *__lsan_default_suppressions(void) { return "leak:libfontconfig.so\n"; }
const char *__lsan_default_options(void) { return "print_suppressions=0"; }
#endif

static bool load_cairo(cg_error *error) {
#define SYMBOL(result, name, ...) {"cairo_" #name, &cairo.name},
  static const cg_symbol symbols[] = {CAIRO_FUNCTIONS(SYMBOL){0}};
  const char *need = "a figure's pixels need cairo (Debian's libcairo2); SVG does not";
  cairo.is_loaded = cairo.is_loaded || cg_load_library("libcairo.so.2", need, symbols, error);
  return cairo.is_loaded;
}

static void *surface_of(const cg_pixels *pixels) {
  return cairo.image_surface_create_for_data(pixels->data, FORMAT_ARGB32, pixels->width, pixels->height,
                                             pixels->width * 4);
}

static void add_box(void *context, const cg_box *box) {
  cairo.rectangle(context, round(box->left), round(box->top), round(box->right) - round(box->left),
                  round(box->bottom) - round(box->top));
}

static void *begin(const cg_brush *brush) {
  void *surface = surface_of(&brush->pixels), *context = cairo.create(surface);
  cairo.surface_destroy(surface);
  add_box(context, &brush->clip);
  cairo.clip(context);
  // cairo stores blue first, and treats the three colours alike. So it is told that red is blue.
  cairo.set_source_rgba(context, brush->color[2], brush->color[1], brush->color[0], brush->color[3]);
  return context;
}

static bool finish(void *context, cg_error *error) {
  int status = cairo.status(context);
  cairo.destroy(context);
  return status == 0 ||
         cg_fail(error, CG_INTERNAL, "cannot draw the figure: %s", cairo.status_to_string(status));
}

bool cg_paint_outline(const cg_brush *brush, const cg_outline *outline, cg_error *error) {
  if (!load_cairo(error)) return false;
  void *context = begin(brush);
  for (int k = 0; k + 1 < outline->count; k += 2) {
    if (isnan(outline->points[k])) {
      if (outline->is_closed) cairo.close_path(context);
      cairo.new_sub_path(context);
    } else {
      cairo.line_to(context, outline->points[k], outline->points[k + 1]);
    }
  }
  if (outline->is_closed) cairo.close_path(context);
  if (outline->is_crisp) cairo.set_antialias(context, ANTIALIAS_NONE);
  if (outline->width > 0) {
    cairo.set_line_width(context, outline->width);
    if (!outline->is_closed) cairo.set_line_join(context, JOIN_ROUND);
    if (outline->dash_count == 0) cairo.set_line_cap(context, CAP_SQUARE);
    cairo.set_dash(context, outline->dashes, outline->dash_count, 0);
    cairo.stroke(context);
  } else {
    cairo.set_fill_rule(context, FILL_EVEN_ODD);
    cairo.fill(context);
  }
  return finish(context, error);
}

bool cg_paint_text(const cg_brush *brush, const cg_lettering *lettering, cg_error *error) {
  if (!load_cairo(error)) return false;
  void *context = begin(brush), *options = cairo.font_options_create();
  // Without hints, text has the width that the layout expects, at any resolution.
  cairo.font_options_set_antialias(options, ANTIALIAS_GRAY);
  cairo.font_options_set_hint_style(options, HINTS_OFF);
  cairo.font_options_set_hint_metrics(options, HINTS_OFF);
  cairo.set_font_options(context, options);
  cairo.font_options_destroy(options);
  cairo.select_font_face(context, "DejaVu Sans", 0, 0);
  cairo.set_font_size(context, lettering->size);
  cairo.translate(context, round(lettering->x), round(lettering->y));
  cairo.rotate(context, lettering->angle);
  cairo.text_path(context, lettering->text); // cairo's own glyphs would each move to a whole pixel
  cairo.fill(context);
  return finish(context, error);
}

bool cg_paint_image(const cg_brush *brush, const cg_pixels *image, const cg_box *box, cg_error *error) {
  if (!load_cairo(error)) return false;
  double width = round(box->right) - round(box->left), height = round(box->bottom) - round(box->top);
  if (!(width >= 1 && height >= 1)) return true;
  size_t size = (size_t)image->width * (size_t)image->height * 4;
  cg_pixels weighted = {malloc(size), image->width, image->height}; // cairo's colours are times their alpha
  if (!weighted.data) return cg_fail_memory(error);
  for (size_t k = 0; k < size; k++)
    weighted.data[k] =
        k % 4 == 3 ? image->data[k] : (uint8_t)((image->data[k] * image->data[k | 3] + 127) / 255);
  void *context = begin(brush), *source = surface_of(&weighted);
  add_box(context, box);
  cairo.translate(context, round(box->left), round(box->top));
  cairo.scale(context, width / image->width, height / image->height);
  cairo.set_source_surface(context, source, 0, 0);
  cairo.surface_destroy(source);
  bool shrinks = width < image->width && height < image->height;
  cairo.pattern_set_filter(cairo.get_source(context), shrinks ? FILTER_GOOD : FILTER_NEAREST);
  cairo.pattern_set_extend(cairo.get_source(context), EXTEND_PAD);
  cairo.fill(context);
  bool succeeded = finish(context, error);
  free(weighted.data);
  return succeeded;
}
