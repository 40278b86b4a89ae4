package secret

import (
	"slices"
	"sync"

	"tacit.dev/engine/codec"
)

// maxOwed bounds the blanks that one burst of inputs asks for.
const maxOwed = 64

// blanks caches encryptions of zero for inputs. Each input asks for one more of its level, so the
// cache comes to hold what the latest queries took. Like a zero, a blank goes to one taker.
type blanks struct {
	lock  sync.Mutex
	ready []codec.Blank
	bytes int
	// owed has the levels of those still to be made.
	owed []int
}

func (b *blanks) take(level int) (blank codec.Blank, found bool) {
	b.lock.Lock()
	defer b.lock.Unlock()
	if len(b.owed) < maxOwed {
		b.owed = append(b.owed, level)
	}
	at := slices.IndexFunc(b.ready, func(blank codec.Blank) bool { return blank.Level == level })
	if at < 0 {
		return blank, false
	}
	return b.remove(at), true
}

func (b *blanks) remove(at int) codec.Blank {
	blank := b.ready[at]
	b.ready, b.bytes = slices.Delete(b.ready, at, at+1), b.bytes-blank.Size()
	return blank
}

func (b *blanks) nextOwed() (level int, found bool) {
	b.lock.Lock()
	defer b.lock.Unlock()
	if len(b.owed) == 0 {
		return 0, false
	}
	level, b.owed = b.owed[0], b.owed[1:]
	return level, true
}

// put makes room by discarding the oldest.
func (b *blanks) put(blank codec.Blank) {
	b.lock.Lock()
	defer b.lock.Unlock()
	b.ready, b.bytes = append(b.ready, blank), b.bytes+blank.Size()
	for b.bytes > zerosMemory {
		b.remove(0).Discard()
	}
}

// CacheBlank replaces the blank of one earlier input, and reports whether any was owed.
func (k *Key) CacheBlank() (bool, error) {
	level, found := k.blanks.nextOwed()
	if !found {
		return false, nil
	}
	c0 := k.Ring.Scratch(level)
	defer k.Ring.Wipe(c0)
	seed, err := k.encryptCoefficients(c0, func(int, []uint64) {})
	if err == nil {
		k.blanks.put(codec.NewBlank(k.Ring, c0, seed))
	}
	return err == nil, err
}
