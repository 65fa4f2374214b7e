/* A TensorFlow Lite file as a graph. Codes and field numbers are those of its schema.fbs. */
#ifndef HT_TRACKERS_XNNPACK_TFLITE_H
#define HT_TRACKERS_XNNPACK_TFLITE_H

#include "trackers/xnnpack/flatbuffer.h"
#include "trackers/xnnpack/plugin.h"

enum {
    HT_MOST_DIMENSIONS = 4,
    HT_MOST_OPERANDS = 3,
};

typedef enum {
    HT_TFLITE_FLOAT32 = 0,
    HT_TFLITE_FLOAT16 = 1,
    HT_TFLITE_INT32 = 2,
} ht_tflite_type;

typedef enum {
    HT_TFLITE_ADD = 0,
    HT_TFLITE_CONCATENATION = 2,
    HT_TFLITE_CONV_2D = 3,
    HT_TFLITE_DEPTHWISE_CONV_2D = 4,
    HT_TFLITE_DEQUANTIZE = 6,
    HT_TFLITE_FULLY_CONNECTED = 9,
    HT_TFLITE_LOGISTIC = 14,
    HT_TFLITE_MAX_POOL_2D = 17,
    HT_TFLITE_RESHAPE = 22,
    HT_TFLITE_RESIZE_BILINEAR = 23,
    HT_TFLITE_PAD = 34,
    HT_TFLITE_MEAN = 40,
    HT_TFLITE_PRELU = 54,
} ht_tflite_code;

typedef struct {
    size_t rank, sizes[HT_MOST_DIMENSIONS];
} ht_shape;

typedef struct {
    uint32_t id;
    ht_shape shape;
    size_t count;
    ht_tflite_type type;   /* 32-bit floats, unless it is a constant */
    const uint8_t *stored; /* of a constant, in the file; else NULL */
    bool is_computed;      /* or the input */
    int uses;              /* as an operand or as an output */
} ht_tensor;

typedef struct {
    int code, options_type;
    ht_flat_table options;
    size_t operand_count;
    const ht_tensor *operands[HT_MOST_OPERANDS], *result;
} ht_operation;

/* Each operand is a constant or was computed earlier; each result is computed once, and used.
 * Dequantising is no operation here: its result is the constant itself. */
typedef struct {
    size_t tensor_count, operation_count;
    ht_tensor *tensors;
    ht_operation *operations;
    int output_count;
    const ht_tensor *input, *outputs[HT_MOST_OUTPUTS];
} ht_tflite;

/* `file` must outlive the model. */
bool ht_tflite_read(ht_tflite *model, ht_flat_file *file, ht_error *error);
void ht_tflite_clear(ht_tflite *model);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ht_tflite, ht_tflite_clear)

bool ht_shape_equal(ht_shape first, ht_shape second);

/* Of a constant of whole numbers. */
int32_t ht_tensor_int(const ht_tensor *tensor, size_t index);
/* Of a constant of either float type. */
void ht_tensor_floats(const ht_tensor *tensor, float *values);

#endif
