package cpu

import (
	"github.com/tuneinsight/lattigo/v6/ring"

	"tacit.dev/engine/backend"
	"tacit.dev/engine/scheme"
)

// factor is a plaintext operand that is not zero.
type factor struct {
	// poly is in the NTT domain, for one that its chunk keeps. The other fields are for the rest.
	poly ring.Poly

	space  *scheme.Space
	slots  []int32
	values []uint64
	// coefficients is modulo t, and empty for a single 1.
	coefficients ring.Poly
	// place is its number among those that are transformed together.
	place int
}

func unkeptFactor(plaintexts backend.Plaintexts, operand int) *factor {
	slots, values := plaintexts.Entries(operand)
	return &factor{space: plaintexts.Circuit().Space, slots: slots, values: values}
}

func (f *factor) kept() bool { return f.poly.Coeffs != nil }

func (f *factor) isUnit() bool { return len(f.slots) == 1 && f.values[0] == 1 }

// prepare does what every limb needs. The caller recycles the coefficients.
func (f *factor) prepare() error {
	if f.isUnit() {
		return f.space.PrepareUnits()
	}
	f.coefficients = f.space.Scratch(0)
	return f.space.EncodeEntries(f.slots, f.values, f.coefficients.Coeffs[0])
}

// transform writes limb j in the NTT domain.
func (f *factor) transform(j int, out []uint64) {
	if f.isUnit() {
		f.space.Unit(int(f.slots[0]), j, out)
	} else {
		f.space.LiftLimb(f.coefficients.Coeffs[0], j, out)
	}
}
