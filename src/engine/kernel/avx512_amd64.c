// The kernels on eight lanes.
#define TARGET "avx512f,avx512dq"
#define LANES 8
#define FMADD _mm512_fmadd_pd
#define FMSUB _mm512_fmsub_pd
#define FNMADD _mm512_fnmadd_pd

#include "modular_amd64.h"

// Numbers from 8 up name the lanes of y.
INLINE void shuffle(vec *x, vec *y, bits first, bits second) {
  vec picked = _mm512_permutex2var_pd(*x, (__m512i)first, *y);
  *y = _mm512_permutex2var_pd(*x, (__m512i)second, *y);
  *x = picked;
}

// Each of these three transposes runs of one length between x and y, and undoes itself.
INLINE void swap_fours(vec *x, vec *y) { shuffle(x, y, (bits){0, 1, 2, 3, 8, 9, 10, 11}, (bits){4, 5, 6, 7, 12, 13, 14, 15}); }
INLINE void swap_twos(vec *x, vec *y) { shuffle(x, y, (bits){0, 1, 8, 9, 4, 5, 12, 13}, (bits){2, 3, 10, 11, 6, 7, 14, 15}); }
INLINE void swap_ones(vec *x, vec *y) {
  vec low = _mm512_unpacklo_pd(*x, *y);
  *y = _mm512_unpackhi_pd(*x, *y);
  *x = low;
}

INLINE vec fourfold(const double *p) { return _mm512_permutexvar_pd((__m512i)(bits){0, 0, 0, 0, 1, 1, 1, 1}, load(p)); }
INLINE vec twofold(const double *p) { return _mm512_permutexvar_pd((__m512i)(bits){0, 0, 1, 1, 2, 2, 3, 3}, load(p)); }

// The three stages inside the blocks r and r + 1.
INLINE void forward_within(uint64_t *p, size_t r, const double *roots, modulus m) {
  vec x = load(p), y = load(p + 8);
  swap_fours(&x, &y);
  butterfly(&x, &y, fourfold(roots + r), m);
  swap_twos(&x, &y);
  butterfly(&x, &y, twofold(roots + 2 * r), m);
  swap_ones(&x, &y);
  butterfly(&x, &y, load(roots + 4 * r), m);
  shuffle(&x, &y, (bits){0, 8, 1, 9, 2, 10, 3, 11}, (bits){4, 12, 5, 13, 6, 14, 7, 15});
  store(p, to_residue(x, m)), store(p + 8, to_residue(y, m));
}

INLINE void inverse_within(const uint64_t *in, uint64_t *p, size_t r, const double *roots, modulus m) {
  vec x = reduce(to_double(load(in)), m), y = reduce(to_double(load(in + 8)), m);
  shuffle(&x, &y, (bits){0, 2, 4, 6, 8, 10, 12, 14}, (bits){1, 3, 5, 7, 9, 11, 13, 15});
  inverse_butterfly(&x, &y, load(roots + 4 * r), m);
  swap_ones(&x, &y);
  inverse_butterfly(&x, &y, twofold(roots + 2 * r), m);
  swap_twos(&x, &y);
  inverse_butterfly(&x, &y, fourfold(roots + r), m);
  x = reduce(x, m);
  swap_fours(&x, &y);
  store(p, x), store(p + 8, y);
}

#include "transform_amd64.h"

const tacit_kernels tacit_avx512 = ALL_KERNELS;
