package cpu

import (
	"math/big"
	"slices"
	"testing"

	"github.com/tuneinsight/lattigo/v6/ring"

	"tacit.dev/engine/backend"
	"tacit.dev/engine/circuit"
	"tacit.dev/engine/codec"
	"tacit.dev/engine/internal/fixture"
	"tacit.dev/engine/scheme"
	"tacit.dev/engine/secret"
)

func TestDivideAgreesWithLattigo(t *testing.T) {
	u, s := newSetup(), fixture.Space()
	e, inputs := u.evaluator()
	for level := range 3 {
		for _, factor := range []uint64{1, s.T - 1} {
			got := e.divide(level, factor, unwrap(inputs[0]))
			for i, poly := range unwrap(inputs[0]) {
				scaled, want := s.Scratch(level+1), s.Scratch(level)
				s.At(level+1).MulScalar(poly, factor, scaled)
				s.At(level+1).DivRoundByLastModulusNTT(scaled, want)
				if !want.Equal(&got[i]) {
					t.Errorf("level %d, factor %d: polynomial %d differs", level, factor, i)
				}
			}
		}
	}
}

func edgePoly(s *scheme.Space, level int, seed uint64) ring.Poly {
	poly := s.Scratch(level)
	for i, q := range s.Params.Q()[:level+1] {
		copy(poly.Coeffs[i], fixture.Values(seed<<8+uint64(i), s.N(), q))
		copy(poly.Coeffs[i], []uint64{0, q/2 - 1, q / 2, q/2 + 1, q - 1})
	}
	return poly
}

func TestDividingCoefficientsAgreesWithLattigo(t *testing.T) {
	s := fixture.Space()
	for level := 1; level <= s.Params.MaxLevel(); level++ {
		got, want := edgePoly(s, level, 0), s.Scratch(level-1)
		s.At(level).DivRoundByLastModulus(edgePoly(s, level, 0), want)
		if divideCoefficients(s, level, got); !want.Equal(&ring.Poly{Coeffs: got.Coeffs[:level]}) {
			t.Errorf("level %d differs", level)
		}
	}
}

// The second ring has more digits than one pass takes, and primes of unlike widths.
func TestKeySwitchMatchesLattigoBitForBit(t *testing.T) {
	uneven := fixture.Must(scheme.NewRing(14, append(fixture.Primes(32, 14, 1), fixture.Primes(47, 14, 5)...), fixture.Primes(48, 14, 1)))
	for _, s := range []*scheme.Space{fixture.Space(), fixture.Must(uneven.Space(65537))} {
		owner, e := secret.Generate(s.Ring), &evaluator{space: s}
		key := fixture.Must(codec.ReadSwitchingKey(s.Ring, owner.ID, 2, fixture.Must(owner.EvaluationKey(2))))
		for top := range s.Params.MaxLevel() + 1 {
			poly, addends := edgePoly(s, top, 0), []ring.Poly{edgePoly(s, top, 1), edgePoly(s, top, 2)}
			s.At(top).NTT(poly, poly)
			for level := max(top-1, 0); level <= top; level++ {
				for count := range 3 {
					got, want := e.switchKey(level, poly, key, s.T, addends[:count]...), e.switchKeyByLattigo(level, poly, key, s.T, addends[:count])
					if !got[0].Equal(&want[0]) || !got[1].Equal(&want[1]) {
						t.Errorf("N=%d, from level %d to %d with %d addends, differs", s.N(), top, level, count)
					}
				}
			}
		}
	}
}

func TestFloodIsUniformOverItsWholeRange(t *testing.T) {
	s := fixture.Space()
	for level := 1; level <= s.Params.MaxLevel(); level++ {
		poly, values := s.Zero(level), make([]*big.Int, s.N())
		if err := flood(s, poly); err != nil {
			t.Fatal(err)
		}
		for i := range values {
			values[i] = new(big.Int)
		}
		s.At(level).PolyToBigintCentered(poly, 1, values)
		k := new(big.Int).Div(s.At(level).Modulus(), new(big.Int).SetUint64(4*s.T)).BitLen() - 1
		ones := make([]int, k+1)
		for _, value := range values {
			if value.Add(value, new(big.Int).Lsh(big.NewInt(1), uint(k))); value.Sign() < 0 || value.BitLen() > k+1 {
				t.Fatalf("level %d floods out of range", level)
			}
			for bit := range ones {
				ones[bit] += int(value.Bit(bit))
			}
		}
		// Eleven standard deviations.
		if slices.Min(ones) < s.N()/2-500 || slices.Max(ones) > s.N()/2+500 {
			t.Errorf("level %d has a biased bit: %v", level, ones)
		}
	}
}

func TestAProductRescalesAlikeWhetherOrNotAnotherReadsIt(t *testing.T) {
	product, rescale := circuit.Node{Op: circuit.Product, Level: 3, Args: []int{12, 12}}, circuit.Node{Op: circuit.Rescale, Level: 2, Args: []int{13}}
	b := newTable(t)
	planes, replies := b.write(t, 0), [][]uint64{}
	for _, nodes := range [][]circuit.Node{{product, rescale}, {product, rescale, rescale}} {
		b.circuit = overPlanesThen(nodes...)
		if b.circuit.Nodes[14].Rescales != (len(nodes) == 2) {
			t.Errorf("a product with %d readers is fused wrongly", len(nodes)-1)
		}
		query := b.start()
		if err := query.Add([]backend.Chunk{b.chunk(planes)}); err != nil {
			t.Fatal(err)
		}
		replies = append(replies, fixture.Must(b.key.Decrypt(b.circuit.Space, 1, fixture.Must(query.Finish(nil))[3])))
	}
	for _, reply := range replies {
		if !slices.Equal(reply, slices.Repeat([]uint64{scalarB * scalarB % b.circuit.Space.T}, len(reply))) {
			t.Error("the square is wrong")
		}
	}
}
