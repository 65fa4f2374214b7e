/* A tiny model with every operator, against the operators' definitions; and damaged copies of it.
 * Rows and columns differ throughout, so that no two options can be swapped unseen. */
#include "core/plugin.h"
#include "core/random.h"
#include "tests/support/check.h"
#include "tests/trackers/tiny_model.h"
#include "trackers/xnnpack/plugin.h"

#include <math.h>
#include <string.h>

enum {
    MOST_VALUES = 1024,
    SAME = 0,
    VALID = 1,
    RELU = 1,
    RELU6 = 3,
};

/* A tensor of the model, with the values that it should have. */
typedef struct {
    int32_t id;
    int rows, columns, channels;
    float values[MOST_VALUES];
} tensor;

typedef struct {
    tiny_model model;
    ht_random random;
    tensor input, joined, scores;
} build;

typedef struct {
    int rows, columns, down, across, padding;
} window;

static int count_of(const tensor *of) {
    return of->rows * of->columns * of->channels;
}

static tiny_shape shape_of(const tensor *of) {
    return (tiny_shape){{1, of->rows, of->columns, of->channels}};
}

static float at(const tensor *of, int row, int column, int channel, float outside) {
    if (row < 0 || row >= of->rows || column < 0 || column >= of->columns ||
        channel >= of->channels)
        return outside;
    return of->values[(row * of->columns + column) * of->channels + channel];
}

#define FOR_EACH_VALUE(of)                                                                         \
    for (int row = 0, i = 0; row < (of).rows; row++)                                               \
        for (int column = 0; column < (of).columns; column++)                                      \
            for (int channel = 0; channel < (of).channels; channel++, i++)

/* Random, and stored as 16-bit floats, as in the hand models. Some are subnormal. */
static tensor weights(build *self, tiny_shape shape) {
    tensor made = {0};
    uint16_t halves[MOST_VALUES];
    int count = 1;
    for (const int32_t *size = shape.sizes; *size; size++)
        count *= *size;
    for (int i = 0; i < count; i++) {
        int sign = (int)ht_random_below(&self->random, 2);
        int exponent = i % 9 == 8 ? 0 : 12 + (int)ht_random_below(&self->random, 3);
        int fraction = (int)ht_random_below(&self->random, 1024);
        halves[i] = (uint16_t)(sign << 15 | exponent << 10 | fraction);
        made.values[i] =
            ldexpf((sign ? -1 : 1) * (fraction + (exponent ? 1024 : 0)), MAX(exponent, 1) - 25);
    }
    int32_t stored = tiny_tensor(&self->model, shape, 1, halves, count * sizeof *halves);
    made.id = tiny_apply(&self->model, (tiny_operator){6, .operands = {stored}}, shape);
    return made;
}

static int32_t numbers(build *self, tiny_shape shape, const int32_t *values) {
    return tiny_tensor(&self->model, shape, 2, values, 4 * shape.sizes[0] * MAX(shape.sizes[1], 1));
}

static tensor slid(const tensor *in, window by, int channels) {
    int rows = in->rows - (by.padding == VALID ? by.rows : 1);
    int columns = in->columns - (by.padding == VALID ? by.columns : 1);
    return (tensor){.rows = rows / by.down + 1, columns / by.across + 1, channels};
}

/* The lesser half of any padding comes first. */
static float under_window(const tensor *in, const tensor *out, window by, int row, int column,
                          int tap, int channel, float outside) {
    int above = MAX(0, (out->rows - 1) * by.down + by.rows - in->rows) / 2;
    int left = MAX(0, (out->columns - 1) * by.across + by.columns - in->columns) / 2;
    return at(in, row * by.down - above + tap / by.columns,
              column * by.across - left + tap % by.columns, channel, outside);
}

