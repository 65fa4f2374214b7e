#ifndef HT_TRACKERS_XNNPACK_OPERATORS_H
#define HT_TRACKERS_XNNPACK_OPERATORS_H

#include "trackers/xnnpack/tflite.h"

#include <xnnpack.h>

/* Adds the operation to a graph that has its tensors, under their ids. XNNPACK trusts the shapes
 * that it is given, so this fails unless the result's follows from the operands'.
 *
 * XNNPACK has no concatenation. One that merely lays its operands end to end is checked, and then
 * left to the caller. */
bool ht_operation_define(const ht_operation *operation, xnn_subgraph_t graph, ht_error *error);

#endif
