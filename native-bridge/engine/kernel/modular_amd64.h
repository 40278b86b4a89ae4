// Modular arithmetic in double precision, for primes q < 2^48 and vectors of any width. The file
// that includes this defines TARGET, LANES, the three fused operations, what is declared here without
// a body, and HELD: how many vectors a transform works on at once. With too few, it waits for each product.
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

// Unrolled, so that arrays of vectors stay in registers and independent steps overlap.
#define EACH(i, count) _Pragma("GCC unroll 16") for (size_t i = 0; i < (count); i++)

typedef double vec __attribute__((vector_size(8 * LANES)));
typedef int64_t bits __attribute__((vector_size(8 * LANES)));
typedef uint64_t words __attribute__((vector_size(8 * LANES)));
typedef double unaligned __attribute__((vector_size(8 * LANES), aligned(1), may_alias));
typedef struct { vec q, inv; } modulus;

// Of a whole number under 2^52.
INLINE vec to_double(vec x);
// From 0 to q - 1, as an integer, for a whole number within q of zero.
INLINE vec to_integer(vec x, modulus m);
// Lane i of the result is lane from[i] of x.
INLINE words pick(words x, words from);

INLINE vec splat(double x) { return x - (vec){0}; }
INLINE vec load(const void *p) { return *(const unaligned *)p; }
INLINE void store(void *p, vec v) { *(unaligned *)p = v; }
INLINE modulus modulus_of(double q) { return (modulus){splat(q), splat(1 / q)}; }

// The processor's own prefetcher stops at the end of each page.
INLINE vec stream(const uint64_t *p) {
  __builtin_prefetch(p + 128);
  return to_double(load(p));
}

// Adding 1.5 * 2^52 pushes the fraction out of the mantissa, which rounds the quotient.
INLINE vec reduce(vec x, modulus m) { return FNMADD(FMADD(x, m.inv, splat(0x1.8p52)) - splat(0x1.8p52), m.q, x); }

INLINE vec to_residue(vec x, modulus m) { return to_integer(reduce(x, m), m); }

INLINE vec mul(vec v, vec w, modulus m) {
  vec high = v * w;
  return reduce(high, m) + FMSUB(v, w, high);
}

// A sum of up to eight products, each under 2^48 * q, that is reduced once. The high part stays in
// the binade of 2^101, where it rounds to multiples of 2^49, and the low part takes what is rounded
// off: at most 2^48 a product. The idea is Emmart, Zheng and Weems's (ARITH 2018).
typedef struct { vec high, low; } wide;

INLINE wide wide_of(vec start) { return (wide){splat(0x1.8p101), start}; }

INLINE void add_product(wide *sum, vec a, vec b) {
  vec high = FMADD(a, b, sum->high);
  sum->low += FMADD(a, b, sum->high - high);
  sum->high = high;
}

INLINE vec residue_of(wide sum, modulus m) { return to_residue(reduce(sum.high - splat(0x1.8p101), m) + sum.low, m); }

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
