package source

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"slices"
	"sync"

	"tacit.dev/engine/backend"
	"tacit.dev/engine/circuit"
	"tacit.dev/engine/codec"
	"tacit.dev/engine/guard"
)

// StoredPlane says where one operand of a chunk is.
type StoredPlane struct {
	File   string `json:"file"`
	Offset int64  `json:"offset"`
	Tag    uint64 `json:"tag"`
	// Label names the chunk in an error.
	Label string `json:"label"`
	// Pattern is set for a plane that is computed and not read.
	Pattern *Pattern `json:"pattern"`
}

type planeFiles struct {
	circuit *circuit.Circuit
	planes  []StoredPlane
}

// NewPlanes takes the JSON of a StoredPlane for each operand. The chunk holds none of their bytes,
// so memory does not grow with the table.
func NewPlanes(c *circuit.Circuit, data []byte) (backend.Planes, error) {
	files := &planeFiles{circuit: c}
	if err := json.Unmarshal(data, &files.planes); err != nil || !c.Stored || len(files.planes) != c.Operands {
		return nil, errMisfit
	}
	return files, nil
}

func (f *planeFiles) Circuit() *circuit.Circuit { return f.circuit }

func (f *planeFiles) IsPattern(operand int) bool { return f.planes[operand].Pattern != nil }

func (f *planeFiles) FillPattern(operand int, slots []uint64) {
	pattern, t := *f.planes[operand].Pattern, f.circuit.Modulus
	for slot := range slots {
		slots[slot] = pattern.at(pattern.First+uint64(slot), t)
	}
}

func (f *planeFiles) Prefetch(operand, level int) {
	plane := f.planes[operand]
	prefetch(plane.File, plane.Offset, codec.PlaneSize(f.circuit.Space.Ring, level))
}

var readBuffers = sync.Pool{New: func() any { return new([]byte) }}

func (f *planeFiles) Read(operand, level int, unpack func(tag uint64, data []byte) error) error {
	plane, buffer := f.planes[operand], readBuffers.Get().(*[]byte)
	defer readBuffers.Put(buffer)
	size := codec.PlaneSize(f.circuit.Space.Ring, level)
	*buffer = slices.Grow((*buffer)[:0], size)[:size]
	count, err := readAt(plane.File, plane.Offset, *buffer)
	if err == nil {
		err = unpack(plane.Tag, (*buffer)[:count])
	}
	if err != nil {
		return guard.Fail(guard.DamagedChunk, "%s is damaged: a plane %v. Restore the file from a backup, or load the table again with --replace. Drop a cube, and prepare it again", plane.Label, err)
	}
	return nil
}

func readAt(path string, offset int64, buffer []byte) (int, error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, errors.New("is missing")
	}
	defer func() { _ = file.Close() }()
	count, err := file.ReadAt(buffer, offset)
	if err != nil && !errors.Is(err, io.EOF) {
		return 0, errors.New("cannot be read")
	}
	return count, nil
}