static tensor convolve(build *self, const tensor *in, window by, int channels) {
    tensor filter = weights(self, (tiny_shape){{channels, by.rows, by.columns, in->channels}});
    tensor bias = weights(self, (tiny_shape){{channels}}), out = slid(in, by, channels);
    int taps = by.rows * by.columns;
    FOR_EACH_VALUE(out) {
        float sum = bias.values[channel];
        for (int tap = 0; tap < taps; tap++)
            for (int from = 0; from < in->channels; from++)
                sum += filter.values[(channel * taps + tap) * in->channels + from] *
                       under_window(in, &out, by, row, column, tap, from, 0);
        out.values[i] = CLAMP(sum, 0, 6);
    }
    tiny_operator step = {
        3, 1, {by.padding, by.across, by.down, RELU6, 1, 1}, {in->id, filter.id, bias.id}};
    out.id = tiny_apply(&self->model, step, shape_of(&out));
    return out;
}

static tensor convolve_depthwise(build *self, const tensor *in, window by) {
    tensor filter = weights(self, (tiny_shape){{1, by.rows, by.columns, in->channels}});
    tensor bias = weights(self, (tiny_shape){{in->channels}}), out = slid(in, by, in->channels);
    FOR_EACH_VALUE(out) {
        out.values[i] = bias.values[channel];
        for (int tap = 0; tap < by.rows * by.columns; tap++)
            out.values[i] += filter.values[tap * in->channels + channel] *
                             under_window(in, &out, by, row, column, tap, channel, 0);
    }
    tiny_operator step = {
        4, 2, {by.padding, by.across, by.down, 1, 0, 1}, {in->id, filter.id, bias.id}};
    out.id = tiny_apply(&self->model, step, shape_of(&out));
    return out;
}

static tensor max_pool(build *self, const tensor *in, window by) {
    tensor out = slid(in, by, in->channels);
    FOR_EACH_VALUE(out) {
        out.values[i] = -INFINITY;
        for (int tap = 0; tap < by.rows * by.columns; tap++)
            out.values[i] = fmaxf(out.values[i],
                                  under_window(in, &out, by, row, column, tap, channel, -INFINITY));
    }
    tiny_operator step = {17, 5, {by.padding, by.across, by.down, by.columns, by.rows}, {in->id}};
    out.id = tiny_apply(&self->model, step, shape_of(&out));
    return out;
}

static tensor prelu(build *self, const tensor *in) {
    tensor slopes = weights(self, (tiny_shape){{1, 1, in->channels}}), out = *in;
    FOR_EACH_VALUE(out) {
        out.values[i] *= out.values[i] < 0 ? slopes.values[channel] : 1;
    }
    out.id = tiny_apply(&self->model, (tiny_operator){54, .operands = {in->id, slopes.id}},
                        shape_of(&out));
    return out;
}

/* A row above, two columns to the right, and a channel behind. */
static tensor pad(build *self, const tensor *in) {
    tensor out = {.rows = in->rows + 1, in->columns + 2, in->channels + 1};
    FOR_EACH_VALUE(out) {
        out.values[i] = at(in, row - 1, column, channel, 0);
    }
    int32_t margins = numbers(self, (tiny_shape){{4, 2}}, (int32_t[]){0, 0, 1, 0, 0, 2, 0, 1});
    out.id = tiny_apply(&self->model, (tiny_operator){34, 22, .operands = {in->id, margins}},
                        shape_of(&out));
    return out;
}

static tensor resize(build *self, const tensor *in, int rows, int columns) {
    tensor out = {.rows = rows, columns, in->channels};
    FOR_EACH_VALUE(out) {
        float y = CLAMP((row + 0.5F) * in->rows / rows - 0.5F, 0, in->rows - 1);
        float x = CLAMP((column + 0.5F) * in->columns / columns - 0.5F, 0, in->columns - 1);
        for (int v = (int)y; v < (int)y + 2; v++)
            for (int u = (int)x; u < (int)x + 2; u++)
                out.values[i] += (1 - fabsf(y - v)) * (1 - fabsf(x - u)) * at(in, v, u, channel, 0);
    }
    int32_t sizes = numbers(self, (tiny_shape){{2}}, (int32_t[]){rows, columns});
    out.id = tiny_apply(&self->model, (tiny_operator){23, 15, {[3] = 1}, {in->id, sizes}},
                        shape_of(&out));
    return out;
}

