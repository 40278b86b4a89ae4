// The kernels on four lanes.
#define TARGET "avx2,fma"
#define LANES 4
#define FMADD _mm256_fmadd_pd
#define FMSUB _mm256_fmsub_pd
#define FNMADD _mm256_fnmadd_pd

#include "modular_amd64.h"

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

// The two stages inside the blocks r to r + 3, done across them by transposing.
INLINE void forward_within(uint64_t *p, size_t r, const double *roots, modulus m) {
  vec a = load(p), b = load(p + 4), c = load(p + 8), d = load(p + 12);
  transpose(&a, &b, &c, &d);
  forward4(&a, &b, &c, &d, load(roots + r), evens(roots + 2 * r), odds(roots + 2 * r), m);
  transpose(&a, &b, &c, &d);
  store(p, to_residue(a, m)), store(p + 4, to_residue(b, m));
  store(p + 8, to_residue(c, m)), store(p + 12, to_residue(d, m));
}

INLINE void inverse_within(const uint64_t *in, uint64_t *p, size_t r, const double *roots, modulus m) {
  vec a = reduce(to_double(load(in)), m), b = reduce(to_double(load(in + 4)), m);
  vec c = reduce(to_double(load(in + 8)), m), d = reduce(to_double(load(in + 12)), m);
  transpose(&a, &b, &c, &d);
  inverse4(&a, &b, &c, &d, load(roots + r), evens(roots + 2 * r), odds(roots + 2 * r), m);
  transpose(&a, &b, &c, &d);
  store(p, a), store(p + 4, b), store(p + 8, c), store(p + 12, d);
}

#include "transform_amd64.h"

const tacit_kernels tacit_avx2 = ALL_KERNELS;
