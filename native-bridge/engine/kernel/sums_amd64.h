// Sums of products, coefficient by coefficient. Each reads all of a place before it writes there,
// so an output may be an input.

INLINE wide start(const tacit_pass *p, size_t k, size_t i) { return wide_of(p->base[k] ? stream(p->base[k] + i) : splat(p->constant)); }

INLINE void weigh_terms(tacit_pass p, size_t terms, modulus m) {
  for (size_t i = 0; i < p.n; i += LANES) {
    wide sum = start(&p, 0, i);
    EACH(t, terms) add_product(&sum, splat(p.weights[t]), stream(p.in[4 * t] + i));
    store(p.out[0] + i, residue_of(sum, m));
  }
}

INLINE void dot_terms(tacit_pass p, size_t terms, modulus m) {
  for (size_t i = 0; i < p.n; i += LANES) {
    wide sums[2] = {start(&p, 0, i), start(&p, 1, i)};
    EACH(t, terms) {
      vec factor = stream(p.in[4 * t] + i);
      EACH(k, 2) add_product(&sums[k], factor, stream(p.in[4 * t + 1 + k] + i));
    }
    EACH(k, 2) store(p.out[k] + i, residue_of(sums[k], m));
  }
}

INLINE void tensor_terms(tacit_pass p, size_t terms, modulus m) {
  for (size_t i = 0; i < p.n; i += LANES) {
    wide sums[3] = {start(&p, 0, i), start(&p, 1, i), start(&p, 2, i)};
    EACH(t, terms) {
      vec v[4];
      EACH(k, 4) v[k] = stream(p.in[4 * t + k] + i);
      EACH(a, 2) EACH(b, 2) add_product(&sums[a + b], v[a], v[2 + b]);
    }
    EACH(k, 3) store(p.out[k] + i, residue_of(sums[k], m));
  }
}

// Compiles a loop once for each number of terms.
#define FOR_ANY_TERMS(name, loop)          \
  KERNEL void name(const tacit_pass *p) {  \
    modulus m = modulus_of(p->q);          \
    switch (p->terms) {                    \
      case 0: loop(*p, 0, m); break;       \
      case 1: loop(*p, 1, m); break;       \
      case 2: loop(*p, 2, m); break;       \
      case 3: loop(*p, 3, m); break;       \
      default: loop(*p, TERMS, m);         \
    }                                      \
  }

FOR_ANY_TERMS(weigh, weigh_terms)
FOR_ANY_TERMS(dot, dot_terms)
FOR_ANY_TERMS(tensor, tensor_terms)

KERNEL void multiply(const tacit_pass *pass) {
  tacit_pass p = *pass;
  modulus m = modulus_of(p.q);
  for (size_t i = 0; i < p.n; i += LANES) store(p.out[0] + i, to_residue(mul(stream(p.in[0] + i), stream(p.in[1] + i), m), m));
}
