// Waiting for the keyboard. Meanwhile the signals that concern a prompt are caught here, so that Ctrl-C only
// cancels the line, and the terminal can be put in order before the process stops or ends.
#pragma once

#include <stdbool.h>
#include <wchar.h>

// Each call of the first is followed by one of the second. A prompt that is not edited needs only Ctrl-C.
void cg_keyboard_catch_signals(bool all);
void cg_keyboard_release_signals(void);

// Whether Ctrl-C has been pressed since the signals were caught.
bool cg_keyboard_interrupted(void);

// Lets a caught signal do what it would have done. Returns if the process goes on.
void cg_keyboard_pass_on(int signal_number);

enum { CG_KEY_READ = 0, CG_KEY_NONE_LEFT = -1 };

// Waits for a character in the thread's locale, and reads no further. Gives one of the above, or a signal's
// number.
int cg_keyboard_read(wchar_t *key);

// How many bytes have arrived and are not read yet.
int cg_keyboard_backlog(void);
