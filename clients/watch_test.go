package clients_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"net"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"
	"google.golang.org/grpc/test/bufconn"

	"github.com/kubevitals/kubevitals/clients"
	pb "github.com/kubevitals/kubevitals/proto/kubevitals/v1"
)

type message = pb.WatchHealthResponse

// script plays the nth stream, which was opened with token.
type script func(ctx context.Context, n int, token string, send func(*message)) error

type scripted struct {
	pb.UnimplementedHealthServiceServer
	play    script
	streams atomic.Int32
}

func (s *scripted) WatchHealth(req *pb.WatchHealthRequest, stream grpc.ServerStreamingServer[message]) error {
	return s.play(stream.Context(), int(s.streams.Add(1)), req.GetResumeToken(), func(m *message) { _ = stream.Send(m) })
}

// withScript runs test on a fake clock, with a client of a service that follows play.
func withScript(t *testing.T, play script, test func(*testing.T, *clients.Client)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		listener, server := bufconn.Listen(1<<20), grpc.NewServer(grpc.WaitForHandlers(true))
		pb.RegisterHealthServiceServer(server, &scripted{play: play})
		go func() { _ = server.Serve(listener) }()
		defer server.Stop()
		conn, err := grpc.NewClient("passthrough:///scripted", grpc.WithTransportCredentials(insecure.NewCredentials()),
			grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) { return listener.DialContext(ctx) }))
		if err != nil {
			t.Fatal(err)
		}
		defer conn.Close()
		test(t, clients.FromConn(conn))
	})
}

func ref(name string) *pb.ObjectRef {
	return &pb.ObjectRef{ApiVersion: "apps/v1", Kind: "Deployment", Namespace: "shop", Name: name, Uid: "uid-" + name}
}

func objects(names ...string) []*pb.Health {
	var list []*pb.Health
	for _, name := range names {
		list = append(list, &pb.Health{Ref: ref(name)})
	}
	return list
}

// describe is "snapshot +a +b", "-a", or "down CODE".
func describe(u clients.Update, err error) string {
	if err != nil {
		return "end " + status.Code(err).String()
	}
	if u.Disconnected != nil {
		return "down " + status.Code(u.Disconnected).String()
	}
	var words []string
	if u.Snapshot {
		words = append(words, "snapshot")
	}
	for _, ref := range u.Removed {
		words = append(words, "-"+ref.GetName())
	}
	for _, h := range u.Changed {
		words = append(words, "+"+h.GetRef().GetName())
	}
	return strings.Join(words, " ")
}

var (
	errLost    = status.Error(codes.Unavailable, "lost")
	errRefused = status.Error(codes.Unauthenticated, "refused")
)

func TestWatch(t *testing.T) {
	type stream struct {
		token    string
		messages []*message
		end      error
	}
	whole := &message{Snapshot: true, Synced: true, Changed: objects("a"), ResumeToken: "1"}
	for name, test := range map[string]struct {
		streams []stream
		want    []string
	}{
		"chunks arrive as one update, and heartbeats as none": {
			[]stream{{"", []*message{
				{Snapshot: true, Changed: objects("b")}, {Changed: objects("a"), Synced: true, ResumeToken: "1"}, {ResumeToken: "1"},
				{Removed: []*pb.ObjectRef{ref("a")}, Changed: objects("c")}, {Removed: []*pb.ObjectRef{ref("c")}, Changed: objects("a"), ResumeToken: "2"},
			}, errRefused}, {"2", nil, errRefused}},
			[]string{"snapshot +a +b", "-c +a", "down Unauthenticated", "end Unauthenticated"},
		},
		"it resumes from the last token, and says so even if nothing changed": {
			[]stream{{"", []*message{whole, {ResumeToken: "2"}}, nil}, {"2", nil, errLost}, {"2", []*message{{Synced: true, ResumeToken: "3"}}, errLost}, {"3", nil, errRefused}},
			[]string{"snapshot +a", "down Unavailable", "down Unavailable", "", "down Unavailable", "end Unauthenticated"},
		},
		"half a snapshot is dropped": {
			[]stream{{"", []*message{whole, {Snapshot: true, Changed: objects("b")}}, errLost}, {"", []*message{whole}, errLost}, {"1", nil, errRefused}},
			[]string{"snapshot +a", "down Unavailable", "snapshot +a", "down Unavailable", "end Unauthenticated"},
		},
		"a bad filter ends it at once": {
			[]stream{{"", nil, status.Error(codes.InvalidArgument, "bad")}},
			[]string{"end InvalidArgument"},
		},
		"too many streams is retried": {
			[]stream{{"", nil, status.Error(codes.ResourceExhausted, "busy")}, {"", nil, errRefused}},
			[]string{"down ResourceExhausted", "end Unauthenticated"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			withScript(t, func(_ context.Context, n int, token string, send func(*message)) error {
				s := test.streams[n-1]
				if token != s.token {
					t.Errorf("stream %d has token %q, want %q", n, token, s.token)
				}
				for _, m := range s.messages {
					send(m)
				}
				return s.end
			}, func(t *testing.T, c *clients.Client) {
				var got []string
				for u, err := range c.Watch(t.Context(), nil) {
					got = append(got, describe(u, err))
				}
				if !slices.Equal(got, test.want) {
					t.Errorf("got  %q\nwant %q", got, test.want)
				}
			})
		})
	}
}

