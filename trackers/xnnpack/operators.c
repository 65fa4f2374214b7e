#include "trackers/xnnpack/operators.h"

#include <math.h>
#include <string.h>

/* The dimensions of a picture; a filter has its output channels in place of the batch. */
enum {
    BATCH,
    ROWS,
    COLUMNS,
    CHANNELS,
};

/* Fields that the options of convolutions and pools share. */
enum {
    PADDING,
    STRIDE_ACROSS,
    STRIDE_DOWN,
};

enum {
    PADDING_SAME,
    PADDING_VALID,
    WIDEST_WINDOW = 16,
};

typedef struct {
    float lowest, highest;
} limits;

typedef struct {
    uint32_t rows, columns, stride_down, stride_across, flags;
} window;

static bool is_picture(const ht_tensor *tensor) {
    return tensor->shape.rank == 4 && tensor->shape.sizes[BATCH] == 1;
}

static bool has_shape(const ht_tensor *tensor, ht_shape shape) {
    return ht_shape_equal(tensor->shape, shape);
}

static bool read_activation(const ht_operation *step, int field, limits *range) {
    /* NONE, RELU, RELU_N1_TO_1 and RELU6. */
    static const limits ranges[] = {{-INFINITY, INFINITY}, {0, INFINITY}, {-1, 1}, {0, 6}};
    size_t activation = (size_t)ht_flat_byte(step->options, field);
    if (activation >= G_N_ELEMENTS(ranges))
        return false;
    *range = ranges[activation];
    return true;
}

/* 0 if the window does not fit. */
static size_t count_places(size_t size, size_t span, size_t stride, int padding) {
    if (MIN(span, stride) < 1 || MAX(span, stride) > WIDEST_WINDOW)
        return 0;
    if (padding == PADDING_SAME)
        return (size + stride - 1) / stride;
    return padding == PADDING_VALID && span <= size ? (size - span) / stride + 1 : 0;
}

/* Fails unless sliding the window over the first operand gives the result's shape. */
static bool read_window(const ht_operation *step, size_t rows, size_t columns, size_t channels,
                        window *slid) {
    int padding = ht_flat_byte(step->options, PADDING);
    *slid = (window){rows, columns, ht_flat_int(step->options, STRIDE_DOWN, 0),
                     ht_flat_int(step->options, STRIDE_ACROSS, 0),
                     padding == PADDING_SAME ? XNN_FLAG_TENSORFLOW_SAME_PADDING : 0};
    const size_t *in = step->operands[0]->shape.sizes;
    ht_shape out = {4,
                    {1, count_places(in[ROWS], rows, slid->stride_down, padding),
                     count_places(in[COLUMNS], columns, slid->stride_across, padding), channels}};
    return is_picture(step->operands[0]) && has_shape(step->result, out);
}

/* In the options of both kinds, two dilations follow the activation. */
static bool read_convolution(const ht_operation *step, int activation_field, size_t channels,
                             window *slid, limits *range) {
    const ht_shape *filter = &step->operands[1]->shape;
    return filter->rank == 4 && has_shape(step->operands[2], (ht_shape){1, {channels}}) &&
           read_window(step, filter->sizes[ROWS], filter->sizes[COLUMNS], channels, slid) &&
           read_activation(step, activation_field, range) &&
           ht_flat_int(step->options, activation_field + 1, 1) == 1 &&
           ht_flat_int(step->options, activation_field + 2, 1) == 1;
}

static bool define_convolution(const ht_operation *step, xnn_subgraph_t graph) {
    const int activation_field = 3;
    const ht_tensor *in = step->operands[0], *filter = step->operands[1];
    size_t channels_in = in->shape.sizes[CHANNELS], channels_out = filter->shape.sizes[0];
    window slid;
    limits range;
    return read_convolution(step, activation_field, channels_out, &slid, &range) &&
           filter->shape.sizes[CHANNELS] == channels_in &&
           !xnn_define_convolution_2d(graph, 0, 0, 0, 0, slid.rows, slid.columns, slid.stride_down,
                                      slid.stride_across, 1, 1, 1, channels_in, channels_out,
                                      range.lowest, range.highest, in->id, filter->id,
                                      step->operands[2]->id, step->result->id, slid.flags);
}

