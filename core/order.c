#include "core/order.h"

#include <math.h>

/* Hoare's selection: leaves the value of that rank in its place, with none smaller after it. */
static void place_rank(double *values, ptrdiff_t count, ptrdiff_t rank) {
    for (ptrdiff_t low = 0, high = count - 1; low < high;) {
        double pivot = values[rank];
        ptrdiff_t left = low, right = high;
        while (left <= right) {
            while (values[left] < pivot)
                left++;
            while (values[right] > pivot)
                right--;
            if (left <= right) {
                double moved = values[left];
                values[left++] = values[right];
                values[right--] = moved;
            }
        }
        if (right < rank)
            low = left;
        if (left > rank)
            high = right;
    }
}

double ht_quantile(double *values, size_t count, double share) {
    if (count == 0)
        return NAN;
    double position = share * (double)(count - 1);
    size_t rank = (size_t)position;
    place_rank(values, (ptrdiff_t)count, (ptrdiff_t)rank);
    if (position == (double)rank)
        return values[rank];
    double above = values[rank + 1];
    for (size_t i = rank + 2; i < count; i++)
        above = values[i] < above ? values[i] : above;
    return values[rank] + (above - values[rank]) * (position - (double)rank);
}

int ht_compare_doubles(const void *first, const void *second) {
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}
