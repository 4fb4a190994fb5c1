#include "tensor/handle.h"

#include <string.h>

void *cg_handle_new(cg_tensor *handle, cg_dtype dtype, const cg_object_class *object_class, size_t size,
                    cg_error *error) {
  cg_buffer *buffer = cg_buffer_new(size);
  if (!buffer) return (void)cg_fail_memory(error), NULL;
  buffer->object_class = object_class;
  *handle = (cg_tensor){.dtype = dtype, .data = buffer->data, .buffer = buffer};
  return memset(buffer->data, 0, size);
}

void *cg_handle_object(const cg_tensor *handle, const cg_object_class *object_class, cg_error *error) {
  const cg_object_class *found = handle->buffer ? handle->buffer->object_class : NULL;
  if (found == object_class) return handle->data;
  cg_error_set(error, CG_INVALID_ARGUMENT, "it needs the handle of %s, but got that of %s",
               object_class->name, found ? found->name : "nothing");
  return NULL;
}
