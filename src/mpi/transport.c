// The optional module, and the only file that uses MPI. It is built against whichever MPI the machine has.
#include "ranks/transport.h"

#include <mpi.h>

static MPI_Comm host = MPI_COMM_NULL;
static MPI_Request gathering = MPI_REQUEST_NULL;
static int own_rank;

// Only the thread that runs Lua calls MPI.
static int start(cg_place *place) {
  int provided, code = MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
  if (!code) code = MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  if (!code) code = MPI_Comm_rank(MPI_COMM_WORLD, &own_rank);
  if (!code) code = MPI_Comm_size(MPI_COMM_WORLD, &place->size);
  if (!code) code = MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
  if (!code) code = MPI_Comm_rank(host, &place->local_rank);
  if (!code) code = MPI_Comm_size(host, &place->local_size);
  place->rank = own_rank;
  return code;
}

static void stop(void) {
  MPI_Comm_free(&host);
  MPI_Finalize();
}

static void abort_all(int status) { MPI_Abort(MPI_COMM_WORLD, status); }

static const char *explain(int code) {
  static char text[MPI_MAX_ERROR_STRING];
  int length;
  return MPI_Error_string(code, text, &length) == MPI_SUCCESS ? text : "an unknown error";
}

static int begin_gather(const void *own, int size, void *all) {
  return MPI_Iallgather(own, size, MPI_BYTE, all, size, MPI_BYTE, MPI_COMM_WORLD, &gathering);
}

static int poll_gather(bool *is_done) {
  int flag = 0, code = MPI_Test(&gathering, &flag, MPI_STATUS_IGNORE);
  *is_done = flag;
  return code;
}

static int gather_on_host(const void *own, int size, void *all) {
  return MPI_Allgather(own, size, MPI_BYTE, all, size, MPI_BYTE, host);
}

static int gather(const void *own, void *all, const int *sizes, const int *offsets) {
  return MPI_Allgatherv(own, sizes[own_rank], MPI_BYTE, all, sizes, offsets, MPI_BYTE, MPI_COMM_WORLD);
}

static int exchange(const void *sent, const int *sent_sizes, const int *sent_offsets, void *received,
                    const int *sizes, const int *offsets) {
  return MPI_Alltoallv(sent, sent_sizes, sent_offsets, MPI_BYTE, received, sizes, offsets, MPI_BYTE,
                       MPI_COMM_WORLD);
}

static int broadcast(void *data, int size, int root) {
  return MPI_Bcast(data, size, MPI_BYTE, root, MPI_COMM_WORLD);
}

static MPI_Datatype type_of(cg_dtype dtype) {
  switch (dtype) {
  case CG_FLOAT32: return MPI_FLOAT;
  case CG_FLOAT64: return MPI_DOUBLE;
  case CG_INT32: return MPI_INT32_T;
  case CG_INT64: return MPI_INT64_T;
  default: return MPI_DATATYPE_NULL;
  }
}

static MPI_Op operation_of(cg_rank_reduction reduction) {
  switch (reduction) {
  case CG_SUM: return MPI_SUM;
  case CG_MINIMUM: return MPI_MIN;
  case CG_MAXIMUM: return MPI_MAX;
  case CG_PRODUCT: return MPI_PROD;
  default: return MPI_OP_NULL;
  }
}

static int reduce(void *data, int count, cg_dtype dtype, cg_rank_reduction reduction) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): MPI_IN_PLACE is such a cast
  return MPI_Allreduce(MPI_IN_PLACE, data, count, type_of(dtype), operation_of(reduction), MPI_COMM_WORLD);
}

const cg_transport cg_mpi_transport_1 = {start,        stop,        abort_all,      explain,
                                         begin_gather, poll_gather, gather_on_host, gather,
                                         exchange,     broadcast,   reduce};
