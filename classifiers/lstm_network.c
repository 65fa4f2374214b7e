#include "classifiers/lstm_network.h"

#include "classifiers/packed.h"

#include <math.h>

enum {
    FORMAT = 1,
    DENSE_LAYERS = 3,
    ALIGNMENT = sizeof(float[HT_UNIT_BLOCK]),
};

/* Far beyond what training reaches. */
static const float largest_weight = 1e7F;

/* Layer i joins inputs[i] up to inputs[i + 1] with units[i] up to units[i + 1]. Any may be empty.
 */
typedef struct {
    size_t inputs[DENSE_LAYERS + 1], units[DENSE_LAYERS + 1];
} dense_layers;

static dense_layers dense_layers_of(const ht_lstm_sizes *sizes) {
    size_t columns = sizes->shape.columns, split = sizes->side_split;
    size_t first_end = sizes->dense_units + (columns ? sizes->side_units : 0);
    return (dense_layers){
        {0, sizes->units, sizes->units + (split ? split : columns), sizes->units + columns},
        {0, sizes->dense_units, first_end, first_end + (split ? sizes->side_units / 2 : 0)},
    };
}

static ht_lstm lay_out(const ht_lstm_sizes *sizes) {
    const ht_model_shape *shape = &sizes->shape;
    ht_lstm lstm = {*sizes, HT_SELECT_KERNELS(ht_lstm_kernel_table, ht_cpu_best_isa()),
                    .width = ht_padded(sizes->units), .classes.count = shape->class_count};
    for (int label = 0; label < shape->class_count; label++)
        lstm.classes.labels[label] = label;
    lstm.panels = lstm.width / HT_UNIT_BLOCK;
    lstm.depth = lstm.width + shape->step_columns + 1;
    dense_layers dense = dense_layers_of(sizes);
    lstm.head = ht_network_lay_out(
        dense.inputs[DENSE_LAYERS], &(ht_hidden_layers){1, {(int)dense.units[DENSE_LAYERS]}},
        shape->class_count ? (size_t)ht_score_count(&lstm.classes) : shape->outputs);
    lstm.head_start = ht_lstm_panel_start(&lstm, lstm.panels);
    lstm.parameter_count = lstm.head_start + lstm.head.parameter_count;
    return lstm;
}

/* With a copy of `parameters`, or zeros for NULL. */
static ht_lstm *new_with(const ht_lstm *layout, const float *parameters) {
    ht_lstm *lstm = g_memdup2(layout, sizeof *layout);
    lstm->parameters = ht_floats_new(lstm->parameter_count);
    lstm->head.parameters = lstm->parameters + lstm->head_start;
    if (parameters)
        memcpy(lstm->parameters, parameters, lstm->parameter_count * sizeof *parameters);
    return lstm;
}

/* Uniform within 1 / sqrt(units), with the forget gates more open than shut. */
ht_lstm *ht_lstm_new(const ht_lstm_sizes *sizes, ht_random *random) {
    ht_lstm layout = lay_out(sizes), *lstm = new_with(&layout, NULL);
    double bound = 1 / sqrt((double)sizes->units);
    for (size_t unit = 0; unit < sizes->units; unit++) {
        float *weights = lstm->parameters + ht_lstm_panel_start(lstm, unit / HT_UNIT_BLOCK) +
                         unit % HT_UNIT_BLOCK;
        for (size_t row = 0; row < lstm->depth - 1; row++)
            for (size_t gate = 0; gate < HT_GATE_BLOCK; gate += HT_UNIT_BLOCK)
                if (row < sizes->units || row >= lstm->width)
                    weights[row * HT_GATE_BLOCK + gate] =
                        (float)ht_random_uniform(random, -bound, bound);
        weights[(lstm->depth - 1) * HT_GATE_BLOCK + HT_GATE_FORGET] = 1;
    }
    ht_network_randomise(&lstm->head, random);
    ht_lstm_part_layers(lstm, lstm->parameters);
    return lstm;
}

ht_lstm *ht_lstm_copy(const ht_lstm *lstm) {
    return new_with(lstm, lstm->parameters);
}

void ht_lstm_free(ht_lstm *lstm) {
    g_aligned_free(lstm->parameters);
    g_free(lstm);
}

json_t *ht_lstm_save(const ht_lstm *lstm) {
    const ht_lstm_sizes *sizes = &lstm->sizes;
    return json_pack("{si si si si si so}", "format", FORMAT, "units", (int)sizes->units,
                     "dense_units", (int)sizes->dense_units, "side_units", (int)sizes->side_units,
                     "side_split", (int)sizes->side_split, "parameters",
                     ht_pack(lstm->parameters, lstm->parameter_count, sizeof(float)));
}

static bool load_size(const json_t *saved, const char *name, size_t least, size_t most,
                      size_t *size) {
    const json_t *number = json_object_get(saved, name);
    *size = (size_t)json_integer_value(number);
    return json_is_integer(number) && *size >= least && *size <= most;
}

