// The kernels on four lanes.
#define TARGET "avx2,fma,bmi2"
#define LANES 4
#define HELD 8
#define FMADD _mm256_fmadd_pd
#define FMSUB _mm256_fmsub_pd
#define FNMADD _mm256_fnmadd_pd

#include "modular_amd64.h"

// Whole numbers under 2^52 are the mantissa of 2^52 + x.
INLINE vec to_double(vec x) { return (vec)((bits)x | (bits)splat(0x1p52)) - splat(0x1p52); }

INLINE vec to_integer(vec x, modulus m) {
  x += (vec)((bits)m.q & (x < splat(0)));
  return (vec)((bits)(x + splat(0x1p52)) ^ (bits)splat(0x1p52));
}

INLINE words pick(words x, words from) { return (words)_mm256_permutevar8x32_epi32((__m256i)x, (__m256i)(2 * from | (2 * from + 1) << 32)); }

// Each of these two transposes runs of one length between x and y, and undoes itself.
INLINE void swap_twos(vec *x, vec *y) {
  vec low = _mm256_permute2f128_pd(*x, *y, 0x20);
  *y = _mm256_permute2f128_pd(*x, *y, 0x31);
  *x = low;
}

INLINE void swap_ones(vec *x, vec *y) {
  vec low = _mm256_unpacklo_pd(*x, *y);
  *y = _mm256_unpackhi_pd(*x, *y);
  *x = low;
}

INLINE vec twofold(const double *p) { return _mm256_blend_pd(splat(p[0]), splat(p[1]), 12); }

// The two stages inside the blocks from r on, a pair of them at a time.
INLINE void forward_within(vec v[HELD], size_t r, const double *roots, modulus m) {
  EACH(k, HELD / 2) swap_twos(&v[2 * k], &v[2 * k + 1]);
  EACH(k, HELD / 2) butterfly(&v[2 * k], &v[2 * k + 1], twofold(roots + r + 2 * k), m);
  EACH(k, HELD / 2) swap_ones(&v[2 * k], &v[2 * k + 1]);
  EACH(k, HELD / 2) butterfly(&v[2 * k], &v[2 * k + 1], load(roots + 2 * (r + 2 * k)), m);
  EACH(k, HELD / 2) swap_ones(&v[2 * k], &v[2 * k + 1]), swap_twos(&v[2 * k], &v[2 * k + 1]);
}

// It takes and leaves values within q of zero.
INLINE void inverse_within(vec v[HELD], size_t r, const double *roots, modulus m) {
  EACH(k, HELD / 2) swap_twos(&v[2 * k], &v[2 * k + 1]), swap_ones(&v[2 * k], &v[2 * k + 1]);
  EACH(k, HELD / 2) inverse_butterfly(&v[2 * k], &v[2 * k + 1], load(roots + 2 * (r + 2 * k)), m);
  EACH(k, HELD / 2) swap_ones(&v[2 * k], &v[2 * k + 1]);
  EACH(k, HELD / 2) inverse_butterfly(&v[2 * k], &v[2 * k + 1], twofold(roots + r + 2 * k), m);
  EACH(k, HELD / 2) v[2 * k] = reduce(v[2 * k], m), swap_twos(&v[2 * k], &v[2 * k + 1]);
}

#include "sums_amd64.h"
#include "transform_amd64.h"
#include "words_amd64.h"

const tacit_kernels tacit_avx2 = ALL_KERNELS;
