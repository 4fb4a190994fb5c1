// Example messages: a map from keys to lists of int64, float32 or bytes.
#pragma once

#include "example.pb-c.h"
#include "formats/message.h"

// The features of a serialized Example, in `arena`. NULL, with a DataLoss error, for bytes that are none.
const Tf__Features *cg_example_unpack(const char *bytes, size_t size, cg_arena *arena, cg_error *error);

// NULL if no feature has this key. Of several, the last counts.
const Tf__Feature *cg_example_find(const Tf__Features *features, const cg_string *key);

// CG_NO_DTYPE and 0 for NULL, and for a feature that has no list.
cg_dtype cg_feature_dtype(const Tf__Feature *feature);
int64_t cg_feature_count(const Tf__Feature *feature);

// Writes a feature's values over the elements of `tensor` from `at` on. The tensor has their type.
// `record` is the string that the feature was unpacked from, or NULL: strings take their origin from it.
bool cg_feature_copy(const Tf__Feature *feature, const cg_string *record, cg_tensor *tensor, int64_t at,
                     cg_error *error);

// A feature that borrows the elements of an int64, float32 or string tensor; with NULL, one without a list.
Tf__Feature *cg_build_feature(cg_builder *builder, const cg_tensor *values);