ht_lstm *ht_lstm_load(const json_t *saved, const ht_model_shape *shape) {
    ht_lstm_sizes sizes = {.shape = *shape};
    size_t format = 0;
    if (shape->step_columns == 0 || !load_size(saved, "format", FORMAT, FORMAT, &format) ||
        !load_size(saved, "units", 1, HT_MAX_LSTM_UNITS, &sizes.units) ||
        !load_size(saved, "dense_units", 1, HT_MAX_LSTM_UNITS, &sizes.dense_units) ||
        !load_size(saved, "side_units", 2, HT_MAX_LSTM_UNITS, &sizes.side_units) ||
        !load_size(saved, "side_split", 0, MAX(shape->columns, 1) - 1, &sizes.side_split))
        return NULL;
    ht_lstm layout = lay_out(&sizes);
    g_autofree float *parameters =
        ht_unpack(json_object_get(saved, "parameters"), sizeof(float), layout.parameter_count);
    bool is_sound = parameters != NULL;
    for (size_t i = 0; is_sound && i < layout.parameter_count; i++)
        is_sound = fabsf(parameters[i]) <= largest_weight;
    return is_sound ? new_with(&layout, parameters) : NULL;
}

void ht_lstm_part_layers(const ht_lstm *lstm, float *parameters) {
    dense_layers dense = dense_layers_of(&lstm->sizes);
    size_t width = lstm->head.layers[0].width;
    for (int i = 0; i < DENSE_LAYERS; i++)
        for (size_t input = dense.inputs[i]; input < dense.inputs[i + 1]; input++) {
            float *row = parameters + lstm->head_start + input * width;
            memset(row, 0, dense.units[i] * sizeof *row);
            memset(row + dense.units[i + 1], 0, (width - dense.units[i + 1]) * sizeof *row);
        }
}

void ht_lstm_transpose(const ht_lstm *lstm, float *transposed) {
    for (size_t panel = 0; panel < lstm->panels; panel++)
        ht_transpose(lstm->parameters + ht_lstm_panel_start(lstm, panel), HT_GATE_BLOCK,
                     lstm->width, HT_GATE_BLOCK, transposed + panel * HT_GATE_BLOCK * lstm->width);
}

void ht_lstm_answer(const ht_lstm *lstm, const float *scores, double *outputs) {
    if (lstm->classes.count > 0)
        ht_support_of_scores(&lstm->classes, scores, outputs, lstm->classes.count);
    else
        for (size_t i = 0; i < lstm->sizes.shape.outputs; i++)
            outputs[i] = scores[i];
}

/* The joined row, which at the end becomes the head's inputs. */
static size_t row_floats(const ht_lstm *lstm) {
    return ht_padded(MAX(lstm->depth, lstm->head.layers[0].inputs));
}

size_t ht_lstm_scratch_bytes(const ht_lstm *lstm) {
    return ALIGNMENT +
           sizeof(float) * (row_floats(lstm) + lstm->width + lstm->panels * HT_GATE_BLOCK +
                            lstm->head.layers[0].width + lstm->head.layers[1].width);
}

void ht_lstm_predict_one(const ht_lstm *lstm, const ht_example *example, void *scratch,
                         double *outputs) {
    float *joined = (void *)((char *)scratch + -(uintptr_t)scratch % ALIGNMENT);
    float *cells = joined + row_floats(lstm), *gates = cells + lstm->width;
    float *hidden = gates + lstm->panels * HT_GATE_BLOCK;
    size_t inputs = lstm->sizes.shape.step_columns;
    memset(joined, 0, (row_floats(lstm) + lstm->width) * sizeof *joined);
    joined[lstm->depth - 1] = 1;
    for (size_t step = 0; step < example->length; step++) {
        lstm->kernels->take_inputs(example->steps + step * inputs, NULL, inputs,
                                   joined + lstm->width);
        for (size_t i = 0; i < lstm->panels; i++) {
            /* To and fro, so that the panels used last are still in the cache. */
            size_t panel = step % 2 ? lstm->panels - 1 - i : i;
            lstm->head.kernels->multiply(
                &(ht_layer_product){1, lstm->depth, HT_GATE_BLOCK, joined, 0, 1,
                                    lstm->parameters + ht_lstm_panel_start(lstm, panel),
                                    .result = gates + panel * HT_GATE_BLOCK});
        }
        lstm->kernels->forward(&(ht_lstm_cells){lstm->panels, gates, cells, cells}, joined,
                               HT_UNIT_BLOCK);
    }
    lstm->kernels->take_inputs(example->row, NULL, lstm->sizes.shape.columns,
                               joined + lstm->sizes.units);
    ht_pass head = {&lstm->head, joined, .outputs = {hidden, hidden + lstm->head.layers[0].width}};
    ht_pass_forward(&head, 1);
    ht_lstm_answer(lstm, ht_pass_outputs(&head, 0), outputs);
}
