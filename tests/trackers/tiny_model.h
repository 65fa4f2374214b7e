/* Writes small TensorFlow Lite files, by the format's schema.fbs. */
#ifndef HT_TESTS_TINY_MODEL_H
#define HT_TESTS_TINY_MODEL_H

#include <glib.h>
#include <stdint.h>

/* Up to its first 0. */
typedef struct {
    int32_t sizes[5];
} tiny_shape;

typedef struct {
    int code, options_type;
    int32_t options[6];
    int32_t operands[4]; /* up to the first 0 */
} tiny_operator;

typedef struct {
    GByteArray *bytes;
    GArray *tensors, *buffers, *operators, *codes;
} tiny_model;

tiny_model tiny_model_new(void);

/* Each gives the new tensor's index, which is never 0. `data` is NULL unless it is a constant. */
int32_t tiny_tensor(tiny_model *model, tiny_shape shape, int type, const void *data, size_t size);
int32_t tiny_apply(tiny_model *model, tiny_operator operator, tiny_shape result);

/* Ends the model's life. The file has no slack after it, so a sanitizer sees any read beyond. */
GBytes *tiny_model_finish(tiny_model *model, int32_t input, const int32_t *outputs, size_t count);

#endif
