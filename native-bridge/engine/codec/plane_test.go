package codec

import (
	"encoding/binary"
	"hash/crc32"
	"slices"
	"strings"
	"testing"

	"github.com/tuneinsight/lattigo/v6/ring"

	"tacit.dev/engine/internal/fixture"
	"tacit.dev/engine/scheme"
)

const planeTag = 5<<32 | 3

var (
	planeKey  = KeyID{1, 2, 3}
	planeSeed = scheme.Seed{4, 5, 6}
)

func seededPoly(level int) ring.Poly {
	s := fixture.Space()
	poly := s.At(level).NewPoly()
	for i, q := range s.Params.Q()[:level+1] {
		copy(poly.Coeffs[i], fixture.Values(uint64(i), s.N(), q))
		copy(poly.Coeffs[i], []uint64{0, q - 1})
	}
	return poly
}

func seededPlane(level int) []byte {
	return WritePlane(fixture.Space(), planeKey, planeTag, seededPoly(level), planeSeed)
}

func newPair(level int) Pair {
	return Pair{fixture.Space().At(level).NewPoly(), fixture.Space().At(level).NewPoly()}
}

func readLevel(level int, data []byte) error {
	return ReadPlane(fixture.Space(), planeKey, planeTag, data, newPair(level))
}

// edited changes a plane of level 0 and mends its checksum.
func edited(edit func(data []byte)) []byte {
	data := seededPlane(0)
	edit(data)
	end := len(data) - checksumSize
	return binary.LittleEndian.AppendUint32(data[:end], crc32.Checksum(data[:end], castagnoli))
}

func TestEveryPrefixOfAPlaneIsTheCiphertextAtThatLevel(t *testing.T) {
	s := fixture.Space()
	for stored := range s.Params.MaxLevel() + 1 {
		data := seededPlane(stored)
		if len(data) != PlaneSize(s.Ring, stored) {
			t.Fatalf("a plane of level %d has %d bytes, not %d", stored, len(data), PlaneSize(s.Ring, stored))
		}
		for level := range stored + 1 {
			got, want := newPair(level), Pair{seededPoly(level), s.At(level).NewPoly()}
			s.Expand(planeSeed, want[1])
			err := ReadPlane(s, planeKey, planeTag, data[:PlaneSize(s.Ring, level)], got)
			if err != nil || !got[0].Equal(&want[0]) || !got[1].Equal(&want[1]) {
				t.Errorf("level %d of %d differs: %v", level, stored, err)
			}
		}
	}
}

func TestAFlippedByteFailsEveryReadThatCoversIt(t *testing.T) {
	s := fixture.Space()
	top := s.Params.MaxLevel()
	data := seededPlane(top)
	var places []int
	for place := range headerSize {
		places = append(places, place)
	}
	start := headerSize
	for level := range top + 1 {
		end := PlaneSize(s.Ring, level)
		places = append(places, start, (start+end)/2, end-checksumSize-1, end-checksumSize, end-1)
		start = end
	}
	for _, place := range places {
		data[place] ^= 1
		for level := range top + 1 {
			size := PlaneSize(s.Ring, level)
			if err := readLevel(level, data[:size]); (err != nil) != (place < size) {
				t.Errorf("a flip at byte %d gave %v at level %d", place, err, level)
			}
		}
		data[place] ^= 1
	}
}

func TestAPlaneThatIsNotTheOneWantedSaysWhy(t *testing.T) {
	s := fixture.Space()
	data, otherSpace := seededPlane(0), fixture.Must(s.Space(fixture.Primes(20, 13, 2)[1]))
	otherSeed := WritePlane(s, planeKey, planeTag, seededPoly(1), scheme.Seed{7})
	understated := seededPlane(1)
	copy(understated, data)
	second := understated[len(data) : len(understated)-checksumSize]
	binary.LittleEndian.PutUint32(understated[len(understated)-checksumSize:], crc32.Checksum(slices.Concat(data[:headerSize], second), castagnoli))
	for name, c := range map[string]struct {
		err  error
		want string
	}{
		"no bytes":              {readLevel(0, nil), "cut short"},
		"part of a header":      {readLevel(0, data[:headerSize-1]), "cut short"},
		"only a header":         {readLevel(0, data[:headerSize]), "cut short"},
		"a byte too few":        {readLevel(0, data[:len(data)-1]), "cut short"},
		"too low a level":       {readLevel(1, data), "cut short"},
		"a neighbour's bytes":   {readLevel(1, slices.Concat(data, data, data)[:PlaneSize(s.Ring, 1)]), "checksum"},
		"another plane's limb":  {readLevel(1, slices.Concat(seededPlane(1)[:len(data)], otherSeed[len(data):])), "checksum"},
		"a limb past its level": {readLevel(1, understated), "another place"},
		"another key":           {ReadPlane(s, KeyID{9}, planeTag, data, newPair(0)), "another key"},
		"another tag":           {ReadPlane(s, planeKey, planeTag+1, data, newPair(0)), "another place"},
		"another modulus":       {ReadPlane(otherSpace, planeKey, planeTag, data, newPair(0)), "another place"},
		"another ring":          {readLevel(0, edited(func(b []byte) { b[8]++ })), "another place"},
		"another kind":          {readLevel(0, edited(func(b []byte) { b[5] = byte(kindInput) })), "another place"},
		"a later version":       {readLevel(0, edited(func(b []byte) { b[4]++ })), "version"},
		"a huge coefficient":    {readLevel(0, edited(func(b []byte) { copy(b[200:], slices.Repeat([]byte{0xff}, 16)) })), "out of range"},
	} {
		if c.err == nil || !strings.Contains(c.err.Error(), c.want) {
			t.Errorf("%s gave %v", name, c.err)
		}
	}
}
