// Parses op signatures.
#include "graph/op.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WORD_SIZE = 96 };

// Moves the next word of `*text` into `word`; false at the end.
static bool next_word(const char **text, const char *separators, char word[WORD_SIZE]) {
  if (!*text) return false;
  *text += strspn(*text, separators);
  size_t length = strcspn(*text, separators);
  snprintf(word, WORD_SIZE, "%.*s", (int)length, *text);
  *text += length;
  return length > 0;
}

// Cuts `word` at the separator and returns what follows it, or NULL if there is none.
static char *split(char *word, char separator) {
  char *at = strchr(word, separator);
  if (at) *at++ = '\0';
  return at;
}

#define DTYPE_BIT(dtype, ...) | 1U << (dtype)

static unsigned dtypes_in_class(const char *name) {
  static const struct {
    const char *name;
    unsigned dtypes;
  } classes[] = {
      {"any", 1U << CG_STRING CG_EACH_plain(DTYPE_BIT, )},
      {"all", 1U << CG_RESOURCE | 1U << CG_VARIANT | 1U << CG_STRING CG_EACH_plain(DTYPE_BIT, )},
      {"plain", 0 CG_EACH_plain(DTYPE_BIT, )},
      {"numeric", 0 CG_EACH_numeric(DTYPE_BIT, )},
      {"floating", 0 CG_EACH_floating(DTYPE_BIT, )},
      {"integer", 0 CG_EACH_integer(DTYPE_BIT, )},
      {"index", 1U << CG_INT32 | 1U << CG_INT64},
      {"logical", 1U << CG_BOOL},
  };
  for (int k = 0; k < CG_COUNT(classes); k++)
    if (strcmp(classes[k].name, name) == 0) return classes[k].dtypes;
  return 1U << cg_dtype_named(name);
}

static unsigned dtypes_in_classes(const char *names) {
  unsigned dtypes = 0;
  for (char word[WORD_SIZE]; next_word(&names, "|", word);) dtypes |= dtypes_in_class(word);
  return dtypes & 1U << CG_NO_DTYPE ? 0 : dtypes;
}

static float parse_float(const char *text) {
  locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
  float value = strtof_l(text, NULL, plain);
  freelocale(plain);
  return value;
}

static bool parse_list_default(cg_attr_spec *spec, const char *text, cg_error *error) {
  int64_t count = 0;
  char word[WORD_SIZE];
  for (const char *rest = text; next_word(&rest, ",", word);) count++;
  cg_dtype dtype = spec->kind == CG_ATTR_FLOATS    ? CG_FLOAT32
                   : spec->kind == CG_ATTR_STRINGS ? CG_STRING
                                                   : CG_INT64;
  if (!cg_tensor_new(&spec->default_values, dtype, cg_vector_shape(count), error)) return false;
  for (int64_t k = 0; next_word(&text, ",", word); k++)
    cg_tensor_set_double(&spec->default_values, k, parse_float(word));
  return true;
}

static bool parse_default(cg_attr_spec *spec, const char *text, cg_error *error) {
  cg_attr *value = &spec->default_value;
  value->is_set = true;
  switch (spec->kind) {
  case CG_ATTR_INT: value->integer = strtoll(text, NULL, 10); return true;
  case CG_ATTR_BOOL: value->integer = strcmp(text, "true") == 0; return true;
  case CG_ATTR_TYPE: value->integer = cg_dtype_named(text); return true;
  case CG_ATTR_FLOAT: value->real = parse_float(text); return true;
  default: value->values = &spec->default_values;
  }
  if (spec->kind != CG_ATTR_STRING && spec->kind != CG_ATTR_SHAPE)
    return parse_list_default(spec, text, error);
  if (!cg_tensor_new(value->values, spec->kind == CG_ATTR_SHAPE ? CG_INT64 : CG_STRING, CG_SCALAR_SHAPE,
                     error))
    return false;
  if (spec->kind == CG_ATTR_SHAPE) {
    cg_tensor_set_int(value->values, 0, CG_ANY);
    return true;
  }
  cg_tensor_strings(value->values)[0] = cg_string_new(text, strlen(text));
  return cg_tensor_strings(value->values)[0] || cg_fail_memory(error);
}

