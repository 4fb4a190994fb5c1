// Serialized Summary messages. Two of them joined end to end are one that has the values of both.
#pragma once

#include "formats/message.h"
#include "summary.pb-c.h"

// Appends a value with this tag to `summary`, whose `value` list has room for it. NULL if the builder failed.
Tf__Summary__Value *cg_summary_add(cg_builder *builder, Tf__Summary *summary, ProtobufCBinaryData tag);

// The tag of one image or sound of a summary: "TAG/KIND/INDEX", or "TAG/KIND" when at most one is written.
ProtobufCBinaryData cg_summary_media_tag(cg_builder *builder, const cg_string *tag, const char *kind,
                                         int64_t index, int64_t most);

// Checks that the bytes are a Summary that TensorBoard can load: its tags are UTF-8. With `unique_tags`, also
// that no tag occurs twice.
bool cg_summary_check(const void *bytes, size_t size, bool unique_tags, cg_error *error);
