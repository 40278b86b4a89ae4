package kernel_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/tuneinsight/lattigo/v6/ring"

	"tacit.dev/engine/internal/fixture"
	"tacit.dev/engine/kernel"
)

func rings(logN, bits int) (stock *ring.SubRing, tuned *kernel.Prime) {
	q := fixture.Primes(bits, logN, 1)
	return fixture.Must(ring.NewRing(1<<logN, q)).SubRings[0], fixture.Must(kernel.Install(fixture.Must(ring.NewRing(1<<logN, q))))[0]
}

// onEveryRing includes 55 bits and the smallest degrees, which take the fallback.
func onEveryRing(t *testing.T, logDegrees []int, test func(t *testing.T, stock *ring.SubRing, tuned *kernel.Prime)) {
	for _, logN := range logDegrees {
		for _, bits := range []int{20, 24, 32, 43, 47, 48, 55} {
			t.Run(fmt.Sprintf("%s/N=2^%d/q=2^%d", kernel.Name(), logN, bits), func(t *testing.T) {
				stock, tuned := rings(logN, bits)
				test(t, stock, tuned)
			})
		}
	}
}

func extremes(n int, q uint64) [][]uint64 {
	inputs := [][]uint64{fixture.Values(1, n, q), fixture.Values(2, n, q), make([]uint64, n)}
	for _, pair := range [][2]uint64{{q - 1, q - 1}, {q / 2, q / 2}, {q / 2, q/2 + 1}, {0, q - 1}, {q/2 - 1, q / 2}} {
		inputs = append(inputs, slices.Repeat(pair[:], n/2))
	}
	return inputs
}

func constant(n int, value uint64) []uint64 { return slices.Repeat([]uint64{value}, n) }

func TestAutomorphismsMatchLattigo(t *testing.T) {
	onEveryRing(t, []int{4, 8, 13, 16}, func(t *testing.T, stock *ring.SubRing, tuned *kernel.Prime) {
		in, out := fixture.Values(1, stock.N, stock.Modulus), make([]uint64, stock.N)
		for _, element := range append(fixture.Values(2, 8, stock.NthRoot), 1, 3, 5, 7, stock.NthRoot-1) {
			tuned.Automorphism(in, element|1, out)
			for i, from := range fixture.Must(ring.AutomorphismNTTIndex(stock.N, stock.NthRoot, element|1)) {
				if out[i] != in[from] {
					t.Fatalf("element %d differs at %d", element|1, i)
				}
			}
		}
	})
}

func TestTransformsMatchLattigoBitForBit(t *testing.T) {
	onEveryRing(t, []int{4, 6, 7, 8, 9, 13, 14, 15, 16}, func(t *testing.T, stock *ring.SubRing, tuned *kernel.Prime) {
		n, q := stock.N, stock.Modulus
		check := func(name string, input []uint64, want, got func(in, out []uint64)) {
			expected, apart, inPlace := make([]uint64, n), make([]uint64, n), slices.Clone(input)
			want(input, expected)
			got(input, apart)
			got(inPlace, inPlace)
			if !slices.Equal(expected, apart) || !slices.Equal(expected, inPlace) {
				t.Errorf("%s differs", name)
			}
		}
		for _, input := range extremes(n, q) {
			check("forward", input, stock.NTT, tuned.NTT)
			check("inverse", input, stock.INTT, tuned.INTT)
			for _, factor := range []uint64{q / 2, q - 1} {
				check("scaled inverse", input,
					func(in, out []uint64) { stock.INTT(in, out); stock.MulCoeffsBarrett(out, constant(n, factor), out) },
					func(in, out []uint64) { tuned.Inverse(in, factor, out) })
			}
		}
		for _, source := range []uint64{65537, kernel.MaxModulus} {
			for _, input := range extremes(n, source) {
				check("transfer", input,
					func(in, out []uint64) {
						for i, v := range in {
							if out[i] = v % q; v > source/2-1 {
								out[i] = (q - (source-v)%q) % q
							}
						}
						stock.NTT(out, out)
					},
					func(in, out []uint64) { tuned.Transfer(in, source, source/2-1, out) })
			}
		}
		check("forward of unreduced values", fixture.Values(3, n, max(1<<52, 2*q)), stock.NTT, tuned.NTT)
		check("forward of values past the mantissa", fixture.Values(4, n, 1<<58), stock.NTT, tuned.NTT)
		check("inverse of unreduced values", fixture.Values(5, n, 2*q), stock.INTT, tuned.INTT)
	})
}

// edges goes through the combinations of extreme values with the vectors of up to four other ranks,
// all of them from N = 2^11, in its first half. The rest is seeded.
func edges(rank, n int, bound uint64) []uint64 {
	values, extreme, period := fixture.Values(uint64(rank), n, bound), []uint64{0, 1, bound / 2, bound/2 + 1, bound - 1}, 1
	for range rank % 4 {
		period *= len(extreme)
	}
	for i := range n / 2 {
		values[i] = extreme[i/period%len(extreme)]
	}
	return values
}

