#include "bind/keyboard.h"

#include "base/common.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <unistd.h>

static const int signals[] = {SIGINT, SIGWINCH, SIGTSTP, SIGTERM, SIGQUIT};
static struct sigaction usual[CG_COUNT(signals)];
static volatile sig_atomic_t arrived[CG_COUNT(signals)];
static int caught_count;

static void note(int signal_number) {
  for (int k = 0; k < CG_COUNT(signals); k++)
    if (signals[k] == signal_number) arrived[k] = 1;
}

// Without SA_RESTART, so that a blocked read returns.
static void catch_signal(int k) { sigaction(signals[k], &(struct sigaction){.sa_handler = note}, &usual[k]); }

void cg_keyboard_catch_signals(bool all) {
  caught_count = all ? CG_COUNT(signals) : 1;
  for (int k = 0; k < caught_count; k++) {
    arrived[k] = 0;
    catch_signal(k);
  }
}

void cg_keyboard_release_signals(void) {
  for (int k = 0; k < caught_count; k++) {
    sigaction(signals[k], &usual[k], NULL);
    if (arrived[k] && signals[k] != SIGINT) raise(signals[k]);
  }
}

bool cg_keyboard_interrupted(void) { return arrived[0]; }

void cg_keyboard_pass_on(int signal_number) {
  for (int k = 0; k < caught_count; k++) {
    if (signals[k] != signal_number) continue;
    sigaction(signal_number, &usual[k], NULL);
    raise(signal_number);
    catch_signal(k);
  }
}

// Ctrl-C is never forgotten, so that every later wait for the same line ends too.
static int take_signal(void) {
  for (int k = 0; k < caught_count; k++) {
    if (!arrived[k]) continue;
    arrived[k] = signals[k] == SIGINT;
    return signals[k];
  }
  return 0;
}

// The signals are blocked between the look at their flags and the wait, which would otherwise miss one.
static int wait_for_input(void) {
  sigset_t blocked, before;
  sigemptyset(&blocked);
  for (int k = 0; k < caught_count; k++) sigaddset(&blocked, signals[k]);
  pthread_sigmask(SIG_BLOCK, &blocked, &before);
  struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
  int signal_number = take_signal();
  while (!signal_number && ppoll(&input, 1, NULL, &before) < 0 && errno == EINTR)
    signal_number = take_signal();
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  return signal_number;
}

int cg_keyboard_read(wchar_t *key) {
  static mbstate_t state;
  for (;;) {
    int signal_number = wait_for_input();
    if (signal_number) return signal_number;
    char byte;
    ssize_t count = read(STDIN_FILENO, &byte, 1);
    if (count < 0 && (errno == EINTR || errno == EAGAIN)) continue;
    if (count <= 0) return CG_KEY_NONE_LEFT;
    size_t used = mbrtowc(key, &byte, 1, &state);
    if (used == (size_t)-1) { // a broken character is dropped, but not the byte that showed it to be
      state = (mbstate_t){0};
      used = mbrtowc(key, &byte, 1, &state);
    }
    if (used <= 1) return CG_KEY_READ;
    if (used == (size_t)-1) state = (mbstate_t){0};
  }
}

int cg_keyboard_backlog(void) {
  int count = 0;
  return ioctl(STDIN_FILENO, FIONREAD, &count) == 0 ? count : 0;
}
