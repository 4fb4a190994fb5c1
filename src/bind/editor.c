#include "bind/editor.h"

#include "base/common.h"
#include "base/library.h"
#include "bind/keyboard.h"

#include <histedit.h>
#include <limits.h>
#include <locale.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// clang-format off
#define LIBEDIT_FUNCTIONS(X) \
  X(el_init) X(el_set) X(el_wset) X(el_source) X(el_gets) X(el_line) X(el_wline) X(el_wpush) X(el_insertstr) \
  X(el_winsertstr) X(el_deletestr) X(el_resize) X(history_init) X(history)
// clang-format on

#define DECLARE(name) __typeof__(name) *(name);
static struct { LIBEDIT_FUNCTIONS(DECLARE) } libedit;

enum { CONTROL_D = 4, ESCAPE = 27 };

static EditLine *editor;
static History *entries;
static FILE *screen;
static locale_t utf8; // libedit follows the thread's locale; the process's own stays as it is
static bool takes_escapes;

static struct {
  const char *prompt;
  cg_completer *complete;
  void *context;
} request;

static const char *give_prompt(EditLine *line) {
  (void)line;
  return request.prompt;
}

// In raw mode the terminal is also asked to put marks around what is pasted.
static void set_raw_mode(bool raw) {
  if (raw) libedit.el_set(editor, EL_PREP_TERM, 1);
  if (takes_escapes) fputs(raw ? "\033[?2004h" : "\033[?2004l", screen);
  fflush(screen);
  if (!raw) libedit.el_set(editor, EL_PREP_TERM, 0);
}

// As cg_keyboard_read, but of the signals it gives only Ctrl-C.
static int wait_for_key(wchar_t *key) {
  for (;;) {
    int event = cg_keyboard_read(key);
    if (event == CG_KEY_READ || event == CG_KEY_NONE_LEFT || event == SIGINT) return event;
    if (event == SIGWINCH) {
      libedit.el_resize(editor);
      fputs(takes_escapes ? "\r\033[J" : "\n", screen);
    } else {
      set_raw_mode(false);
      cg_keyboard_pass_on(event);
      set_raw_mode(true);
    }
    libedit.el_set(editor, EL_REFRESH);
  }
}

static bool contains(const wchar_t *start, const wchar_t *end, const wchar_t *part) {
  return memmem(start, (size_t)(end - start) * sizeof *start, part, wcslen(part) * sizeof *part) != NULL;
}

static int give_key(EditLine *line, wchar_t *key) {
  int event = wait_for_key(key);
  if (event == CG_KEY_NONE_LEFT) return 0;
  const LineInfoW *text = libedit.el_wline(line);
  if (event == SIGINT) *key = L'\n';
  // A Ctrl-D that was typed ahead, while the terminal still collected lines, arrives as a NUL.
  if (*key == 0 && text->lastchar == text->buffer) *key = CONTROL_D;
  // A search, whose prompt is part of the text, ends at an escape and would leave the rest of an arrow key
  // behind.
  if (*key == ESCAPE && cg_keyboard_backlog() > 0 && contains(text->buffer, text->lastchar, L"\nbck"))
    libedit.el_wpush(line, L"\033");
  return 1;
}

static unsigned char on_paste(EditLine *line, wint_t last_key) {
  static const wchar_t END[] = L"\033[201~";
  (void)last_key;
  size_t matched = 0;
  wchar_t key, open_break = 0; // the first half of what may be a CR LF
  while (END[matched] && wait_for_key(&key) == CG_KEY_READ) {
    matched = key == END[matched] ? matched + 1 : key == ESCAPE;
    if (matched > 0) continue;
    bool is_break = key == L'\r' || key == L'\n',
         is_second_half = is_break && open_break && key != open_break;
    open_break = is_break && !is_second_half ? key : 0;
    if (!is_second_half) libedit.el_winsertstr(line, (wchar_t[]){is_break ? L'\n' : key, 0});
  }
  return CC_REFRESH;
}

static unsigned char on_tab(EditLine *line, wint_t key) {
  enum { MOST_TYPED_AHEAD = 2 }; // more than this is a paste, from a terminal that does not mark one
  (void)key;
  cg_completion result = {.inserted = "\t"};
  if (cg_keyboard_backlog() <= MOST_TYPED_AHEAD) {
    const LineInfo *text = libedit.el_line(line);
    result = request.complete(request.context, text->buffer, (size_t)(text->cursor - text->buffer));
  }
  libedit.el_deletestr(line, result.deleted);
  if (result.inserted) libedit.el_insertstr(line, result.inserted);
  if (!result.listing) return result.inserted ? CC_REFRESH : CC_ERROR;
  fprintf(screen, "\n%s%s\n", takes_escapes ? "\033[J" : "", result.listing);
  libedit.el_set(line, EL_REFRESH);
  return CC_NORM;
}