func TestWatchTakesSilenceForADeadConnection(t *testing.T) {
	withScript(t, func(ctx context.Context, n int, _ string, send func(*message)) error {
		send(&message{Snapshot: n == 1, Synced: true, ResumeToken: "1"})
		for i := 0; n == 1 && i < 20; i++ {
			time.Sleep(15 * time.Second)
			send(&message{ResumeToken: "1"})
		}
		<-ctx.Done()
		return nil
	}, func(t *testing.T, c *clients.Client) {
		start := time.Now()
		var got []string
		for u, err := range c.Watch(t.Context(), nil) {
			if got = append(got, fmt.Sprint(time.Since(start).Round(time.Second), " ", describe(u, err))); len(got) == 3 {
				break
			}
			if u.Snapshot {
				time.Sleep(2 * time.Minute) // A slow reader is not a silent service.
			}
		}
		if want := []string{"0s snapshot", "5m45s down Unavailable", "5m45s "}; !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

// Whatever way the service cuts its changes into chunks and wherever a stream
// breaks, the mirror only ever holds a state that the service had.
func TestMirrorHoldsOnlyWholeStates(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	var mu sync.Mutex
	state, states := map[string]bool{}, map[string]bool{}
	current := func() string { return strings.Join(slices.Sorted(maps.Keys(state)), " ") }
	const lastStream = 60

	withScript(t, func(ctx context.Context, n int, _ string, send func(*message)) error {
		for round := range 5 {
			mu.Lock()
			var chunks []*message
			for range 1 + rng.IntN(6) {
				name := string(rune('a' + rng.IntN(12)))
				if state[name] {
					delete(state, name)
					chunks = append(chunks, &message{Removed: []*pb.ObjectRef{ref(name)}})
				} else {
					state[name] = true
					chunks = append(chunks, &message{Changed: objects(name)})
				}
			}
			if round == 0 || rng.IntN(5) == 0 {
				chunks = []*message{{Snapshot: true}}
				for name := range state {
					chunks = append(chunks, &message{Changed: objects(name)})
				}
				chunks[len(chunks)-1].Synced = true
			}
			chunks[len(chunks)-1].ResumeToken = "t"
			states[current()] = true
			mu.Unlock()
			for _, chunk := range chunks {
				if time.Sleep(time.Millisecond); n < lastStream && rng.IntN(12) == 0 {
					return errLost
				}
				send(chunk)
			}
		}
		if n == lastStream {
			<-ctx.Done()
		}
		return errLost
	}, func(t *testing.T, c *clients.Client) {
		mirror := c.Mirror(nil)
		if _, err := mirror.List(); !errors.Is(err, clients.ErrNotSynced) {
			t.Errorf("before the first snapshot: %v", err)
		}
		ctx, cancel := context.WithCancel(t.Context())
		ended := make(chan error)
		go func() { ended <- mirror.Run(ctx) }()
		var held string
		var err error
		for disconnects, quiet := 0, false; !quiet; {
			select {
			case <-mirror.Changed():
			case <-time.After(10 * time.Second):
				if quiet = true; disconnects < lastStream/2 {
					t.Errorf("the mirror owned up to only %d disconnections", disconnects)
				}
			}
			var list []*pb.Health
			if list, err = mirror.List(); err != nil {
				disconnects++
			}
			var names []string
			for _, h := range list {
				names = append(names, h.GetRef().GetName())
			}
			held = strings.Join(names, " ")
			mu.Lock()
			if !states[held] && (held != "" || err == nil) {
				t.Errorf("the mirror held %q, which the service never did", held)
			}
			mu.Unlock()
		}
		mu.Lock()
		if held != current() || err != nil {
			t.Errorf("the mirror ended at %q, %v; want %q", held, err, current())
		}
		mu.Unlock()
		cancel()
		if err := <-ended; !errors.Is(err, context.Canceled) {
			t.Errorf("Run returned %v", err)
		}
		if _, err := mirror.List(); err == nil {
			t.Error("a mirror that has stopped claims to be current")
		}
	})
}

func TestMirrorGetFollowsAName(t *testing.T) {
	again := &pb.Health{Ref: ref("a")}
	again.Ref.Uid = "again"
	withScript(t, func(ctx context.Context, _ int, _ string, send func(*message)) error {
		send(&message{Snapshot: true, Synced: true, Changed: objects("a"), ResumeToken: "1"})
		send(&message{Removed: []*pb.ObjectRef{ref("a")}, Changed: []*pb.Health{again}, ResumeToken: "2"})
		<-ctx.Done()
		return nil
	}, func(t *testing.T, c *clients.Client) {
		mirror := c.Mirror(nil)
		go func() { _ = mirror.Run(t.Context()) }()
		time.Sleep(time.Second)
		if h, err := mirror.Get(clients.KeyOf(ref("a"))); h != nil || err != nil {
			t.Errorf("the old uid gives %v, %v", h, err)
		}
		h, err := mirror.Get(clients.Key{Namespace: "shop", Group: "apps", Kind: "Deployment", Name: "a"})
		if h.GetRef().GetUid() != "again" || err != nil {
			t.Errorf("the name gives %v, %v", h, err)
		}
	})
}
