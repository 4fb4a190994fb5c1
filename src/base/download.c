#include "base/download.h"

#include "base/interrupt.h"
#include "base/library.h"

#include <curl/curl.h>
#include <errno.h>
#include <stdio.h>

enum { CONNECT_SECONDS = 15, STALLED_SECONDS = 30, MOST_REDIRECTS = 10 };

static struct {
  __typeof__(curl_easy_init) *init;
  CURLcode (*set)(CURL *, CURLoption, ...);
  __typeof__(curl_easy_perform) *perform;
  __typeof__(curl_easy_cleanup) *cleanup;
} curl;

static bool load_curl(cg_error *error) {
  static const cg_symbol symbols[] = {{"curl_easy_setopt", &curl.set},
                                      {"curl_easy_perform", &curl.perform},
                                      {"curl_easy_cleanup", &curl.cleanup},
                                      {"curl_easy_init", &curl.init},
                                      {0}};
  return curl.init ||
         cg_load_library("libcurl.so.4", "downloads need libcurl (Debian's libcurl4)", symbols, error);
}

typedef struct {
  FILE *file;
  int write_failure; // an errno value
  cg_progress *progress;
  void *context;
} transfer;

static size_t on_data(char *data, size_t size, size_t count, void *context) {
  transfer *t = context;
  size_t written = fwrite(data, size, count, t->file);
  if (written < count) t->write_failure = errno;
  return written * size;
}

static int on_progress(void *context, curl_off_t total, curl_off_t done, curl_off_t upload_total,
                       curl_off_t uploaded) {
  (void)upload_total;
  (void)uploaded;
  const transfer *t = context;
  return cg_interrupted || !t->progress(t->context, done, total);
}

static CURLcode perform(const char *url, transfer *t, char reason[CURL_ERROR_SIZE]) {
  CURL *handle = curl.init();
  if (!handle) return CURLE_FAILED_INIT;
  curl.set(handle, CURLOPT_URL, url);
  curl.set(handle, CURLOPT_PROTOCOLS_STR, "http,https");
  curl.set(handle, CURLOPT_FOLLOWLOCATION, 1L);
  curl.set(handle, CURLOPT_MAXREDIRS, (long)MOST_REDIRECTS);
  curl.set(handle, CURLOPT_FAILONERROR, 1L);
  curl.set(handle, CURLOPT_NOSIGNAL, 1L);
  curl.set(handle, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
  curl.set(handle, CURLOPT_LOW_SPEED_LIMIT, 1L);
  curl.set(handle, CURLOPT_LOW_SPEED_TIME, (long)STALLED_SECONDS);
  curl.set(handle, CURLOPT_ERRORBUFFER, reason);
  curl.set(handle, CURLOPT_WRITEFUNCTION, on_data);
  curl.set(handle, CURLOPT_WRITEDATA, t);
  curl.set(handle, CURLOPT_XFERINFOFUNCTION, on_progress);
  curl.set(handle, CURLOPT_XFERINFODATA, t);
  curl.set(handle, CURLOPT_NOPROGRESS, 0L);
  CURLcode result = curl.perform(handle);
  curl.cleanup(handle);
  return result;
}

bool cg_download(const char *url, const char *path, cg_progress *progress, void *context, cg_error *error) {
  if (!load_curl(error)) return false;
  transfer t = {fopen(path, "wbe"), 0, progress, context};
  if (!t.file) return cg_fail_errno(error, errno, "write to", path);
  char reason[CURL_ERROR_SIZE] = "";
  CURLcode result = perform(url, &t, reason);
  if (fclose(t.file) != 0 && !t.write_failure) t.write_failure = errno;
  if (t.write_failure) return cg_fail_errno(error, t.write_failure, "write to", path);
  if (!cg_check_interrupt(error)) return false;
  return result == CURLE_OK || cg_fail(error, CG_UNAVAILABLE, "cannot download %s: %s", url, reason);
}
