/* stream_grasp MODEL: a prediction for each sample on standard input. A sample is its time and then
 * the model's columns, with blanks between them and "nan" for what is missing. */
#include <handtrace/grasp.h>
#include <stdio.h>
#include <stdlib.h>

/* Stands in for your tracker. */
static bool read_numbers(double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        char word[64], *end = NULL;
        if (scanf("%63s", word) != 1)
            return false;
        numbers[i] = strtod(word, &end);
        if (*end)
            return false;
    }
    return true;
}

static void print_prediction(const ht_grasp_description *about, const ht_grasp_prediction *now) {
    printf("%s", ht_grasp_status_name(now->status));
    for (size_t i = 0; now->status == HT_GRASP_OK && i < about->output_count; i++) {
        const ht_grasp_output *output = &about->outputs[i];
        const ht_grasp_estimate *estimate = &now->estimates[i];
        if (output->class_count > 0)
            printf(" %s=%s", output->name, output->class_names[estimate->class_index]);
        else
            printf(" %s=%.9g", output->name, estimate->value);
    }
    putchar('\n');
    fflush(stdout);
}

int main(int argc, char **argv) {
    ht_error error = {HT_ERROR_USAGE, "usage: stream_grasp MODEL"};
    ht_grasp_model *model = argc == 2 ? ht_grasp_model_open(argv[1], &error) : NULL;
    if (!model) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    const ht_grasp_description *about = ht_grasp_model_describe(model);
    fputs("t", stdout);
    for (size_t i = 0; i < about->column_count; i++)
        printf(" %s", about->columns[i]);
    putchar('\n');
    fflush(stdout);

    ht_grasp_stream *stream = ht_grasp_stream_new(model);
    double *sample = calloc(1 + about->column_count, sizeof *sample);
    while (sample && read_numbers(sample, 1 + about->column_count))
        print_prediction(about,
                         ht_grasp_stream_push(stream, sample[0], sample + 1, about->column_count));
    free(sample);
    ht_grasp_stream_free(stream);
    ht_grasp_model_free(model);
    if (!feof(stdin))
        fputs("stream_grasp: the input holds a word that is no number\n", stderr);
    return !feof(stdin);
}
