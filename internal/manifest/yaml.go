package manifest

import (
	"bytes"
	"regexp"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
)

const (
	// wholeList is the size up to which a YAML list is parsed whole. The parser
	// builds a tree twenty times the size of its text, so a longer list is cut into items.
	wholeList = 1 << 20
	// batchSize is how much YAML is gathered to be parsed on all processors.
	batchSize = 1 << 20
)

// piece is YAML that can be parsed by itself: a document, or an item of a long list.
type piece struct {
	text []byte
	line int
	// list is the document that the piece is, or is an item of.
	list   *list
	isItem bool
	// Items were cut out of a document: cutLines lines after the first cutAfter.
	cutAfter, cutLines int

	json []byte
	// err is at errLine, counted from 1 in text.
	err     error
	errLine int
}

// yamlDocument gathers the lines of a document, and notes where its items start.
type yamlDocument struct {
	piece
	place place
	// indent is that of the items' dashes.
	indent int
	items  []itemStart
	// cutAt is the size at which items are cut out of text.
	cutAt int
}

type itemStart struct{ offset, line int }

type place uint8

const (
	beforeItems place = iota
	atItems
	inItems
	afterItems
)

var (
	itemsKey = regexp.MustCompile(`^["']?items["']?:\s*(#.*)?\s*$`)
	anchor   = regexp.MustCompile(`[:-] &[\w-]+\s`)
)

// readYAML queues the document that starts at the current line.
func (s *stream) readYAML() {
	d := yamlDocument{piece: piece{line: s.in.number, list: new(list)}, cutAt: wholeList}
	if isDash(s.in.peek()) {
		d.place = atItems
	}
	for part := s.in.peek(); len(part) > 0 && !s.stopped; part = s.in.peek() {
		if s.in.atStart && len(d.text)+d.cutLines > 0 && endsDocument(part) {
			break
		}
		if s.in.atStart && d.err == nil && !isBlank(part) {
			s.noteLine(&d, part)
		}
		if len(d.text) > MaxSize {
			d.err, d.errLine = errTooLarge, 1
		} else {
			d.text = append(d.text, part...)
		}
		s.in.take(len(part))
	}
	if d.place == inItems && d.err == nil {
		s.cutItems(&d)
	}
	s.queue(&d.piece)
}

func (s *stream) noteLine(d *yamlDocument, line []byte) {
	indent := 0
	for indent < len(line) && line[indent] == ' ' {
		indent++
	}
	switch dash := isDash(line[indent:]); {
	case d.place == beforeItems && indent == 0 && itemsKey.Match(line):
		d.place = atItems
	case d.place == atItems && !dash:
		d.place = afterItems
	case d.place == atItems, d.place == inItems && dash && indent == d.indent:
		s.cutItems(d)
		d.place, d.indent = inItems, indent
		d.items = append(d.items, itemStart{len(d.text), s.in.number})
	case d.place == inItems && indent == 0:
		s.cutItems(d)
		d.place = afterItems
	}
}

func isDash(text []byte) bool { return len(text) > 0 && text[0] == '-' && endsWord(text[1:]) }

// cutItems queues the items gathered so far by themselves, if the list is long.
func (s *stream) cutItems(d *yamlDocument) {
	if len(d.items) == 0 || len(d.text) < d.cutAt {
		return
	}
	if d.cutAt == wholeList && anchor.Match(d.text) {
		// Items may refer to each other, so they stay together for as long as they can.
		d.cutAt = MaxSize / 2
		return
	}
	end := itemStart{len(d.text), s.in.number}
	for i, start := range d.items {
		next := end
		if i+1 < len(d.items) {
			next = d.items[i+1]
		}
		s.queue(&piece{text: slices.Clone(d.text[start.offset:next.offset]), line: start.line, list: d.list, isItem: true})
	}
	first := d.items[0]
	if d.cutLines == 0 {
		d.cutAfter = first.line - d.line
	}
	d.cutLines += end.line - first.line
	d.text, d.items, d.cutAt = d.text[:first.offset], d.items[:0], 0
}

func (s *stream) queue(p *piece) {
	s.queued = append(s.queued, p)
	if s.queuedSize += len(p.text) + 128; s.queuedSize >= batchSize {
		s.flush()
	}
}

// flush parses the queued pieces side by side, and yields them in order.
func (s *stream) flush() {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(s.queued)) {
		workers.Go(func() {
			for i := next.Add(1) - 1; i < int64(len(s.queued)); i = next.Add(1) - 1 {
				if p := s.queued[i]; p.err == nil {
					p.json, p.errLine, p.err = toJSON(p.text)
				}
			}
		})
	}
	workers.Wait()
	for _, p := range s.queued {
		switch {
		case s.stopped:
		case p.err != nil:
			if p.errLine > max(p.cutAfter, 1) {
				p.errLine += p.cutLines
			}
			s.fail(p.line+p.errLine-1, p.err)
		case p.isItem:
			s.walkItems(bytes.NewReader(p.json), p.line, p.list)
		case len(p.json) == 0: // a bare sequence whose items were all cut out
			s.release(p.list)
		default:
			s.walk(bytes.NewReader(p.json), p.line, p.list)
		}
	}
	clear(s.queued)
	s.queued, s.queuedSize = s.queued[:0], 0
}
