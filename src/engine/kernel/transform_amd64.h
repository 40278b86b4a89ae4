// The NTT and its inverse, for vectors of any width. The file that includes this defines
// forward_within and inverse_within, which do the stages inside each run of LANES values.
//
// Block r of a stage has roots[r], and its halves are the blocks 2r and 2r + 1 of the next.

// Blocks up to this size fit the first-level cache, and go through their stages in one visit.
#define CACHED 2048

#define KEEP(x, m) x
#define CENTRED(x, m) reduce(to_double(x), m)

// Runs step on every four values a quarter of block r apart.
#define TWO_STAGES(step, read, from, to, size, r)                                                     \
  {                                                                                                   \
    size_t quarter = (size) / 4;                                                                      \
    vec w = splat(roots[r]), w0 = splat(roots[2 * (r)]), w1 = splat(roots[2 * (r) + 1]);              \
    const uint64_t *s = (from);                                                                       \
    for (uint64_t *t = (to), *end = t + quarter; t < end; s += LANES, t += LANES) {                   \
      vec a = read(load(s), m), b = read(load(s + quarter), m);                                       \
      vec c = read(load(s + 2 * quarter), m), d = read(load(s + 3 * quarter), m);                     \
      step(&a, &b, &c, &d, w, w0, w1, m);                                                             \
      store(t, a), store(t + quarter, b), store(t + 2 * quarter, c), store(t + 3 * quarter, d);       \
    }                                                                                                 \
  }

INLINE int fits_mantissa(const uint64_t *in, size_t n) {
  bits seen = {0};
  int64_t all = 0;
  for (size_t i = 0; i < n; i += LANES) seen |= (bits)load(in + i);
  for (int lane = 0; lane < LANES; lane++) all |= seen[lane];
  return (uint64_t)all >> 52 == 0;
}

// The size is LANES times a power of four.
KERNEL void forward_block(uint64_t *p, size_t size, size_t r, const double *roots, double q) {
  modulus m = modulus_of(q);
  if (size > CACHED) {
    TWO_STAGES(forward4, KEEP, p, p, size, r)
    for (size_t i = 0; i < 4; i++) forward_block(p + i * size / 4, size / 4, 4 * r + i, roots, q);
    return;
  }
  for (size_t count = 1, part = size; part > LANES; count *= 4, part /= 4) {
    for (size_t i = 0; i < count; i++) TWO_STAGES(forward4, KEEP, p + i * part, p + i * part, part, r * count + i)
  }
  for (size_t i = 0; i < size; i += 16) forward_within(p + i, (r * size + i) / LANES, roots, m);
}

KERNEL void inverse_block(const uint64_t *in, uint64_t *p, size_t size, size_t r, const double *roots, double q) {
  modulus m = modulus_of(q);
  if (size > CACHED) {
    for (size_t i = 0; i < 4; i++) inverse_block(in + i * size / 4, p + i * size / 4, size / 4, 4 * r + i, roots, q);
    TWO_STAGES(inverse4, KEEP, p, p, size, r)
    return;
  }
  for (size_t i = 0; i < size; i += 16) inverse_within(in + i, p + i, (r * size + i) / LANES, roots, m);
  for (size_t count = size / LANES / 4, part = 4 * LANES; count > 0; count /= 4, part *= 4) {
    for (size_t i = 0; i < count; i++) TWO_STAGES(inverse4, KEEP, p + i * part, p + i * part, part, r * count + i)
  }
}

// Both directions return 0, with out untouched, if a value is too large for a double.
KERNEL int forward(const uint64_t *in, uint64_t *out, size_t n, const double *roots, double q) {
  modulus m = modulus_of(q);
  if (!fits_mantissa(in, n)) return 0;
  size_t blocks = __builtin_ctzl(n / LANES) % 2 ? 2 : 4;
  if (blocks == 4) {
    TWO_STAGES(forward4, CENTRED, in, out, n, 1)
  } else {
    vec w = splat(roots[1]);
    for (size_t i = 0; i < n / 2; i += LANES) {
      vec x = CENTRED(load(in + i), m), y = CENTRED(load(in + n / 2 + i), m);
      butterfly(&x, &y, w, m);
      store(out + i, x), store(out + n / 2 + i, y);
    }
  }
  for (size_t i = 0; i < blocks; i++) forward_block(out + i * n / blocks, n / blocks, blocks + i, roots, q);
  return 1;
}

KERNEL int inverse(const uint64_t *in, uint64_t *out, size_t n, const double *roots, double n_inv, double q) {
  modulus m = modulus_of(q);
  if (!fits_mantissa(in, n)) return 0;
  size_t blocks = __builtin_ctzl(n / LANES) % 2 ? 2 : 1;
  for (size_t i = 0; i < blocks; i++) inverse_block(in + i * n / 2, out + i * n / 2, n / blocks, blocks + i, roots, q);
  vec w = splat(roots[1]), scale = splat(n_inv);
  for (size_t i = 0; i < n / 2; i += LANES) {
    vec x = load(out + i), y = load(out + n / 2 + i);
    if (blocks == 2) inverse_butterfly(&x, &y, w, m);
    store(out + i, to_residue(mul(x, scale, m), m));
    store(out + n / 2 + i, to_residue(mul(y, scale, m), m));
  }
  return 1;
}

#define ALL_KERNELS {forward, inverse, tensor_add, combine, mul_add_both, wrap_above}
