// What cglua needs from MPI. The optional module in src/mpi provides it, so nothing else includes mpi.h.
#pragma once

#include "tensor/dtype.h"

#define CG_TRANSPORT_FILE "cglua-mpi.so"
#define CG_TRANSPORT_SYMBOL "cg_mpi_transport_1" // the number changes with the struct below

// The numbers are those of Horovod's attribute `reduce_op`.
typedef enum { CG_AVERAGE = 0, CG_SUM = 1, CG_MINIMUM = 3, CG_MAXIMUM = 4, CG_PRODUCT = 5 } cg_rank_reduction;

// Ranks count from 0. The local ones are among those of one host.
typedef struct {
  int rank, size, local_rank, local_size;
} cg_place;

// Each function that returns an int gives 0, or a code for `explain`. All ranks must make the same calls in
// the same order. Sizes and offsets are in bytes, with an entry for each rank.
typedef struct {
  int (*start)(cg_place *place);
  void (*stop)(void);
  void (*abort)(int status); // ends all ranks
  const char *(*explain)(int code);

  // A gathering that does not block. One can be under way at a time, and its buffers must outlast it.
  int (*begin_gather)(const void *own, int size, void *all);
  int (*poll_gather)(bool *is_done);

  int (*gather_on_host)(const void *own, int size, void *all);
  int (*gather)(const void *own, void *all, const int *sizes, const int *offsets);
  int (*exchange)(const void *sent, const int *sent_sizes, const int *sent_offsets, void *received,
                  const int *sizes, const int *offsets);
  int (*broadcast)(void *data, int size, int root);
  int (*reduce)(void *data, int count, cg_dtype dtype, cg_rank_reduction reduction); // in place; no average
} cg_transport;