static tensor add(build *self, const tensor *first, const tensor *second) {
    tensor out = *first;
    for (int i = 0; i < count_of(&out); i++)
        out.values[i] = fmaxf(0, first->values[i] + second->values[i]);
    out.id = tiny_apply(&self->model, (tiny_operator){0, 11, {RELU}, {first->id, second->id}},
                        shape_of(&out));
    return out;
}

static int32_t flatten(build *self, const tensor *in) {
    tiny_shape flat = {{1, count_of(in), 1}};
    int32_t sizes = numbers(self, (tiny_shape){{3}}, flat.sizes);
    return tiny_apply(&self->model, (tiny_operator){22, .operands = {in->id, sizes}}, flat);
}

static tensor join(build *self, const tensor *first, const tensor *second) {
    tensor out = {.rows = count_of(first) + count_of(second), 1, 1};
    memcpy(out.values, first->values, count_of(first) * sizeof(float));
    memcpy(out.values + count_of(first), second->values, count_of(second) * sizeof(float));
    tiny_operator step = {2, 10, {1}, {flatten(self, first), flatten(self, second)}};
    out.id = tiny_apply(&self->model, step, (tiny_shape){{1, out.rows, 1}});
    return out;
}

/* The mean of each channel, then a fully connected layer, then the logistic function. */
static tensor score(build *self, const tensor *in, int count) {
    tensor matrix = weights(self, (tiny_shape){{count, in->channels}});
    tensor bias = weights(self, (tiny_shape){{count}}), out = {.rows = 1, 1, count};
    for (int k = 0; k < count; k++) {
        float sum = bias.values[k];
        FOR_EACH_VALUE(*in) {
            sum += matrix.values[k * in->channels + channel] * in->values[i] /
                   (in->rows * in->columns);
        }
        out.values[k] = 1 / (1 + expf(-sum));
    }
    int32_t axes = numbers(self, (tiny_shape){{2}}, (int32_t[]){1, 2});
    int32_t means = tiny_apply(&self->model, (tiny_operator){40, 27, .operands = {in->id, axes}},
                               (tiny_shape){{1, in->channels}});
    tiny_shape shape = {{1, count}};
    int32_t sums = tiny_apply(
        &self->model, (tiny_operator){9, 8, .operands = {means, matrix.id, bias.id}}, shape);
    out.id = tiny_apply(&self->model, (tiny_operator){14, .operands = {sums}}, shape);
    return out;
}

static GBytes *whole_model(build *self) {
    *self = (build){tiny_model_new(), ht_random_stream(1, 0), .input = {.rows = 12, 9, 3}};
    for (int i = 0; i < count_of(&self->input); i++)
        self->input.values[i] = (float)ht_random_uniform(&self->random, -6, 6);
    self->input.id = tiny_tensor(&self->model, shape_of(&self->input), 0, NULL, 0);
    tensor first = convolve(self, &self->input, (window){3, 2, 2, 1, SAME}, 4);
    tensor second = convolve_depthwise(self, &first, (window){2, 3, 1, 2, VALID});
    tensor bent = prelu(self, &second), pooled = max_pool(self, &bent, (window){3, 2, 2, 1, SAME});
    tensor larger = resize(self, &pooled, first.rows, first.columns);
    tensor sum = add(self, &first, &larger), padded = pad(self, &bent);
    self->joined = join(self, &sum, &padded);
    self->scores = score(self, &sum, 5);
    return tiny_model_finish(&self->model, self->input.id,
                             (int32_t[]){self->joined.id, self->scores.id}, 2);
}

static ht_network *load(const void *bytes, size_t size, int threads, ht_error *error) {
    const ht_xnnpack_plugin *xnnpack = ht_plugin_load("xnnpack", "this test", "XNNPACK", error);
    assert_non_null(xnnpack);
    return xnnpack->new_network(bytes, size, threads, error);
}

