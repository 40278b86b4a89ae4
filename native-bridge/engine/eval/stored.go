package eval

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"slices"
	"sync"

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

// NewStoredChunk takes the JSON of a StoredPlane for each operand. A plane is read when a run needs
// it and freed after its last use, so memory does not grow with the table; the disk starts on it now.
func NewStoredChunk(c *circuit.Circuit, data []byte) (*Chunk, error) {
	chunk := &Chunk{circuit: c}
	if err := json.Unmarshal(data, &chunk.planes); err != nil || !c.Stored || len(chunk.planes) != c.Operands {
		return nil, errors.New("the chunk does not fit its circuit")
	}
	for _, node := range c.Nodes {
		if node.Op == circuit.Plane && chunk.planes[node.Value].Pattern == nil {
			plane := chunk.planes[node.Value]
			prefetch(plane.File, plane.Offset, codec.PlaneSize(c.Space.Ring, node.Level))
		}
	}
	return chunk, nil
}

var readBuffers = sync.Pool{New: func() any { return new([]byte) }}

func (r *Run) readPlane(level int, plane StoredPlane) (value, error) {
	if plane.Pattern != nil {
		return r.patternPlane(level, *plane.Pattern)
	}
	s, buffer := r.circuit.Space, readBuffers.Get().(*[]byte)
	defer readBuffers.Put(buffer)
	size := codec.PlaneSize(s.Ring, level)
	*buffer = slices.Grow((*buffer)[:0], size)[:size]
	out := r.scratch(level)
	count, err := readAt(plane.File, plane.Offset, *buffer)
	if err == nil {
		err = codec.ReadPlane(s, r.keys.id, plane.Tag, (*buffer)[:count], *out)
	}
	if err != nil {
		r.release(out)
		return nil, guard.Fail(guard.DamagedChunk, "%s is damaged: a plane %v. Restore the file from a backup, or load the table again with --replace", plane.Label, err)
	}
	return out, nil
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
