package server

import (
	"sync"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// quota shares out something that costs memory. Callers with no login have no
// name, and only the total applies to them.
type quota struct {
	what             string
	perCaller, inAll int

	mu     sync.Mutex
	total  int
	byUser map[string]int
}

func newQuota(what string, perCaller, inAll int) *quota {
	return &quota{what: what, perCaller: perCaller, inAll: inAll, byUser: map[string]int{}}
}

func (q *quota) take(user string, n int) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	switch {
	case user != "" && q.byUser[user]+n > q.perCaller:
		return status.Errorf(codes.ResourceExhausted, "one caller may have %d %s", q.perCaller, q.what)
	case q.total+n > q.inAll:
		return status.Errorf(codes.ResourceExhausted, "the service may have %d %s", q.inAll, q.what)
	}
	q.add(user, n)
	return nil
}

func (q *quota) release(user string, n int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.add(user, -n)
}

func (q *quota) add(user string, n int) {
	q.total += n
	if q.byUser[user] += n; q.byUser[user] == 0 {
		delete(q.byUser, user)
	}
}

func (q *quota) inUse() float64 {
	q.mu.Lock()
	defer q.mu.Unlock()
	return float64(q.total)
}
