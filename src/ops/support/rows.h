// The forms by rows that several ops share.
#pragma once

#include "graph/rows.h"

// For element-wise ops: an input is cut unless it is broadcast along the first axis.
bool cg_cuts_like_output(cg_call *call, bool *by_rows);
extern const cg_row_form cg_rows_like_output;