static bool parse_attr(cg_attr_spec *spec, char *word, cg_error *error) {
  const char *default_text = split(word, '=');
  char *kind = split(word, ':');
  if (!kind) return cg_fail(error, CG_INTERNAL, "attribute '%s' has no kind", word);
  snprintf(spec->name, sizeof spec->name, "%.*s", CG_NAME_SIZE - 1, word);
  const char *list_class = strncmp(kind, "types/", 6) == 0 ? split(kind, '/') : "any";
  while (spec->kind < CG_ATTR_KIND_COUNT && strcmp(cg_attr_kind_name(spec->kind), kind) != 0) spec->kind++;
  spec->allowed_dtypes = dtypes_in_classes(spec->kind == CG_ATTR_KIND_COUNT ? kind : list_class);
  if (spec->kind == CG_ATTR_KIND_COUNT) spec->kind = CG_ATTR_TYPE;
  if (spec->allowed_dtypes == 0) return cg_fail(error, CG_INTERNAL, "'%s' is no kind of attribute", kind);
  return !default_text || parse_default(spec, default_text, error);
}

static bool parse_argument(const cg_signature *signature, cg_argument *argument, char *word,
                           cg_error *error) {
  char *type = split(word, ':');
  snprintf(argument->name, sizeof argument->name, "%.*s", CG_NAME_SIZE - 1, type ? word : "output");
  if (!type) type = word;
  argument->is_ref = type[0] == '&';
  type += argument->is_ref;
  char *counted = split(type, '*');
  argument->count_attr = counted ? cg_find_attr(signature, type) : CG_NO_ATTR;
  if (counted) type = counted;
  argument->type_attr = cg_find_attr(signature, type);
  argument->dtype = cg_dtype_named(type);
  if ((argument->type_attr == CG_NO_ATTR && !argument->dtype) ||
      (counted && argument->count_attr == CG_NO_ATTR))
    return cg_fail(error, CG_INTERNAL, "argument '%s' names an unknown type or attribute", word);
  return true;
}

static bool parse_signature(const cg_op *op, cg_signature *s, cg_error *error) {
  char word[WORD_SIZE];
  const char *attrs = op->attrs, *inputs = op->inputs, *outputs = op->outputs;
  while (s->attr_count < CG_MAX_ATTRS && next_word(&attrs, " ", word))
    if (!parse_attr(&s->attrs[s->attr_count++], word, error)) return false;
  while (s->input_count < CG_MAX_ARGUMENTS && next_word(&inputs, " ", word))
    if (!parse_argument(s, &s->inputs[s->input_count++], word, error)) return false;
  while (s->output_count < CG_MAX_ARGUMENTS && next_word(&outputs, " ", word))
    if (!parse_argument(s, &s->outputs[s->output_count++], word, error)) return false;
  if (next_word(&attrs, " ", word) || next_word(&inputs, " ", word) || next_word(&outputs, " ", word))
    return cg_fail(error, CG_INTERNAL, "the signature of %s is too long", op->name);
  return true;
}

bool cg_op_prepare(cg_op *op, cg_error *error) {
  if (op->signature) return true;
  cg_signature *signature = calloc(1, sizeof *signature);
  if (!signature) return cg_fail_memory(error);
  if (!parse_signature(op, signature, error)) {
    for (int k = 0; k < signature->attr_count; k++) cg_tensor_release(&signature->attrs[k].default_values);
    free(signature);
    return false;
  }
  for (int k = 0; k < signature->input_count; k++)
    if (signature->inputs[k].is_ref) op->flags |= CG_OP_STATEFUL;
  op->signature = signature;
  return true;
}

int cg_find_attr(const cg_signature *signature, const char *name) {
  for (int k = 0; k < signature->attr_count; k++)
    if (signature->attrs[k].name[0] == name[0] && strcmp(signature->attrs[k].name, name) == 0) return k;
  return CG_NO_ATTR;
}
