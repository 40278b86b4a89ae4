// The kernels on eight lanes.
#define TARGET "avx512f,avx512dq,bmi2"
#define LANES 8
#define HELD 16
#define FMADD _mm512_fmadd_pd
#define FMSUB _mm512_fmsub_pd
#define FNMADD _mm512_fnmadd_pd

#include "modular_amd64.h"

INLINE vec to_double(vec x) { return _mm512_cvtepi64_pd((__m512i)x); }

INLINE vec to_integer(vec x, modulus m) { return (vec)_mm512_cvtpd_epi64(_mm512_mask_add_pd(x, _mm512_cmplt_pd_mask(x, splat(0)), x, m.q)); }

INLINE words pick(words x, words from) { return (words)_mm512_permutexvar_epi64((__m512i)from, (__m512i)x); }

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

INLINE vec fourfold(const double *p) { return (vec)pick((words)load(p), (words){0, 0, 0, 0, 1, 1, 1, 1}); }
INLINE vec twofold(const double *p) { return (vec)pick((words)load(p), (words){0, 0, 1, 1, 2, 2, 3, 3}); }

// The three stages inside the blocks from r on, a pair of them at a time.
INLINE void forward_within(vec v[HELD], size_t r, const double *roots, modulus m) {
  EACH(k, HELD / 2) swap_fours(&v[2 * k], &v[2 * k + 1]);
  EACH(k, HELD / 2) butterfly(&v[2 * k], &v[2 * k + 1], fourfold(roots + r + 2 * k), m);
  EACH(k, HELD / 2) swap_twos(&v[2 * k], &v[2 * k + 1]);
  EACH(k, HELD / 2) butterfly(&v[2 * k], &v[2 * k + 1], twofold(roots + 2 * (r + 2 * k)), m);
  EACH(k, HELD / 2) swap_ones(&v[2 * k], &v[2 * k + 1]);
  EACH(k, HELD / 2) butterfly(&v[2 * k], &v[2 * k + 1], load(roots + 4 * (r + 2 * k)), m);
  EACH(k, HELD / 2) shuffle(&v[2 * k], &v[2 * k + 1], (bits){0, 8, 1, 9, 2, 10, 3, 11}, (bits){4, 12, 5, 13, 6, 14, 7, 15});
}

// It takes and leaves values within q of zero.
INLINE void inverse_within(vec v[HELD], size_t r, const double *roots, modulus m) {
  EACH(k, HELD / 2) shuffle(&v[2 * k], &v[2 * k + 1], (bits){0, 2, 4, 6, 8, 10, 12, 14}, (bits){1, 3, 5, 7, 9, 11, 13, 15});
  EACH(k, HELD / 2) inverse_butterfly(&v[2 * k], &v[2 * k + 1], load(roots + 4 * (r + 2 * k)), m);
  EACH(k, HELD / 2) swap_ones(&v[2 * k], &v[2 * k + 1]);
  EACH(k, HELD / 2) inverse_butterfly(&v[2 * k], &v[2 * k + 1], twofold(roots + 2 * (r + 2 * k)), m);
  EACH(k, HELD / 2) swap_twos(&v[2 * k], &v[2 * k + 1]);
  EACH(k, HELD / 2) inverse_butterfly(&v[2 * k], &v[2 * k + 1], fourfold(roots + r + 2 * k), m);
  EACH(k, HELD / 2) v[2 * k] = reduce(v[2 * k], m), swap_fours(&v[2 * k], &v[2 * k + 1]);
}

#include "sums_amd64.h"
#include "transform_amd64.h"
#include "words_amd64.h"

const tacit_kernels tacit_avx512 = ALL_KERNELS;
