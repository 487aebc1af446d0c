package clients

import (
	"context"
	"errors"
	"maps"
	"sync"

	kubevitalsv1 "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
)

// ErrNotSynced is a [Mirror]'s error until it has heard from the service.
var ErrNotSynced = errors.New("the first snapshot has not arrived")

// Mirror is a local copy of the objects that match a filter. It changes by whole
// updates, and every read says whether the copy is current. It is safe for
// concurrent use. The objects that it returns are shared: do not modify them.
type Mirror struct {
	client *Client
	filter *kubevitalsv1.Filter

	mu      sync.RWMutex
	objects map[Key]*kubevitalsv1.Health
	// named holds the same objects under keys without a uid.
	named   map[Key]*kubevitalsv1.Health
	err     error
	changed chan struct{}
}

// Mirror returns an empty mirror of the objects that match filter. [Mirror.Run] fills it.
func (c *Client) Mirror(filter *kubevitalsv1.Filter) *Mirror {
	return &Mirror{client: c, filter: filter, err: ErrNotSynced, changed: make(chan struct{})}
}

// Run keeps the mirror current until [Client.Watch] would end, and returns why it did.
func (m *Mirror) Run(ctx context.Context) error {
	for update, err := range m.client.Watch(ctx, m.filter) {
		if err != nil {
			m.apply(Update{Disconnected: err})
			return err
		}
		m.apply(update)
	}
	return nil
}

func (m *Mirror) apply(u Update) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if u.Snapshot {
		m.objects = make(map[Key]*kubevitalsv1.Health, len(u.Changed))
		m.named = make(map[Key]*kubevitalsv1.Health, len(u.Changed))
	}
	for _, ref := range u.Removed {
		delete(m.objects, KeyOf(ref))
		if m.named[nameOf(ref)].GetRef().GetUid() == ref.GetUid() {
			delete(m.named, nameOf(ref))
		}
	}
	for _, h := range u.Changed {
		m.objects[KeyOf(h.GetRef())] = h
		m.named[nameOf(h.GetRef())] = h
	}
	m.err = u.Disconnected
	close(m.changed)
	m.changed = make(chan struct{})
}

func nameOf(ref *kubevitalsv1.ObjectRef) Key {
	key := KeyOf(ref)
	key.UID = ""
	return key
}

// List returns every object, in the service's order. A non-nil error says why the
// mirror is not current, and the objects are then the last that it knew.
func (m *Mirror) List() ([]*kubevitalsv1.Health, error) {
	m.mu.RLock()
	objects, err := maps.Clone(m.objects), m.err
	m.mu.RUnlock()
	return sortedValues(objects), err
}

// Get returns one object, or nil. Every field of key but UID must be exact; with
// no UID, it is whichever object now has the name. The error is as for [Mirror.List].
func (m *Mirror) Get(key Key) (*kubevitalsv1.Health, error) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	if key.UID == "" {
		return m.named[key], m.err
	}
	return m.objects[key], m.err
}

// Changed returns a channel that is closed when the mirror's contents or its
// error next change. Take it before reading, and no change is missed.
func (m *Mirror) Changed() <-chan struct{} {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return m.changed
}
