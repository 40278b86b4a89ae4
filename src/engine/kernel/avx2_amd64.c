// Modular arithmetic in double precision, for primes q < 2^48.
//
// Residues are signed whole numbers. A product is split exactly into a rounded high part and an
// FMA-recovered low part, so mul(v, w) is exact and within q of zero while |v * w| < 2^51 * q.

// A contracted multiply-add would skip the rounding that the split relies on.
#ifdef __clang__
#pragma STDC FP_CONTRACT OFF
#else
#pragma GCC optimize("fp-contract=off")
#endif

#include "avx2_amd64.h"
#include <immintrin.h>

#define KERNEL __attribute__((target("avx2,fma")))
#define INLINE static inline __attribute__((target("avx2,fma"), always_inline))

typedef __m256d vec;
typedef struct { vec q, inv; } modulus;

INLINE vec splat(double x) { return _mm256_set1_pd(x); }
INLINE vec load(const void *p) { return _mm256_loadu_pd((const double *)p); }
INLINE void store(void *p, vec v) { _mm256_storeu_pd((double *)p, v); }
INLINE modulus modulus_of(double q) { return (modulus){splat(q), splat(1 / q)}; }

// Adding 1.5 * 2^52 pushes the fraction out of the mantissa, which rounds the quotient.
INLINE vec reduce(vec x, modulus m) {
  vec quotient = _mm256_fmadd_pd(x, m.inv, splat(0x1.8p52)) - splat(0x1.8p52);
  return _mm256_fnmadd_pd(quotient, m.q, x);
}

INLINE vec mul(vec v, vec w, modulus m) {
  vec high = v * w;
  return reduce(high, m) + _mm256_fmsub_pd(v, w, high);
}

// Whole numbers under 2^52 are the mantissa of 2^52 + x.
INLINE vec to_double(vec bits) { return _mm256_or_pd(bits, splat(0x1p52)) - splat(0x1p52); }

INLINE vec to_residue(vec x, modulus m) {
  x = reduce(x, m);
  x += _mm256_and_pd(m.q, _mm256_cmp_pd(x, splat(0), _CMP_LT_OQ));
  return _mm256_xor_pd(x + splat(0x1p52), splat(0x1p52));
}

INLINE void transpose(vec *a, vec *b, vec *c, vec *d) {
  vec p = _mm256_unpacklo_pd(*a, *b), q = _mm256_unpackhi_pd(*a, *b);
  vec r = _mm256_unpacklo_pd(*c, *d), s = _mm256_unpackhi_pd(*c, *d);
  *a = _mm256_permute2f128_pd(p, r, 0x20);
  *b = _mm256_permute2f128_pd(q, s, 0x20);
  *c = _mm256_permute2f128_pd(p, r, 0x31);
  *d = _mm256_permute2f128_pd(q, s, 0x31);
}

INLINE vec evens(const double *p) { return _mm256_permute4x64_pd(_mm256_unpacklo_pd(load(p), load(p + 4)), 0xd8); }
INLINE vec odds(const double *p) { return _mm256_permute4x64_pd(_mm256_unpackhi_pd(load(p), load(p + 4)), 0xd8); }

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

// Converts to centred doubles, or returns 0 with out untouched if a value is too large for that.
INLINE int convert(const uint64_t *in, uint64_t *out, size_t n, modulus m) {
  vec seen = splat(0);
  for (size_t i = 0; i < n; i += 4) seen = _mm256_or_pd(seen, load(in + i));
  if (!_mm256_testz_si256(_mm256_castpd_si256(seen), _mm256_set1_epi64x(-(1LL << 52)))) return 0;
  for (size_t i = 0; i < n; i += 4) store(out + i, reduce(to_double(load(in + i)), m));
  return 1;
}

// Runs step on every four values a quarter block apart, with the three roots of their block.
#define PASS(step, blocks)                                                                   \
  for (size_t i = 0, quarter = n / (blocks) / 4; i < (blocks); i++) {                        \
    size_t r = (blocks) + i;                                                                 \
    vec w = splat(roots[r]), w0 = splat(roots[2 * r]), w1 = splat(roots[2 * r + 1]);         \
    for (uint64_t *p = out + 4 * quarter * i, *end = p + quarter; p < end; p += 4) {         \
      vec a = load(p), b = load(p + quarter), c = load(p + 2 * quarter), d = load(p + 3 * quarter); \
      step(&a, &b, &c, &d, w, w0, w1, m);                                                    \
      store(p, a), store(p + quarter, b), store(p + 2 * quarter, c), store(p + 3 * quarter, d); \
    }                                                                                        \
  }

