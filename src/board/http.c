#include "board/http.h"

#include "base/library.h"

#include <errno.h>
#include <microhttpd.h>
#include <netdb.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { IDLE_SECONDS = 60, MOST_CONNECTIONS = 512 };

#define MHD_FUNCTIONS(X)         \
  X(start_daemon)                \
  X(stop_daemon)                 \
  X(run_wait)                    \
  X(lookup_connection_value)     \
  X(create_response_from_buffer) \
  X(add_response_header)         \
  X(queue_response)              \
  X(destroy_response)

#define DECLARE(name) __typeof__(MHD_##name) *(name);
static struct { MHD_FUNCTIONS(DECLARE) } mhd;

static bool load_library(cg_error *error) {
#define SYMBOL(name) {"MHD_" #name, &mhd.name},
  static const cg_symbol symbols[] = {MHD_FUNCTIONS(SYMBOL){0}};
  const char *need = "the board needs libmicrohttpd 0.9.73 or later (Debian's libmicrohttpd12)";
  return cg_load_library("libmicrohttpd.so.12", need, symbols, error);
}

struct cg_http_request {
  struct MHD_Connection *connection;
  bool is_answered;
};

// The library calls first with the headers alone. A response given then would close the connection, which is
// right only for a request that may bring a body.
static enum MHD_Result on_request(void *context, struct MHD_Connection *connection, const char *path,
                                  const char *method, const char *version, const char *upload,
                                  size_t *upload_size, void **progress) {
  (void)version;
  (void)upload;
  if (*upload_size > 0) return MHD_NO;
  if (!*progress && strcmp(method, "GET") == 0) {
    *progress = connection;
    return MHD_YES;
  }
  const cg_http_server *server = context;
  cg_http_request request = {connection, false};
  server->handler(server->context, &request, method, path);
  return request.is_answered ? MHD_YES : MHD_NO;
}

// Returns the socket, or -1 and sets errno.
static int listen_at(const struct addrinfo *address) {
  int descriptor = socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
  if (descriptor < 0) return -1;
  setsockopt(descriptor, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)); // to start again at once
  if (bind(descriptor, address->ai_addr, address->ai_addrlen) == 0 && listen(descriptor, SOMAXCONN) == 0)
    return descriptor;
  int failure = errno;
  close(descriptor);
  errno = failure;
  return -1;
}

static bool open_socket(const char *host, int port, int *descriptor, cg_error *error) {
  char service[8];
  snprintf(service, sizeof service, "%d", port);
  struct addrinfo *addresses, hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
  int failure = getaddrinfo(host, service, &hints, &addresses);
  if (failure)
    return cg_fail(error, CG_NOT_FOUND, "cannot find the host '%s': %s", host, gai_strerror(failure));
  *descriptor = -1;
  for (const struct addrinfo *at = addresses; at && *descriptor < 0 && failure != EADDRINUSE;
       at = at->ai_next) {
    *descriptor = listen_at(at);
    failure = errno;
  }
  freeaddrinfo(addresses);
  if (*descriptor >= 0) return true;
  return cg_fail(error, failure == EADDRINUSE ? CG_ALREADY_EXISTS : CG_UNAVAILABLE,
                 "cannot listen on port %d of %s: %s", port, host,
                 failure == EADDRNOTAVAIL ? "that is no address of this machine" : strerrordesc_np(failure));
}

static void note_address(cg_http_server *server, int descriptor) {
  union {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
  } address = {.v6 = {0}};
  getsockname(descriptor, &address.any, &(socklen_t){sizeof address});
  bool is_v4 = address.any.sa_family == AF_INET;
  server->port = ntohs(is_v4 ? address.v4.sin_port : address.v6.sin6_port);
  server->is_loopback = is_v4 ? ntohl(address.v4.sin_addr.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET
                              : IN6_IS_ADDR_LOOPBACK(&address.v6.sin6_addr);
}

bool cg_http_listen(cg_http_server *server, const char *host, int port, cg_error *error) {
  int descriptor;
  if (!load_library(error) || !open_socket(host, port, &descriptor, error)) return false;
  note_address(server, descriptor);
  server->daemon =
      mhd.start_daemon(MHD_USE_EPOLL, 0, NULL, NULL, on_request, server, MHD_OPTION_LISTEN_SOCKET, descriptor,
                       MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS, MHD_OPTION_CONNECTION_LIMIT,
                       (unsigned)MOST_CONNECTIONS, MHD_OPTION_END);
  if (server->daemon) return true;
  close(descriptor);
  return cg_fail(error, CG_UNAVAILABLE, "libmicrohttpd could not start a server");
}

void cg_http_close(cg_http_server *server) {
  if (server->daemon) mhd.stop_daemon(server->daemon);
  *server = (cg_http_server){0};
}

void cg_http_serve(cg_http_server *server, int milliseconds, cg_http_handler *handler, void *context) {
  server->handler = handler;
  server->context = context;
  if (server->daemon) mhd.run_wait(server->daemon, milliseconds);
}

const char *cg_http_header(const cg_http_request *request, const char *name) {
  return mhd.lookup_connection_value(request->connection, MHD_HEADER_KIND, name);
}

const char *cg_http_argument(const cg_http_request *request, const char *name) {
  return mhd.lookup_connection_value(request->connection, MHD_GET_ARGUMENT_KIND, name);
}

void cg_http_respond(cg_http_request *request, int status, const char *const *headers, const void *body,
                     size_t size) {
  struct MHD_Response *response = mhd.create_response_from_buffer(size, (void *)body, MHD_RESPMEM_MUST_COPY);
  if (!response) return;
  for (; *headers; headers += 2) mhd.add_response_header(response, headers[0], headers[1]);
  request->is_answered = mhd.queue_response(request->connection, (unsigned)status, response) == MHD_YES;
  mhd.destroy_response(response);
}
