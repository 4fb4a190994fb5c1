// Shapes, which may be partly unknown while a graph is built.
#pragma once

#include "base/common.h"

enum { CG_MAX_RANK = 8, CG_ANY = -1 };

// No product of a tensor's sizes exceeds this, so sizes in bytes cannot overflow.
#define CG_MAX_ELEMENTS ((int64_t)1 << 48)

// The rank, and each size, is CG_ANY where unknown. A zeroed shape is a scalar's.
typedef struct {
  int rank;
  int64_t dims[CG_MAX_RANK];
} cg_shape;

#define CG_SCALAR_SHAPE ((cg_shape){.rank = 0})
#define CG_ANY_SHAPE ((cg_shape){.rank = CG_ANY})
static inline cg_shape cg_vector_shape(int64_t size) { return (cg_shape){1, {size}}; }
static inline cg_shape cg_matrix_shape(int64_t rows, int64_t columns) {
  return (cg_shape){2, {rows, columns}};
}

// A shape of the given rank (or CG_ANY) whose sizes are all unknown.
cg_shape cg_shape_of_rank(int rank);

// The size of an axis; CG_ANY also when the rank is unknown.
static inline int64_t cg_dim(const cg_shape *shape, int axis) {
  return shape->rank == CG_ANY ? CG_ANY : shape->dims[axis];
}

bool cg_shape_is_known(const cg_shape *shape);
bool cg_shape_equal(const cg_shape *a, const cg_shape *b);

// Whether the known, non-zero sizes multiply to at most CG_MAX_ELEMENTS.
bool cg_shape_is_within_limit(const cg_shape *shape);

// The product of the sizes of axes [begin, end), or of all axes; CG_ANY if one is unknown.
// A product past the limit gives CG_MAX_ELEMENTS + 1.
int64_t cg_shape_span(const cg_shape *shape, int begin, int end);
int64_t cg_shape_count(const cg_shape *shape);

// Each combines two descriptions of the same thing into the first, or returns false if they contradict.
bool cg_dim_merge(int64_t *dim, int64_t other);
bool cg_shape_merge(cg_shape *shape, const cg_shape *other);
bool cg_shape_compatible(const cg_shape *a, const cg_shape *b);

// NumPy's broadcasting. False if the shapes cannot be broadcast.
bool cg_shape_broadcast(const cg_shape *a, const cg_shape *b, cg_shape *result);

// The rank must be known, and for an insertion below CG_MAX_RANK.
void cg_shape_insert(cg_shape *shape, int axis, int64_t size);
void cg_shape_remove(cg_shape *shape, int axis);

// Row-major strides of a known shape, in elements.
void cg_shape_strides(const cg_shape *shape, int64_t strides[CG_MAX_RANK]);

// "[?,784]" or "<unknown>", for messages. CG_SHAPE_TEXT's result lives to the end of the enclosing block.
enum { CG_SHAPE_TEXT_SIZE = CG_MAX_RANK * 21 + 3 };
const char *cg_shape_format(const cg_shape *shape, char text[CG_SHAPE_TEXT_SIZE]);
#define CG_SHAPE_TEXT(shape) cg_shape_format(shape, (char[CG_SHAPE_TEXT_SIZE]){0})