static bool define_depthwise(const ht_operation *step, xnn_subgraph_t graph) {
    const int activation_field = 4;
    const ht_tensor *in = step->operands[0], *filter = step->operands[1];
    size_t channels = in->shape.sizes[CHANNELS];
    window slid;
    limits range;
    return read_convolution(step, activation_field, channels, &slid, &range) &&
           is_picture(filter) && filter->shape.sizes[CHANNELS] == channels &&
           !xnn_define_depthwise_convolution_2d(
               graph, 0, 0, 0, 0, slid.rows, slid.columns, slid.stride_down, slid.stride_across, 1,
               1, 1, channels, range.lowest, range.highest, in->id, filter->id,
               step->operands[2]->id, step->result->id, slid.flags);
}

static bool define_max_pool(const ht_operation *step, xnn_subgraph_t graph) {
    const int columns_field = 3, rows_field = 4, activation_field = 5;
    const ht_tensor *in = step->operands[0];
    window slid;
    limits range;
    return read_window(step, (size_t)ht_flat_int(step->options, rows_field, 0),
                       (size_t)ht_flat_int(step->options, columns_field, 0),
                       in->shape.sizes[CHANNELS], &slid) &&
           read_activation(step, activation_field, &range) &&
           !xnn_define_max_pooling_2d(graph, 0, 0, 0, 0, slid.rows, slid.columns, slid.stride_down,
                                      slid.stride_across, 1, 1, range.lowest, range.highest, in->id,
                                      step->result->id, slid.flags);
}

static bool define_fully_connected(const ht_operation *step, xnn_subgraph_t graph) {
    const int activation_field = 0, weights_format_field = 1;
    const ht_tensor *in = step->operands[0], *weights = step->operands[1];
    const ht_tensor *bias = step->operands[2];
    limits range;
    return has_shape(in, (ht_shape){2, {1, in->count}}) &&
           has_shape(weights, (ht_shape){2, {bias->count, in->count}}) &&
           has_shape(step->result, (ht_shape){2, {1, bias->count}}) &&
           read_activation(step, activation_field, &range) &&
           ht_flat_byte(step->options, weights_format_field) == 0 &&
           !xnn_define_fully_connected(graph, range.lowest, range.highest, in->id, weights->id,
                                       bias->id, step->result->id, 0);
}

static bool define_add(const ht_operation *step, xnn_subgraph_t graph) {
    const int activation_field = 0;
    const ht_tensor *first = step->operands[0], *second = step->operands[1];
    limits range;
    return has_shape(second, first->shape) && has_shape(step->result, first->shape) &&
           read_activation(step, activation_field, &range) &&
           !xnn_define_add2(graph, range.lowest, range.highest, first->id, second->id,
                            step->result->id, 0);
}

static bool define_prelu(const ht_operation *step, xnn_subgraph_t graph) {
    const ht_tensor *in = step->operands[0], *slopes = step->operands[1];
    return is_picture(in) && has_shape(step->result, in->shape) &&
           has_shape(slopes, (ht_shape){3, {1, 1, in->shape.sizes[CHANNELS]}}) &&
           !xnn_define_prelu(graph, in->id, slopes->id, step->result->id, 0);
}

static bool define_logistic(const ht_operation *step, xnn_subgraph_t graph) {
    const ht_tensor *in = step->operands[0];
    return in->shape.rank > 0 && has_shape(step->result, in->shape) &&
           !xnn_define_sigmoid(graph, in->id, step->result->id, 0);
}

static bool define_reshape(const ht_operation *step, xnn_subgraph_t graph) {
    const ht_tensor *in = step->operands[0], *out = step->result;
    return in->count == out->count &&
           !xnn_define_static_reshape(graph, out->shape.rank, out->shape.sizes, in->id, out->id, 0);
}

static bool define_resize(const ht_operation *step, xnn_subgraph_t graph) {
    const int align_corners_field = 2, half_pixel_centres_field = 3;
    const ht_tensor *in = step->operands[0], *sizes = step->operands[1];
    if (!is_picture(in) || sizes->count != 2)
        return false;
    size_t rows = (size_t)ht_tensor_int(sizes, 0), columns = (size_t)ht_tensor_int(sizes, 1);
    return has_shape(step->result, (ht_shape){4, {1, rows, columns, in->shape.sizes[CHANNELS]}}) &&
           !ht_flat_byte(step->options, align_corners_field) &&
           ht_flat_byte(step->options, half_pixel_centres_field) &&
           !xnn_define_static_resize_bilinear_2d(graph, rows, columns, in->id, step->result->id, 0);
}

