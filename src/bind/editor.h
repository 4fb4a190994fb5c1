// Editing a line on the terminal with libedit, which is loaded on first use. All text is UTF-8.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// What Tab does: it deletes characters before the cursor, inserts others, and shows a list under the line.
typedef struct {
  int deleted;
  const char *inserted, *listing; // each may be NULL
} cg_completion;

// The strings of its result must last until its next call.
typedef cg_completion cg_completer(void *context, const char *before_cursor, size_t size);

// False if libedit is missing, or there is no terminal to read from and draw on.
bool cg_editor_open(void);

// What the arrow keys and Ctrl-R find, oldest first.
void cg_editor_clear_history(void);
void cg_editor_add_history(const char *entry);

// The text, with a final line break, until the next call; NULL at the end of the input. The caller has caught
// the keyboard's signals, and asks it whether the text was cancelled.
const char *cg_editor_read(const char *prompt, cg_completer *complete, void *context);
