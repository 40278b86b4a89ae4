package cpu

import (
	"sync"

	"github.com/tuneinsight/lattigo/v6/ring"

	"tacit.dev/engine/backend"
)

// keptBytes bounds the operands that wait for another reader. Past it, each reader encodes its own.
const keptBytes = 400 << 20

// factor is a plaintext operand in the NTT domain.
type factor struct {
	poly ring.Poly

	// These are for one that its chunk does not keep.
	key     factorKey
	encoded sync.Once
	err     error
	// Of the readers that have not given it back, so many are waiting to borrow it.
	readers, waiting int
}

type factorKey struct {
	entries backend.Plaintexts
	operand int
}

// factors encodes for one run the operands that their chunks do not keep. Several tables may share a
// mask, and several terms a tile, so an operand stays until the last of its readers is done.
type factors struct {
	lock  sync.Mutex
	kept  map[factorKey]*factor
	bytes int64
}

// borrow returns an operand that is not zero. The chunk must be held until giveBack.
func (f *factors) borrow(k *encodedChunk, operand int) (*factor, error) {
	if k.has(operand) {
		return &factor{poly: k.polys[operand]}, nil
	}
	own := f.find(factorKey{k.entries, operand})
	own.encoded.Do(func() { own.poly, own.err = encode(k.entries, operand) })
	return own, own.err
}

func (f *factors) find(key factorKey) *factor {
	c := key.entries.Circuit()
	f.lock.Lock()
	defer f.lock.Unlock()
	if known := f.kept[key]; known != nil && known.waiting > 0 {
		known.waiting--
		return known
	}
	own := &factor{key: key, readers: 1}
	if readers := c.OperandReaders[key.operand]; readers > 1 && f.kept[key] == nil && f.bytes < keptBytes {
		own.readers, own.waiting = readers, readers-1
		f.kept[key] = own
		f.bytes += limbBytes(c, c.OperandLevels[key.operand])
	}
	return own
}

// giveBack ignores nil.
func (f *factors) giveBack(all []*factor) {
	f.lock.Lock()
	defer f.lock.Unlock()
	for _, own := range all {
		if own == nil || own.key.entries == nil {
			continue
		}
		if own.readers--; own.readers == 0 {
			c := own.key.entries.Circuit()
			c.Space.Recycle(own.poly)
			if f.kept[own.key] == own {
				delete(f.kept, own.key)
				f.bytes -= limbBytes(c, c.OperandLevels[own.key.operand])
			}
		}
	}
}