static bool define_pad(const ht_operation *step, xnn_subgraph_t graph) {
    const ht_tensor *in = step->operands[0], *margins = step->operands[1];
    if (!is_picture(in) || !has_shape(margins, (ht_shape){2, {4, 2}}))
        return false;
    ht_shape out = in->shape;
    size_t before[HT_MOST_DIMENSIONS], after[HT_MOST_DIMENSIONS];
    for (size_t i = 0; i < out.rank; i++) {
        before[i] = (uint32_t)ht_tensor_int(margins, 2 * i);
        after[i] = (uint32_t)ht_tensor_int(margins, 2 * i + 1);
        out.sizes[i] += before[i] + after[i];
    }
    return has_shape(step->result, out) &&
           !xnn_define_static_constant_pad(graph, before, after, 0, in->id, step->result->id, 0);
}

/* Only over rows and columns. */
static bool define_mean(const ht_operation *step, xnn_subgraph_t graph) {
    const int keep_dimensions_field = 0;
    const ht_tensor *in = step->operands[0], *axes = step->operands[1];
    size_t channels = in->shape.sizes[CHANNELS];
    ht_shape out = ht_flat_byte(step->options, keep_dimensions_field)
                       ? (ht_shape){4, {1, 1, 1, channels}}
                       : (ht_shape){2, {1, channels}};
    return is_picture(in) && axes->count == 2 && ht_tensor_int(axes, 0) == ROWS &&
           ht_tensor_int(axes, 1) == COLUMNS && has_shape(step->result, out) &&
           !xnn_define_global_average_pooling_2d(graph, -INFINITY, INFINITY, in->id,
                                                 step->result->id, 0);
}

static bool check_concatenation(const ht_operation *step, xnn_subgraph_t graph G_GNUC_UNUSED) {
    const int axis_field = 0, activation_field = 1;
    const ht_tensor *first = step->operands[0], *second = step->operands[1];
    ht_shape out = first->shape, other = second->shape;
    out.sizes[1] = other.sizes[1] += first->shape.sizes[1];
    return out.rank >= 2 && out.sizes[0] == 1 && ht_shape_equal(out, other) &&
           has_shape(step->result, out) && ht_flat_int(step->options, axis_field, 0) == 1 &&
           ht_flat_byte(step->options, activation_field) == 0;
}

static const struct {
    int code;
    int options_type;     /* its place in the schema's union BuiltinOptions; 0 if none are read */
    const char *operands; /* c: computed, w: constant weights, n: constant whole numbers */
    bool (*define)(const ht_operation *step, xnn_subgraph_t graph);
} operators[] = {
    {HT_TFLITE_ADD, 11, "cc", define_add},
    {HT_TFLITE_CONCATENATION, 10, "cc", check_concatenation},
    {HT_TFLITE_CONV_2D, 1, "cww", define_convolution},
    {HT_TFLITE_DEPTHWISE_CONV_2D, 2, "cww", define_depthwise},
    {HT_TFLITE_FULLY_CONNECTED, 8, "cww", define_fully_connected},
    {HT_TFLITE_LOGISTIC, 0, "c", define_logistic},
    {HT_TFLITE_MAX_POOL_2D, 5, "c", define_max_pool},
    {HT_TFLITE_MEAN, 27, "cn", define_mean},
    {HT_TFLITE_PAD, 0, "cn", define_pad},
    {HT_TFLITE_PRELU, 0, "cw", define_prelu},
    {HT_TFLITE_RESHAPE, 0, "cn", define_reshape},
    {HT_TFLITE_RESIZE_BILINEAR, 15, "cn", define_resize},
};

static bool has_operands(const ht_operation *step, const char *kinds) {
    char found[HT_MOST_OPERANDS + 1] = "";
    for (size_t i = 0; i < step->operand_count; i++) {
        const ht_tensor *operand = step->operands[i];
        found[i] = operand->is_computed ? 'c' : operand->type == HT_TFLITE_INT32 ? 'n' : 'w';
    }
    return strcmp(found, kinds) == 0;
}

bool ht_operation_define(const ht_operation *operation, xnn_subgraph_t graph, ht_error *error) {
    for (size_t i = 0; i < G_N_ELEMENTS(operators); i++) {
        if (operators[i].code != operation->code)
            continue;
        int options_type = operators[i].options_type;
        return ((!options_type || options_type == operation->options_type) &&
                has_operands(operation, operators[i].operands) &&
                operators[i].define(operation, graph)) ||
               ht_fail(error, "the operator that makes tensor %u has wrong shapes or options",
                       operation->result->id);
    }
    return ht_fail(error, "operators of code %d are not supported", operation->code);
}
