package ocm

import (
	"hash/maphash"

	"github.com/go-json-experiment/json/jsontext"
)

// specDigest stands in for a work's spec or a set's template, which can run to
// hundreds of kilobytes and are only ever compared. The order of fields plays no
// part, nor do null and empty values, which the controller adds and drops when it
// copies the one to the other. Zero is no spec.
type specDigest uint64

var digestSeed = maphash.MakeSeed()

// UnmarshalJSONFrom digests one value without building it.
func (d *specDigest) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	kind := dec.PeekKind()
	token, err := dec.ReadToken()
	if err != nil {
		return err
	}
	switch *d = 0; kind {
	case '{', '[':
		return d.readMembers(dec, kind)
	case '0':
		// The spelling of a number can change on its way through the controller.
		number, _ := token.Float()
		*d = specDigest(maphash.Comparable(digestSeed, number))
	case '"':
		if text := token.String(); text != "" {
			*d = specDigest(maphash.String(digestSeed, text))
		}
	case 't', 'f':
		*d = specDigest(maphash.Comparable(digestSeed, kind))
	}
	return nil
}

func (d *specDigest) readMembers(dec *jsontext.Decoder, kind jsontext.Kind) error {
	for position := specDigest(1); dec.PeekKind() != '}' && dec.PeekKind() != ']'; position++ {
		key, value := position, specDigest(0)
		if kind == '{' {
			if err := key.UnmarshalJSONFrom(dec); err != nil {
				return err
			}
		}
		if err := value.UnmarshalJSONFrom(dec); err != nil {
			return err
		}
		if value != 0 {
			*d += specDigest(maphash.Comparable(digestSeed, [2]specDigest{key, value}))
		}
	}
	_, err := dec.ReadToken()
	return err
}
