#include <stddef.h>
#include <stdint.h>

int tacit_forward(const uint64_t *in, uint64_t *out, size_t n, const double *roots, double q);
int tacit_inverse(const uint64_t *in, uint64_t *out, size_t n, const double *roots, double n_inv, double q);
void tacit_mul_add(const uint64_t *a, const uint64_t *b, uint64_t *sum, size_t n, double q);
