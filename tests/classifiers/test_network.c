#include "classifiers/network.h"
#include "classifiers/optimiser.h"
#include "tests/support/check.h"

#include <math.h>

enum {
    ROWS = 11,
    INPUTS = 5,
    OUTPUTS = 3,
    WIDEST = 35,
};

static const float penalty = 0.3F;

/* Half the summed squares of the outputs, and the penalty, in plain double precision. */
static double plain_loss(const ht_network *network, const double *parameters, const float *inputs) {
    double loss = 0;
    for (size_t row = 0; row < ROWS; row++) {
        double values[WIDEST], next[WIDEST];
        for (size_t i = 0; i < INPUTS; i++)
            values[i] = inputs[row * INPUTS + i];
        for (int number = 0; number < network->layer_count; number++) {
            const ht_layer *layer = &network->layers[number];
            const double *weights = parameters + layer->start;
            for (size_t unit = 0; unit < layer->units; unit++) {
                double sum = weights[layer->inputs * layer->width + unit];
                for (size_t i = 0; i < layer->inputs; i++) {
                    double weight = weights[i * layer->width + unit];
                    sum += values[i] * weight;
                    loss += row == 0 ? penalty * weight * weight / 2 : 0;
                }
                next[unit] = MAX(sum, 0);
                loss += number == network->layer_count - 1 ? sum * sum / 2 : 0;
            }
            memcpy(values, next, layer->units * sizeof *next);
        }
    }
    return loss;
}

static void check_gradients(ht_isa isa) {
    ht_random random = {5};
    ht_network *network =
        ht_network_new(INPUTS, &(ht_hidden_layers){2, {WIDEST, 7}}, OUTPUTS, &random);
    network->kernels = HT_SELECT_KERNELS(ht_network_kernel_table, isa);
    ht_pass pass = ht_pass_make(network, ROWS);
    for (int i = 0; i < ROWS * INPUTS; i++)
        pass.inputs[i] = (float)ht_random_normal(&random);
    ht_pass_forward(&pass, ROWS);
    double loss = 0;
    for (size_t row = 0; row < ROWS; row++)
        for (size_t i = 0; i < OUTPUTS; i++)
            loss += pow(ht_pass_slopes(&pass, row)[i] = ht_pass_outputs(&pass, row)[i], 2) / 2;
    loss += ht_pass_backward(&pass, ROWS, penalty);
    g_autofree double *parameters = g_new0(double, network->parameter_count);
    for (size_t i = 0; i < network->parameter_count; i++)
        parameters[i] = network->parameters[i];
    double exact = plain_loss(network, parameters, pass.inputs);
    assert_close(loss, exact, 1e-4);
    for (size_t i = 0; i < network->parameter_count; i++) {
        const double step = 1e-7;
        parameters[i] += step;
        double slope = (plain_loss(network, parameters, pass.inputs) - exact) / step;
        assert_close(pass.gradients[i], slope, 1e-4);
        parameters[i] = network->parameters[i];
    }
    ht_pass_clear(&pass);
    ht_network_free(network);
}

static void gradients_match_finite_differences(G_GNUC_UNUSED void **state) {
    for (ht_isa isa = HT_ISA_BASELINE; isa <= ht_cpu_best_isa(); isa++)
        check_gradients(isa);
}

/* Under a constant gradient g, Adam moves by the rate in every step, and Nesterov's step t moves by
 * rate * g * (1 - 0.9^(t + 1)) / 0.1. */
static void optimisers_follow_their_closed_forms(G_GNUC_UNUSED void **state) {
    for (ht_isa isa = HT_ISA_BASELINE; isa <= ht_cpu_best_isa(); isa++) {
        float gradients[WIDEST], adams[WIDEST] = {0}, nesterovs[WIDEST] = {0};
        for (int i = 0; i < WIDEST; i++)
            gradients[i] = (float)i - 10.5F;
        g_auto(ht_optimiser) adam = ht_optimiser_make(HT_OPTIMISER_ADAM, 0.01, WIDEST);
        g_auto(ht_optimiser) nesterov = ht_optimiser_make(HT_OPTIMISER_NESTEROV, 0.01, WIDEST);
        ht_optimiser_kernel step = *HT_SELECT_KERNELS(ht_optimiser_step, isa);
        double travel = 0;
        for (int taken = 1; taken <= 20; taken++) {
            step(&adam, gradients, adams);
            step(&nesterov, gradients, nesterovs);
            travel += 0.01 * (1 - pow(0.9, taken + 1)) / 0.1;
        }
        for (int i = 0; i < WIDEST; i++) {
            assert_close(adams[i], gradients[i] > 0 ? -0.2 : 0.2, 1e-5);
            assert_close(nesterovs[i], -travel * gradients[i], 1e-4);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gradients_match_finite_differences),
        cmocka_unit_test(optimisers_follow_their_closed_forms),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
