// Downloads over HTTP and HTTPS, through libcurl, which is loaded on first use.
#pragma once

#include "base/error.h"

// `total` is 0 while unknown. Returning false stops the download.
typedef bool cg_progress(void *context, int64_t done, int64_t total);

// Writes the body at `url` to `path`. After a failure the file may hold a part of it.
bool cg_download(const char *url, const char *path, cg_progress *progress, void *context, cg_error *error);
