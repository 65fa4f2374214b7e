#include "classifiers/network.h"

#include "classifiers/packed.h"

#include <math.h>

ht_network ht_network_lay_out(size_t inputs, const ht_hidden_layers *hidden, size_t outputs) {
    ht_network network = {HT_SELECT_KERNELS(ht_network_kernel_table, ht_cpu_best_isa()),
                          .layer_count = hidden->count + 1};
    for (int i = 0; i < network.layer_count; i++) {
        size_t units = i < hidden->count ? (size_t)hidden->units[i] : outputs;
        network.layers[i] = (ht_layer){inputs, units, ht_padded(units), network.parameter_count};
        network.parameter_count += (inputs + 1) * ht_padded(units);
        inputs = units;
    }
    return network;
}

void ht_network_randomise(ht_network *network, ht_random *random) {
    for (int i = 0; i < network->layer_count; i++) {
        const ht_layer *layer = &network->layers[i];
        double bound = sqrt(6.0 / (double)(layer->inputs + layer->units));
        for (size_t input = 0; input <= layer->inputs; input++)
            for (size_t unit = 0; unit < layer->units; unit++)
                network->parameters[layer->start + input * layer->width + unit] =
                    (float)ht_random_uniform(random, -bound, bound);
    }
}

ht_network *ht_network_new(size_t inputs, const ht_hidden_layers *hidden, size_t outputs,
                           ht_random *random) {
    ht_network network = ht_network_lay_out(inputs, hidden, outputs);
    network.parameters = ht_floats_new(network.parameter_count);
    ht_network_randomise(&network, random);
    return g_memdup2(&network, sizeof network);
}

void ht_network_free(ht_network *network) {
    g_aligned_free(network->parameters);
    g_free(network);
}

/* Saved rows are padded too, so HT_UNIT_BLOCK is part of the format. */
json_t *ht_network_save(const ht_network *network) {
    json_t *hidden = json_array();
    for (int i = 0; i < network->layer_count - 1; i++)
        json_array_append_new(hidden, json_integer((json_int_t)network->layers[i].units));
    return json_pack("{so so}", "hidden_units", hidden, "parameters",
                     ht_pack(network->parameters, network->parameter_count, sizeof(float)));
}

ht_network *ht_network_load(const json_t *saved, size_t inputs, size_t outputs) {
    const json_t *sizes = json_object_get(saved, "hidden_units");
    if (json_array_size(sizes) > HT_MAX_HIDDEN_LAYERS)
        return NULL;
    ht_hidden_layers hidden = {.count = (int)json_array_size(sizes)};
    for (int i = 0; i < hidden.count; i++) {
        json_int_t units = json_integer_value(json_array_get(sizes, i));
        if (units < 1 || units > HT_MAX_UNITS)
            return NULL;
        hidden.units[i] = (int)units;
    }
    ht_network network = ht_network_lay_out(inputs, &hidden, outputs);
    g_autofree float *values =
        ht_unpack(json_object_get(saved, "parameters"), sizeof *values, network.parameter_count);
    if (!values)
        return NULL;
    network.parameters = ht_floats_new(network.parameter_count);
    memcpy(network.parameters, values, network.parameter_count * sizeof *values);
    return g_memdup2(&network, sizeof network);
}

ht_pass ht_pass_make(const ht_network *network, size_t rows) {
    ht_pass pass = {network, ht_floats_new(rows * network->layers[0].inputs),
                    .gradients = ht_floats_new(network->parameter_count)};
    size_t most_weights = 1;
    for (int i = 0; i < network->layer_count; i++) {
        const ht_layer *layer = &network->layers[i];
        pass.outputs[i] = ht_floats_new(rows * layer->width);
        pass.slopes[i] = ht_floats_new(rows * layer->width);
        most_weights = MAX(most_weights, layer->units * ht_padded(layer->inputs));
    }
    pass.transposed = ht_floats_new(most_weights);
    return pass;
}

void ht_pass_clear(ht_pass *pass) {
    for (int i = 0; i < pass->network->layer_count; i++) {
        g_aligned_free(pass->outputs[i]);
        g_aligned_free(pass->slopes[i]);
    }
    g_aligned_free(pass->inputs);
    g_aligned_free(pass->transposed);
    g_aligned_free(pass->gradients);
}

static const float *inputs_of(const ht_pass *pass, int layer) {
    return layer == 0 ? pass->inputs : pass->outputs[layer - 1];
}

static size_t input_step(const ht_network *network, int layer) {
    return layer == 0 ? network->layers[0].inputs : network->layers[layer - 1].width;
}

void ht_pass_forward(const ht_pass *pass, size_t rows) {
    const ht_network *network = pass->network;
    for (int i = 0; i < network->layer_count; i++) {
        const ht_layer *layer = &network->layers[i];
        const float *weights = network->parameters + layer->start;
        network->kernels->multiply(&(ht_layer_product){
            rows, layer->inputs, layer->width, inputs_of(pass, i), input_step(network, i), 1,
            weights, .bias = weights + layer->inputs * layer->width,
            .rectify = i < network->layer_count - 1, .result = pass->outputs[i]});
    }
}

void ht_transpose(const float *source, size_t source_step, size_t rows, size_t columns,
                  float *target) {
    size_t width = ht_padded(rows);
    for (size_t column = 0; column < columns; column++) {
        for (size_t row = 0; row < rows; row++)
            target[column * width + row] = source[row * source_step + column];
        memset(target + column * width + rows, 0, (width - rows) * sizeof *target);
    }
}

/* From the slopes of layer `number` to those of its first `count` inputs. */
static void pass_slopes_back(const ht_pass *pass, int number, size_t rows, size_t count,
                             float *slopes) {
    const ht_network *network = pass->network;
    const ht_layer *layer = &network->layers[number];
    ht_transpose(network->parameters + layer->start, layer->width, count, layer->units,
                 pass->transposed);
    network->kernels->multiply(&(ht_layer_product){
        rows, layer->units, ht_padded(count), pass->slopes[number], layer->width, 1,
        pass->transposed, .gate = number > 0 ? pass->outputs[number - 1] : NULL, .result = slopes});
}

void ht_pass_input_slopes(const ht_pass *pass, size_t rows, size_t count, float *slopes) {
    pass_slopes_back(pass, 0, rows, count, slopes);
}

double ht_pass_backward(const ht_pass *pass, size_t rows, float penalty) {
    const ht_network *network = pass->network;
    double squares = 0;
    for (int i = network->layer_count - 1; i >= 0; i--) {
        const ht_layer *layer = &network->layers[i];
        size_t weight_count = layer->inputs * layer->width;
        float *gradients = pass->gradients + layer->start;
        network->kernels->multiply(
            &(ht_layer_product){layer->inputs, rows, layer->width, inputs_of(pass, i), 1,
                                input_step(network, i), pass->slopes[i], .result = gradients});
        /* A bias is the weight of an input that is always 1. */
        network->kernels->multiply(&(ht_layer_product){1, rows, layer->width, &(float){1}, 0, 0,
                                                       pass->slopes[i],
                                                       .result = gradients + weight_count});
        squares += network->kernels->add_scaled(network->parameters + layer->start, weight_count,
                                                penalty, gradients);
        if (i > 0)
            pass_slopes_back(pass, i, rows, layer->inputs, pass->slopes[i - 1]);
    }
    return penalty * squares / 2;
}