// The arrows move within a text of several lines, and from its edge into the history.
static unsigned char on_arrow(EditLine *line, wint_t last_key) {
  const LineInfoW *text = libedit.el_wline(line);
  if (last_key == L'A')
    libedit.el_wpush(line, contains(text->buffer, text->cursor, L"\n") ? L"\030p" : L"\020");
  else
    libedit.el_wpush(line, contains(text->cursor, text->lastchar, L"\n") ? L"\030n" : L"\016");
  return CC_NORM;
}

static unsigned char on_line_break(EditLine *line, wint_t key) {
  (void)key;
  libedit.el_insertstr(line, "\n");
  return CC_REFRESH;
}

static void bind_keys(void) {
  static const char *const BINDINGS[][2] = {
      {"^I", "cg-complete"},         {"\033[200~", "cg-paste"},     {"^R", "em-inc-search-prev"},
      {"^W", "ed-delete-prev-word"}, {"^Xp", "ed-prev-line"},       {"^Xn", "ed-next-line"},
      {"\033[A", "cg-arrow"},        {"\033OA", "cg-arrow"},        {"\033[B", "cg-arrow"},
      {"\033OB", "cg-arrow"},        {"\033[1~", "ed-move-to-beg"}, {"\033[4~", "ed-move-to-end"},
      {"\033[1;5D", "ed-prev-word"}, {"\033[1;5C", "em-next-word"}, {"\033[3~", "ed-delete-next-char"},
      {"\033\r", "cg-line-break"},   {"\033\n", "cg-line-break"}};
  libedit.el_set(editor, EL_EDITOR, "emacs");
  libedit.el_wset(editor, EL_ADDFN, L"cg-complete", L"Complete a name", on_tab);
  libedit.el_wset(editor, EL_ADDFN, L"cg-paste", L"Insert pasted text", on_paste);
  libedit.el_wset(editor, EL_ADDFN, L"cg-arrow", L"Go to another line or entry", on_arrow);
  libedit.el_wset(editor, EL_ADDFN, L"cg-line-break", L"Start another line", on_line_break);
  for (int k = 0; k < CG_COUNT(BINDINGS); k++)
    libedit.el_set(editor, EL_BIND, BINDINGS[k][0], BINDINGS[k][1], NULL);
  libedit.el_source(editor, NULL); // the user's ~/.editrc
}

// Under Debian's name, or everyone else's. Without it, lines are read plainly.
static bool load_libedit(void) {
#define SYMBOL(name) {#name, &libedit.name},
  static const cg_symbol symbols[] = {LIBEDIT_FUNCTIONS(SYMBOL){0}};
  cg_error ignored;
  return cg_load_library("libedit.so.2", "", symbols, &ignored) ||
         cg_load_library("libedit.so.0", "", symbols, &ignored);
}

bool cg_editor_open(void) {
  static bool has_tried;
  if (has_tried) return editor != NULL;
  has_tried = true;
  screen = isatty(STDOUT_FILENO) ? stdout : stderr;
  if (!isatty(STDIN_FILENO) || !isatty(fileno(screen)) || !load_libedit()) return false;
  const char *terminal = getenv("TERM");
  takes_escapes = terminal && *terminal && strcmp(terminal, "dumb") != 0;
  utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
  if (!utf8) utf8 = newlocale(LC_CTYPE_MASK, "", NULL);
  locale_t previous = uselocale(utf8);
  entries = libedit.history_init();
  editor = entries ? libedit.el_init("cglua", stdin, screen, stderr) : NULL;
  if (editor) {
    libedit.history(entries, &(HistEvent){0}, H_SETSIZE, INT_MAX);
    libedit.el_set(editor, EL_HIST, libedit.history, entries);
    libedit.el_set(editor, EL_PROMPT, give_prompt);
    libedit.el_wset(editor, EL_GETCFN, give_key);
    bind_keys();
  }
  uselocale(previous);
  return editor != NULL;
}

void cg_editor_clear_history(void) { libedit.history(entries, &(HistEvent){0}, H_CLEAR); }

void cg_editor_add_history(const char *entry) { libedit.history(entries, &(HistEvent){0}, H_ENTER, entry); }

const char *cg_editor_read(const char *prompt, cg_completer *complete, void *context) {
  request.prompt = prompt;
  request.complete = complete;
  request.context = context;
  locale_t previous = uselocale(utf8);
  set_raw_mode(true);
  int count = 0;
  const char *text = libedit.el_gets(editor, &count);
  set_raw_mode(false);
  if (!text) fputs("\n", screen);
  uselocale(previous);
  return text;
}
