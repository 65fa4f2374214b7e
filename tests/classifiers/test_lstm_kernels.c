/* The kernels of networks on every instruction set, beside plain arithmetic. */
#include "classifiers/lstm_kernels.h"
#include "core/random.h"
#include "tests/support/check.h"

#include <math.h>

/* Exactly as long as asked, so that the sanitizer sees any overrun. */
static float *random_floats(size_t count, double limit, ht_random *random) {
    float *values = g_new0(float, count);
    for (size_t i = 0; i < count; i++)
        values[i] = (float)ht_random_uniform(random, -limit, limit);
    return values;
}

static void check_product(ht_isa isa, size_t rows, size_t width, ht_random *random) {
    size_t depth = 1 + ht_random_below(random, 9);
    bool accumulate = ht_random_below(random, 2), is_transposed = ht_random_below(random, 2);
    size_t row_step = is_transposed ? 1 : depth, depth_step = is_transposed ? rows : 1;
    g_autofree float *left = random_floats(rows * depth, 1, random);
    g_autofree float *right = random_floats(depth * width, 1, random);
    g_autofree float *before = random_floats(rows * width, 1, random);
    g_autofree float *result = g_memdup2(before, rows * width * sizeof *before);
    HT_SELECT_KERNELS(ht_network_kernel_table, isa)
        ->multiply(&(ht_layer_product){rows, depth, width, left, row_step, depth_step, right,
                                       .result = result, .accumulate = accumulate});
    for (size_t i = 0; i < rows * width; i++) {
        double sum = accumulate ? before[i] : 0;
        for (size_t k = 0; k < depth; k++)
            sum += left[i / width * row_step + k * depth_step] * right[k * width + i % width];
        assert_close(result[i], sum, 2e-6);
    }
}

static void products_of_any_size(G_GNUC_UNUSED void **state) {
    ht_random random = {1};
    for (ht_isa isa = HT_ISA_BASELINE; isa <= ht_cpu_best_isa(); isa++)
        for (size_t rows = 1; rows <= 17; rows++)
            for (size_t blocks = 1; blocks <= 9; blocks++)
                check_product(isa, rows, blocks * HT_UNIT_BLOCK, &random);
}

static void check_cells(ht_isa isa, double limit, ht_random *random) {
    const size_t rows = 101, step = 19;
    g_autofree float *sums = random_floats(rows * HT_GATE_BLOCK, limit, random);
    g_autofree float *gates = g_memdup2(sums, rows * HT_GATE_BLOCK * sizeof *sums);
    g_autofree float *previous = random_floats(rows * HT_UNIT_BLOCK, 2, random);
    g_autofree float *cells = g_new0(float, rows *HT_UNIT_BLOCK);
    g_autofree float *outputs = g_new0(float, rows *step);
    HT_SELECT_KERNELS(ht_lstm_kernel_table, isa)
        ->forward(&(ht_lstm_cells){rows, gates, previous, cells}, outputs, step);
    for (size_t i = 0; i < rows * HT_GATE_BLOCK; i++) {
        double sum = sums[i];
        assert_close(gates[i], i / HT_UNIT_BLOCK % 4 == 2 ? tanh(sum) : 1 / (1 + exp(-sum)), 6e-7);
    }
    for (size_t i = 0; i < rows * HT_UNIT_BLOCK; i++) {
        size_t row = i / HT_UNIT_BLOCK, unit = i % HT_UNIT_BLOCK;
        const float *own = gates + row * HT_GATE_BLOCK + unit;
        double cell =
            own[HT_GATE_FORGET] * previous[i] + own[HT_GATE_INPUT] * own[HT_GATE_CANDIDATE];
        assert_close(cells[i], cell, 6e-7);
        assert_close(outputs[row * step + unit], own[HT_GATE_OUTPUT] * tanh(cell), 1e-6);
    }
}

/* The way back is checked with the gradients. */
static void cells_from_faint_to_saturated(G_GNUC_UNUSED void **state) {
    const double limits[] = {1e-3, 3, 25, 1e30};
    ht_random random = {1};
    for (ht_isa isa = HT_ISA_BASELINE; isa <= ht_cpu_best_isa(); isa++)
        for (size_t i = 0; i < G_N_ELEMENTS(limits); i++)
            check_cells(isa, limits[i], &random);
}

static void disturbances_are_alike_everywhere(G_GNUC_UNUSED void **state) {
    double inputs[37];
    float shifts[37], first[37] = {0}, first_kept[37];
    for (size_t i = 0; i < 37; i++)
        inputs[i] = shifts[i] = (float)i;
    ht_lstm_kernel_table_baseline.add_noise(first, 37, 1, 5);
    ht_lstm_kernel_table_baseline.draw_dropout(first_kept, 37, 0.5F, 5);
    for (ht_isa isa = HT_ISA_BASELINE; isa <= ht_cpu_best_isa(); isa++)
        for (size_t count = 1; count <= 37; count += 3) {
            const ht_lstm_kernels *kernels = HT_SELECT_KERNELS(ht_lstm_kernel_table, isa);
            g_autofree float *taken = g_new0(float, count), *kept = g_new0(float, count);
            kernels->take_inputs(inputs, shifts, count, taken);
            kernels->add_noise(taken, count, 1, 5);
            kernels->draw_dropout(kept, count, 0.5F, 5);
            for (size_t i = 0; i < count; i++)
                assert_close(taken[i], 2 * inputs[i] + first[i], 1e-5);
            assert_memory_equal(kept, first_kept, count * sizeof *kept);
        }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(products_of_any_size),
        cmocka_unit_test(cells_from_faint_to_saturated),
        cmocka_unit_test(disturbances_are_alike_everywhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