func TestSumsMatchLattigoBitForBit(t *testing.T) {
	onEveryRing(t, []int{4, 7, 11}, func(t *testing.T, stock *ring.SubRing, tuned *kernel.Prime) {
		n, q := stock.N, stock.Modulus
		for terms := range 10 {
			for _, base := range [][3][]uint64{{}, {edges(0, n, q), edges(5, n, q), constant(n, q-1)}} {
				start := func() (sums [3][]uint64) {
					for k := range sums {
						sums[k] = append(slices.Clone(base[k]), make([]uint64, n-len(base[k]))...)
					}
					return sums
				}
				wantDot, wantTensor := start(), start()
				var scaled []kernel.Scaled
				var products [][2]kernel.Pair
				for i := range terms {
					a, b := kernel.Pair{edges(4*i, n, q), edges(4*i+1, n, q)}, kernel.Pair{edges(4*i+2, n, q), edges(4*i+3, n, q)}
					scaled, products = append(scaled, kernel.Scaled{Factor: a[0], Pair: b}), append(products, [2]kernel.Pair{a, b})
					for k := range b {
						stock.MulCoeffsBarrettThenAdd(a[0], b[k], wantDot[k])
						stock.MulCoeffsBarrettThenAdd(a[0], b[k], wantTensor[k])
						stock.MulCoeffsBarrettThenAdd(a[1], b[k], wantTensor[k+1])
					}
				}
				got := [3][]uint64{constant(n, 7), constant(n, 7), constant(n, 7)}
				if tuned.Dot(kernel.Pair(base[:2]), scaled, kernel.Pair(got[:2])); !slices.EqualFunc(got[:2], wantDot[:2], slices.Equal) {
					t.Errorf("a dot product of %d terms differs", terms)
				}
				if tuned.Tensor(base, products, got); !slices.EqualFunc(got[:], wantTensor[:], slices.Equal) {
					t.Errorf("a sum of %d tensor products differs", terms)
				}
				dot, tensor := start(), start()
				tuned.Dot(kernel.Pair(dot[:2]), scaled, kernel.Pair(dot[:2]))
				tuned.Tensor(tensor, products, tensor)
				if !slices.EqualFunc(dot[:2], wantDot[:2], slices.Equal) || !slices.EqualFunc(tensor[:], wantTensor[:], slices.Equal) {
					t.Errorf("%d terms differ when added in place", terms)
				}
			}
		}
		want, got := make([]uint64, n), edges(0, n, q)
		stock.MulCoeffsBarrett(got, edges(1, n, q), want)
		if tuned.Multiply(got, edges(1, n, q), got); !slices.Equal(got, want) {
			t.Error("a product differs")
		}
	})
}

func TestWeighingMatchesLattigoBitForBit(t *testing.T) {
	onEveryRing(t, []int{4, 7, 11}, func(t *testing.T, stock *ring.SubRing, tuned *kernel.Prime) {
		n, q := stock.N, stock.Modulus
		for count := range 10 {
			for _, weights := range [][]uint64{constant(10, q-1), fixture.Values(9, 10, q), {0, 1, q - 1, q / 2, 0, 1, 1, 1, 1, 0}} {
				want, got, reduced := constant(n, 0), constant(n, 7), make([]uint64, n)
				var terms []kernel.Weighted
				for i, weight := range weights[:count] {
					terms = append(terms, kernel.Weighted{Weight: weight, Values: edges(i, n, kernel.MaxModulus), Bias: weights[9]})
					stock.Reduce(terms[i].Values, reduced)
					stock.Sub(reduced, constant(n, weights[9]), reduced)
					stock.MulCoeffsBarrettThenAdd(reduced, constant(n, weight), want)
					// The last of the first pass is overwritten.
					if i < 4 {
						got = terms[i].Values
					}
				}
				if tuned.Weigh(got, terms...); !slices.Equal(got, want) {
					t.Errorf("%d terms of weights %v differ", count, weights)
				}
			}
		}
	})
}

func BenchmarkKernels(b *testing.B) {
	stock, tuned := rings(14, 47)
	n, q := stock.N, stock.Modulus
	x, y, z, packed := fixture.Values(1, n, q), fixture.Values(2, n, q), fixture.Values(3, n, q), make([]byte, 8*n)
	sum := kernel.Pair{y, z}
	for _, c := range []struct {
		name string
		work func()
	}{
		{"forward/stock", func() { stock.NTT(x, x) }},
		{"forward/tuned", func() { tuned.Forward(x, x) }},
		{"inverse/stock", func() { stock.INTT(x, x) }},
		{"inverse/tuned", func() { tuned.Inverse(x, 1, x) }},
		{"muladd/stock", func() { stock.MulCoeffsBarrettThenAdd(x, x, y); stock.MulCoeffsBarrettThenAdd(x, x, z) }},
		{"muladd/tuned", func() { tuned.Dot(sum, []kernel.Scaled{{Factor: x, Pair: kernel.Pair{x, x}}}, sum) }},
		{"pack/tuned", func() { kernel.Pack(x, q, packed) }},
		{"unpack/tuned", func() { kernel.Unpack(packed, q, y) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				c.work()
			}
		})
	}
}
