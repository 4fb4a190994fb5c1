// Reading a TensorProto. cg_build_tensor in message.h is the inverse.
#pragma once

#include "formats/message.h"

// A list of values that is shorter than the shape repeats its last one, or zero if it is empty; so a few
// bytes may stand for a large tensor, and the caller should look at the shape first.
bool cg_tensor_from_proto(const Tf__TensorProto *proto, cg_tensor *tensor, cg_error *error);
