// IDX files of unsigned bytes, which is how MNIST comes: gzipped or not.
#pragma once

#include "tensor/tensor.h"

enum { CG_MD5_TEXT_SIZE = 33 };

// Reads the whole file into a new uint8 tensor. Each way in which a file can be wrong has its own message.
// If `md5` is not NULL it receives the digest of the unpacked contents, in hexadecimal.
bool cg_idx_read(const char *path, cg_tensor *tensor, char md5[CG_MD5_TEXT_SIZE], cg_error *error);