static void assert_values(ht_network_port port, const tensor *expected) {
    assert_int_equal(port.count, count_of(expected));
    for (size_t i = 0; i < port.count; i++)
        assert_close(port.values[i], expected->values[i], 1e-5);
}

static void operators_follow_their_definitions(void **state G_GNUC_UNUSED) {
    build made;
    g_autoptr(GBytes) file = whole_model(&made);
    for (int threads = 1; threads <= 2; threads++) {
        ht_error error;
        g_autoptr(ht_network) network =
            load(g_bytes_get_data(file, NULL), g_bytes_get_size(file), threads, &error);
        if (!network)
            fail_msg("%s", error.message);
        assert_int_equal(network->input.count, count_of(&made.input));
        memcpy(network->input.values, made.input.values, network->input.count * sizeof(float));
        network->run(network);
        assert_int_equal(network->output_count, 2);
        assert_values(network->outputs[0], &made.joined);
        assert_values(network->outputs[1], &made.scores);
    }
}

static void assert_refused(tiny_operator step, tiny_shape result, const char *message) {
    tiny_model model = tiny_model_new();
    int32_t input = tiny_tensor(&model, (tiny_shape){{1, 4, 4, 2}}, 0, NULL, 0);
    step.operands[0] = input;
    int32_t output = tiny_apply(&model, step, result);
    g_autoptr(GBytes) file = tiny_model_finish(&model, input, &output, 1);
    ht_error error;
    assert_null(load(g_bytes_get_data(file, NULL), g_bytes_get_size(file), 1, &error));
    assert_contains(error.message, message);
}

static void what_cannot_be_run_is_refused(void **state G_GNUC_UNUSED) {
    const int softmax = 25, tanh_activation = 4;
    const tiny_shape halved = {{1, 2, 2, 2}}, too_small = {{1, 2, 1, 2}};
    assert_refused((tiny_operator){.code = softmax}, halved, "code 25");
    assert_refused((tiny_operator){17, 5, .options = {SAME, 2, 2, 2, 2}}, too_small,
                   "wrong shapes");
    assert_refused((tiny_operator){17, 5, .options = {SAME, 2, 2, 2, 2, tanh_activation}}, halved,
                   "options");
    assert_refused((tiny_operator){.code = 14}, (tiny_shape){{1 << 20, 1 << 20}}, "size");
}

static void every_truncation_is_refused(void **state G_GNUC_UNUSED) {
    build made;
    g_autoptr(GBytes) file = whole_model(&made);
    for (size_t size = 0; size < g_bytes_get_size(file); size++) {
        g_autofree void *part = g_memdup2(g_bytes_get_data(file, NULL), size);
        ht_error error;
        assert_null(load(part, size, 1, &error));
        assert_contains(error.message, size < 8 ? "not a TensorFlow Lite model" : "cut off");
    }
}

static void mutants_are_refused_or_run(void **state G_GNUC_UNUSED) {
    const int mutants = 20000;
    build made;
    g_autoptr(GBytes) file = whole_model(&made);
    size_t size = g_bytes_get_size(file);
    ht_random random = ht_random_stream(2, 0);
    int refused = 0;
    for (int mutant = 0; mutant < mutants; mutant++) {
        g_autofree uint8_t *bytes = g_memdup2(g_bytes_get_data(file, NULL), size);
        /* Small numbers make other valid indices, codes and sizes, which reach the furthest. */
        for (int change = 0; change <= mutant % 3; change++)
            bytes[ht_random_below(&random, (uint32_t)size)] =
                (uint8_t)ht_random_below(&random, mutant % 2 ? 256 : 40);
        ht_error error = {0};
        g_autoptr(ht_network) network = load(bytes, size, 1, &error);
        if (network)
            network->run(network);
        else
            assert_true(error.message[0]);
        refused += !network;
    }
    assert_in_range(refused, mutants / 2, mutants - 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operators_follow_their_definitions),
        cmocka_unit_test(what_cannot_be_run_is_refused),
        cmocka_unit_test(every_truncation_is_refused),
        cmocka_unit_test(mutants_are_refused_or_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
