package kernel_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/tuneinsight/lattigo/v6/ring"

	"tacit.dev/engine/internal/fixture"
	"tacit.dev/engine/kernel"
)

func rings(t testing.TB, logN, bits int) (stock, tuned *ring.SubRing) {
	q := fixture.Primes(bits, logN, 1)
	fast := fixture.Must(ring.NewRing(1<<logN, q))
	if err := kernel.Install(fast); err != nil {
		t.Fatal(err)
	}
	return fixture.Must(ring.NewRing(1<<logN, q)).SubRings[0], fast.SubRings[0]
}

func extremes(n int, q uint64) [][]uint64 {
	inputs := [][]uint64{fixture.Values(1, n, q), fixture.Values(2, n, q), make([]uint64, n)}
	for _, pair := range [][2]uint64{{q - 1, q - 1}, {q / 2, q / 2}, {q / 2, q/2 + 1}, {0, q - 1}} {
		inputs = append(inputs, slices.Repeat(pair[:], n/2))
	}
	return inputs
}

func TestKernelsMatchLattigoBitForBit(t *testing.T) {
	for _, logN := range []int{5, 6, 7, 8, 13, 14, 15, 16} {
		// 55 bits is past the kernels' range and takes the fallback.
		for _, bits := range []int{24, 43, 47, 48, 55} {
			t.Run(fmt.Sprintf("%s/N=2^%d/q=2^%d", kernel.Name(), logN, bits), func(t *testing.T) {
				stock, tuned := rings(t, logN, bits)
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
					for _, factor := range extremes(n, q) {
						want, got, other := slices.Clone(input), slices.Clone(input), slices.Clone(input)
						stock.MulCoeffsBarrettThenAdd(input, factor, want)
						kernel.MulAddBoth(tuned, input, [2][]uint64{factor, factor}, [2][]uint64{got, other})
						if !slices.Equal(want, got) || !slices.Equal(want, other) {
							t.Error("multiply-add differs")
						}
					}
				}
				check("forward of unreduced values", fixture.Values(3, n, max(1<<52, 2*q)), stock.NTT, tuned.NTT)
				check("forward of values past the mantissa", fixture.Values(4, n, 1<<58), stock.NTT, tuned.NTT)
				check("inverse of unreduced values", fixture.Values(5, n, 2*q), stock.INTT, tuned.INTT)
			})
		}
	}
}

// edgeCombinations returns four factors and three sums. Their first halves go through the
// combinations of extreme residues, all of them from N = 2^13, and the rest is seeded.
func edgeCombinations(n int, q uint64) (vectors [7][]uint64) {
	edges, period := []uint64{0, 1, q / 2, q/2 + 1, q - 1}, 1
	for v := range vectors {
		vectors[v] = fixture.Values(uint64(v), n, q)
		for i := range n / 2 {
			vectors[v][i] = edges[i/period%len(edges)]
		}
		// The three sums are independent of each other, so they can share their combinations.
		if v < 4 {
			period *= len(edges)
		}
	}
	return vectors
}

func TestTensorAddMatchesLattigoBitForBit(t *testing.T) {
	for _, logN := range []int{6, 13, 16} {
		for _, bits := range []int{24, 43, 47, 48, 55} {
			stock, tuned := rings(t, logN, bits)
			v := edgeCombinations(stock.N, stock.Modulus)
			a, b := [2][]uint64(v[:2]), [2][]uint64(v[2:4])
			var got, want [3][]uint64
			for i, sum := range v[4:] {
				got[i], want[i] = slices.Clone(sum), slices.Clone(sum)
			}
			// The later rounds add to earlier results, and the last is a square.
			for round, other := range [][2][]uint64{b, b, a} {
				stock.MulCoeffsBarrettThenAdd(a[0], other[0], want[0])
				stock.MulCoeffsBarrettThenAdd(a[0], other[1], want[1])
				stock.MulCoeffsBarrettThenAdd(a[1], other[0], want[1])
				stock.MulCoeffsBarrettThenAdd(a[1], other[1], want[2])
				kernel.TensorAdd(tuned, a, other, got)
				if !slices.EqualFunc(got[:], want[:], slices.Equal) {
					t.Errorf("%s differs in round %d at N=2^%d, q=2^%d", kernel.Name(), round, logN, bits)
				}
			}
		}
	}
}

func BenchmarkKernels(b *testing.B) {
	stock, tuned := rings(b, 14, 47)
	x, y := fixture.Values(1, stock.N, stock.Modulus), fixture.Values(2, stock.N, stock.Modulus)
	for _, c := range []struct {
		name string
		work func()
	}{
		{"forward/stock", func() { stock.NTT(x, x) }},
		{"forward/tuned", func() { tuned.NTT(x, x) }},
		{"inverse/stock", func() { stock.INTT(x, x) }},
		{"inverse/tuned", func() { tuned.INTT(x, x) }},
		{"muladd/stock", func() { stock.MulCoeffsBarrettThenAdd(x, x, y); stock.MulCoeffsBarrettThenAdd(x, x, y) }},
		{"muladd/tuned", func() { kernel.MulAddBoth(tuned, x, [2][]uint64{x, x}, [2][]uint64{y, y}) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				c.work()
			}
		})
	}
}
