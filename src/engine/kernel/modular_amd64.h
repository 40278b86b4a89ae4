// Modular arithmetic in double precision, for primes q < 2^48 and vectors of any width. The file
// that includes this defines TARGET, LANES and the three fused operations.
//
// Residues are signed whole numbers. A product is split exactly into a rounded high part and an
// FMA-recovered low part, so mul(v, w) is exact and within q of zero while |v * w| < 2^51 * q.

// A contracted multiply-add would skip the rounding that exact products rely on.
#ifdef __clang__
#pragma STDC FP_CONTRACT OFF
#else
#pragma GCC optimize("fp-contract=off")
#endif

#include <immintrin.h>

#include "vector_amd64.h"

#define KERNEL static __attribute__((target(TARGET)))
#define INLINE static inline __attribute__((target(TARGET), always_inline))

typedef double vec __attribute__((vector_size(8 * LANES)));
typedef int64_t bits __attribute__((vector_size(8 * LANES)));
typedef double unaligned __attribute__((vector_size(8 * LANES), aligned(8), may_alias));
typedef struct { vec q, inv; } modulus;

INLINE vec splat(double x) { return x - (vec){0}; }
INLINE vec load(const void *p) { return *(const unaligned *)p; }
INLINE void store(void *p, vec v) { *(unaligned *)p = v; }
INLINE modulus modulus_of(double q) { return (modulus){splat(q), splat(1 / q)}; }

// Adding 1.5 * 2^52 pushes the fraction out of the mantissa, which rounds the quotient.
INLINE vec reduce(vec x, modulus m) { return FNMADD(FMADD(x, m.inv, splat(0x1.8p52)) - splat(0x1.8p52), m.q, x); }

INLINE vec mul(vec v, vec w, modulus m) {
  vec high = v * w;
  return reduce(high, m) + FMSUB(v, w, high);
}

// Whole numbers under 2^52 are the mantissa of 2^52 + x.
INLINE vec to_double(vec x) { return (vec)((bits)x | (bits)splat(0x1p52)) - splat(0x1p52); }

INLINE vec to_residue(vec x, modulus m) {
  x = reduce(x, m);
  x += (vec)((bits)m.q & (x < splat(0)));
  return (vec)((bits)(x + splat(0x1p52)) ^ (bits)splat(0x1p52));
}

INLINE void butterfly(vec *x, vec *y, vec w, modulus m) {
  vec product = mul(*y, w, m);
  *y = *x - product;
  *x = *x + product;
}

INLINE void inverse_butterfly(vec *x, vec *y, vec w, modulus m) {
  vec difference = *x - *y;
  *x = *x + *y;
  *y = mul(difference, w, m);
}

// Two forward stages. Values grow by under q a stage and stay below 2^52 through 16 of them.
INLINE void forward4(vec *a, vec *b, vec *c, vec *d, vec w, vec w0, vec w1, modulus m) {
  butterfly(a, c, w, m);
  butterfly(b, d, w, m);
  butterfly(a, b, w0, m);
  butterfly(c, d, w1, m);
}

// Two inverse stages. Only the sum of all four keeps doubling, so only it is reduced.
INLINE void inverse4(vec *a, vec *b, vec *c, vec *d, vec w, vec w0, vec w1, modulus m) {
  inverse_butterfly(a, b, w0, m);
  inverse_butterfly(c, d, w1, m);
  inverse_butterfly(a, c, w, m);
  inverse_butterfly(b, d, w, m);
  *a = reduce(*a, m);
}

KERNEL void tensor_add(const uint64_t *a0, const uint64_t *a1, const uint64_t *b0, const uint64_t *b1,
                             uint64_t *sum0, uint64_t *sum1, uint64_t *sum2, size_t n, double q) {
  modulus m = modulus_of(q);
  for (size_t i = 0; i < n; i += LANES) {
    vec x0 = to_double(load(a0 + i)), x1 = to_double(load(a1 + i));
    vec y0 = to_double(load(b0 + i)), y1 = to_double(load(b1 + i));
    store(sum0 + i, to_residue(mul(x0, y0, m) + to_double(load(sum0 + i)), m));
    store(sum1 + i, to_residue(mul(x0, y1, m) + mul(x1, y0, m) + to_double(load(sum1 + i)), m));
    store(sum2 + i, to_residue(mul(x1, y1, m) + to_double(load(sum2 + i)), m));
  }
}

KERNEL void combine(const uint64_t *a, double alpha, const uint64_t *b, double beta, uint64_t *out, size_t n, double q) {
  modulus m = modulus_of(q);
  for (size_t i = 0; i < n; i += LANES) {
    vec sum = mul(to_double(load(a + i)), splat(alpha), m) + mul(to_double(load(b + i)), splat(beta), m);
    store(out + i, to_residue(sum, m));
  }
}

KERNEL void mul_add_both(const uint64_t *a, const uint64_t *b0, const uint64_t *b1, uint64_t *sum0, uint64_t *sum1,
                               size_t n, double q) {
  modulus m = modulus_of(q);
  for (size_t i = 0; i < n; i += LANES) {
    vec x = to_double(load(a + i));
    store(sum0 + i, to_residue(mul(x, to_double(load(b0 + i)), m) + to_double(load(sum0 + i)), m));
    store(sum1 + i, to_residue(mul(x, to_double(load(b1 + i)), m) + to_double(load(sum1 + i)), m));
  }
}

KERNEL void wrap_above(const uint64_t *in, uint64_t largest, uint64_t wrap, uint64_t *out, size_t n) {
  for (size_t i = 0; i < n; i += LANES) {
    bits x = (bits)load(in + i);
    store(out + i, (vec)(x + ((x > (int64_t)largest) & (int64_t)wrap)));
  }
}
