#include "base/error.h"

#include <errno.h>
#include <locale.h>
#include <stdio.h>
#include <string.h>

void cg_error_set_from_list(cg_error *error, cg_code code, const char *format, va_list arguments) {
  locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
  locale_t previous = uselocale(plain);
  vsnprintf(error->message, sizeof error->message, format, arguments);
  uselocale(previous);
  if (plain) freelocale(plain);
  error->code = code;
}

void cg_error_set(cg_error *error, cg_code code, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  cg_error_set_from_list(error, code, format, arguments);
  va_end(arguments);
}

static cg_code code_of_errno(int number) {
  switch (number) {
  case ENOENT: return CG_NOT_FOUND;
  case EEXIST: return CG_ALREADY_EXISTS;
  case EACCES:
  case EPERM:
  case EROFS: return CG_PERMISSION_DENIED;
  case ENOSPC:
  case EDQUOT:
  case EFBIG:
  case EMFILE:
  case ENFILE:
  case ENOMEM: return CG_RESOURCE_EXHAUSTED;
  case EISDIR:
  case ENOTDIR:
  case ENOTEMPTY: return CG_FAILED_PRECONDITION;
  case EINVAL:
  case ENAMETOOLONG: return CG_INVALID_ARGUMENT;
  default: return CG_UNKNOWN;
  }
}

void cg_error_set_errno(cg_error *error, int number, const char *action, const char *path) {
  const char *reason = strerrordesc_np(number); // never translated
  cg_error_set(error, code_of_errno(number), "cannot %s '%.1500s': %s", action, path,
               reason ? reason : "unknown error");
}

const char *cg_code_name(cg_code code) {
  switch (code) {
  case CG_CANCELLED: return "CancelledError";
  case CG_INVALID_ARGUMENT: return "InvalidArgumentError";
  case CG_DEADLINE_EXCEEDED: return "DeadlineExceededError";
  case CG_NOT_FOUND: return "NotFoundError";
  case CG_ALREADY_EXISTS: return "AlreadyExistsError";
  case CG_PERMISSION_DENIED: return "PermissionDeniedError";
  case CG_RESOURCE_EXHAUSTED: return "ResourceExhaustedError";
  case CG_FAILED_PRECONDITION: return "FailedPreconditionError";
  case CG_OUT_OF_RANGE: return "OutOfRangeError";
  case CG_UNIMPLEMENTED: return "UnimplementedError";
  case CG_INTERNAL: return "InternalError";
  case CG_UNAVAILABLE: return "UnavailableError";
  case CG_DATA_LOSS: return "DataLossError";
  case CG_VALUE_ERROR: return "ValueError";
  case CG_TYPE_ERROR: return "TypeError";
  default: return "UnknownError";
  }
}

cg_code cg_code_named(const char *name) {
  for (int code = CG_CANCELLED; code <= CG_TYPE_ERROR; code++)
    if (strcmp(cg_code_name((cg_code)code), name) == 0) return (cg_code)code;
  return CG_UNKNOWN;
}
