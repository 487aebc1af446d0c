package manifest

import (
	"bytes"
	"compress/flate"
	"encoding/gob"
	"iter"
	"slices"
)

// spoolPlain is how many bytes a Spool holds before it starts to compress.
const spoolPlain = 4 << 20

// Spool holds documents that must wait for something later in the input. Objects
// of one kind are much alike, so compressed they take a small part of their size,
// and nothing goes to disk. The zero Spool is empty.
type Spool struct {
	plain []Document
	size  int

	packed     bytes.Buffer
	compressor *flate.Writer
	encoder    *gob.Encoder
}

// Add copies a document.
func (s *Spool) Add(document Document) {
	if s.size < spoolPlain {
		document.JSON = slices.Clone(document.JSON)
		s.plain = append(s.plain, document)
		s.size += len(document.JSON) + 128
		return
	}
	// Neither call can fail: the level is valid, and the writer is memory.
	if s.encoder == nil {
		s.compressor, _ = flate.NewWriter(&s.packed, flate.BestSpeed)
		s.encoder = gob.NewEncoder(s.compressor)
	}
	_ = s.encoder.Encode(&document)
}

// Drain yields the documents in order, and leaves the Spool empty.
func (s *Spool) Drain() iter.Seq[Document] {
	return func(yield func(Document) bool) {
		defer func() { *s = Spool{} }()
		for _, document := range s.plain {
			if !yield(document) {
				return
			}
		}
		if s.encoder == nil {
			return
		}
		_ = s.compressor.Close()
		decoder := gob.NewDecoder(flate.NewReader(&s.packed))
		for document := (Document{}); decoder.Decode(&document) == nil && yield(document); {
			document = Document{JSON: document.JSON[:0]}
		}
	}
}
