#include <stddef.h>
#include <stdint.h>

int tacit_forward(const uint64_t *in, uint64_t *out, size_t n, const double *roots, double q);
int tacit_inverse(const uint64_t *in, uint64_t *out, size_t n, const double *roots, double n_inv, double q);
void tacit_mul_add(const uint64_t *a, const uint64_t *b, uint64_t *sum, size_t n, double q);
void tacit_tensor_add(const uint64_t *a0, const uint64_t *a1, const uint64_t *b0, const uint64_t *b1,
                      uint64_t *sum0, uint64_t *sum1, uint64_t *sum2, size_t n, double q);
void tacit_combine(const uint64_t *a, double alpha, const uint64_t *b, double beta, uint64_t *out, size_t n, double q);
void tacit_mul_add_both(const uint64_t *a, const uint64_t *b0, const uint64_t *b1, uint64_t *sum0, uint64_t *sum1,
                        size_t n, double q);
void tacit_wrap_above(const uint64_t *in, uint64_t largest, uint64_t wrap, uint64_t *out, size_t n);
