// Painting shapes, text and images, through cairo, which is loaded on first use.
#pragma once

#include "base/error.h"

enum { CG_PAINT_LONGEST_SIDE = 16384 };

typedef struct {
  double left, top, right, bottom;
} cg_box;

// Bytes [height, width, 4]: red, green, blue and alpha.
typedef struct {
  uint8_t *data;
  int width, height;
} cg_pixels;

// Where paint goes. The pixels are borrowed, and opaque. All lengths are in pixels.
typedef struct {
  cg_pixels pixels;
  cg_box clip;
  double color[4]; // from 0 to 1
} cg_brush;

typedef struct {
  const double *points; // x and y in turn; a pair of NaNs starts another piece
  int count;            // of numbers
  const double *dashes;
  int dash_count;
  double width; // of the line; 0 fills by the even-odd rule
  bool is_closed;
  bool is_crisp; // without smoothed edges
} cg_outline;

typedef struct {
  const char *text;   // UTF-8
  double x, y;        // the start of the baseline
  double size, angle; // the angle is in radians, clockwise
} cg_lettering;

bool cg_paint_outline(const cg_brush *brush, const cg_outline *outline, cg_error *error);
bool cg_paint_text(const cg_brush *brush, const cg_lettering *lettering, cg_error *error);

// Stretches the image over `box`. Pixels that grow keep sharp edges.
bool cg_paint_image(const cg_brush *brush, const cg_pixels *image, const cg_box *box, cg_error *error);
