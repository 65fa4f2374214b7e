#include "trackers/xnnpack/tflite.h"

#include <string.h>

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

enum {
    MODEL_CODES = 1,
    MODEL_GRAPHS = 2,
    MODEL_BUFFERS = 4,
    GRAPH_TENSORS = 0,
    GRAPH_INPUTS = 1,
    GRAPH_OUTPUTS = 2,
    GRAPH_OPERATORS = 3,
    TENSOR_SHAPE = 0,
    TENSOR_TYPE = 1,
    TENSOR_BUFFER = 2,
    BUFFER_DATA = 0,
    OPERATOR_CODE = 0,
    OPERATOR_INPUTS = 1,
    OPERATOR_OUTPUTS = 2,
    OPERATOR_OPTIONS_TYPE = 3,
    OPERATOR_OPTIONS = 4,
    CODE_AS_BYTE = 0,
    CODE_AS_INT = 3,
};

/* Several times what the hand models need, so that a damaged size cannot take all memory. */
enum {
    MOST_TENSORS = 1 << 12,
    MOST_TENSOR_VALUES = 1 << 22,
    MOST_MODEL_VALUES = 1 << 26,
};

static bool read_tensor(ht_tensor *tensor, ht_flat_table table, ht_flat_vector buffers) {
    ht_flat_vector sizes = ht_flat_list(table, TENSOR_SHAPE);
    if (sizes.count > HT_MOST_DIMENSIONS)
        return false;
    tensor->shape.rank = sizes.count;
    tensor->count = 1;
    for (size_t i = 0; i < sizes.count; i++) {
        int32_t size = ht_flat_int_at(sizes, i);
        if (size < 1 || (size_t)size > MOST_TENSOR_VALUES / tensor->count)
            return false;
        tensor->count *= tensor->shape.sizes[i] = (size_t)size;
    }
    tensor->type = ht_flat_byte(table, TENSOR_TYPE);
    ht_flat_table buffer = ht_flat_table_at(buffers, (size_t)ht_flat_int(table, TENSOR_BUFFER, 0));
    ht_flat_vector data = ht_flat_bytes(buffer, BUFFER_DATA);
    if (!data.count)
        return tensor->type == HT_TFLITE_FLOAT32;
    tensor->stored = table.file->bytes + data.start;
    return tensor->type <= HT_TFLITE_INT32 &&
           data.count == tensor->count * (tensor->type == HT_TFLITE_FLOAT16 ? 2 : 4);
}

static bool read_tensors(ht_tflite *model, ht_flat_vector tensors, ht_flat_vector buffers,
                         ht_error *error) {
    model->tensors = g_new0(ht_tensor, model->tensor_count = tensors.count);
    size_t values = 0;
    for (uint32_t id = 0; id < tensors.count; id++) {
        ht_tensor *tensor = &model->tensors[id];
        tensor->id = id;
        if (!read_tensor(tensor, ht_flat_table_at(tensors, id), buffers) ||
            (values += tensor->count) > MOST_MODEL_VALUES)
            return ht_fail(error, "tensor %u has a wrong type or size", id);
    }
    return true;
}

static ht_tensor *tensor_at(const ht_tflite *model, ht_flat_vector ids, size_t index) {
    size_t id = (size_t)ht_flat_int_at(ids, index);
    return id < model->tensor_count ? &model->tensors[id] : NULL;
}

/* NULL unless the list names one tensor, which has no value yet. */
static ht_tensor *only_new_tensor(const ht_tflite *model, ht_flat_vector ids) {
    ht_tensor *tensor = ids.count == 1 ? tensor_at(model, ids, 0) : NULL;
    return tensor && !tensor->stored && !tensor->is_computed ? tensor : NULL;
}