// The two stages inside each run of four values, done across four runs by transposing them.
#define INNER_PASS(step, finish)                                                             \
  for (size_t i = 0; i < n; i += 16) {                                                       \
    uint64_t *p = out + i;                                                                   \
    const double *pair = roots + (n + i) / 2;                                                \
    vec a = load(p), b = load(p + 4), c = load(p + 8), d = load(p + 12);                     \
    transpose(&a, &b, &c, &d);                                                               \
    step(&a, &b, &c, &d, load(roots + (n + i) / 4), evens(pair), odds(pair), m);             \
    transpose(&a, &b, &c, &d);                                                               \
    store(p, finish(a, m)), store(p + 4, finish(b, m));                                      \
    store(p + 8, finish(c, m)), store(p + 12, finish(d, m));                                 \
  }
#define KEEP(x, m) x

KERNEL int tacit_forward(const uint64_t *in, uint64_t *out, size_t n, const double *roots, double q) {
  modulus m = modulus_of(q);
  if (!convert(in, out, n, m)) return 0;
  size_t blocks = 1;
  if (__builtin_ctzl(n) % 2) {
    vec w = splat(roots[1]);
    for (size_t i = 0; i < n / 2; i += 4) {
      vec x = load(out + i), y = load(out + n / 2 + i);
      butterfly(&x, &y, w, m);
      store(out + i, x), store(out + n / 2 + i, y);
    }
    blocks = 2;
  }
  for (; blocks < n / 4; blocks *= 4) PASS(forward4, blocks)
  INNER_PASS(forward4, to_residue)
  return 1;
}

KERNEL int tacit_inverse(const uint64_t *in, uint64_t *out, size_t n, const double *roots, double n_inv, double q) {
  modulus m = modulus_of(q);
  if (!convert(in, out, n, m)) return 0;
  INNER_PASS(inverse4, KEEP)
  for (size_t blocks = n / 16; blocks > 0; blocks /= 4) PASS(inverse4, blocks)
  int odd = __builtin_ctzl(n) % 2;
  vec w = splat(roots[1]), scale = splat(n_inv);
  for (size_t i = 0; i < n / 2; i += 4) {
    vec x = load(out + i), y = load(out + n / 2 + i);
    if (odd) inverse_butterfly(&x, &y, w, m);
    store(out + i, to_residue(mul(x, scale, m), m));
    store(out + n / 2 + i, to_residue(mul(y, scale, m), m));
  }
  return 1;
}

KERNEL void tacit_mul_add(const uint64_t *a, const uint64_t *b, uint64_t *sum, size_t n, double q) {
  modulus m = modulus_of(q);
  for (size_t i = 0; i < n; i += 4) {
    vec product = mul(to_double(load(a + i)), to_double(load(b + i)), m);
    store(sum + i, to_residue(product + to_double(load(sum + i)), m));
  }
}

KERNEL void tacit_tensor_add(const uint64_t *a0, const uint64_t *a1, const uint64_t *b0, const uint64_t *b1,
                             uint64_t *sum0, uint64_t *sum1, uint64_t *sum2, size_t n, double q) {
  modulus m = modulus_of(q);
  for (size_t i = 0; i < n; i += 4) {
    vec x0 = to_double(load(a0 + i)), x1 = to_double(load(a1 + i));
    vec y0 = to_double(load(b0 + i)), y1 = to_double(load(b1 + i));
    store(sum0 + i, to_residue(mul(x0, y0, m) + to_double(load(sum0 + i)), m));
    store(sum1 + i, to_residue(mul(x0, y1, m) + mul(x1, y0, m) + to_double(load(sum1 + i)), m));
    store(sum2 + i, to_residue(mul(x1, y1, m) + to_double(load(sum2 + i)), m));
  }
}

KERNEL void tacit_combine(const uint64_t *a, double alpha, const uint64_t *b, double beta, uint64_t *out, size_t n, double q) {
  modulus m = modulus_of(q);
  for (size_t i = 0; i < n; i += 4) {
    vec sum = mul(to_double(load(a + i)), splat(alpha), m) + mul(to_double(load(b + i)), splat(beta), m);
    store(out + i, to_residue(sum, m));
  }
}

KERNEL void tacit_mul_add_both(const uint64_t *a, const uint64_t *b0, const uint64_t *b1, uint64_t *sum0, uint64_t *sum1,
                               size_t n, double q) {
  modulus m = modulus_of(q);
  for (size_t i = 0; i < n; i += 4) {
    vec x = to_double(load(a + i));
    store(sum0 + i, to_residue(mul(x, to_double(load(b0 + i)), m) + to_double(load(sum0 + i)), m));
    store(sum1 + i, to_residue(mul(x, to_double(load(b1 + i)), m) + to_double(load(sum1 + i)), m));
  }
}

KERNEL void tacit_wrap_above(const uint64_t *in, uint64_t largest, uint64_t wrap, uint64_t *out, size_t n) {
  for (size_t i = 0; i < n; i += 4) {
    __m256i x = _mm256_loadu_si256((const __m256i *)(in + i));
    __m256i above = _mm256_cmpgt_epi64(x, _mm256_set1_epi64x(largest));
    _mm256_storeu_si256((__m256i *)(out + i), _mm256_add_epi64(x, above & _mm256_set1_epi64x(wrap)));
  }
}
