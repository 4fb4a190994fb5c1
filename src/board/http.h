// An HTTP server that answers on the caller's thread. libmicrohttpd is loaded on first use.
#pragma once

#include "base/error.h"

typedef struct cg_http_request cg_http_request;

// Calls cg_http_respond, or else the connection is closed.
typedef void cg_http_handler(void *context, cg_http_request *request, const char *method, const char *path);

// A zeroed server is a closed one. It may not be moved.
typedef struct {
  struct MHD_Daemon *daemon;
  int port;
  bool is_loopback;
  cg_http_handler *handler;
  void *context;
} cg_http_server;

// Port 0 stands for any free one. A busy one is CG_ALREADY_EXISTS.
bool cg_http_listen(cg_http_server *server, const char *host, int port, cg_error *error);
void cg_http_close(cg_http_server *server);

// Waits for requests for at most that long, and answers those that have come. A signal ends the wait.
void cg_http_serve(cg_http_server *server, int milliseconds, cg_http_handler *handler, void *context);

// NULL if the request has none of that name.
const char *cg_http_header(const cg_http_request *request, const char *name);
const char *cg_http_argument(const cg_http_request *request, const char *name);

// `headers` has names and values in turn, and ends with NULL. Everything is copied.
void cg_http_respond(cg_http_request *request, int status, const char *const *headers, const void *body,
                     size_t size);
