package circuit

import (
	"fmt"
	"testing"

	"tacit.dev/engine/internal/fixture"
)

func TestInvalidCircuitsAreRefused(t *testing.T) {
	s := fixture.Space()
	parse := func(last string) error {
		_, err := Parse(s.Ring, fmt.Appendf(nil, `{"version":1,"modulus":%d,"operands":1,"nodes":[
			{"op":"INPUT","level":3},{"op":"DOT","level":3,"args":[0],"operands":[0]},{"op":"TOTAL","level":3,"args":[1]},
			{"op":"RESCALE","level":2,"args":[1]},{"op":"PRODUCT","level":2,"args":[3,3]},%s],
			"inputs":[{"node":0,"parts":1}],"outputs":[{"node":2,"parts":1}]}`, s.T, last))
		return err
	}
	if err := parse(`{"op":"ADD","level":2,"args":[3,3]}`); err != nil {
		t.Fatal(err)
	}
	for name, node := range map[string]string{
		"a cycle":                  `{"op":"ADD","level":3,"args":[0,5]}`,
		"a negative argument":      `{"op":"ADD","level":3,"args":[0,-1]}`,
		"mixed levels":             `{"op":"ADD","level":3,"args":[0,3]}`,
		"mixed scales":             `{"op":"ADD","level":2,"args":[3,4]}`,
		"mixed phases":             `{"op":"ADD","level":3,"args":[1,2]}`,
		"a level out of range":     `{"op":"LOWER","level":-1,"args":[0]}`,
		"an unknown operation":     `{"op":"DECRYPT","level":3,"args":[0]}`,
		"an operand out of range":  `{"op":"DOT","level":3,"args":[0],"operands":[1]}`,
		"a rotation without a key": `{"op":"ROTATE","level":3,"args":[0],"value":3}`,
		"a shift out of range":     `{"op":"SHIFT","level":3,"args":[0],"value":8192}`,
		"an input never fed":       `{"op":"INPUT","level":3}`,
		"broken JSON":              `{"op":`,
	} {
		if parse(node) == nil {
			t.Errorf("%s was accepted", name)
		}
	}
}
