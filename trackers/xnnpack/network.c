#include "trackers/xnnpack/operators.h"

#include <dlfcn.h>

typedef struct xnn_subgraph xnn_subgraph;
typedef struct xnn_external_value binding;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(xnn_subgraph, xnn_delete_subgraph)

typedef struct {
    ht_network network;
    pthreadpool_t pool;
    xnn_runtime_t runtime;
} running_network;

static void run(ht_network *network) {
    xnn_invoke_runtime(((running_network *)network)->runtime);
}

static void free_network(ht_network *network) {
    running_network *self = (running_network *)network;
    xnn_delete_runtime(self->runtime);
    pthreadpool_destroy(self->pool);
    g_free(network->input.values);
    for (int i = 0; i < network->output_count; i++)
        g_free(network->outputs[i].values);
    g_free(self);
}

static ht_network_port new_port(const ht_tensor *tensor) {
    return (ht_network_port){g_malloc0(tensor->count * sizeof(float) + XNN_EXTRA_BYTES),
                             tensor->count};
}

/* Fills `places`, by tensor id, for the tensors that lie in the ports. The operands of a
 * concatenation are computed straight into their parts of its result. */
static bool make_ports(ht_network *network, const ht_tflite *model, float **places,
                       ht_error *error) {
    network->input = new_port(model->input);
    places[model->input->id] = network->input.values;
    for (; network->output_count < model->output_count; network->output_count++) {
        const ht_tensor *output = model->outputs[network->output_count];
        network->outputs[network->output_count] = new_port(output);
        places[output->id] = network->outputs[network->output_count].values;
    }
    for (size_t i = 0; i < model->operation_count; i++) {
        const ht_operation *step = &model->operations[i];
        if (step->code != HT_TFLITE_CONCATENATION)
            continue;
        float *whole = g_steal_pointer(&places[step->result->id]);
        for (size_t part = 0, start = 0; part < step->operand_count; part++) {
            const ht_tensor *operand = step->operands[part];
            if (!whole || operand->uses > 1 || places[operand->id] ||
                start + operand->count > step->result->count)
                return ht_fail(error, "tensor %u is a concatenation that is not supported",
                               step->result->id);
            places[operand->id] = whole + start;
            start += operand->count;
        }
    }
    return true;
}

static bool define_tensor(xnn_subgraph_t graph, const ht_tensor *tensor, uint32_t flags,
                          GPtrArray *weights) {
    if (!tensor->uses || tensor->type == HT_TFLITE_INT32)
        return true;
    float *values = NULL;
    if (tensor->stored) {
        g_ptr_array_add(weights,
                        values = g_malloc(tensor->count * sizeof(float) + XNN_EXTRA_BYTES));
        ht_tensor_floats(tensor, values);
    }
    uint32_t id;
    return !xnn_define_tensor_value(graph, xnn_datatype_fp32, tensor->shape.rank,
                                    tensor->shape.sizes, values, tensor->id, flags, &id);
}

static bool build(running_network *self, const ht_tflite *model, ht_error *error) {
    g_autoptr(xnn_subgraph) graph = NULL;
    if (xnn_initialize(NULL) || xnn_create_subgraph(model->tensor_count, 0, &graph))
        return ht_fail(error, "XNNPACK does not run on this processor");
    g_autofree float **places = g_new0(float *, model->tensor_count);
    if (!make_ports(&self->network, model, places, error))
        return false;
    /* The runtime makes its own packed copy of the weights. */
    g_autoptr(GPtrArray) weights = g_ptr_array_new_with_free_func(g_free);
    g_autofree binding *bindings = g_new(binding, model->tensor_count);
    size_t binding_count = 0;
    for (uint32_t id = 0; id < model->tensor_count; id++) {
        uint32_t flags = 0;
        if (places[id]) {
            flags = id == model->input->id ? XNN_VALUE_FLAG_EXTERNAL_INPUT
                                           : XNN_VALUE_FLAG_EXTERNAL_OUTPUT;
            bindings[binding_count++] = (binding){id, places[id]};
        }
        if (!define_tensor(graph, &model->tensors[id], flags, weights))
            return ht_fail(error, "XNNPACK refuses tensor %u", id);
    }
    for (size_t i = 0; i < model->operation_count; i++)
        if (!ht_operation_define(&model->operations[i], graph, error))
            return false;
    return !(xnn_create_runtime_v2(graph, self->pool, XNN_FLAG_YIELD_WORKERS, &self->runtime) ||
             xnn_setup_runtime(self->runtime, binding_count, bindings)) ||
           ht_fail(error, "XNNPACK refuses the model");
}

static ht_network *new_network(const uint8_t *bytes, size_t size, int threads, ht_error *error) {
    running_network *self = g_new(running_network, 1);
    *self = (running_network){{.run = run, .free = free_network},
                              .pool = threads > 1 ? pthreadpool_create((size_t)threads) : NULL};
    g_autoptr(ht_network) network = &self->network;
    ht_flat_file file = {.bytes = bytes, .size = size};
    g_auto(ht_tflite) model = {0};
    bool is_built =
        ht_tflite_read(&model, &file, error) && !file.is_damaged && build(self, &model, error);
    /* Whatever else failed, this was its cause. */
    if (file.is_damaged)
        is_built = ht_fail(error, "the file is cut off or damaged");
    return is_built ? g_steal_pointer(&network) : NULL;
}

static char *home_folder(void) {
    static const char within_plugin;
    Dl_info plugin;
    dladdr(&within_plugin, &plugin);
    g_autofree char *home = g_build_filename(plugin.dli_fname, "..", "..", NULL);
    return g_canonicalize_filename(home, NULL);
}

const ht_xnnpack_plugin ht_plugin = {new_network, home_folder};
