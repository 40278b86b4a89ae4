package secret

import (
	"math"

	"tacit.dev/engine/codec"
	"tacit.dev/engine/guard"
	"tacit.dev/engine/kernel"
	"tacit.dev/engine/scheme"
)

// Phase is the centred m + t*e of a reply, with its scale. It is all that the key can learn from one.
func (k *Key) Phase(s *scheme.Space, parts int, data []byte) ([]int64, uint64, error) {
	if err := s.CheckParts(parts); err != nil {
		return nil, 0, err
	}
	pair, scale, err := codec.ReadReply(s, k.ID, parts, data)
	if err != nil {
		return nil, 0, err
	}
	for _, poly := range pair {
		s.Q[0].Forward(poly.Coeffs[0], poly.Coeffs[0])
	}
	return k.phaseOf(s, pair), scale, nil
}

// phaseOf uses up a ciphertext of level 0 in the NTT domain.
func (k *Key) phaseOf(s *scheme.Space, pair codec.Pair) []int64 {
	prime, c0, c1 := s.Q[0], pair[0].Coeffs[0], pair[1].Coeffs[0]
	prime.Multiply(c1, k.sk.Value.Q.Coeffs[0], c1)
	prime.Weigh(c0, kernel.Times(1, c0), kernel.Times(prime.Plain(1), c1))
	clear(c1)
	prime.Inverse(c0, s.T, c0)
	q := int64(prime.Modulus)
	phase := make([]int64, s.N())
	for i, c := range c0 {
		phase[i] = int64(c) - q&((q/2-int64(c))>>63)
	}
	return phase
}

func messageOf(s *scheme.Space, phase []int64) []uint64 {
	offset := math.MaxInt64 / 2 / int64(s.T) * int64(s.T)
	message := make([]uint64, len(phase))
	for i, c := range phase {
		message[i] = uint64(c+offset) % s.T
	}
	return message
}

// message refuses a reply whose noise passes 3/8 of the modulus, which the planner rules out. Damage
// to a key, an input, a plane or a sum makes the noise uniform, so that each coefficient shows it
// with probability 1/4. The verdict depends on the key: the service must not get to see many.
func (k *Key) message(s *scheme.Space, parts int, data []byte) ([]uint64, uint64, error) {
	phase, scale, err := k.Phase(s, parts, data)
	if err != nil {
		return nil, 0, err
	}
	limit, slack := int64(s.Q[0].Modulus/8*3), int64(0)
	for _, c := range phase {
		slack |= (limit - c) | (limit + c)
	}
	if slack < 0 {
		return nil, 0, guard.Fail(guard.BadCiphertext, "the ciphertext has more noise than any sound one")
	}
	return messageOf(s, phase), scale, nil
}

// Decrypt returns the N values of a reply, part after part.
func (k *Key) Decrypt(s *scheme.Space, parts int, data []byte) ([]uint64, error) {
	message, scale, err := k.message(s, parts, data)
	if err != nil {
		return nil, err
	}
	return s.Decode(message, parts, scale)
}

// DecryptSums is Decrypt with the values of each part added up.
func (k *Key) DecryptSums(s *scheme.Space, parts int, data []byte) ([]uint64, error) {
	message, scale, err := k.message(s, parts, data)
	if err != nil {
		return nil, err
	}
	return s.SlotSums(message, parts, scale)
}