static bool read_operation(ht_tflite *model, ht_flat_table table, ht_flat_vector codes) {
    ht_flat_table code = ht_flat_table_at(codes, (size_t)ht_flat_int(table, OPERATOR_CODE, 0));
    ht_flat_vector operands = ht_flat_list(table, OPERATOR_INPUTS);
    ht_tensor *result = only_new_tensor(model, ht_flat_list(table, OPERATOR_OUTPUTS));
    if (!result || operands.count < 1 || operands.count > HT_MOST_OPERANDS)
        return false;
    ht_operation operation = {
        MAX(ht_flat_byte(code, CODE_AS_BYTE), ht_flat_int(code, CODE_AS_INT, 0)),
        ht_flat_byte(table, OPERATOR_OPTIONS_TYPE), ht_flat_child(table, OPERATOR_OPTIONS),
        operands.count, .result = result};
    for (size_t i = 0; i < operands.count; i++) {
        ht_tensor *operand = tensor_at(model, operands, i);
        if (!operand || !(operand->stored || operand->is_computed))
            return false;
        operand->uses += operation.code != HT_TFLITE_DEQUANTIZE;
        operation.operands[i] = operand;
    }
    if (operation.code == HT_TFLITE_DEQUANTIZE) {
        const ht_tensor *source = operation.operands[0];
        result->stored = source->stored;
        result->type = source->type;
        return source->type == HT_TFLITE_FLOAT16 && ht_shape_equal(source->shape, result->shape);
    }
    result->is_computed = true;
    model->operations[model->operation_count++] = operation;
    return true;
}

static bool read_outputs(ht_tflite *model, ht_flat_vector ids) {
    if (ids.count < 1 || ids.count > HT_MOST_OUTPUTS)
        return false;
    for (size_t i = 0; i < ids.count; i++) {
        ht_tensor *output = tensor_at(model, ids, i);
        if (!output || !output->is_computed || output == model->input || output->uses++ > 0)
            return false;
        model->outputs[model->output_count++] = output;
    }
    return true;
}

static bool read_graph(ht_tflite *model, ht_flat_table root, ht_error *error) {
    ht_flat_table graph = ht_flat_table_at(ht_flat_list(root, MODEL_GRAPHS), 0);
    ht_flat_vector tensors = ht_flat_list(graph, GRAPH_TENSORS);
    ht_flat_vector operators = ht_flat_list(graph, GRAPH_OPERATORS);
    if (MAX(tensors.count, operators.count) > MOST_TENSORS)
        return ht_fail(error, "the model is too large");
    if (!read_tensors(model, tensors, ht_flat_list(root, MODEL_BUFFERS), error))
        return false;
    ht_tensor *input = only_new_tensor(model, ht_flat_list(graph, GRAPH_INPUTS));
    if (!input)
        return ht_fail(error, "the model does not have exactly one input");
    input->is_computed = true;
    model->input = input;
    model->operations = g_new(ht_operation, operators.count);
    for (size_t i = 0; i < operators.count; i++)
        if (!read_operation(model, ht_flat_table_at(operators, i), ht_flat_list(root, MODEL_CODES)))
            return ht_fail(error, "operator %zu has wrong inputs or outputs", i);
    if (!read_outputs(model, ht_flat_list(graph, GRAPH_OUTPUTS)))
        return ht_fail(error, "the model's list of outputs is wrong");
    for (size_t id = 0; id < model->tensor_count; id++)
        if (model->tensors[id].is_computed && !model->tensors[id].uses)
            return ht_fail(error, "tensor %zu leads nowhere", id);
    return true;
}

bool ht_tflite_read(ht_tflite *model, ht_flat_file *file, ht_error *error) {
    *model = (ht_tflite){0};
    if (file->size < 8 || memcmp(file->bytes + 4, "TFL3", 4) != 0)
        return ht_fail(error, "this is not a TensorFlow Lite model");
    return read_graph(model, ht_flat_root(file), error);
}

void ht_tflite_clear(ht_tflite *model) {
    g_free(model->tensors);
    g_free(model->operations);
}

bool ht_shape_equal(ht_shape first, ht_shape second) {
    return first.rank == second.rank &&
           memcmp(first.sizes, second.sizes, first.rank * sizeof *first.sizes) == 0;
}

int32_t ht_tensor_int(const ht_tensor *tensor, size_t index) {
    int32_t value;
    memcpy(&value, tensor->stored + index * sizeof value, sizeof value);
    return value;
}

/* Moves the bits into place, and then corrects the exponent's bias, which suits subnormals too. */
static float float_of_half(uint16_t half) {
    uint32_t bits = (uint32_t)(half & 0x8000) << 16 | (uint32_t)(half & 0x7fff) << 13;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value * 0x1p112F;
}

void ht_tensor_floats(const ht_tensor *tensor, float *values) {
    const uint8_t *restrict stored = tensor->stored;
    size_t count = tensor->count;
    if (tensor->type == HT_TFLITE_FLOAT32) {
        memcpy(values, stored, count * sizeof *values);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        uint16_t half;
        memcpy(&half, stored + i * sizeof half, sizeof half);
        values[i] = float_of_half(half);
    }
}
