// How the core reports failure: a function returns false (or NULL) and fills in its cg_error.
// A cg_error owns no memory, so the binding can raise it without cleaning up.
#pragma once

#include "base/common.h"

#include <stdarg.h>

// Codes below 100 are TensorFlow's; the rest stand for Python's exceptions.
typedef enum {
  CG_OK = 0,
  CG_CANCELLED = 1,
  CG_UNKNOWN = 2,
  CG_INVALID_ARGUMENT = 3,
  CG_DEADLINE_EXCEEDED = 4,
  CG_NOT_FOUND = 5,
  CG_ALREADY_EXISTS = 6,
  CG_PERMISSION_DENIED = 7,
  CG_RESOURCE_EXHAUSTED = 8,
  CG_FAILED_PRECONDITION = 9,
  CG_OUT_OF_RANGE = 11,
  CG_UNIMPLEMENTED = 12,
  CG_INTERNAL = 13,
  CG_UNAVAILABLE = 14,
  CG_DATA_LOSS = 15,
  CG_VALUE_ERROR = 100,
  CG_TYPE_ERROR = 101,
} cg_code;

typedef struct {
  cg_code code;
  char message[2048];
} cg_error;

// Formats in the C locale, whatever locale the script has chosen.
void cg_error_set(cg_error *error, cg_code code, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void cg_error_set_from_list(cg_error *error, cg_code code, const char *format, va_list arguments)
    __attribute__((format(printf, 3, 0)));

// "cannot <action> '<path>': <reason>", with the code that fits the errno value `number`.
void cg_error_set_errno(cg_error *error, int number, const char *action, const char *path);

// The code's name in cg.errors, such as "InvalidArgumentError".
const char *cg_code_name(cg_code code);

cg_code cg_code_named(const char *name); // CG_UNKNOWN for any other

// These evaluate to false, so that a function can `return cg_fail(...)`.
#define cg_fail(...) (cg_error_set(__VA_ARGS__), false)
#define cg_fail_errno(...) (cg_error_set_errno(__VA_ARGS__), false)
#define cg_fail_memory(error) cg_fail(error, CG_RESOURCE_EXHAUSTED, "out of memory")
