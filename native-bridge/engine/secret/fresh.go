package secret

import (
	"fmt"

	"github.com/tuneinsight/lattigo/v6/ring"

	"tacit.dev/engine/kernel"
	"tacit.dev/engine/scheme"
)

// fresh draws what one encryption needs, and has write make each limb of c0 from it. The mask is c1
// times the key, in the NTT domain and Montgomery form. The seed gives c1 only, never the noise.
func (k *Key) fresh(c0 ring.Poly, write func(i int, limb, mask []uint64, noise kernel.Weighted)) (scheme.Seed, error) {
	seed, work := scheme.NewSeed(), k.Ring.Scratch(1)
	defer k.Ring.Wipe(work)
	noise, err := k.Ring.Error(work.Coeffs[0])
	if err != nil {
		return seed, err
	}
	mask := work.Coeffs[1]
	for i, limb := range c0.Coeffs {
		seed.Fill(i, k.Ring.Q[i].Modulus, mask)
		k.Ring.Q[i].Multiply(mask, k.sk.Value.Q.Coeffs[i], mask)
		write(i, limb, mask, noise)
	}
	return seed, nil
}

// encryptTransformed writes, in the NTT domain, the c0 of the sum of no message or one.
func (k *Key) encryptTransformed(c0 ring.Poly, messages ...scheme.Message) (scheme.Seed, error) {
	return k.fresh(c0, func(i int, limb, mask []uint64, noise kernel.Weighted) {
		prime, terms := k.Ring.Q[i], []kernel.Weighted{noise}
		for _, message := range messages {
			terms = append(terms, message.Limb(i))
		}
		prime.Weigh(limb, terms...)
		prime.Forward(limb, limb)
		prime.Weigh(limb, kernel.Times(1, limb), kernel.Times(prime.Minus(prime.Plain(1)), mask))
	})
}

func checkLevel(r *scheme.Ring, level int) error {
	if level < 0 || level > r.Params.MaxLevel() {
		return fmt.Errorf("cannot encrypt at level %d", level)
	}
	return nil
}
