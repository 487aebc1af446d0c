package informers

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer/streaming"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/kubernetes/scheme"
	restwatch "k8s.io/client-go/rest/watch"
)

var wires = map[string]*wire{mediaJSON: jsonWire, mediaProtobuf: protoWire}

// The streams of these tests are written by upstream's own encoders.
func upstream(media string) (runtime.SerializerInfo, runtime.Encoder) {
	info, _ := runtime.SerializerInfoForMediaType(scheme.Codecs.SupportedMediaTypes(), media)
	return info, scheme.Codecs.WithoutConversion().EncoderForVersion(info.Serializer, corev1.SchemeGroupVersion)
}

func encodeList(t testing.TB, media string, pods []corev1.Pod) []byte {
	_, encoder := upstream(media)
	out, err := runtime.Encode(encoder, &corev1.PodList{ListMeta: metav1.ListMeta{ResourceVersion: "7", Continue: "more"}, Items: pods})
	if err != nil {
		t.Fatal(err)
	}
	return out
}

// encodeWatch modifies each Pod, and then expires.
func encodeWatch(t testing.TB, media string, pods []corev1.Pod) []byte {
	var out bytes.Buffer
	info, embedded := upstream(media)
	encoder := restwatch.NewEncoder(streaming.NewEncoder(info.StreamSerializer.NewFrameWriter(&out), info.StreamSerializer), embedded)
	var err error
	for i := range pods {
		err = errors.Join(err, encoder.Encode(&watch.Event{Type: watch.Modified, Object: &pods[i]}))
	}
	if err = errors.Join(err, encoder.Encode(&watch.Event{Type: watch.Error, Object: &apierrors.NewResourceExpired("too old").ErrStatus})); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func somePods(sizes ...int) []corev1.Pod {
	var pods []corev1.Pod
	for i, size := range sizes {
		p := pod(fmt.Sprint("pod-", i), corev1.PodRunning)
		p.Annotations = map[string]string{"note": strings.Repeat("}}\n\"é", size/6)}
		pods = append(pods, *p)
	}
	return pods
}

// chopped returns its bytes in pieces of random sizes.
type chopped struct {
	io.Reader
	random *rand.Rand
}

func (c chopped) Read(p []byte) (int, error) {
	return c.Reader.Read(p[:min(len(p), 1+c.random.IntN(1<<c.random.IntN(17)))])
}

func TestWiresReadWhatUpstreamWrites(t *testing.T) {
	for media, w := range wires {
		for seed := range uint64(20) {
			random := rand.New(rand.NewPCG(seed, 0))
			sizes := make([]int, seed)
			for i := range sizes {
				sizes[i] = random.IntN(1 << random.IntN(19))
			}
			pods, seen := somePods(sizes...), 0
			check := func(object []byte) {
				var got corev1.Pod
				err := json.Unmarshal(object, &got)
				if w.protobuf {
					err = got.Unmarshal(object)
				}
				if want := pods[seen]; err != nil || got.Name != want.Name || got.Annotations["note"] != want.Annotations["note"] {
					t.Fatalf("%s, seed %d: object %d is %s, with the error %v", media, seed, seen, got.Name, err)
				}
				seen++
			}

			meta, err := w.list(&buffer{in: chopped{bytes.NewReader(encodeList(t, media, pods)), random}}, check)
			if err != nil || seen != len(pods) || meta.ResourceVersion != "7" || meta.Continue != "more" {
				t.Fatalf("%s, seed %d: listed %d with %+v and the error %v", media, seed, seen, meta, err)
			}
			seen = 0
			err = readEvents(w, chopped{bytes.NewReader(encodeWatch(t, media, pods)), random}, func(e event) { check(e.object) })
			if !apierrors.IsResourceExpired(err) || seen != len(pods) {
				t.Fatalf("%s, seed %d: watched %d, and ended with %v", media, seed, seen, err)
			}
		}
	}
}

func readEvents(w *wire, in io.Reader, visit func(event)) error {
	b := &buffer{in: in}
	defer b.release()
	for {
		e, err := w.event(b)
		if err != nil {
			return err
		}
		visit(e)
	}
}

func TestAListCutShortIsAnError(t *testing.T) {
	for media, w := range wires {
		whole := encodeList(t, media, somePods(10, 10))
		// What follows the list proper is a newline, or the envelope's two empty fields.
		for n := range len(whole) - map[bool]int{false: 1, true: 4}[w.protobuf] {
			if _, err := w.list(&buffer{in: bytes.NewReader(whole[:n])}, func([]byte) {}); err == nil {
				t.Fatalf("%s: %d of %d bytes passed for a list", media, n, len(whole))
			}
		}
	}
}

func TestJSONEventsInOtherLayouts(t *testing.T) {
	stream := "\n" + `{"object": {"a": {}}, "type": "ADDED"}` + "\r\n" + `{"type":"DELETED","object":{"b":{}}}`
	var got []string
	err := readEvents(jsonWire, strings.NewReader(stream), func(e event) { got = append(got, string(e.kind)+string(e.object)) })
	if want := []string{`ADDED{"a": {}}`, `DELETED{"b":{}}`}; !errors.Is(err, io.EOF) || !slices.Equal(got, want) {
		t.Errorf("got %q and %v, want %q", got, err, want)
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return copy(p, bytes.Repeat([]byte("x"), len(p))), nil }

func TestRefusesAnEndlessObject(t *testing.T) {
	_, listErr := jsonList(&buffer{in: io.MultiReader(strings.NewReader(`{"items":["`), endless{})}, func([]byte) {})
	for _, err := range []error{listErr, readEvents(jsonWire, endless{}, nil), readEvents(protoWire, endless{}, nil)} {
		if !errors.Is(err, errTooLarge) {
			t.Errorf("got %v, want %v", err, errTooLarge)
		}
	}
}

func TestAWaitingWatchHoldsNoSlab(t *testing.T) {
	for media, w := range wires {
		b := &buffer{in: bytes.NewReader(encodeWatch(t, media, somePods(200_000)))}
		for range 3 { // the Pod, the expiry, and a read that finds nothing
			_, _ = w.event(b)
		}
		if b.slab != nil {
			t.Errorf("%s: holds %d bytes", media, len(*b.slab))
		}
	}
}

// FuzzWire checks that no input panics, and that how bytes arrive never changes what they mean.
func FuzzWire(f *testing.F) {
	for media := range wires {
		f.Add(encodeList(f, media, somePods(0, 20)))
		f.Add(encodeWatch(f, media, somePods(0, 20)))
	}
	f.Add([]byte(`{"type":"BOOKMARK", "object":{"metadata":{"resourceVersion":"1"}}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		for media, w := range wires {
			read := func(open func() io.Reader) (out []string) {
				err := readEvents(w, open(), func(e event) {
					meta, _ := w.metadata(e.object)
					out = append(out, string(e.kind), string(e.object), meta.ResourceVersion)
				})
				out = append(out, fmt.Sprint(errors.Is(err, io.EOF), statusCode(err)))
				b := &buffer{in: open()}
				defer b.release()
				meta, err := w.list(b, func(object []byte) { out = append(out, string(object)) })
				return append(out, meta.ResourceVersion, fmt.Sprint(err == nil))
			}
			whole := read(func() io.Reader { return bytes.NewReader(data) })
			if bytewise := read(func() io.Reader { return iotest.OneByteReader(bytes.NewReader(data)) }); !slices.Equal(whole, bytewise) {
				t.Errorf("%s: at once %q, a byte at a time %q", media, whole, bytewise)
			}
		}
	})
}

func BenchmarkEvents(b *testing.B) {
	for media, w := range wires {
		b.Run(media[len("application/"):], func(b *testing.B) {
			pods := somePods(8000)
			one := encodeWatch(b, media, pods)
			one = one[:len(one)-len(encodeWatch(b, media, nil))]
			stream := bytes.NewReader(one)
			in := &buffer{in: stream}
			b.ReportAllocs()
			for b.Loop() {
				stream.Reset(one)
				if _, err := w.event(in); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
